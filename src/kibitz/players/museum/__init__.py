"""The historical programs, and Flounder. Each module makes one `Program`; `exhibit` makes it a player."""
