"""Finds the owner's curated answer to a question, and writes the reply."""
