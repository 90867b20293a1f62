"""Whether a value is a secret, given what it is called and how it is written."""

from __future__ import annotations

from typing import NamedTuple

from memrepo.redaction.values import is_code, is_plain, is_random, is_word, pattern, stands_in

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
_SAMPLE_WORDS = ("password", "pass", "passwd", "pwd", "token")


class Value(NamedTuple):
    text: str
    quoted: bool
    name: str  # what it is called, in lower case
    shell: bool  # written as NAME=value or --name value
    last: bool  # nothing follows it in its clause


def given(value: Value) -> bool:
    """In a place that only a secret can take."""
    return value.text.lower() not in _SAMPLE_WORDS


def password(value: Value) -> bool:
    text = value.text
    if not any(character.isalnum() for character in text):
        return False
    if value.quoted:
        is_label = pattern(r"(?i)password|secret|密码").search(text) and (" " in text or not text.isascii())
        return not (is_label or is_word(text, by_ending=False) or text.lower() == value.name)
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


def said(value: Value) -> bool:
    if pattern(r"(?:pass(?:word|wd|phrase|code)|pwd|密码|密碼|口令)$").search(value.name):
        return password(value)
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
