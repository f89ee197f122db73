"""The museum's searches. Of the modern search they use only the hash table and the stopwatch."""
