-- A project gets one version and one history, and content is stored once. `operations/upgrade.rs` runs between this
-- and the next migration, and moves what SQL cannot.

-- Content by its hash. Whatever refers to one is listed in `platform/blobs.rs`, which frees the others.
CREATE TABLE blobs (
    hash TEXT PRIMARY KEY,
    -- How many bytes it has in `chunks`, in place of a content.
    chunked BIGINT NOT NULL DEFAULT 0,
    content BYTEA NOT NULL
);
INSERT INTO blobs (hash, content) SELECT hash, source FROM block_sources WHERE hash IN (SELECT hash FROM block_files);
INSERT INTO blobs (hash, content) SELECT tag, source FROM text_files WHERE TRUE ON CONFLICT DO NOTHING;
INSERT INTO blobs (hash, content) SELECT tag, content FROM uploads WHERE TRUE ON CONFLICT DO NOTHING;
INSERT INTO blobs (hash, content) SELECT tag, content FROM earlier_files WHERE TRUE ON CONFLICT DO NOTHING;

-- The content of big blobs and parts; see `platform/chunks.rs`.
CREATE TABLE chunks (
    hash TEXT NOT NULL,
    number BIGINT NOT NULL,
    content BYTEA NOT NULL,
    PRIMARY KEY (hash, number)
);

-- Rises with every change to what the project holds.
ALTER TABLE projects ADD COLUMN version BIGINT NOT NULL DEFAULT 0;

-- The versions that a request made. The others are edits from sockets, and stand only in `document_log`.
CREATE TABLE changes (
    project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    version BIGINT NOT NULL,
    at BIGINT NOT NULL,
    author_id TEXT REFERENCES users (id) ON DELETE SET NULL,
    -- edit, create, upgrade, import, rename, restore, undo or partial_undo
    cause TEXT NOT NULL,
    -- The version that was restored or undone.
    source BIGINT,
    PRIMARY KEY (project_id, version)
);
CREATE INDEX changes_by_author ON changes (author_id);

-- All that is not in a document, as of each version that changed it. Rows are only added.
CREATE TABLE files (
    project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    item TEXT NOT NULL,
    version BIGINT NOT NULL,
    at BIGINT NOT NULL,
    -- added, changed, renamed, moved or removed
    action TEXT NOT NULL,
    name TEXT NOT NULL,
    -- Sorts it among the scripts, or among the categories.
    order_key TEXT NOT NULL,
    -- NULL for the project's name, and for a script, whose content is its document.
    hash TEXT REFERENCES blobs (hash),
    bytes BIGINT NOT NULL,
    -- The hash of the standard file that a category started as, to tell when a newer one is on offer.
    origin TEXT,
    PRIMARY KEY (project_id, item, version)
);
CREATE INDEX files_by_version ON files (project_id, version);
CREATE INDEX files_by_hash ON files (hash);

-- The update that a document began with, which copies share. It stands for the first one in its log.
ALTER TABLE documents ADD COLUMN seed TEXT REFERENCES blobs (hash);
CREATE INDEX documents_by_seed ON documents (seed);

ALTER TABLE script_log RENAME TO document_log;
ALTER TABLE document_log RENAME COLUMN script_id TO document_id;
-- NULL in the rows that are older than their project's history.
ALTER TABLE document_log ADD COLUMN project_id TEXT;
ALTER TABLE document_log ADD COLUMN version BIGINT NOT NULL DEFAULT 1;
CREATE INDEX document_log_by_version ON document_log (project_id, version) WHERE project_id IS NOT NULL;

ALTER TABLE script_snapshots RENAME TO checkpoints;
ALTER TABLE checkpoints RENAME COLUMN script_id TO document_id;

-- Files that were replaced or deleted before their project's history began. No rows are added.
CREATE TABLE older_files (
    id TEXT PRIMARY KEY,
    project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    -- As in a project folder, or else `scenes/ID` or `prefabs/ID`.
    path TEXT NOT NULL,
    hash TEXT NOT NULL REFERENCES blobs (hash),
    replaced_at BIGINT NOT NULL
);
CREATE INDEX older_files_by_project ON older_files (project_id);
CREATE INDEX older_files_by_hash ON older_files (hash);
INSERT INTO older_files SELECT id, project_id, path, tag, replaced_at FROM earlier_files;

-- The version up to which a project is compiled.
CREATE TABLE builds (
    project_id TEXT PRIMARY KEY REFERENCES projects (id) ON DELETE CASCADE,
    version BIGINT NOT NULL,
    compiler TEXT NOT NULL,
    -- A hash of what the scripts were compiled against. Empty while a build is half stored.
    inputs TEXT NOT NULL
);
INSERT INTO builds SELECT id, 1, '', '' FROM projects;

-- What the newest compile of each script and hand-written file found.
DROP INDEX broken_compiles;
ALTER TABLE compiles RENAME TO script_compiles;
CREATE TABLE compiles (
    project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    item TEXT NOT NULL,
    version BIGINT NOT NULL,
    errors BIGINT NOT NULL,
    diagnostics TEXT NOT NULL,
    facts TEXT NOT NULL,
    PRIMARY KEY (project_id, item)
);
INSERT INTO compiles
SELECT c.project_id, 'scripts/' || s.id, 1, c.errors, c.diagnostics, c.facts
FROM script_compiles c JOIN scripts s ON s.id = c.script_id WHERE s.deleted_at IS NULL;
DROP TABLE script_compiles;
CREATE INDEX compiles_by_version ON compiles (project_id, version);
CREATE INDEX broken_compiles ON compiles (project_id) WHERE errors > 0;

-- The live bundle in parts, so that an edit rewrites only its own: one for each script, and the `manifest`.
CREATE TABLE parts (
    project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    item TEXT NOT NULL,
    -- When it went live, or 0 while it waits for the other scripts to compile.
    version BIGINT NOT NULL,
    tag TEXT NOT NULL,
    needs TEXT NOT NULL,
    -- As in `blobs`.
    chunked BIGINT NOT NULL DEFAULT 0,
    content BYTEA NOT NULL,
    PRIMARY KEY (project_id, item, version)
);
CREATE INDEX parts_by_version ON parts (project_id, version, item);
CREATE INDEX chunked_parts ON parts (tag) WHERE chunked > 0;
INSERT INTO parts (project_id, item, version, tag, needs, content)
SELECT project_id,
       CASE WHEN key = '/layout' THEN 'manifest' WHEN key LIKE 'text/%' THEN key ELSE 'scripts/' || key END,
       CASE WHEN edition = 0 THEN 0 ELSE 1 END, tag, needs, content
FROM live_pieces;

-- NULL for a release that is older than its project's history.
ALTER TABLE releases ADD COLUMN version BIGINT;
-- The bundle, as gzip.
ALTER TABLE releases ADD COLUMN hash TEXT REFERENCES blobs (hash);
CREATE INDEX releases_by_hash ON releases (hash);

-- Where the block tree that was released stands.
ALTER TABLE release_scripts ADD COLUMN document_id TEXT;
ALTER TABLE release_scripts ADD COLUMN position BIGINT;
