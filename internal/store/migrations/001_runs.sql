-- +goose Up
CREATE TABLE runs (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    kind    TEXT NOT NULL,
    -- Runs with one arena played the same game under the same options.
    arena   TEXT NOT NULL,
    title   TEXT NOT NULL,
    -- JSON: all that is needed to plan the run's games again.
    spec    TEXT NOT NULL,
    started INTEGER NOT NULL,
    -- All games of the blocks below this number are stored, and counted.
    blocks  INTEGER NOT NULL DEFAULT 0,
    games   INTEGER NOT NULL DEFAULT 0,
    -- Empty until the run has finished.
    outcome TEXT NOT NULL DEFAULT ''
);

CREATE TABLE games (
    run     INTEGER NOT NULL,
    block   INTEGER NOT NULL,
    number  INTEGER NOT NULL,
    seed    INTEGER NOT NULL,
    size    INTEGER NOT NULL,
    turns   INTEGER NOT NULL,
    retries INTEGER NOT NULL,
    -- JSON: each seat's bot, rank, score, stats and fault.
    seats   TEXT NOT NULL,
    PRIMARY KEY (run, block, number)
) WITHOUT ROWID;
