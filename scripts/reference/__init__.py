"""A buf plugin for what the protos say beyond messages: references, and clients' call policy."""
