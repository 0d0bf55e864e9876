"""The weekly summary of a project, by mail and by webhook."""
