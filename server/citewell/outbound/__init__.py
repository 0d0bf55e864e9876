"""Requests to addresses that a project chose, which must not reach private networks."""
