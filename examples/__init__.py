"""Programs that the manual walks through."""
