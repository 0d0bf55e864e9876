"""From a question to a cited answer. Start at `pipeline`."""
