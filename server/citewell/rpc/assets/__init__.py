"""AssetService, and the pages and files that it hands out."""
