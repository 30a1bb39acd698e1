CREATE TABLE log (
    key     SERIAL_KEY,
    bank    BIGINT NOT NULL REFERENCES banks (key) ON DELETE CASCADE,
    at      BIGINT NOT NULL,
    author  TEXT NOT NULL,
    event   TEXT NOT NULL,
    subject TEXT,
    detail  TEXT NOT NULL
);
CREATE INDEX log_by_subject ON log (bank, subject);
