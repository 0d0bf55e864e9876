"""Organisations, members, sessions, projects and keys."""
