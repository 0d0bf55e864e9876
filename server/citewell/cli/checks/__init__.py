"""`citewell check`."""
