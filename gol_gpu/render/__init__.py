"""Pictures of a board. Knows nothing of windows or input."""
