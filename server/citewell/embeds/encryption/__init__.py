"""The encrypted formats, and the keys that open them."""
