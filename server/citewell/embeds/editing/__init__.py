"""Embeds that change: their texts, diffs and versions."""
