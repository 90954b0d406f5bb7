-- ==== Storage and order ====

-- In bytes. NULL for the server's default.
ALTER TABLE users ADD COLUMN quota BIGINT;

-- What each project stores, and the account that it is charged to: an owner, a student's work, or a starter's assignment.
-- `platform/quota` keeps this table and the next. They have no foreign keys, because it must lock their rows last.
CREATE TABLE project_storage (
    project_id TEXT PRIMARY KEY,
    account_id TEXT NOT NULL,
    -- Whether an owner left it to the payer, who has not taken it over.
    is_inherited BIGINT NOT NULL DEFAULT 0,
    bytes BIGINT NOT NULL
);

CREATE TABLE storage_accounts (
    id TEXT PRIMARY KEY,
    bytes BIGINT NOT NULL
);

DROP INDEX files_by_hash;
CREATE INDEX files_by_hash ON files (hash, project_id);

-- Nothing says which of several owners made an older project, so it goes to the one with the oldest account.
INSERT INTO project_storage (project_id, account_id, bytes)
SELECT p.id, COALESCE(
    (SELECT COALESCE(work_id, assignment_id) FROM class_projects WHERE project_id = p.id),
    (SELECT u.id FROM members m JOIN users u ON u.id = m.user_id
     WHERE m.project_id = p.id AND m.role = 'owner' ORDER BY u.disabled, u.created_at, u.id LIMIT 1),
    p.id), counted.bytes
FROM projects p JOIN (
-- Each project's bytes:
SELECT project_id, CAST(SUM(bytes) AS BIGINT) AS bytes FROM (
    SELECT id AS project_id, 65536 AS bytes FROM projects
    UNION ALL SELECT project_id, 256 FROM changes
    UNION ALL SELECT project_id, 256 FROM files
    UNION ALL SELECT project_id, 256 + MAX(bytes) FROM files f
        WHERE hash IS NOT NULL AND NOT (item LIKE 'uploads/%' AND EXISTS (
            SELECT 1 FROM class_projects h WHERE h.project_id = f.project_id AND (
                h.kind = 'hand_in' OR h.kind = 'copy' AND f.version = 1 AND EXISTS (
                    SELECT 1 FROM class_projects s JOIN files g ON g.project_id = s.project_id
                    WHERE s.assignment_id = h.assignment_id AND s.kind = 'starter' AND g.hash = f.hash))))
        GROUP BY project_id, hash HAVING MIN(version) = (
            SELECT MIN(version) FROM files WHERE hash = f.hash AND project_id = f.project_id)
    UNION ALL SELECT o.project_id, 256 + b.chunked + OCTET_LENGTH(b.content) FROM older_files o JOIN blobs b ON b.hash = o.hash
    UNION ALL SELECT d.project_id, 256 + b.chunked + OCTET_LENGTH(b.content) FROM documents d JOIN blobs b ON b.hash = d.seed
    UNION ALL SELECT d.project_id, 256 + OCTET_LENGTH(l.records) FROM documents d JOIN document_log l ON l.document_id = d.id
    UNION ALL SELECT d.project_id, 256 + OCTET_LENGTH(c.state) FROM documents d JOIN checkpoints c ON c.document_id = d.id
    UNION ALL SELECT s.project_id, 256 FROM scripts s JOIN named_versions v ON v.script_id = s.id
    UNION ALL SELECT s.project_id, 256 + COALESCE(OCTET_LENGTH(t.quote), 0) FROM scripts s JOIN threads t ON t.script_id = s.id
    UNION ALL SELECT s.project_id, 256 + OCTET_LENGTH(c.text)
        FROM scripts s JOIN threads t ON t.script_id = s.id JOIN comments c ON c.thread_id = t.id
    UNION ALL SELECT project_id, 256 + OCTET_LENGTH(diagnostics) + OCTET_LENGTH(facts) FROM compiles
    UNION ALL SELECT project_id, 256 + OCTET_LENGTH(needs) + chunked + OCTET_LENGTH(content) FROM parts
    UNION ALL SELECT project_id, 256 + OCTET_LENGTH(note) FROM releases
    UNION ALL SELECT project_id, 256 FROM release_scripts
    UNION ALL SELECT r.project_id, 256 + b.chunked + OCTET_LENGTH(b.content)
        FROM (SELECT DISTINCT project_id, hash FROM releases) AS r JOIN blobs b ON b.hash = r.hash
) AS charged GROUP BY project_id
-- That is all of them.
) AS counted ON counted.project_id = p.id;
INSERT INTO storage_accounts SELECT account_id, SUM(bytes) FROM project_storage GROUP BY account_id;
-- Whoever has over half the default already gets room for as much again, so that the upgrade stops nobody's work.
UPDATE users SET quota = (SELECT 2 * bytes FROM storage_accounts WHERE id = users.id AND bytes > 268435456);

-- A clock can be set back, so rows are ordered by a `sequence`. A new one is above those that it is listed with.
ALTER TABLE projects ADD COLUMN sequence BIGINT NOT NULL DEFAULT 0;
UPDATE projects SET sequence = created_at;
CREATE INDEX projects_in_order ON projects (sequence);
ALTER TABLE classes ADD COLUMN sequence BIGINT NOT NULL DEFAULT 0;
UPDATE classes SET sequence = created_at;
ALTER TABLE assignments ADD COLUMN sequence BIGINT NOT NULL DEFAULT 0;
UPDATE assignments SET sequence = created_at;
ALTER TABLE class_projects ADD COLUMN sequence BIGINT NOT NULL DEFAULT 0;
UPDATE class_projects SET sequence = created_at;
ALTER TABLE tokens ADD COLUMN sequence BIGINT NOT NULL DEFAULT 0;
UPDATE tokens SET sequence = created_at;
ALTER TABLE threads ADD COLUMN sequence BIGINT NOT NULL DEFAULT 0;
UPDATE threads SET sequence = created_at;
ALTER TABLE comments ADD COLUMN sequence BIGINT NOT NULL DEFAULT 0;
UPDATE comments SET sequence = created_at;
DROP INDEX comments_by_author;
CREATE INDEX comments_by_author ON comments (author_id, sequence);

-- Its place among the assignment's raised hands.
ALTER TABLE works ADD COLUMN hand_sequence BIGINT;
-- The sequence of its last hand-in when it was returned, or 0 if there was none.
ALTER TABLE works ADD COLUMN returned_after BIGINT;
UPDATE works SET hand_sequence = hand_raised_at, returned_after = CASE WHEN returned_at IS NOT NULL THEN (
    SELECT COALESCE(MAX(sequence), 0) FROM class_projects
    WHERE work_id = works.id AND kind = 'hand_in' AND created_at <= works.returned_at) END;


-- ==== Accounts ====

-- What is out of everyone's reach, and whose rows are still to be deleted. `platform/erasures.rs` has the kinds.
CREATE TABLE erasures (
    kind TEXT NOT NULL,
    id TEXT NOT NULL,
    PRIMARY KEY (kind, id)
);

CREATE VIEW lasting_users AS
SELECT id, username, username_key, name, kind, disabled FROM users
WHERE NOT EXISTS (SELECT 1 FROM erasures e WHERE e.kind = 'user' AND e.id = users.id);

-- Who made a build token or an invitation. `has_maker` outlasts their account, and is 0 in those of 0.1.0.
ALTER TABLE tokens ADD COLUMN maker_id TEXT REFERENCES users (id) ON DELETE SET NULL;
ALTER TABLE tokens ADD COLUMN has_maker BIGINT NOT NULL DEFAULT 0;
CREATE INDEX tokens_by_maker ON tokens (maker_id);


-- ==== Sign-in ====

-- Pupils whose accounts a provider made, and who are in a class already.
UPDATE users SET kind = 'student' WHERE kind = 'member' AND admin = 0
    AND id IN (SELECT user_id FROM identities WHERE connected = 0)
    AND id IN (SELECT user_id FROM class_members WHERE role = 'student');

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

-- What a cluster's nodes sign their messages with. It holds for one run of one database, so no copy can use it.
CREATE TABLE bus_secrets (
    instance TEXT PRIMARY KEY,
    secret TEXT NOT NULL
);


-- ==== Play links ====

-- The id is the link's address. It is kept as it is, since the page shows it again.
CREATE TABLE play_links (
    id TEXT PRIMARY KEY,
    project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    channel TEXT NOT NULL,
    -- Who turned it on. NULL once it has been turned off; see `platform/publishing.rs`.
    publisher_id TEXT REFERENCES users (id) ON DELETE SET NULL,
    UNIQUE (project_id, channel)
);
CREATE INDEX play_links_by_publisher ON play_links (publisher_id);

-- The members who are students, and whose work the project is.
CREATE VIEW student_authors AS
SELECT m.project_id, m.user_id FROM members m JOIN users u ON u.id = m.user_id
WHERE u.kind = 'student' AND m.role IN ('owner', 'editor') OR EXISTS (
    SELECT 1 FROM class_projects h JOIN work_members w ON w.work_id = h.work_id
    WHERE h.project_id = m.project_id AND w.user_id = m.user_id);

-- The projects that have lost such a member. They are still a student's work.
CREATE TABLE former_student_projects (
    project_id TEXT PRIMARY KEY REFERENCES projects (id) ON DELETE CASCADE
);

CREATE VIEW student_projects AS
SELECT id AS project_id FROM projects p
WHERE EXISTS (SELECT 1 FROM student_authors WHERE project_id = p.id)
    OR EXISTS (SELECT 1 FROM former_student_projects WHERE project_id = p.id);

-- Who may turn a project's play links on: an owner, who for a student's work must be a teacher; and since a class's
-- projects have no owner, a teacher of that class.
CREATE VIEW publishers AS
SELECT m.project_id, m.user_id FROM members m JOIN users u ON u.id = m.user_id JOIN projects p ON p.id = m.project_id
WHERE u.disabled = 0 AND p.deleted_at IS NULL AND (
    m.role = 'owner' AND (u.kind = 'teacher' OR u.admin = 1
        OR NOT EXISTS (SELECT 1 FROM student_projects WHERE project_id = m.project_id))
    OR EXISTS (
        SELECT 1 FROM class_projects h JOIN assignments a ON a.id = h.assignment_id
        JOIN class_members t ON t.class_id = a.class_id
        WHERE h.project_id = m.project_id AND t.user_id = m.user_id AND t.role = 'teacher'));

CREATE VIEW open_play_links AS
SELECT id, project_id, channel, publisher_id FROM play_links l
WHERE EXISTS (SELECT 1 FROM publishers WHERE project_id = l.project_id AND user_id = l.publisher_id);
