-- `record` is the incident as JSON, less its text. The columns before it repeat what is filtered on.
CREATE TABLE incidents (
    key        SERIAL_KEY,
    bank       BIGINT NOT NULL REFERENCES banks (key) ON DELETE CASCADE,
    id         TEXT NOT NULL,
    status     TEXT NOT NULL,
    started_at BIGINT,
    service    TEXT,
    severity   TEXT,
    category   TEXT,
    unreviewed BIGINT NOT NULL,
    indexed    TEXT NOT NULL, -- a digest of what its entry was made from
    record     TEXT NOT NULL,
    text       TEXT,
    UNIQUE (bank, id)
);
CREATE INDEX incidents_in_order ON incidents (bank, key);
CREATE INDEX incidents_by_start ON incidents (bank, started_at);
CREATE INDEX incidents_by_status ON incidents (bank, status, started_at);
CREATE INDEX incidents_by_service ON incidents (bank, service, started_at);
CREATE INDEX incidents_by_severity ON incidents (bank, severity, started_at);
CREATE INDEX incidents_by_category ON incidents (bank, category, started_at);
CREATE INDEX incidents_to_review ON incidents (bank, started_at) WHERE unreviewed > 0;

-- How an incident is known when it is imported again. A row with no incident is a forgotten one.
CREATE TABLE identities (
    bank     BIGINT NOT NULL REFERENCES banks (key) ON DELETE CASCADE,
    digest   TEXT NOT NULL,
    incident BIGINT REFERENCES incidents (key) ON DELETE SET NULL,
    UNIQUE (bank, digest, incident)
);
CREATE INDEX identities_by_incident ON identities (incident);
