"""Bringing memory back: the summary, recall and search."""
