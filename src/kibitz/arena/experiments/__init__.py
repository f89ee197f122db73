"""The papers' experiments. Each is a function that returns its tables; commands only print them."""
