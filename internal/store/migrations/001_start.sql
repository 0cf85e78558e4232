-- +goose Up
CREATE TABLE tasks (
    id      INTEGER PRIMARY KEY AUTOINCREMENT, -- never reused, so an old id cannot approve a new diff
    kind    TEXT    NOT NULL,
    parent  INTEGER NOT NULL,
    in_view INTEGER NOT NULL,
    begun   INTEGER NOT NULL,                  -- it has a step
    updated INTEGER NOT NULL,
    body    TEXT    NOT NULL                   -- task.Task as JSON
);
CREATE INDEX tasks_by_kind ON tasks (kind, begun, updated);
CREATE INDEX tasks_by_parent ON tasks (parent);
CREATE INDEX tasks_by_view ON tasks (in_view, id);

-- File contents by hash. One lives as long as anything below refers to it.
CREATE TABLE blobs (
    hash    TEXT PRIMARY KEY,
    content BLOB NOT NULL
);
CREATE TABLE task_blobs (
    task INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    hash TEXT    NOT NULL,
    PRIMARY KEY (task, hash)
) WITHOUT ROWID;

-- The write in progress, if any: a tree has one writer, so there is at most one row.
CREATE TABLE journal (
    one  INTEGER PRIMARY KEY CHECK (one = 1),
    body TEXT NOT NULL
);

-- What jobs remember, such as the contract that a node last satisfied.
CREATE TABLE memos (
    key   TEXT PRIMARY KEY,
    value BLOB NOT NULL,
    hash  TEXT NOT NULL
);
-- The memos that a task replaced, for undo.
CREATE TABLE replaced_memos (
    task  INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    key   TEXT    NOT NULL,
    value BLOB    NOT NULL,
    hash  TEXT    NOT NULL,
    PRIMARY KEY (task, key)
);
