"""Triggers: the files, tools, errors and commands that bring a memory back."""

from memrepo.triggers.derive import normal_trigger, triggers_of

__all__ = ["normal_trigger", "triggers_of"]
