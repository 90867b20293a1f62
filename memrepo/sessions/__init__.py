"""Readers for the session logs of hosts."""

from memrepo.sessions.find import default_log_folders, find_logs, open_log

__all__ = ["default_log_folders", "find_logs", "open_log"]
