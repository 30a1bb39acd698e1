CREATE TABLE precedent_format (version BIGINT NOT NULL);
INSERT INTO precedent_format VALUES (0);

-- Running totals, so that keyword ranking never has to count a large shelf.
CREATE TABLE shelves (
    bank    BIGINT NOT NULL REFERENCES banks (key) ON DELETE CASCADE,
    kind    BIGINT NOT NULL,
    entries BIGINT NOT NULL,
    length  BIGINT NOT NULL,
    graph   BIGINT NOT NULL DEFAULT 0, -- the dimensions of its HNSW index, once it has one
    PRIMARY KEY (bank, kind)
);
CREATE TABLE lexemes (
    lexeme  TEXT COLLATE "C" PRIMARY KEY,
    bank    BIGINT NOT NULL REFERENCES banks (key) ON DELETE CASCADE,
    entries BIGINT NOT NULL
) WITH (fillfactor = 70);

-- `passages` is the entry. `words` and the table of vectors repeat it in forms that can be indexed.
CREATE TABLE entries (
    bank     BIGINT NOT NULL REFERENCES banks (key) ON DELETE CASCADE,
    kind     BIGINT NOT NULL,
    key      BIGINT NOT NULL,
    at       BIGINT,
    length   BIGINT NOT NULL,
    labels   TEXT[] NOT NULL,
    words    TSVECTOR NOT NULL,
    passages BYTEA NOT NULL,
    PRIMARY KEY (bank, kind, key)
);
CREATE INDEX entries_by_word ON entries USING gin (words) WITH (fastupdate = off);
CREATE INDEX entries_by_label ON entries USING gin (labels) WITH (fastupdate = off);
CREATE INDEX entries_by_time ON entries (bank, kind, at);

CREATE TABLE vectors (
    bank      BIGINT NOT NULL,
    kind      BIGINT NOT NULL,
    key       BIGINT NOT NULL,
    embedding HALFVEC NOT NULL,
    FOREIGN KEY (bank, kind, key) REFERENCES entries ON DELETE CASCADE
);
CREATE INDEX vectors_by_entry ON vectors (bank, kind, key);
