"""Finds the passages for a question, scores them and puts them in order."""
