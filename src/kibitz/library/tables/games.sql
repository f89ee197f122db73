-- Only what lists and filters need, so that a scan stays short.
CREATE TABLE games (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL, -- 'game' or 'analysis'
    revision INTEGER NOT NULL DEFAULT 1,
    digest INTEGER NOT NULL, -- this, the day, the round and the title are its identity: see identity.py
    day TEXT NOT NULL,
    round TEXT NOT NULL,
    title TEXT NOT NULL,
    moment TEXT NOT NULL,
    white TEXT NOT NULL,
    black TEXT NOT NULL,
    white_person INTEGER REFERENCES people, -- an analysis is nobody's
    black_person INTEGER REFERENCES people,
    white_rating INTEGER,
    black_rating INTEGER,
    pool TEXT NOT NULL,
    result TEXT NOT NULL,
    plies INTEGER NOT NULL,
    opening TEXT NOT NULL,
    eco TEXT NOT NULL,
    time_control TEXT NOT NULL,
    speed TEXT NOT NULL,
    fen TEXT -- unless it starts as usual
);
CREATE INDEX games_by_day ON games (digest, day);
CREATE INDEX games_by_round ON games (digest, round, day);
CREATE INDEX games_by_moment ON games (moment);
CREATE INDEX games_by_white ON games (white_person, moment);
CREATE INDEX games_by_black ON games (black_person, moment);

-- PGN in UTF-8, compressed by zstd.
CREATE TABLE texts (game INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE, pgn BLOB NOT NULL);

-- Main lines, packed as replaying.py says.
CREATE TABLE lines (game INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE, line BLOB NOT NULL);

-- By the game's id, and folded already: see words.py.
CREATE VIRTUAL TABLE words USING fts5 (text, tokenize = 'ascii', detail = none, columnsize = 0);

-- Games that a site must not bring back.
CREATE TABLE deleted (digest INTEGER NOT NULL, moment TEXT NOT NULL, PRIMARY KEY (digest, moment)) WITHOUT ROWID;

CREATE TRIGGER game_added AFTER INSERT ON games BEGIN
    UPDATE people SET games = games + 1 WHERE id = new.white_person;
    UPDATE people SET games = games + 1 WHERE id = new.black_person AND id != new.white_person;
END;
CREATE TRIGGER game_reassigned AFTER UPDATE OF white_person, black_person ON games BEGIN
    UPDATE people SET games = games - 1 WHERE id IN (old.white_person, old.black_person);
    UPDATE people SET games = games + 1 WHERE id IN (new.white_person, new.black_person);
END;
CREATE TRIGGER game_deleted AFTER DELETE ON games BEGIN
    UPDATE people SET games = games - 1 WHERE id IN (old.white_person, old.black_person);
    DELETE FROM words WHERE rowid = old.id;
END;

CREATE TABLE reviews (
    game INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE,
    version INTEGER NOT NULL, -- of the reviewer
    made REAL NOT NULL,
    white_accuracy REAL,
    black_accuracy REAL,
    data BLOB NOT NULL -- JSON, compressed by zstd
);
