"""Turning sessions into memory: extract, check, consolidate, forget."""
