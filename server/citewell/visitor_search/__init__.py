"""Search as you type: pages and snippets for a few typed words, with no model."""
