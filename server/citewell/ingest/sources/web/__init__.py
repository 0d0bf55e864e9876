"""What crawls and sitemaps share: reading the pages of a site, politely."""
