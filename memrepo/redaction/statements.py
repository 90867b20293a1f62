"""Secrets that are known by what stands around them: a name, a flag, a header, a URL or a sentence.

Rules match lower-cased text. Each looks ahead at its value, and only so far, so that a value which is no secret
neither hides the next one nor is read again and again.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from memrepo.redaction.values import Span, is_code, is_plain, is_random, is_word, pattern, stands_in

_BARE = r"(?:[!#-&(-\[\]-_a-~]|\\(?![nrt\"'])|'(?=\w))"  # anything printable, short of a quote or an escaped break
_QUOTED = r"(?:[bru]?(?P<quote>\\{0,3}[\"'`])|[“‘「『])(?P<quoted>(?:\\.|[^\n]){0,300}?)(?(quote)(?P=quote)|[”’」』])"
_VALUE = rf"(?=(?:{_QUOTED}|[\"'`]?(?P<bare>{_BARE}{{1,300}})))"
_PASSWORD = r"pass(?:word|wd|phrase|code)?|pwd?|secret"
_TOKEN_NAME = (
    r"(?:token|auth|credentials?|(?:api|access|account|app|auth|client|encryption|license|master|private|secret"
    r"|session|signing|subscription)[ _.-]?key(?:_base|-data)?)(?:[_-]?(?:\d|prod|dev|test|old|new))?$"
)
_PASSWORD_NAME = (
    r"(?:pass(?:word|wd|phrase|code)|pwd|secret|(?:[_.-]|db|ssh|require)(?:pass|pw)|^pass)(?:[_-]?\w{1,4})?$"
)
_OPEN_KEY_NAME = r"(?:pub|public|cache|idempotency|primary|object|host|gpg)[ _-]?key$"
_NAME_END = rf"(?:{_PASSWORD}|token|key|auth|credentials?)(?:_base|-data|[_-]?(?:\d|prod|dev|test|old|new))?"
_ASSIGN = r"\\{0,3}[\"'`]?\]?\*{0,2}[ \t]{0,40}(?:: ?(?:str|string) ?=|:=|=>|\?=|=(?!=)|:(?!:)\*{0,2}|：)[ \t]{0,40}"
_NOUN = r"(?:pass(?:word|wd|phrase|code)|pwd|secret|token|key|credentials|pin)"
_CHINESE_NOUN = r"(?:密码|密碼|口令|密钥|密鑰|秘钥|令牌|授权码|金鑰)"
_CHINESE_VERB = r"(?:是|为|為|改成|换成|设成|置成|用|[:：=])"
_SAME_COMMAND = r"[^\n|;]{0,200}?"
_CLAUSE_END = r"[.!]?[ \t]*(?:$|[\r\n,;，。；、！）)]|\\n)|\. "


class Value(NamedTuple):
    text: str
    quoted: bool
    name: str  # what it is called, in lower case
    shell: bool  # written as NAME=value
    last: bool  # nothing follows it in its clause


def _given(value: Value) -> bool:
    """In a place that only a secret can take."""
    return value.text.lower() not in ("password", "pass", "passwd", "pwd", "token", "secret_key")


def _password(value: Value) -> bool:
    text = value.text
    if value.quoted:
        is_label = pattern(r"(?i)password|secret|密码").search(text) and (" " in text or not text.isascii())
        return not (is_label or is_word(text) or text.lower() == value.name)
    if len(text) < 4 or is_word(text) or (is_code(text) and not value.shell):
        return False
    if not is_plain(text) or value.shell:
        return any(character.isalnum() for character in text)
    is_name = pattern(r"(?:_|[a-z](?=[A-Z]))(?i:pass|pw|secret|key|token|hash)").search(text)
    return value.last and not is_name and text.lower() != value.name


def _token(value: Value) -> bool:
    text = value.text
    if len(text) < 8 or text.replace(".", "").isdigit() or not pattern(r"[!-~]+$").match(text):
        return False
    if is_word(text) or (is_code(text) and not is_random(text)):
        return False
    return value.shell or not is_plain(text) or (len(text) >= 20 and text.isalpha() and text[1:].islower())


def _key(value: Value) -> bool:
    """Most things that are called a key are no secret."""
    is_hash = pattern(r"(?:[\w-]*[-:_])?(?:[0-9a-f]{40}|[0-9a-f]{64})$").match(value.text)
    return (
        _token(value)
        and is_random(value.text)
        and not is_hash
        and not pattern(_OPEN_KEY_NAME).search(value.name)
    )


def _named(value: Value) -> bool:
    if pattern(r"(?:^|[ _])pass$").search(value.name) and not (value.shell or value.quoted):
        return (
            not is_plain(value.text)
            and _password(value)
            and not pattern(r"[\d/.%]+$|.*(?:::|/)").match(value.text)
        )
    if pattern(_TOKEN_NAME).search(value.name):
        return _token(value) or ("secret" in value.name and value.quoted and _password(value))
    if pattern(_PASSWORD_NAME).search(value.name):
        return _password(value)
    return value.name.endswith("key") and _key(value)


def _said(value: Value) -> bool:
    if pattern(r"(?:password|passwd|passphrase|passcode|pwd|密码|密碼|口令)$").search(value.name):
        return _password(value)
    if pattern(r"(?:^|[ _])pin$").search(value.name):
        return value.text.isdigit() and len(value.text) >= 4
    if value.name.endswith("key") and not pattern(_TOKEN_NAME).search(value.name):
        return _key(value)
    return _token(value) and (is_random(value.text) or bool(pattern(r"\d").search(value.text)))


def _beside(value: Value) -> bool:
    """With no verb between, as in "password hunter2", only what can't be a word counts."""
    if value.name.endswith(("token", "key", "secret", "credentials", "pin")):
        return _key(value)
    return bool(pattern(r"\d|\w[@#$%!*]").search(value.text)) and len(value.text) >= 6 and _said(value)


def _cookie(value: Value) -> bool:
    return any(len(part) >= 8 and not stands_in(part) for part in pattern(r"=([^;]*)").findall(value.text))


class Rule(NamedTuple):
    kind: str
    hints: tuple[str, ...]  # it can match only a text that holds one of these
    source: str  # its value is the group `bare` (trimmed of punctuation), `quoted` or `exact`
    accepts: Callable[[Value], bool]
    cased: bool = False  # matched against the text as it is, where -p is a password and -P a port


_NAMES = ("pass", "pw", "secret", "token", "key", "auth", "credential")
_CHINESE_NAMES = ("密", "口令", "秘钥", "令牌", "授权码", "金鑰")
_RULES = (
    Rule(
        "password in a URL",
        ("://",),
        r"://[^\s/:\"'<>]{0,100}:(?!\d{1,5}[/?#,])(?=(?P<exact>[^\s\"<>/]{1,300}|[^\s\"<>@]{1,100})@[\w\[$])",
        _given,
    ),
    Rule("token in a URL", ("://",), r"://(?=(?P<exact>[\w-]{20,300})(?::[\w-]{0,20})?@)", _token),
    Rule("password in a connection string", ("@tcp(",), r"\w:(?=(?P<exact>[^\s:]{1,100})@tcp\()", _given),
    Rule(
        "password in a connection string",
        ("jdbc:oracle",),
        r"jdbc:oracle:\w{1,9}:\w{1,60}/(?=(?P<exact>\S{1,100})@)",
        _given,
    ),
    Rule(
        "signed URL",
        ("sig",),
        r"[?&;](?:x-amz-|x-goog-)?sig(?:nature)?=(?=(?P<bare>[\w%+/=-]{20,300}))",
        _token,
    ),
    Rule(
        "webhook",
        ("hook",),
        r"(?:hooks\.slack\.com/[a-z]{1,12}|discord(?:app)?\.com/api/webhooks|/bot/v2/hook|office\.com/webhookb2)/"
        r"(?=(?P<exact>[\w/@-]{16,300}))|webhook/send\?key=(?=(?P<bare>[\w-]{16,300}))",
        _token,
    ),
    Rule(
        "authorization header",
        ("authorization",),
        rf"authorization{_ASSIGN}\\?[\"']?(?:[a-z-]{{3,16}} +)?{_VALUE}",
        _token,
    ),
    Rule("bearer token", ("bearer ",), rf"bearer (?={_BARE}{{16}}){_VALUE}", _token),
    Rule(
        "cookie",
        ("cookie",),
        rf"(?:cookie{_ASSIGN}|--cookie )\\?[\"']?(?=(?P<exact>[\w.-]{{1,100}}=[!#-&(-~]{{1,4096}}(?: (?<=; )[!#-&(-~]{{1,4096}}){{0,50}}))",
        _cookie,
    ),
    Rule("assigned secret", _NAMES, rf"{_NAME_END}(?P<link>{_ASSIGN}){_VALUE}", _named),
    Rule(
        "assigned secret",
        _NAMES,
        rf"{_NAME_END}(?P<link>>|\"\s{{1,40}}value=|[\"'], ?(?=[\"'][^\n\"']{{1,100}}[\"']\))|\r?\n\s{{1,40}}value: )(?:(?<=>)(?=(?P<exact>[^<\n]{{1,300}})</)|(?<!>){_VALUE})",
        _named,
    ),
    Rule(
        "assigned secret",
        _NAMES,
        rf"(?:--|setx? |env )[\w-]{{0,40}}?{_NAME_END}(?P<link> +)(?!-){_VALUE}",
        _named,
    ),
    Rule(
        "password in a command",
        ("mysql", "mariadb"),
        rf"(?:mysql|mariadb){_SAME_COMMAND} -p{_VALUE}",
        _given,
        cased=True,
    ),
    Rule(
        "password in a command",
        ("sshpass", "login", "mongo"),
        rf"(?:sshpass|(?:docker|podman|helm registry|az) login{_SAME_COMMAND}|mongo(?:sh|dump|restore)?(?= ){_SAME_COMMAND}) -p ?(?!-){_VALUE}",
        _given,
        cased=True,
    ),
    Rule("password in a command", ("redis-cli",), rf"redis-cli{_SAME_COMMAND} -a +{_VALUE}", _given),
    Rule("password in a command", ("sqlcmd",), rf"sqlcmd{_SAME_COMMAND} -p +{_VALUE}", _given),
    Rule(
        "password in a command",
        ("curl",),
        rf"curl[^|;]{{0,400}}? (?:-u ?|--(?:proxy-)?user[ =])[\"']?[^\s:]{{1,100}}:{_VALUE}",
        _given,
    ),
    Rule(
        "password in a command",
        ("identified ", "securestring"),
        rf"(?:identified (?:with \w{{1,40}} )?by|convertto-securestring(?: -string)?) (?=[\"']){_VALUE}",
        _given,
    ),
    Rule(
        "password in a command", ("password '",), rf"(?:with|encrypted|login) password (?='){_VALUE}", _given
    ),
    Rule(
        "password in a setting",
        ("requirepass", "masterauth"),
        rf"(?:requirepass|masterauth) +{_VALUE}",
        _password,
    ),
    Rule(
        "stated secret",
        (*_NAMES, "pin"),
        rf"{_NOUN}(?P<link>(?: (?:for|of|to|on|in)(?: [\w.@'/-]{{1,40}}){{1,6}}?)?"
        r"(?::|'s|(?: is| was| are| will be| should be| (?:has been |was |is )?(?:changed|set|reset) to)"
        rf"(?: now| still| just| actually| always)?:?)\s{{1,9}}){_VALUE}",
        _said,
    ),
    Rule(
        "stated secret",
        _NAMES,
        rf"(?:set|changed?|updated?)(?: [\w']{{1,20}}){{0,4}} {_NOUN}(?P<link>(?: for(?: [\w.-]{{1,40}}){{1,4}}?)? to ){_VALUE}",
        _said,
    ),
    Rule(
        "stated secret",
        ("password",),
        r"use (?=[\"'`]?(?P<exact>[^\s\"'`]{6,100})[\"'`]? as (?:the|my|your|our) (?:\w{1,20} )?password)",
        lambda value: _password(value._replace(last=False)),
    ),
    Rule("stated secret", _NAMES, rf"{_NOUN}(?P<link> {{1,9}}){_VALUE}", _beside),
    Rule(
        "stated secret",
        (*_CHINESE_NAMES, *_NAMES),
        rf"(?:{_CHINESE_NOUN}|{_NOUN}(?= ?[一-鿿]))(?P<link>[*\"']{{0,2}} ?(?:[(（][^\n)）]{{1,20}}[)）])?[一-鿿]{{0,6}}?{_CHINESE_VERB}了?[:：]?\*{{0,2}}\s{{0,9}}){_VALUE}",
        _said,
    ),
    Rule("stated secret", _CHINESE_NAMES, rf"{_CHINESE_NOUN}(?P<link> {{0,9}}){_VALUE}", _beside),
)
_HINTS = frozenset(hint for rule in _RULES for hint in rule.hints)


def by_context(text: str, lowered: str) -> Iterator[Span]:
    hints = {hint for hint in _HINTS if hint in lowered}
    if hints:
        for rule in _RULES:
            if not hints.isdisjoint(rule.hints):
                yield from _apply(rule, text, text if rule.cased else lowered)


def _apply(rule: Rule, text: str, searched: str) -> Iterator[Span]:
    position = 0
    while match := pattern(rule.source).search(searched, position):
        position = match.end()
        groups = match.groupdict()
        group = next(name for name in ("quoted", "bare", "exact") if groups.get(name) is not None)
        start, end = match.span(group)
        if group == "bare":
            end = start + len(_trimmed(text[start:end]))
        if not stands_in(text[start:end]) and rule.accepts(_value(text, match, group, end)):
            if (
                group == "bare"
                and match.end(group) - start == 300
                and (rest := pattern(f"{_BARE}+").match(text, end))
            ):
                end = rest.end()
            yield start, end, rule.kind
            position = end


def _trimmed(bare: str) -> str:
    """Without the next field of a query or a connection string, or the punctuation of the sentence around it."""
    value = pattern(r"[&;,](?:[A-Za-z_]{1,30}=|(?:User|Initial|Integrated|Data)$)|</").split(
        bare, maxsplit=1
    )[0]
    return value if value.endswith("...") or stands_in(value) else value.rstrip(".,;:?)]}\\")


def _value(text: str, match: re.Match[str], group: str, end: int) -> Value:
    link = match.groupdict().get("link")
    name_end = match.start("link") if link is not None else match.end()
    words = text[max(0, name_end - 40) : name_end].rsplit("\n", 1)[-1].split(" ")
    name = " ".join(words[-2:]) if words[-1].lower() == "key" else words[-1]
    name = pattern(r"[^\w .\-一-鿿]").split(name)[-1]
    shell = (link == "=" and name[-3:].isupper()) or match[0].startswith("--")
    last = bool(pattern(rf"{_CLAUSE_END}|&").match(text, end)) or (link == "=" and text[end : end + 1] == " ")
    return Value(text[match.start(group) : end], group == "quoted", name.lower(), shell, last)
