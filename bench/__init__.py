"""Accuracy and speed, through the shipped code. docs/benchmarks.md has the figures."""
