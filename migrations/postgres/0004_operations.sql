-- ==== Storage and order ====



-- ==== Accounts ====



-- ==== Sign-in ====



-- ==== Backups ====

-- The newest backup that was made and the newest that failed since, by a schedule or by `prose backup`.
CREATE TABLE backup_outcomes (
    -- made or failed
    outcome TEXT PRIMARY KEY,
    at BIGINT NOT NULL,
    -- The file's path, or the failure's cause.
    detail TEXT NOT NULL
);

-- The files that the schedule has written and still keeps. It deletes no others.
CREATE TABLE scheduled_backups (
    folder TEXT NOT NULL,
    number BIGINT NOT NULL,
    name TEXT NOT NULL,
    bytes BIGINT NOT NULL,
    at BIGINT NOT NULL,
    PRIMARY KEY (folder, number)
);

-- One row at most.
CREATE TABLE last_restore (
    at BIGINT NOT NULL,
    -- When the newest change in the backup was made.
    as_of BIGINT NOT NULL,
    -- Whether an admin has dismissed the notice of it.
    reviewed BIGINT NOT NULL DEFAULT 0
);

-- Whether it came back with a backup.
ALTER TABLE tokens ADD COLUMN restored BIGINT NOT NULL DEFAULT 0;
-- The end of the `password_hash` that came back with a backup, which tells whether it is still that one.
ALTER TABLE users ADD COLUMN restored_password TEXT;

-- The next version and the next release come after these, which a restore raises. See `versions/gaps.rs`.
ALTER TABLE projects ADD COLUMN version_floor BIGINT NOT NULL DEFAULT 0;
ALTER TABLE projects ADD COLUMN release_floor BIGINT NOT NULL DEFAULT 0;

CREATE TABLE skipped_versions (
    project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    lowest BIGINT NOT NULL,
    highest BIGINT NOT NULL,
    PRIMARY KEY (project_id, highest)
);

-- Tells a project that was erased on purpose from one that a restore has lost, which a browser may put back.
CREATE TABLE erased_projects (
    id TEXT PRIMARY KEY
);


-- ==== Nodes ====

SELECT 1;
