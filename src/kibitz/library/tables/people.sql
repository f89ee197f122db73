CREATE TABLE people (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    rating INTEGER, -- as they gave it; without one, their games tell
    pool TEXT,
    is_user INTEGER NOT NULL DEFAULT 0,
    is_opponent INTEGER NOT NULL DEFAULT 0, -- imported to prepare against, so never taken for the user
    games INTEGER NOT NULL DEFAULT 0 -- kept by the triggers on games
);
CREATE UNIQUE INDEX the_user ON people (is_user) WHERE is_user;

CREATE TABLE names (
    key TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    folded TEXT NOT NULL,
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE
) WITHOUT ROWID;
CREATE INDEX names_by_person ON names (person);

CREATE TABLE accounts (
    site TEXT NOT NULL,
    user TEXT NOT NULL,
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    PRIMARY KEY (site, user)
) WITHOUT ROWID;
