"""Citewell answers a site's visitors from its own content, and cites what it used."""
