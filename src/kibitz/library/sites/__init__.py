"""Fetching a player's games from Lichess and Chess.com: one request at a time, newest first, and only what is new."""
