-- A token's secret is never stored. `rights` is JSON.
CREATE TABLE tokens (
    key        SERIAL_KEY,
    name       TEXT NOT NULL,
    digest     TEXT NOT NULL UNIQUE,
    rights     TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    revoked_at BIGINT
);
CREATE UNIQUE INDEX tokens_in_use ON tokens (name) WHERE revoked_at IS NULL;
