"""Telling a secret from a placeholder, a reference, code or an ordinary word in the same place."""

from __future__ import annotations

import re
from functools import cache

REDACTED = "[REDACTED]"

Span = tuple[int, int, str]  # start, end, kind

_STAND_IN = r"""(?x)
    \[REDACTED\] | \$[{(] | \$(?:env:)?(?:[A-Z][A-Z0-9_]*|[a-z_][A-Za-z_]*|\d)(?:$|[/:.\s])
    | %\w+%$ | %\(?\w*\)?s$ | \{\{ | \#?\{[\w.\[\]'"()]*\}?$ | <[^>]*>$ | <[A-Za-z_-]*$ | \[[\w -]*\]$
    | !(?:vault|secret|ref|Ref|Sub|!)\b | --[a-z] | (?:https?|op|vault|file|ssm)://
    | (?:[\w-]{0,12}[-_])?(?:[xX]{3,}|[*.…•_?\#-]++)$ | [\w-]{1,12}(?:\.\.\.|…|\*{3,})$
    | (?i:(?:[a-z]+[-_])?(?:your|insert|replace)(?:[-_ ][a-z_ -]*|(?:api)?(?:key|token|password|secret))$)
    | (?i:[a-z_-]*[-_]here$)
    | [A-Z][A-Z0-9_]*_(?:PASSWORD|PASSWD|PASS|PWD|SECRET|TOKEN|KEY)$
"""
_PATH = r"""(?x)
    (?:~|\.{1,2}|[A-Za-z]:)?[/\\][\w.@ /\\-]*$ | \.env
    | [\w./\\-]+\.(?:env|json|ya?ml|txt|toml|pem|key|md|conf|ini|py)$
    | (?:[\w.-]+/)+[\w-]+\.[a-z]{1,4}(?::\d+)?$
"""
_CODE = r"""(?x)
    (?!.*(?:[\#%^@~]|!\w)|[A-Z][a-z]*\W.*\d)
    (?:[*&]?[A-Za-z_][A-Za-z_.:?>-]*+(?:\d{1,3}[a-z_.]*)?)? [(\[<{]
    | [A-Za-z_]++(?:(?:\??\.|::|->)(?:[A-Z][A-Z0-9]*_\w+|[A-Za-z_]+))++!?$
"""
_TERM = r"""(?xi)(?:
    (?:sha|md|aes|rsa|hs|rs|es|ed|utf|base|argon|pbkdf|oauth|u?int|[uixv]|k8s|s)-?\d+(?:id?|d|-[a-z]+)?
    | 1password | auth0 | 2fa | v?\d+(?:[-~.]\d{1,2})+ | (?:bug|issue|pr)?\#\d{1,5}
    | \d+-?(?:bits?|bytes?|chars?|characters?|digits?|[smhdk]) | \d{4}-\d\d-\d\d
)$"""
# What people and programs put after "the password is" or "password:" when they are not giving one.
_WORDS = """
    a absent again an and any arg argon args ask auto await bad bcrypt blank bool boolean broken built bytes
    case complex correct default different done else empty env environment error expired fail false field
    file fine flag flags for forgotten from function gone good gotten hash held here hidden if in incorrect
    input insecure instead int integer invalid it jwt kept keychain known lambda left long lost lowercase
    made mandatory mine missing name necessary never new nil no none not now null number of off ok okay old
    on one only option optional options or param parameter pass passphrase passwd password plain plaintext
    present private prompt public put pwd random read ready required reset return right safe same scrypt
    secure see self sensitive sent set short shown simple stale static stdin stolen str string strong switch
    text that the there this todo token too true typeof unclear undefined unique unknown unsafe unset
    uppercase valid value varchar vault weak what when with written wrong yes yours
"""
_WORD_ENDING = r"[A-Za-z][a-z-]*(?:ed|ing|ly|able|ible|ive|less|tion|ment|ent|ant|ary|ory|ous|ful|where|str|field)$"


@cache
def pattern(source: str) -> re.Pattern[str]:
    """Compile on first use. Classes are ASCII, so Chinese text beside a key is a word boundary."""
    return re.compile(source, re.ASCII)


def stands_in(value: str) -> bool:
    """Whether this is a placeholder, or says where the secret is kept."""
    if not value or pattern(_STAND_IN).match(value):
        return True
    return bool(pattern(_PATH).match(value)) and not is_random(value.replace("/", ""), mixed_case=True)


def is_code(value: str) -> bool:
    return bool(pattern(_CODE).match(value))


def is_word(value: str, *, by_ending: bool = True) -> bool:
    """Whether this is a word that describes a secret, such as "expired" or "sha256"."""
    if value.lower() in _words() or pattern(_TERM).match(value):
        return True
    return by_ending and len(value) < 20 and bool(pattern(_WORD_ENDING).match(value))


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
