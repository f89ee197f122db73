CREATE TABLE sets (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, key TEXT NOT NULL UNIQUE);

CREATE TABLE set_items (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    owner INTEGER NOT NULL REFERENCES sets ON DELETE CASCADE,
    key TEXT NOT NULL, -- of the position; a person's card for it has the key 'OWNER/KEY'
    fen TEXT NOT NULL, -- these two as in a file of puzzles
    moves TEXT NOT NULL,
    note TEXT NOT NULL,
    UNIQUE (owner, key)
);
