"""Bringing in memories that were kept elsewhere."""
