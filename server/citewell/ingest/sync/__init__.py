"""Keeps documents true to their sources: the sources, their runs, and the jobs that run them."""
