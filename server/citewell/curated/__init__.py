"""Curated answers as the owner manages them. `answer/curated/` gives them to visitors."""
