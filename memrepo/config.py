"""Settings: their names and defaults, and reading them from `config.yaml` and the environment."""

import json
import os
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

Effort = Literal["", "off", "low", "high", "max"]

CONFIG_FILE = "config.yaml"
_CACHE_FILE = ".git/memrepo/settings.json"
_FROM_ENVIRONMENT = ("base_url", "model", "api_key")


class Settings(NamedTuple):
    """docs/configuration.md explains each one."""

    enabled: bool = True
    base_url: str = ""
    provider: str = ""
    model: str = ""
    api_key: str = ""
    extract_provider: str = ""
    extract_model: str = ""
    extract_effort: Effort = ""
    extract_max_tokens: int = 8192
    consolidate_provider: str = ""
    consolidate_model: str = ""
    consolidate_effort: Effort = ""
    consolidate_max_tokens: int = 32768
    model_deadline: float = 150
    retry_limit: int = 3
    max_transcript_chars: int = 60_000
    consolidation_batch: int = 20
    max_unused_days: float = 30
    idle_debounce: float = 180
    consolidation_cooldown: float = 21_600
    sessions_per_run: int = 3
    min_session_chars: int = 80
    max_session_age_days: float = 30
    daily_token_budget: int = 1_000_000
    background_sync: bool = False
    approval_fallback: Literal["review", "deny", "auto"] = "review"
    inject_subagents: bool = True
    inject_summary: bool = True
    max_summary_chars: int = 8000
    recall_triggers: bool = True
    recall_prompts: bool = True
    recall_max: int = 8
    recall_chars: int = 1200
    rule_channel_max: int = 3
    rule_channel_chars: int = 400
    cold_start_max: int = 3


def default_root() -> Path:
    return Path(os.environ.get("MEMREPO_ROOT") or "~/.memrepo").expanduser()


def load_settings(root: Path, *, with_key: bool = False) -> Settings:
    """The key is never cached, so only a caller that will reach the model pays for parsing YAML."""
    try:
        source = (root / CONFIG_FILE).read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        source = b""
    values = (_parse if with_key else _parse_cached)(root, source) if source else {}
    for name in _FROM_ENVIRONMENT:
        if value := os.environ.get(f"MEMREPO_{name.upper()}", "").strip():
            values[name] = value
    return Settings(**values)


def _parse(root: Path, source: bytes) -> dict[str, Any]:
    from memrepo.config_file import parse_config

    return parse_config(source, root / CONFIG_FILE)


def _parse_cached(root: Path, source: bytes) -> dict[str, Any]:
    stamp = zlib.crc32(source + repr(Settings._fields).encode())
    with suppress(OSError, ValueError, KeyError):
        values: dict[str, Any] = json.loads((root / _CACHE_FILE).read_bytes())[str(stamp)]
        return values
    values = _parse(root, source)
    values.pop("api_key", None)
    with suppress(OSError):  # a read-only root only costs time
        (root / _CACHE_FILE).write_text(json.dumps({stamp: values}), encoding="ascii")
    return values
