CREATE TABLE repertoire_chapters (
    colour TEXT NOT NULL, number INTEGER NOT NULL, pgn TEXT NOT NULL, PRIMARY KEY (colour, number)
);
