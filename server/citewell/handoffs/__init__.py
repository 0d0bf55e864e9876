"""Messages that visitors leave for a person: taking them, the inbox, and their mail."""
