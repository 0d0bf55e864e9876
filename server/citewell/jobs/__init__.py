"""Background work. Rows say what is due, so a queue that forgets loses nothing."""
