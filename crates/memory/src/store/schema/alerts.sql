-- Repeats each incident's `from_alert`, so that an alert can find it.
CREATE TABLE alert_origins (
    incident   BIGINT NOT NULL UNIQUE REFERENCES incidents (key) ON DELETE CASCADE,
    bank       BIGINT NOT NULL REFERENCES banks (key) ON DELETE CASCADE,
    identity   TEXT NOT NULL,
    started_at BIGINT NOT NULL
);
CREATE INDEX alert_origins_by_identity ON alert_origins (bank, identity, started_at);

-- The latest firing of each instance of an alert: a digest and times, never a delivery's words.
-- One with no incident ended before it was heard of, or its incident was forgotten. It stays, so
-- that a repeat opens nothing.
CREATE TABLE firings (
    bank       BIGINT NOT NULL REFERENCES banks (key) ON DELETE CASCADE,
    instance   TEXT NOT NULL,
    incident   BIGINT REFERENCES incidents (key) ON DELETE SET NULL,
    started_at BIGINT NOT NULL,
    ended_at   BIGINT,
    heard_at   BIGINT NOT NULL,
    UNIQUE (bank, instance)
);
CREATE INDEX firings_by_incident ON firings (incident);

-- Digests of the signed requests that would still be accepted if they were sent again.
CREATE TABLE spent_signatures (
    digest     TEXT NOT NULL UNIQUE,
    expires_at BIGINT NOT NULL
);
