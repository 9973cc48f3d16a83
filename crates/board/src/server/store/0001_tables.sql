-- Runs unchanged on SQLite and PostgreSQL. Text from users is stored as JSON where it may hold a NUL.
CREATE TABLE tokens (name TEXT PRIMARY KEY, hash TEXT NOT NULL UNIQUE, revoked BIGINT NOT NULL DEFAULT 0);

CREATE TABLE attempts (token TEXT NOT NULL, at BIGINT NOT NULL);
CREATE INDEX attempts_by_token ON attempts (token, at);

CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    board TEXT NOT NULL,
    model TEXT NOT NULL,
    seed TEXT NOT NULL,
    -- NULL for a run that this server could not grade.
    score DOUBLE PRECISION,
    tasks BIGINT NOT NULL,
    hidden BIGINT NOT NULL DEFAULT 0,
    sender TEXT NOT NULL,
    received TEXT NOT NULL
);
CREATE INDEX runs_by_entry ON runs (board, model);

CREATE TABLE replies (run TEXT NOT NULL REFERENCES runs (id), position BIGINT NOT NULL, record TEXT NOT NULL, PRIMARY KEY (run, position));

-- The formula's result for each model, kept current by every write, so that a board never reads its runs.
CREATE TABLE entries (
    board TEXT NOT NULL,
    model TEXT NOT NULL,
    score DOUBLE PRECISION NOT NULL DEFAULT 0,
    mean DOUBLE PRECISION NOT NULL DEFAULT 0,
    low DOUBLE PRECISION,
    high DOUBLE PRECISION,
    runs BIGINT NOT NULL DEFAULT 0,
    kept BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (board, model)
);
CREATE INDEX entries_by_score ON entries (board, score);

CREATE TABLE datasets (name TEXT PRIMARY KEY, lines_digest TEXT NOT NULL UNIQUE, ranks_digest TEXT NOT NULL);
CREATE TABLE dataset_rows (dataset TEXT NOT NULL REFERENCES datasets (name), position BIGINT NOT NULL, record TEXT NOT NULL, PRIMARY KEY (dataset, position));
