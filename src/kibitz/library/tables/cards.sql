CREATE TABLE cards (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    fen TEXT NOT NULL, -- before the last moves
    chess960 INTEGER NOT NULL,
    moves TEXT NOT NULL, -- these and the answers are UCI, with spaces between
    answers TEXT NOT NULL,
    source TEXT NOT NULL, -- JSON
    game INTEGER REFERENCES games ON DELETE CASCADE,
    ply INTEGER,
    priority REAL NOT NULL,
    due REAL, -- NULL until it is first tried
    schedule TEXT,
    dropped INTEGER NOT NULL DEFAULT 0,
    UNIQUE (person, kind, key)
);
CREATE INDEX cards_by_due ON cards (person, due);
CREATE INDEX cards_by_game ON cards (game);

CREATE TABLE attempts (
    id INTEGER PRIMARY KEY,
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    card INTEGER REFERENCES cards ON DELETE SET NULL, -- a person's record outlives the card
    time REAL NOT NULL,
    move TEXT,
    solved INTEGER NOT NULL,
    details TEXT NOT NULL DEFAULT '{}'
);
CREATE INDEX attempts_by_card ON attempts (card);
CREATE INDEX attempts_by_person ON attempts (person, time);
