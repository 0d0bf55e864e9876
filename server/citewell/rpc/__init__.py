"""Servicers and interceptors: the only place that sees protobuf messages."""
