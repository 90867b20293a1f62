"""Readers for the session logs of hosts."""
