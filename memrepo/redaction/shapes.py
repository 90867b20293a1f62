"""Secrets that give themselves away by their shape: providers' keys, tokens and private keys."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module

from memrepo.redaction.values import Span, pattern

# Kind, the prefixes, and what must follow one. The secret runs on to the end of the word.
_KEYS = (
    ("API key", "sk-", r"(?=[\w-]{20})(?:[a-z0-9]{1,10}-){0,3}(?:\w{16}|[\w-]{0,30}?[A-Z][\w-]{16})"),
    ("GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", r"\w{20}"),
    ("GitLab token", "glpat-", r"[\w-]{20,}+(?:\.\w\w\.\w+)?"),
    ("Slack token", "xoxa- xoxb- xoxc- xoxd- xoxe- xoxp- xoxr- xoxs- xapp-", r"\d[\w-]{9}"),
    ("Google key", "AIza GOCSPX-", r"[\w-]{24}"),
    ("Google token", "ya29. 1//0", r"[\w-][\w.-]{28,}[\w-]"),
    ("AWS access key", "AKIA ASIA ABIA ACCA", r"[A-Z0-9]{16}"),
    ("Aliyun access key", "LTAI", r"[A-Za-z0-9]{12}"),
    ("Tencent access key", "AKID", r"[A-Za-z0-9]{13}"),
    ("Volcengine access key", "AKLT", r"[A-Za-z0-9]{30}"),
    ("Hugging Face token", "hf_", r"[A-Za-z0-9]{30}"),
    ("npm token", "npm_", r"[A-Za-z0-9]{30}"),
    ("PyPI token", "pypi-Ag", r"[\w-]{30}"),
    ("Stripe key", "sk_live_ sk_test_ rk_live_ rk_test_ whsec_", r"[A-Za-z0-9]{16}"),
    (
        "API key",
        "gsk_ xai- pplx- r8_ dop_v1_ shpat_ shpss_ lin_api_ ntn_ sbp_ dapi figd_",
        r"[A-Za-z0-9]{30}",
    ),
    (
        "API key",
        "dckr_pat_ nvapi- tvly- hvs. glsa_ sntrys_ ATATT3 PMAK- tskey-",
        r"(?=[a-z_-]{0,30}[A-Z\d])[\w=-]{24}",
    ),
    ("age key", "AGE-SECRET-KEY-1", r"[A-Z0-9]{40}"),
    ("JSON web token", "eyJ", r"[\w-]{8,}+=*\.[\w-]{3,}+=*(?:\.[\w-]+)*"),
)
_PREFIXES = tuple((prefix, kind, rest) for kind, prefixes, rest in _KEYS for prefix in prefixes.split())
# A key can follow an escape, as in "\nsk-…" or "%3Dsk-…", but not a letter, as in "task-…".
_WORD_START = r"(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2})|(?<=\[[0-9]m)|(?<=[\[;][0-9]{2}m)"
_BLANK = r"(?i)x{8}$|[-_]your[-_]|[-_]here$"

_BREAK = r"(?:[ \t]*+(?:\r?\n|(?:\\+r)?\\+n)[ \t>+\"']*+(?:\d+[:\t→|] ?)?)"
_BLOCKS = (
    (  # with or without its last line
        "PRIVATE KEY",
        r"-{4,5} ?BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)? ?-{4,5}"
        r"(?:(?:[^-]|-(?!---)){16,8000}+-{4,5} ?END [A-Z0-9 ]{0,40}-{4,5}"
        rf"|(?:{_BREAK}++(?:Proc-Type|DEK-Info|Version|Comment): [^\r\n\\]*+)*+"
        rf"(?:(?:{_BREAK}|[ \t])*+[A-Za-z0-9+/=]{{16,}}+)++(?:{_BREAK}[A-Za-z0-9+/=]++(?![ \t]\w))?"
        r"(?:\s*+-{4,5} ?END [A-Z0-9 ]{0,40}-{4,5})?)",
    ),
    (  # without its first line
        "-----END ",
        rf"(?<![A-Za-z0-9+/=])(?:[A-Za-z0-9+/=]{{40,80}}+{_BREAK}){{1,100}}+(?:[A-Za-z0-9+/=]{{1,40}}+{_BREAK})?"
        r"-----END [A-Z0-9 ]{0,20}PRIVATE KEY-----",
    ),
    ("Private-Lines: ", r"Private-Lines: \d+(?:\s++[A-Za-z0-9+/=]{16,}+)++"),
)

# detect-secrets takes a third of a second to import. So each of its plugins that adds to the rules above is
# loaded only for a text that passes its gate, as every key of that provider does.
_SCANNER = (
    ("artifactory.ArtifactoryDetector", r"A(?:KC|P[0-9A-F])(?=[A-Z0-9]{0,40}[a-z])(?=[A-Za-z]{0,40}\d)\w{8}"),
    ("aws.AWSKeyDetector", r"A3T[A-Z0-9]{17}"),
    ("azure_storage_key.AzureStorageKeyDetector", r"AccountKey=[\w+/=]{88}"),
    ("discord.DiscordBotTokenDetector", r"\.(?<=[\w-]{24}\.)[\w-]{6}\.[\w-]{27}"),
    ("gitlab_token.GitLabTokenDetector", r"gl(?:dt|ft|soat|rt|cbt|imt|ptt|agent|oas)-[\w-]{20}"),
    ("gitlab_token.GitLabTokenDetector", r"GR1348941"),
    ("mailchimp.MailchimpDetector", r"-us(?<=[0-9a-z]{32}-us)\d"),
    ("sendgrid.SendGridDetector", r"SG\.[\w-]{22}\."),
    ("square_oauth.SquareOAuthDetector", r"sq0csp-"),
    ("telegram_token.TelegramBotTokenDetector", r":(?<=\d{8}:)[\w-]{35}"),
    ("twilio.TwilioKeyDetector", r"AC[a-z0-9]{32}"),
    ("twilio.TwilioKeyDetector", r"SK[a-z0-9]{32}"),
)


def by_shape(text: str) -> Iterator[Span]:
    if not pattern(r"[!-~]{11}").search(text):  # no shape is shorter
        return
    for prefix, kind, rest in _PREFIXES:
        if prefix in text:
            yield from _keys(text, prefix, kind, rest)
    for hint, source in _BLOCKS:
        if hint in text:
            yield from ((*match.span(), "private key") for match in pattern(source).finditer(text))
    for plugin, gate in _SCANNER:
        if pattern(gate).search(text):
            yield from _scanned(text, plugin)


def _keys(text: str, prefix: str, kind: str, rest: str) -> Iterator[Span]:
    # A word that fails is consumed too, so that a long one is read once.
    for match in pattern(rf"{re.escape(prefix)}(?:(?P<key>{rest})|(?=[\w-]{{200}}))[\w-]*").finditer(text):
        if match["key"] and _starts_word(text, match.start()) and not pattern(_BLANK).search(match[0]):
            yield *match.span(), kind


def _scanned(text: str, plugin: str) -> Iterator[Span]:
    # Its rules expect spaces around a key, where people put brackets, backticks or Chinese.
    spaced = pattern(r"[^\w=:.+/-]|\.(?![\w-])").sub(" ", text)
    kind, rules = _plugin(plugin)
    for rule in rules:
        for match in pattern(rf"(?:{rule})(?:(?<=[\w-])[\w-]+)?").finditer(spaced):
            start = match.end() - len(match[0].lstrip(" =:"))
            if _starts_word(text, start) or text.endswith("bot", 0, start):
                yield start, match.start() + len(match[0].rstrip()), kind


def _starts_word(text: str, at: int) -> bool:
    return bool(pattern(_WORD_START).match(text, at))


@cache
def _plugin(name: str) -> tuple[str, list[str]]:
    """Only a plugin's regexes are used: its `verify` would send the secret to the provider."""
    module, detector = name.split(".")
    plugin = getattr(import_module(f"detect_secrets.plugins.{module}"), detector)()
    return plugin.secret_type, [rule.pattern.strip("^$") for rule in plugin.denylist]
