"""The review queue: the questions that visitors had trouble with, for the owner to fix."""
