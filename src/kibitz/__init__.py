"""Kibitz: a chess sparring partner, coach and engine."""
