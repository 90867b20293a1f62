"""Pure functions on English and Chinese text."""
