-- Each entry's summary, which is all that a process reads of most entries. It catches up on a
-- shelf by reading past the last revision that it saw. A removed entry stays as a row with no
-- summary, so that its removal is read too.
CREATE TABLE entries (
    revision INTEGER PRIMARY KEY AUTOINCREMENT,
    bank     INTEGER NOT NULL REFERENCES banks (key) ON DELETE CASCADE,
    kind     INTEGER NOT NULL,
    key      INTEGER NOT NULL,
    at       INTEGER,
    labels   BLOB,
    terms    BLOB,
    sketches BLOB,
    UNIQUE (bank, kind, key)
);
CREATE INDEX entries_by_shelf ON entries (bank, kind);

CREATE TABLE passages (
    revision INTEGER PRIMARY KEY REFERENCES entries (revision) ON DELETE CASCADE,
    packed   BLOB NOT NULL
);
