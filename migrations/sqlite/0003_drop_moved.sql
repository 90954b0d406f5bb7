-- Drops what has been moved into the history.

DROP TABLE block_files;
DROP TABLE block_sources;
DROP TABLE text_files;
DROP TABLE earlier_files;
DROP TABLE uploads;
DROP TABLE live_bundles;
DROP TABLE live_pieces;
DROP TABLE release_trees;

ALTER TABLE projects DROP COLUMN data;
ALTER TABLE projects DROP COLUMN revision;
ALTER TABLE projects DROP COLUMN layout;
ALTER TABLE projects DROP COLUMN edition;
ALTER TABLE projects DROP COLUMN host;

-- What is left of `scripts` leads from an id to its project, and says by `name_key` whether it is deleted.
DROP INDEX scripts_in_order;
ALTER TABLE scripts DROP COLUMN name;
ALTER TABLE scripts DROP COLUMN position;
ALTER TABLE scripts DROP COLUMN deleted_at;

ALTER TABLE releases DROP COLUMN gzip;
ALTER TABLE release_scripts DROP COLUMN tag;
