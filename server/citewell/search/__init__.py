"""Tokenising, the index and fusion."""
