"""All that a user stores, and all the SQL. Each module has plain functions that take an open `Library`."""
