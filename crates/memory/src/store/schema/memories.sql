-- Throughout, `owner` is a customer's id, or '' for what the whole bank shares.

-- What was retained, as it was given. Each customer has their own ids.
CREATE TABLE documents (
    key        SERIAL_KEY,
    bank       BIGINT NOT NULL REFERENCES banks (key) ON DELETE CASCADE,
    id         TEXT NOT NULL,
    owner      TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL,
    origin     TEXT NOT NULL,
    text       TEXT NOT NULL,
    UNIQUE (bank, id, owner)
);

-- `statement` is JSON, less its text. `at` is when the fact was mentioned.
CREATE TABLE facts (
    key         SERIAL_KEY,
    bank        BIGINT NOT NULL REFERENCES banks (key) ON DELETE CASCADE,
    document    BIGINT NOT NULL REFERENCES documents (key) ON DELETE CASCADE,
    owner       TEXT NOT NULL,
    at          BIGINT,
    thread      BIGINT,
    turn        BIGINT,
    invalidated TEXT,
    text        TEXT NOT NULL,
    statement   TEXT NOT NULL,
    origin      TEXT NOT NULL
);
CREATE INDEX facts_in_order ON facts (bank, key);
CREATE INDEX facts_by_owner ON facts (bank, owner, key);
CREATE INDEX facts_by_document ON facts (document);
CREATE INDEX facts_by_thread ON facts (thread, turn) WHERE thread IS NOT NULL;

-- A fact's tags, entities and topics: the labels of its entry in the index, for SQL to use.
-- Entities and links have no rows of their own, so none can outlive or give away its facts.
CREATE TABLE labels (
    fact  BIGINT NOT NULL REFERENCES facts (key) ON DELETE CASCADE,
    bank  BIGINT NOT NULL,
    label TEXT NOT NULL,
    name  TEXT NOT NULL,
    UNIQUE (fact, label)
);
CREATE INDEX labels_by_label ON labels (bank, label, fact);

-- The support agent's answer to a message. It is no fact, and is never searched.
CREATE TABLE replies (
    document BIGINT PRIMARY KEY REFERENCES documents (key) ON DELETE CASCADE,
    text     TEXT NOT NULL,
    offered  TEXT
);

-- The items of an asynchronous retain, each under its owner, so that one customer's can be erased.
CREATE TABLE queued_items (
    key   SERIAL_KEY,
    job   BIGINT NOT NULL REFERENCES jobs (key) ON DELETE CASCADE,
    owner TEXT NOT NULL,
    item  TEXT -- absent once the job is over
);
CREATE INDEX queued_items_by_job ON queued_items (job);

CREATE TABLE profiles (
    bank    BIGINT PRIMARY KEY REFERENCES banks (key) ON DELETE CASCADE,
    profile TEXT NOT NULL
);
