-- +goose Up
CREATE TABLE teams (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- SHA-256 of the key, or NULL once that is revoked.
    key_hash BLOB UNIQUE,
    record TEXT NOT NULL DEFAULT '{}'
);

-- Teams take part in every game that is served from this folder; matches and finals belong to one.
CREATE TABLE matches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    game TEXT NOT NULL,
    record TEXT NOT NULL
);

CREATE TABLE contests (
    game TEXT PRIMARY KEY,
    record TEXT NOT NULL
);
