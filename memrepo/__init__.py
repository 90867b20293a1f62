"""Long-term memory for coding agents, kept as plain text in a git repository."""
