"""Whether a value is a secret, given what it is called and how it is written."""

from __future__ import annotations

from typing import NamedTuple

from memrepo.redaction.values import (
    is_code,
    is_favourite,
    is_jumbled,
    is_label,
    is_plain,
    is_random,
    is_word,
    pattern,
    stands_in,
)

NAME_SUFFIX = r"(?:_base|-data|[_-]?(?:\d|prod|dev|test|old|new|confirm(?:ation)?))?"
_TOKEN_NAME = (
    r"(?:token|auth|credentials?|(?:api|access|account|app|auth|client|encryption|license|master|private"
    rf"|secret|session|signing|subscription)[ _.-]?key){NAME_SUFFIX}$"
)
_PASSWORD_NAME = (
    r"(?:pass(?:word|wd|phrase|code)|pwd|secret|(?:^|[_.-]|db|ssh|require|admin|user|root|store)(?:pass|pw))"
    rf"{NAME_SUFFIX}$"
)
_OPEN_KEY_NAME = r"(?:pub|public|cache|idempotency|primary|object|host|gpg)[ _-]?key$"
_USUAL_USER = (
    r"(?:\w*admin|administrator|root|sa|test|tester|demo|guest|qa|dev|user|ops|deploy)[_-]?\d*(?![\w.@-])"
    r"|[\w.+-]+@[\w-]+\.|1\d{10}\b|\[redacted\]"
)
# After a value, these start a new thought, so the value is not the first word of a description.
_ASIDE = (
    r" (?:by the way|btw|if you|in case|for now)\b"
    r"| ?(?:就行|就可以|就好|即可|[别请你]|不要|[哈啊哦呀吧了](?![^\x00-\x7f，。！]))"
)
# These can follow an adjective too, as in "identical on both", so they vouch only for a well-known password.
_ADJUNCT = r" (?:for|on|in|at|if|when|until|so|as|now|t?here|everywhere|too|again|though|please)\b| ?登"
_NO_PASSWORD = (  # a path, a file, a host, an address, a package, a setting or a list
    r"[\w.-]*[/:]|[\w.@+-]+\.[a-z]{1,6}$|[\w-]+@\d+\.\d|\w+=[\w.]+$|\d+(?:,\d+)+$"
)
_SAMPLE_WORDS = ("password", "pass", "passwd", "pwd", "token")


class Value(NamedTuple):
    text: str
    quoted: bool
    name: str  # what it is called, in lower case
    shell: bool  # written as NAME=value or --name value
    last: bool  # nothing follows it in its clause
    link: str  # between its name and itself
    user: str  # the user name that it is paired with, and their separator
    after: str  # the start of what follows it


def given(value: Value) -> bool:
    """In a place that only a secret can take."""
    return value.text.lower() not in _SAMPLE_WORDS


def argument(value: Value) -> bool:
    """After a command's flag, where prose about that flag has a word: "the -storepass option"."""
    is_variable = pattern(r"\$[a-z_]+\d$").match(value.text)
    return given(value) and len(value.text) > 1 and not is_variable and not is_word(value.text, by_ending=False)


def piped(value: Value) -> bool:
    """A program that asks twice is given two lines."""
    lines = pattern(r"\\+n").split(value.text)
    return any(not stands_in(line) and argument(value._replace(text=line)) for line in lines)


def password(value: Value) -> bool:
    text = value.text
    if not any(character.isalnum() for character in text):
        return False
    if value.quoted:
        describes = pattern(r"(?i)password|secret|密码").search(text) and (" " in text or not text.isascii())
        return not (describes or is_word(text, by_ending=False) or text.lower() == value.name)
    if len(text) < 4 or is_word(text, by_ending=not value.shell) or (is_code(text) and not value.shell):
        return False
    if not is_plain(text) or value.shell:
        return True
    is_name = pattern(r"(?:_|[a-z](?=[A-Z]))(?i:pass|pw|secret|key|token|hash)|^Secret[A-Z]").search(text)
    return (value.last or text.count("-") > 1) and not is_name and text.lower() != value.name


def token(value: Value) -> bool:
    text = value.text
    if len(text) < 8 or (text.isdigit() and len(text) < 16) or not pattern(r"[!-~]+$").match(text):
        return False
    if is_word(text) or (is_code(text) and not is_random(text)):
        return False
    return value.shell or not is_plain(text) or (len(text) >= 20 and text.isalpha() and text[1:].islower())


def _key(value: Value) -> bool:
    """Most things that are called a key are no secret."""
    is_hash = pattern(r"(?:[\w-]*[-:_])?(?:[0-9a-f]{40}|[0-9a-f]{64})$").match(value.text)
    is_open = pattern(_OPEN_KEY_NAME).search(value.name)
    return is_random(value.text) and not is_hash and not is_open and token(value)


def assigned(value: Value) -> bool:
    if value.name == "pass" and not (value.shell or value.quoted):  # also how a test run reports
        return not is_plain(value.text) and not pattern(r"[\d.%]+$|Test|.*[:/_]").match(value.text) and password(value)
    if pattern(_TOKEN_NAME).search(value.name):
        is_literal = value.quoted and pattern("secret|api").search(value.name) and len(value.text) >= 8
        return password(value) if is_literal else token(value)
    if pattern(_PASSWORD_NAME).search(value.name):
        return password(value)
    return value.name.endswith("key") and _key(value)


def _spoken(value: Value) -> bool:
    """With a verb, as in "the password is sunshine", a bare word counts if the sentence needs no more."""
    if not pattern(r"\b(?:is|was|be|to)\b|[是为為成认]").search(value.link):
        return False
    if is_favourite(value.text):
        return _ends_thought(value)
    return bool(pattern(_ASIDE).match(value.after)) and password(value._replace(last=True))


def paired(value: Value) -> bool:
    """The second half of "admin / …", which as often is part of a path, a branch's name or a choice."""
    text, usual = value.text, bool(pattern(_USUAL_USER).match(value.user))
    announced = bool(pattern(r"(?:pass|password|pwd?|密[码碼]?)$").search(value.name))
    if pattern(_NO_PASSWORD).match(text) or not given(value):
        return False
    if is_favourite(text) and (usual or announced):
        return not text.isalpha() or _ends_thought(value)
    if is_jumbled(text):
        return len(text) >= 8 or usual
    if len(text) < 6 or not password(value):
        return False
    if is_plain(text):
        return announced and (usual or value.quoted)
    is_no_path = " " in value.user or bool(pattern(r"[A-Za-z]*\d{3,}$").match(text))
    return announced or (usual and is_no_path) or not is_label(text)


def _ends_thought(value: Value) -> bool:
    """Not so in "the password is admin only"."""
    return value.last or bool(pattern(f"{_ASIDE}|{_ADJUNCT}").match(value.after))


def said(value: Value) -> bool:
    if pattern(r"(?:pass(?:word|wd|phrase|code)|pwd|密码|密碼|口令)$").search(value.name):
        return password(value) or _spoken(value)
    if value.name.endswith("pin"):
        return value.name == "pin" and value.text.isdigit() and len(value.text) >= 4
    if value.name.endswith("key") and not pattern(_TOKEN_NAME).search(value.name):
        return _key(value)
    return token(value) and (is_random(value.text) or bool(pattern(r"\d").search(value.text)))


def beside(value: Value) -> bool:
    """With no verb between, as in "password hunter2", only what can't be a word counts."""
    if value.name.endswith(("token", "key", "secret", "credentials", "pin")):
        return _key(value)
    return bool(pattern(r"\d|\w[@#$%!*]\w").search(value.text)) and len(value.text) >= 6 and said(value)


def cookie(value: Value) -> bool:
    return any(len(part) >= 8 and not stands_in(part) for part in pattern(r"=([^;]*)").findall(value.text))
