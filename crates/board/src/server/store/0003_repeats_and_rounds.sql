-- The NULLs that this leaves are filled in when the database is opened.

-- A run's place among those of its entry. Older runs have 0, and go by `received`.
ALTER TABLE runs ADD COLUMN arrival BIGINT NOT NULL DEFAULT 0;
CREATE TABLE sheets (run TEXT PRIMARY KEY REFERENCES runs (id), record TEXT);
INSERT INTO sheets (run) SELECT id FROM runs;
CREATE INDEX sheets_to_fill ON sheets (run) WHERE record IS NULL;

ALTER TABLE entries ADD COLUMN details TEXT;
CREATE INDEX entries_by_mean ON entries (board, mean DESC, model);

-- Of two data sets with the same rows for retrieval, the earlier ranks such runs. Older ones have 0, and go by name.
ALTER TABLE datasets ADD COLUMN arrival BIGINT NOT NULL DEFAULT 0;
ALTER TABLE datasets ADD COLUMN contents TEXT;

CREATE TABLE rounds (name TEXT PRIMARY KEY, notice TEXT NOT NULL, secret TEXT NOT NULL);

CREATE TABLE round_attempts (
    round TEXT NOT NULL REFERENCES rounds (name),
    sender TEXT NOT NULL,
    -- In lower case, so that another spelling is no second attempt.
    model_key TEXT NOT NULL,
    model TEXT NOT NULL,
    attempt_hash TEXT NOT NULL,
    begun TEXT NOT NULL,
    handed_in TEXT,
    graded BIGINT NOT NULL DEFAULT 0,
    replies TEXT,
    PRIMARY KEY (round, sender, model_key)
);
