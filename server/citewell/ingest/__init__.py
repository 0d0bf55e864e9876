"""From a file to indexed chunks."""
