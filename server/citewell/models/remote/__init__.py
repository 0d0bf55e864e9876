"""Models behind an HTTP API, a file for each vendor."""
