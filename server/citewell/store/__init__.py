"""Rows, migrations, files and events."""
