CREATE TABLE banks (
    key         SERIAL_KEY,
    name        TEXT NOT NULL UNIQUE,
    embedder    TEXT NOT NULL,
    calibration TEXT -- absent for the built-in embedder
);
