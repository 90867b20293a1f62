"""Telling a secret from a placeholder, a reference, code or an ordinary word in the same place."""

from __future__ import annotations

import re
from functools import cache

REDACTED = "[REDACTED]"

Span = tuple[int, int, str]  # start, end, kind

_STAND_IN = r"""(?x)
    \[REDACTED\] | \$[{(] | \$(?:env:)?(?:[A-Z][A-Z0-9_]*|[a-z_][A-Za-z_]*|\d)(?:$|[/:.\s]) | %\w+%$ | %\(?\w*\)?s$
    | \{\{ | \#?\{[\w.\[\]'"()]*\}?$ | <[^>]*>$ | <[\w-]*$ | \[[\w -]*\]$ | !(?:vault|secret|ref|Ref|Sub|!)\b
    | (?:[\w-]{0,12}[-_])?(?:[xX]{3,}|[*.…•_?\#-]+)$ | [\w-]{1,12}(?:\.\.\.|…|\*\*\*\**)$ | --[a-z]
    | (?i:(?:[a-z]+[-_])?(?:your|insert|replace)(?:[-_ ][a-z_ -]*|(?:api)?(?:key|token|password|secret))$)
    | (?i:[a-z_-]*[-_]here$) | (?:https?|op|vault|file|ssm)://
"""
_PATH = r"(?:~|\.{1,2}|[A-Za-z]:)?[/\\][\w.@ /\\-]*$|[\w./\\-]+\.(?:env|json|ya?ml|txt|toml|pem|key|md|conf|ini|py)$|\.env"
_VARIABLE = r"[A-Z]+(?:_[A-Z0-9]+)*_(?:PASSWORD|PASSWD|PASS|PWD|SECRET|TOKEN|KEY)$"
_CODE = r"[*&]?[A-Za-z_][A-Za-z_.:?>-]*(?:\d{1,3}[a-z_.]*)?[(\[<]|[A-Za-z_]+(?:(?:\??\.|::|->)[A-Za-z_]+)+!?$|[({\[]"
_TERM = r"""(?xi)(?:
    (?:sha|md|aes|rsa|hs|rs|es|ed|utf|base|argon|pbkdf|oauth|u?int|[uixv]|k8s|s)-?\d+(?:id?|d|-[a-z]+)?
    | 1password | auth0 | 2fa | \d+(?:[-~.]\d{1,2})+ | \d+-?(?:bits?|bytes?|chars?|characters?|digits?|[smhdk])
    | \d{4}-\d\d-\d\d
)$"""
# What people and programs put after "the password is" or "password:" when they are not giving one.
_WORDS = """
    a absent again an and any argon ask auto await bad bcrypt blank bool boolean broken bytes case complex
    correct default different done else empty env environment error expired fail false fine for forgotten from
    function gone good here hidden if in incorrect input insecure int integer invalid it jwt keychain known
    lambda long lost mandatory mine missing necessary never new nil no none not now null number of off ok okay old
    on one only optional or pass passphrase passwd password plain plaintext present private prompt public pwd
    random ready required reset return right safe same scrypt secure see self sensitive set short shown simple
    stale stdin stolen str string strong text that the there this todo token too true typeof undefined unique
    unknown unsafe unset valid value varchar vault weak what with written wrong yes yours
    arg args field file flag flags hash instead name option options param parameter switch when
"""
_WORD_ENDING = (
    r"(?i)[a-z-]+(?:ed|ing|ly|able|ible|ive|less|tion|ment|ent|ant|ary|ory|ous|ful|where|str|field)$"
)


@cache
def pattern(source: str) -> re.Pattern[str]:
    """Compile on first use. Classes are ASCII, so Chinese text beside a key is a word boundary."""
    return re.compile(source, re.ASCII)


def stands_in(value: str) -> bool:
    """Whether this is a placeholder, or says where the secret is kept."""
    if not value or pattern(_STAND_IN).match(value) or pattern(_VARIABLE).match(value):
        return True
    return bool(pattern(_PATH).match(value)) and not is_random(value.replace("/", ""), mixed_case=True)


def is_code(value: str) -> bool:
    return bool(pattern(_CODE).match(value))


def is_word(value: str) -> bool:
    """Whether this is a word that describes a secret, such as "expired" or "sha256"."""
    return bool(
        value.lower() in _words() or pattern(_WORD_ENDING).match(value) or pattern(_TERM).match(value)
    )


def is_plain(value: str) -> bool:
    """Whether this is only letters, as a word or a name in code is."""
    return bool(pattern(r"[A-Za-z_]+(?:['/ -][A-Za-z_]+)*$").match(value)) and not is_random(value)


def is_random(value: str, *, mixed_case: bool = False) -> bool:
    """Whether a long run in this keeps switching between digits, capitals and small letters."""
    for run in pattern(r"[A-Za-z0-9+]{16,}").findall(value):
        capitals = len(pattern(r"[A-Z]+").findall(run))
        numbers = 0 if mixed_case and not capitals else len(pattern(r"\d+").findall(run))
        if (capitals + 2 * numbers) * 4 > len(run):
            return True
    return False


@cache
def _words() -> frozenset[str]:
    return frozenset(_WORDS.split())
