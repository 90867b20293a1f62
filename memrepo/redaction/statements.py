"""Secrets that are known by what stands around them: a name, a flag, a header, a URL or a sentence.

A rule looks ahead at its value, and only so far, so that a value which is no secret neither hides the next
one nor is read again and again.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from memrepo.redaction.values import Span, pattern, stands_in
from memrepo.redaction.verdicts import (
    NAME_SUFFIX,
    Value,
    assigned,
    beside,
    cookie,
    given,
    password,
    said,
    token,
)


class Rule(NamedTuple):
    kind: str
    hints: tuple[str, ...]  # it can match only a text that holds one of these
    source: str  # its value is the group `quoted`, `exact` or `bare`, which is trimmed of punctuation
    accepts: Callable[[Value], bool]
    gate: str = ""  # a small regex that every match holds, which spares most texts the large one
    cased: bool = False  # for the text as it is, not lower-cased: -p is a password, and -P a port


_REACH = 300
_BARE = r"(?:[!#-&(-\[\]-_a-~]|\\(?![nrt\"'])|'(?=\w))"  # printable, short of a quote or an escaped break
_QUOTED = (
    r"(?:[bru]?(?P<quote>\\{0,3}[\"'`])|[“‘「『])"
    rf"(?P<quoted>(?:\\.|[^\n\\]){{0,{_REACH}}}?)(?(quote)(?P=quote)|[”’」』])"
)
_VALUE = rf"(?={_QUOTED}|[\"'`]?(?P<bare>{_BARE}{{1,{_REACH}}}))"
_NAME = rf"(?:pass(?:word|wd|phrase|code)?|pwd?|secret|token|key|auth|credentials?){NAME_SUFFIX}"
_ASSIGN = (
    r"\\{0,3}[\"'`]?\]?\*{0,2}[ \t]{0,40}+"
    r"(?:: ?(?:str|string) ?=|:=|=>|\?=|=(?!=)|:(?!:)(?:\*\*(?= ))?|：)[ \t]{0,40}+"
)
_NOUN = r"(?:pass(?:word|wd|phrase|code)|pwd|secret|token|key|credentials|pin)"
_CHINESE_NOUN = r"(?:密码|密碼|口令|密钥|密鑰|秘钥|令牌|授权码|金鑰)"
_CHINESE_VERB = r"(?:是|为|為|改成|换成|设成|置成|用|[:：=])"
_UNWORDLIKE = r"(?=\S{0,15}[\d@#$%!*]|\S{16})"
_SAME_COMMAND = r"(?:(?!&&|, )[^\n|;]|(?<=\\)\n){0,200}?"
_CLAUSE_END = r"[.!]?[ \t]{0,40}(?:$|[\r\n,;，。；、！）)&]|\\n)|\. | +# | (?:and|but) "

_NAMES = ("pass", "pw", "secret", "token", "key", "auth", "credential")
_NOUNS = ("passw", "passp", "passc", "pwd", "secret", "token", "key", "credentials", "pin ", "pin:")
_CHINESE_NOUNS = ("密", "口令", "秘钥", "令牌", "授权码", "金鑰")

_IN_ADDRESSES = (
    Rule(
        "password in a URL",
        ("://",),
        r"://[^\s/:\"'<>]{0,100}+:(?!\d{1,5}[/?#,])"
        r"(?=(?P<exact>[^\s\"<>/]{1,2000}|[^\s\"<>@]{1,100})@[\w\[$])",
        given,
        gate="@",
    ),
    Rule("token in a URL", ("://",), r"://(?=(?P<exact>[\w-]{20,300})(?::[\w-]{0,20})?@)", token, gate="@"),
    Rule("password in a URL", ("@tcp(",), r"\w:(?=(?P<exact>[^\s:]{1,100})@tcp\()", given),
    Rule("password in a URL", ("jdbc:oracle",), r"oracle:\w{1,9}:\w{1,60}/(?=(?P<exact>\S{1,100})@)", given),
    Rule(
        "signed URL",
        ("sig=", "signature="),
        r"[?&;](?:x-amz-|x-goog-)?sig(?:nature)?=(?=(?P<exact>[\w%+/=-]{20,2000}))",
        token,
    ),
    Rule(
        "webhook",
        ("hooks.slack", "/webhook", "/hook/"),
        r"(?:hooks\.slack\.com/[a-z]{1,12}/|discord(?:app)?\.com/api/webhooks/|/bot/v2/hook/"
        r"|office\.com/webhookb2/|webhook/send\?key=)(?=(?P<exact>[\w/@-]{16,300}))",
        token,
    ),
)
_IN_HEADERS = (
    Rule(
        "authorization header",
        ("authorization",),
        rf"authorization{_ASSIGN}\\?[\"']?(?:[a-z-]{{3,16}} +)?{_VALUE}",
        token,
    ),
    Rule("bearer token", ("bearer ",), rf"bearer (?={_BARE}{{16}}){_VALUE}", token),
    Rule(
        "cookie",
        ("cookie", "curl"),
        rf"(?:cookie{_ASSIGN}|--cookie | -b (?=[\"']))\\?[\"']?"
        r"(?P<exact>[\w.-]{1,100}=(?:[!#-&(-\[\]-_a-~]|(?<=;) )++)",
        cookie,
    ),
)
_IN_SETTINGS = (
    Rule("assigned secret", _NAMES, rf"{_NAME}(?P<link>{_ASSIGN}){_VALUE}", assigned, gate="[=:：]"),
    Rule("assigned secret", _NAMES, rf"{_NAME}(?P<link>>)(?=(?P<exact>[^<\n]{{1,300}})</)", assigned, gate="</"),
    Rule(  # a name and its value side by side, as in XML, Kubernetes and setenv("NAME", "value")
        "assigned secret",
        _NAMES,
        rf"{_NAME}(?P<link>\"\s{{1,40}}value=|\r?\n\s{{1,40}}value: "
        rf"|[\"'], ?(?=[\"'][^\s\"']{{0,99}}\d[^\s\"']{{0,99}}[\"']\))){_VALUE}",
        assigned,
        gate=r"value[=:]|[\"']\)",
    ),
    Rule(
        "assigned secret",
        _NAMES,
        rf"(?:--|setx |setenv |configure set |config set )[\w.-]{{0,40}}?{_NAME}(?P<link> +)(?!-){_VALUE}",
        assigned,
        gate="--|setx |setenv | set ",
    ),
    Rule("assigned secret", ("requirepass", "masterauth"), rf"(?:requirepass|masterauth) +{_VALUE}", password),
)
_IN_COMMANDS = tuple(
    Rule("password in a command", hints, lead + _VALUE, given, cased=cased)
    for hints, lead, cased in (
        (("mysql", "mariadb"), rf"(?:mysql|mariadb){_SAME_COMMAND} -p(?!\d+:\d)", True),
        (("sshpass",), r"sshpass -p ?", True),
        ((" login ",), rf"(?:docker|podman|registry|az) login{_SAME_COMMAND} -p ?(?!-)", True),
        (("mongo",), rf"mongo(?:sh|dump|restore)?(?= ){_SAME_COMMAND} -p (?!-|\d+:\d)", True),
        (("redis-cli",), rf"redis-cli{_SAME_COMMAND} -a +", True),
        (("sqlcmd",), rf"sqlcmd{_SAME_COMMAND} -P ?", True),
        (("curl",), rf"curl{_SAME_COMMAND}\s(?:-[a-zA-Z]{{0,4}}u ?|--user[ =])[\"']?[^\s:]{{1,100}}+:", True),
        (("identified ",), r"identified (?:with \w{1,40} )?by (?=[\"'])", False),
        (("securestring",), r"convertto-securestring(?: -string)? (?=[\"'])", False),
        (("password '",), r"(?:with|encrypted|login) password (?=')", False),
    )
)
_IN_SENTENCES = (
    Rule(
        "stated secret",
        _NOUNS,
        rf"{_NOUN}(?P<link>(?: (?:for|of|to|on|in)(?: [\w.@'/-]{{1,40}}+){{1,6}}?)?"
        r"(?::|(?: is| was| are| will be| should be| (?:has been |was |is )?(?:changed|set|reset) to)"
        rf"(?: now| still| just| actually| always)?:?)\s{{1,9}}){_VALUE}",
        said,
        gate=r":| (?:is|was|are|be|to)\s",
    ),
    Rule(
        "stated secret",
        _NOUNS,
        rf"(?:set|changed?|updated?)(?: [\w']{{1,20}}+){{0,4}} {_NOUN}"
        rf"(?P<link>(?: for(?: [\w.-]{{1,40}}+){{1,4}}?)? to ){_VALUE}",
        said,
        gate=" to ",
    ),
    Rule(
        "stated secret",
        ("password",),
        rf"(?<!\S){_UNWORDLIKE}[\"'`]?(?=(?P<exact>[^\s\"'`]{{6,100}}+)[\"'`]? "
        r"(?:as|is) (?:the|my|your|our) (?:\w{1,20} )?password)",
        password,
        gate=r"s (?:the|my|your|our) (?:\w{1,20} )?password",
    ),
    Rule(
        "stated secret",
        _NOUNS,
        rf"{_NOUN}(?P<link> {{1,9}}+(?:\| +)?){_UNWORDLIKE}{_VALUE}",
        beside,
        gate=r"[\d@#$%!*]|\S{16}",
    ),
    Rule(
        "stated secret",
        (*_CHINESE_NOUNS, *_NOUNS),
        rf"(?:{_CHINESE_NOUN}|{_NOUN}(?= ?[^\x00-\x7f]))(?! ?(?:管理|策略|算法|加密|哈希|字段|规则|学|库))"
        rf"(?P<link>[*\"']{{0,2}} ?(?:[(（][^\n)）]{{1,20}}[)）])?"
        rf"[^\x00-\x7f，。；！？]{{0,6}}?{_CHINESE_VERB}了?[:：]?\*{{0,2}}\s{{0,9}}){_VALUE}",
        said,
        gate=r"[^\x00-\x7f]",
    ),
    Rule("stated secret", _CHINESE_NOUNS, rf"{_CHINESE_NOUN}(?P<link> {{0,9}}){_VALUE}", beside),
)
_RULES = (*_IN_ADDRESSES, *_IN_HEADERS, *_IN_SETTINGS, *_IN_COMMANDS, *_IN_SENTENCES)
_HINTS = frozenset(hint for rule in _RULES for hint in rule.hints)


def by_context(text: str, lowered: str) -> Iterator[Span]:
    if hints := {hint for hint in _HINTS if hint in lowered}:
        for rule in _RULES:
            if not hints.isdisjoint(rule.hints) and pattern(rule.gate).search(lowered):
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
            if group == "bare" and match.end(group) - start == _REACH and end > start + _REACH - 10:
                end = next(pattern(f"{_BARE}*+").finditer(text, end)).end()  # it runs on out of reach
            yield start, end, rule.kind
            position = end


def _trimmed(bare: str) -> str:
    """Without the next field of a URL or a connection string, or the punctuation of its sentence."""
    next_field = pattern(r"[&;,](?:[A-Za-z_]{1,30}=|(?:User|Initial|Integrated|Data)$)|</|@[\w.-]+\.\w+/")
    value = next_field.split(bare, maxsplit=1)[0]
    return value if stands_in(value) else value.rstrip(".,;:?)]}\\")


def _value(text: str, match: re.Match[str], group: str, end: int) -> Value:
    link = match.groupdict().get("link")
    name_end = match.start("link") if link is not None else match.end()
    words = text[max(0, name_end - 40) : name_end].split(" ")
    name = " ".join(words[-2:]) if words[-1].lower() == "key" else words[-1]
    name = pattern(r"[\x00-\x1f!-,/:-@\[-^`{-~]").split(name)[-1]  # after the last punctuation
    shell = (link == "=" and name[-3:].isupper()) or name.startswith("--")
    last = bool(pattern(_CLAUSE_END).match(text, end)) or (link == "=" and text[end : end + 1] == " ")
    return Value(text[match.start(group) : end], group == "quoted", name.lower(), shell, last)
