-- The two files of this name differ only in BLOB and BYTEA. Each table comes after those that it refers to.
-- Times are milliseconds since 1970, and flags are 0 or 1. A `*_key` is the folded form that names are compared in,
-- and a `tag` is a hash of content.

-- ==== Accounts ====

CREATE TABLE users (
    id TEXT PRIMARY KEY,
    username TEXT NOT NULL,
    username_key TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    password_hash TEXT NOT NULL,
    admin BIGINT NOT NULL,
    -- member, teacher or student
    kind TEXT NOT NULL DEFAULT 'member',
    disabled BIGINT NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL
);

-- Who a user is at a sign-in provider.
CREATE TABLE identities (
    issuer TEXT NOT NULL,
    subject TEXT NOT NULL,
    user_id TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    -- Whether it was connected later, rather than being what the account was made from.
    connected BIGINT NOT NULL,
    PRIMARY KEY (issuer, subject)
);
CREATE INDEX identities_by_user ON identities (user_id);

-- ==== Projects ====

CREATE TABLE projects (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    -- Its dropdown lists, as JSON.
    data TEXT NOT NULL,
    -- Counts changes to what scripts are compiled against.
    revision BIGINT NOT NULL,
    -- Counts changes to which scripts and hand-written files it has, and to those files.
    layout BIGINT NOT NULL DEFAULT 0,
    -- Counts its compiles, each of which is stamped with it.
    edition BIGINT NOT NULL DEFAULT 0,
    -- Its host.json.
    host TEXT,
    -- Set on a student's copy with a reduced palette.
    fixed_blocks BIGINT NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL,
    deleted_at BIGINT
);

CREATE TABLE members (
    project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    user_id TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    -- owner, editor, commenter or viewer
    role TEXT NOT NULL,
    PRIMARY KEY (project_id, user_id)
);
CREATE INDEX members_by_user ON members (user_id);

-- Sessions, personal tokens, build tokens and invitations. Only a hash of the secret is kept.
CREATE TABLE tokens (
    id TEXT PRIMARY KEY,
    hash TEXT NOT NULL UNIQUE,
    -- session, personal, build, invite, teacher_invite or setup
    kind TEXT NOT NULL,
    user_id TEXT REFERENCES users (id) ON DELETE CASCADE,
    project_id TEXT REFERENCES projects (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT
);
CREATE INDEX tokens_by_user ON tokens (user_id);
CREATE INDEX tokens_by_project ON tokens (project_id);

-- Most projects have the same registry files, so each text is stored once.
CREATE TABLE block_sources (
    hash TEXT PRIMARY KEY,
    source BYTEA NOT NULL
);

CREATE TABLE block_files (
    project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    category TEXT NOT NULL,
    position BIGINT NOT NULL,
    hash TEXT NOT NULL REFERENCES block_sources (hash),
    -- The standard file that this one started as, to tell when a newer one is on offer.
    origin TEXT,
    PRIMARY KEY (project_id, category)
);
CREATE INDEX block_files_by_source ON block_files (hash);

CREATE TABLE scripts (
    id TEXT PRIMARY KEY,
    project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    -- NULL while the script is deleted, which frees its name.
    name_key TEXT,
    position BIGINT NOT NULL,
    deleted_at BIGINT,
    UNIQUE (project_id, name_key)
);
CREATE INDEX scripts_in_order ON scripts (project_id, position);

CREATE TABLE text_files (
    project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    name_key TEXT NOT NULL,
    name TEXT NOT NULL,
    tag TEXT NOT NULL,
    -- What it was last compiled against for the live bundle, and whether it had errors then.
    compiled_for TEXT NOT NULL DEFAULT '',
    is_broken BIGINT NOT NULL DEFAULT 0,
    source BYTEA NOT NULL,
    PRIMARY KEY (project_id, name_key)
);
CREATE INDEX broken_text_files ON text_files (project_id) WHERE is_broken = 1;

-- What a project's files held before they were replaced or deleted. Block scripts have their logs instead.
CREATE TABLE earlier_files (
    id TEXT PRIMARY KEY,
    project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    -- As in a project folder.
    path TEXT NOT NULL,
    tag TEXT NOT NULL,
    replaced_at BIGINT NOT NULL,
    bytes BIGINT NOT NULL,
    content BYTEA NOT NULL,
    UNIQUE (project_id, path, tag)
);

CREATE TABLE uploads (
    project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    -- images, sounds or music
    shelf TEXT NOT NULL,
    id TEXT NOT NULL,
    tag TEXT NOT NULL,
    media_type TEXT NOT NULL,
    bytes BIGINT NOT NULL,
    content BYTEA NOT NULL,
    PRIMARY KEY (project_id, shelf, id)
);

-- ==== Editing and history ====

-- What people edit together: each script is one, and a project's scenes together are one with the project's id.
CREATE TABLE documents (
    id TEXT PRIMARY KEY,
    project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE
);
CREATE INDEX documents_by_project ON documents (project_id);

-- Every edit of a document with its author. Rows are only added, except that erasing a student takes their id out.
CREATE TABLE script_log (
    script_id TEXT NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    position BIGINT NOT NULL,
    at BIGINT NOT NULL,
    records BYTEA NOT NULL,
    PRIMARY KEY (script_id, position)
);

-- A document as of a position of its log, so that loading it need not replay the log from the start.
CREATE TABLE script_snapshots (
    script_id TEXT NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    position BIGINT NOT NULL,
    state BYTEA NOT NULL,
    PRIMARY KEY (script_id, position)
);

CREATE TABLE named_versions (
    script_id TEXT NOT NULL REFERENCES scripts (id) ON DELETE CASCADE,
    position BIGINT NOT NULL,
    name TEXT NOT NULL,
    author_id TEXT REFERENCES users (id) ON DELETE SET NULL,
    PRIMARY KEY (script_id, position)
);
CREATE INDEX named_versions_by_author ON named_versions (author_id);

-- ==== Comments ====

CREATE TABLE threads (
    id TEXT PRIMARY KEY,
    script_id TEXT NOT NULL REFERENCES scripts (id) ON DELETE CASCADE,
    -- The block or sentence that it is pinned to, and as JSON what that said then. NULL for the whole script.
    uid TEXT,
    quote TEXT,
    -- Counts deleted comments too, so that a new one is never taken as read.
    last_number BIGINT NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL,
    resolved_at BIGINT,
    resolver_id TEXT REFERENCES users (id) ON DELETE SET NULL
);
CREATE INDEX threads_by_script ON threads (script_id);
CREATE INDEX threads_by_resolver ON threads (resolver_id);

CREATE TABLE comments (
    thread_id TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
    number BIGINT NOT NULL,
    author_id TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    text TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    edited_at BIGINT,
    PRIMARY KEY (thread_id, number)
);
CREATE INDEX comments_by_author ON comments (author_id);

-- The last comment of a thread that someone has seen.
CREATE TABLE thread_reads (
    thread_id TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
    user_id TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    number BIGINT NOT NULL,
    PRIMARY KEY (thread_id, user_id)
);
CREATE INDEX thread_reads_by_user ON thread_reads (user_id);

-- ==== Compiling and delivery ====

-- Each script's newest compile. The big columns come last, so that reading the small ones does not page through them.
CREATE TABLE compiles (
    script_id TEXT PRIMARY KEY REFERENCES scripts (id) ON DELETE CASCADE,
    project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    edition BIGINT NOT NULL,
    position BIGINT NOT NULL,
    revision BIGINT NOT NULL,
    compiler TEXT NOT NULL,
    errors BIGINT NOT NULL,
    tree_tag TEXT NOT NULL,
    prose_tag TEXT,
    diagnostics TEXT NOT NULL,
    facts TEXT NOT NULL,
    -- The newest compile without errors, which may be older than `tree`.
    prose BYTEA,
    -- The script's file, compressed.
    tree BYTEA NOT NULL
);
CREATE INDEX compiles_by_edition ON compiles (project_id, edition);
CREATE INDEX broken_compiles ON compiles (project_id) WHERE errors > 0;

-- How far the channel `live` has followed its project.
CREATE TABLE live_bundles (
    project_id TEXT PRIMARY KEY REFERENCES projects (id) ON DELETE CASCADE,
    -- The project's revision and layout, and the compiler's version.
    basis TEXT NOT NULL,
    edition BIGINT NOT NULL,
    broken_scripts BIGINT NOT NULL,
    -- The edition at which the bundle last changed. NULL until every script has compiled at once.
    version BIGINT
);

-- The parts of the live bundle, so that an edit rewrites only its own.
CREATE TABLE live_pieces (
    project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    key TEXT NOT NULL,
    -- When it went live, or 0 while it is staged.
    edition BIGINT NOT NULL,
    tag TEXT NOT NULL,
    needs TEXT NOT NULL,
    content BYTEA NOT NULL,
    PRIMARY KEY (project_id, key, edition)
);
CREATE INDEX live_pieces_by_edition ON live_pieces (project_id, edition, key);

CREATE TABLE releases (
    project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    number BIGINT NOT NULL,
    note TEXT NOT NULL,
    author_id TEXT REFERENCES users (id) ON DELETE SET NULL,
    created_at BIGINT NOT NULL,
    tag TEXT NOT NULL,
    bytes BIGINT NOT NULL,
    gzip BYTEA NOT NULL,
    PRIMARY KEY (project_id, number)
);
CREATE INDEX releases_by_author ON releases (author_id);

-- The block trees behind releases. One that several releases share is stored once.
CREATE TABLE release_trees (
    project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    tag TEXT NOT NULL,
    tree BYTEA NOT NULL,
    PRIMARY KEY (project_id, tag)
);

CREATE TABLE release_scripts (
    project_id TEXT NOT NULL,
    release BIGINT NOT NULL,
    script_id TEXT NOT NULL,
    name TEXT NOT NULL,
    tag TEXT NOT NULL,
    PRIMARY KEY (project_id, release, script_id),
    FOREIGN KEY (project_id, release) REFERENCES releases (project_id, number) ON DELETE CASCADE
);

CREATE TABLE channels (
    project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    release BIGINT NOT NULL,
    -- The release that a roll-back returns to.
    previous BIGINT,
    updated_at BIGINT NOT NULL,
    PRIMARY KEY (project_id, name),
    FOREIGN KEY (project_id, release) REFERENCES releases (project_id, number) ON DELETE CASCADE
);

-- ==== The stage ====

-- The node on which people are playing a project together. It renews its lease while they do.
CREATE TABLE shared_runs (
    project_id TEXT PRIMARY KEY REFERENCES projects (id) ON DELETE CASCADE,
    node BIGINT NOT NULL,
    run TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);

-- ==== Classes ====

CREATE TABLE classes (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    code TEXT NOT NULL UNIQUE,
    -- Whether the code works.
    open BIGINT NOT NULL DEFAULT 1,
    paused_until BIGINT NOT NULL DEFAULT 0,
    muted_until BIGINT NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL,
    archived_at BIGINT
);

CREATE TABLE class_members (
    class_id TEXT NOT NULL REFERENCES classes (id) ON DELETE CASCADE,
    user_id TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    -- teacher, student, former (a student who was removed) or suspended (a teacher who may no longer teach)
    role TEXT NOT NULL,
    -- Whether the account was made for this class, whose teachers may then reset or erase it.
    made_here BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (class_id, user_id)
);
CREATE INDEX class_members_by_user ON class_members (user_id);
CREATE INDEX class_members_by_role ON class_members (class_id, role);

CREATE TABLE assignments (
    id TEXT PRIMARY KEY,
    class_id TEXT NOT NULL REFERENCES classes (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    instructions TEXT NOT NULL,
    due_at BIGINT,
    -- A JSON list of block kinds, or NULL for all of them.
    palette TEXT,
    -- A JSON list of the checks that were written as text.
    checks TEXT NOT NULL,
    gallery BIGINT NOT NULL,
    -- From its students, while the teacher prepares it.
    hidden BIGINT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX assignments_by_class ON assignments (class_id);

-- What one student, or one group, does for an assignment.
CREATE TABLE works (
    id TEXT PRIMARY KEY,
    assignment_id TEXT NOT NULL REFERENCES assignments (id) ON DELETE CASCADE,
    hand_raised_at BIGINT,
    mark TEXT NOT NULL DEFAULT '',
    feedback TEXT NOT NULL DEFAULT '',
    returned_at BIGINT
);
CREATE INDEX works_by_assignment ON works (assignment_id);

CREATE TABLE work_members (
    assignment_id TEXT NOT NULL REFERENCES assignments (id) ON DELETE CASCADE,
    user_id TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    work_id TEXT NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    PRIMARY KEY (assignment_id, user_id)
);
CREATE INDEX work_members_by_work ON work_members (work_id);
CREATE INDEX work_members_by_user ON work_members (user_id);

-- The projects that belong to a class.
CREATE TABLE class_projects (
    project_id TEXT PRIMARY KEY REFERENCES projects (id) ON DELETE CASCADE,
    assignment_id TEXT NOT NULL REFERENCES assignments (id),
    -- starter, copy or hand_in
    kind TEXT NOT NULL,
    work_id TEXT REFERENCES works (id),
    created_at BIGINT NOT NULL,
    -- What its checks last found, as JSON, and the state of the project and the checks that this holds for.
    report_basis TEXT,
    report TEXT
);
CREATE INDEX class_projects_by_assignment ON class_projects (assignment_id, kind);
CREATE INDEX class_projects_by_work ON class_projects (work_id);
CREATE UNIQUE INDEX one_starter ON class_projects (assignment_id) WHERE kind = 'starter';
CREATE UNIQUE INDEX one_copy ON class_projects (work_id) WHERE kind = 'copy';
