-- The vectors of a reindexing that has not finished. They go when what they were made from goes.
CREATE TABLE staged (
    bank     BIGINT NOT NULL REFERENCES banks (key) ON DELETE CASCADE,
    incident BIGINT UNIQUE REFERENCES incidents (key) ON DELETE CASCADE,
    fact     BIGINT UNIQUE REFERENCES facts (key) ON DELETE CASCADE,
    digest   TEXT NOT NULL, -- of the embedder's name and the texts
    passages BYTEA NOT NULL
);
