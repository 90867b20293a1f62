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
    a absent again an and any arg argon args ask auto await awkward bad bcrypt better blank bool boolean broken
    built bytes case clear common complex correct critical crucial default different done easy else empty enough env
    environment error essential expired fail fake false field file fine flag flags for forgotten fresh from function
    gone good gotten hard hash held here hidden identical if in incorrect input insecure instead int integer invalid
    it jwt kept keychain known lambda left long longer lost lowercase made mandatory mine missing name necessary
    never new nil no none not now null number obvious odd of off ok okay old on one only open option optional
    options or out over param parameter pass passphrase passwd password plain plaintext present private prompt
    public put pwd random read ready required reset return right safe safer same scrypt secure see self sensitive
    sent set short shorter shown similar simple stale static stdin stolen str string strong stronger stuck switch
    taken text that the there this todo token too tricky trivial true typeof unclear undefined unique unknown unsafe
    unset uppercase valid value varchar vault weak weaker weird what when with worse written wrong yes yours
"""
# Words that people choose most often for a password, and that services come with.
_FAVOURITES = """
    access admin administrator angel apple baseball batman changeit changeme charlie cheese chocolate computer
    cookie darling demo dragon flower football freedom guest hello hunter iloveyou letmein love master monkey
    mustang mysql oracle orange passw0rd password pepper postgres princess raspberry redis root shadow soccer
    spring starwars summer sunshine superman test tiger toor ubuntu vagrant welcome winter woaini
"""
_KEY_ROWS = ("1234567890", "abcdefgh", "qwertyuiop", "asdfghjkl", "zxcvbnm")
_LABEL = r"""(?x)(?:
    [A-Za-z]+\d{0,2}[A-Za-z]* | v\d\w* | [0-9a-f-]+ | [\d.]+(?:[A-Za-z]{1,3}|%)?
    | (?:[A-Z]?[a-z0-9]++|[A-Z0-9]++)(?:[-_.]++(?:[A-Z]?[a-z0-9]++|[A-Z0-9]++))++
)$"""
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
    if value.lower() in _listed(_WORDS) or pattern(_TERM).match(value):
        return True
    return by_ending and len(value) < 20 and bool(pattern(_WORD_ENDING).match(value))


def is_favourite(value: str) -> bool:
    """Whether this is one of the commonest passwords, one key held down or the start of a row of keys."""
    lowered = value.lower()
    is_run = any(row.startswith(lowered) for row in _KEY_ROWS) or (value.isdigit() and len(set(value)) == 1)
    return (is_run and len(value) >= 3) or lowered in _listed(_FAVOURITES)


def is_label(value: str) -> bool:
    """Whether this reads like the name of a version, a branch or a thing, or like a number or a hash."""
    return bool(pattern(_LABEL).match(value))


def is_jumbled(value: str) -> bool:
    """Whether capitals, small letters and digits take turns more often than in a name such as LoginForm2."""
    pieces = pattern(r"[A-Z]?[a-z]+|[A-Z]+|\d+").findall(value)
    return value.isalnum() and value not in (value.lower(), value.upper()) and len(pieces) > max(3, len(value) / 3)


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
def _listed(words: str) -> frozenset[str]:
    return frozenset(words.split())
