"""Work on a whole instance: backing it up, restoring it and checking it."""
