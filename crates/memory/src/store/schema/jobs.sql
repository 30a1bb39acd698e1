-- While a job runs, `due_at` is the end of its lease, so a dead worker's job simply falls due again.
CREATE TABLE jobs (
    key        SERIAL_KEY,
    bank       BIGINT NOT NULL REFERENCES banks (key) ON DELETE CASCADE,
    kind       TEXT NOT NULL,
    name       TEXT NOT NULL,
    owner      TEXT, -- the customer whose words the payload holds
    payload    TEXT NOT NULL,
    state      TEXT NOT NULL,
    due_at     BIGINT, -- absent once it has ended
    attempts   BIGINT NOT NULL,
    error      TEXT,
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL,
    UNIQUE (bank, kind, name)
);
CREATE INDEX jobs_by_due_time ON jobs (kind, due_at);
