"""The kinds of source. Each is one module behind `protocol.Connector`, listed in `kinds`."""
