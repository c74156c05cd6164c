"""What the workflow needs besides mathematics: its configuration, files and provenance."""
