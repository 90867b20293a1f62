"""The git repository: layout, the one write transaction, the index, views and history."""
