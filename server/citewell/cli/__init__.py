"""Commands, and the supervisor of Envoy and the server."""
