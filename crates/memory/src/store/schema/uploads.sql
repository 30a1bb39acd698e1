-- How far the job that imports an upload has come, as JSON.
CREATE TABLE uploads (
    job      BIGINT PRIMARY KEY REFERENCES jobs (key) ON DELETE CASCADE,
    progress TEXT NOT NULL
);
