"""A tea shop with an orders API and signed-in customers. See docs/example-shop.md."""
