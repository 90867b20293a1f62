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
    argument,
    assigned,
    beside,
    cookie,
    given,
    paired,
    password,
    piped,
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
    also: tuple[str, ...] = ()  # further hints, looked for only once one of `hints` is there


def _word(choices: str) -> str:
    """One of these, where a word starts. Looking behind comes second: a regex that starts with it is slow."""
    return "(?:" + "|".join(rf"{word}(?<![\w.-]{word})" for word in choices.split("|")) + ")"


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
_CHINESE_LINK = r"[^\x00-\x7f，。；！？]{0,6}?(?:是|为|為|改成|换成|设成|置成|用|默认|[:：=])了?[:：]?"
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
# Programs, a hint, and what stands right before their password. Other programs give these flags other meanings.
_PASSWORD_ARGUMENTS = (
    ("zip|unzip|bcp|isql|ipmitool|mosquitto_pub|mosquitto_sub", " -p", " -P "),
    ("oc login|cf login|twine|cqlsh|unlock-keychain|create-keychain", " -p", " -p "),
    ("7z|7za|rar|unrar", " -p", " -p(?! )"),
    ("ldapsearch|ldapadd|ldapmodify|ldapdelete|ldapwhoami|add-generic-password", " -w ", " -w "),
    ("ssh-keygen", "key", " -[NP] "),
    ("openssl", " -k ", " -k "),
    ("signtool|xfreerdp", " /p", " /p[ :]"),
    ("smbclient|rpcclient", " -u", r" -U ?[\"']?[^\s%]{1,100}+%"),
    ("lftp", " -u", r" -u [\"']?[^\s,]{1,100}+,"),
    ("http|https", " -a ", r" -a [\"']?[^\s:]{1,100}+:"),
    ("sqlplus", "sqlplus", r" \w{1,60}+/(?!\$|\S{0,100}?(?:/|\.sql))"),
    ("htpasswd", "passw", r" -(?=\w{0,4}b)(?:(?=\w{0,4}n)\w{1,9}+|\w{1,9}+ [^\s|;&]{1,100}+) [\w.@$-]{1,100}+ "),
    ("rabbitmqctl", "rabbitmqctl", r" (?:add_user|change_password) \S{1,100}+ "),
    ("mysqladmin|nmcli", "passw", "(?<! a)(?<! the) password "),
)
_IN_ARGUMENTS = tuple(
    Rule("password in a command", (hint,), rf"{lead}(?![-|;&>]){_VALUE}", argument, cased=True, also=also)
    for hint, also, lead in (
        *(
            (hint, tuple(programs.split("|")), rf"{_word(programs)}(?:\.exe)?(?= ){_SAME_COMMAND}{flag}")
            for programs, hint, flag in _PASSWORD_ARGUMENTS
        ),
        (  # long flags with one dash, as in Java's tools and Go's
            "pass",
            ("storepass ", "keypass ", " -pass"),
            r" -(?:(?:src|dest)?(?:store|key)pass|pass(?:word|wd|phrase)) +",
        ),
        ("pass", ("pass:",), r"pass(?:in|out|word)?[ =][\"']?pass:"),
        ("user", ("net user ",), r"net user [\w.$-]{1,60}+ (?=\S{1,100}+ /)"),
    )
)
_READER = (
    r"sudo(?: -[ugp] \S{1,40}+| -[\w=-]{1,40}+){0,4}? (?:-[a-zA-Z]{0,4}S|--stdin)"
    r"|passwd\b|smbpasswd\b|htpasswd\b|vncpasswd\b|kinit\b|cryptsetup\b"
)
_STDIN_FLAG = r"--pass(?:word|wd|phrase)(?:(?:-on|-from)?-stdin|-fd[ =]0)"
_READERS = ("sudo ", "-stdin", "passwd", "-fd", "kinit", "cryptsetup")
_PRINTS = (
    r"(?:echo|printf)(?= [^\n|]{1,250}+\|)(?: -[neE]{1,2})?+(?: \\?[\"']?%s(?:\\{1,2}n)?\\?[\"']?)?+"
    r" (?P<quote>\\?[\"'])?+"
)
_PIPED = (
    r"(?P<exact>(?(quote)(?:(?!(?P=quote)).){1,200}?|[^\s|;&`][^\n|;&]{0,200}?))"
    r"(?:\\{1,2}n)?(?(quote)(?P=quote)) {0,9}+\| {0,9}+"
)
_ON_STANDARD_INPUT = tuple(
    Rule("password in a command", hints, source, piped, cased=True, also=also)
    for hints, also, source in (
        (
            ("echo ", "printf "),
            _READERS,
            rf"{_PRINTS}(?={_PIPED}(?:(?:sudo )?(?:{_READER})|{_SAME_COMMAND}{_STDIN_FLAG}))",
        ),
        (("passw",), ("chpasswd",), rf"{_PRINTS}[^\s:|]{{1,60}}+:(?={_PIPED}(?:sudo )?chpasswd)"),
        (("<<<",), _READERS, rf"(?:{_READER}|{_STDIN_FLAG}){_SAME_COMMAND}<<< ?{_VALUE}"),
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
    *(  # as one regex, the two take several times as long
        Rule(
            "stated secret",
            hints,
            rf"{noun}(?! ?(?:管理|策略|算法|加密|哈希|字段|规则|学|库))"
            rf"(?P<link>[*\"']{{0,2}} ?(?:[(（][^\n)）]{{1,20}}[)）])?{_CHINESE_LINK}\*{{0,2}}\s{{0,9}}){_VALUE}",
            said,
            gate=r"[^\x00-\x7f]",
        )
        for hints, noun in ((_CHINESE_NOUNS, _CHINESE_NOUN), (_NOUNS, rf"{_NOUN}(?= ?[^\x00-\x7f])"))
    ),
    Rule("stated secret", _CHINESE_NOUNS, rf"{_CHINESE_NOUN}(?P<link> {{0,9}}){_VALUE}", beside),
)
_USER = r"[\"'`]?(?P<user>\[redacted\]|\w[\w.@+\\-]{0,60}+)[\"'`]?"
_SLASH = r" ?[/／] ?"
_PAIR = rf"{_USER}(?:{_SLASH}|:(?!\d{{1,5}}\b))"
_IS = (
    r"(?P<link>(?: (?:for|of|to|on|in|at|into)(?: [\w.@'/-]{1,40}+){1,4}?)?"
    r"(?:\*{0,2}[:：]\*{0,2}| (?:is|are|was|as|with|using|[-=—])(?: now| still)?:?)?[ \t]{1,9}+\(?)"
)
_CHINESE_IS = rf"(?P<link>(?:{_CHINESE_LINK})?\*{{0,2}} {{0,9}}+[(（]?)"
_CHINESE_ACCOUNT = r"(?:[账帐帳][号號户戶密]|用户名?|登[录陆錄入]|凭[据证])"
_IN_PAIRS = tuple(
    Rule("password beside a user name", hints, lead + _VALUE, paired, gate=gate)
    for hints, lead, gate in (
        *(
            (
                (word,),
                rf"{_word(word)}{ending}{_IS}{_PAIR}",
                rf"{word}{ending}[:：*]{{0,3}}[ \t][^\n]{{1,100}}?(?:[/／]|:\S)",
            )
            for word, ending in (
                ("log", "(?: ?in|on)s?(?: details| info)?"),
                ("sign", "[ -]?in"),
                ("account", "s?"),
                ("cred", "(?:ential)?s?"),
            )
        ),
        (("user",), rf"{_word('user')}{_IS}{_USER}{_SLASH}", r"user[: ].{1,100}?[/／]"),  # not "user: root:root"
        (
            ("user",),
            rf"user(?:name)?:? (?!can|may|must|should|will|to\b){_USER},? (?:and )?(?:pass|pw) ",
            " p(?:ass|w) ",
        ),
        (
            ("pass", "pw"),
            rf"(?:user(?:name)?|login|email)(?: ?[/&+:] ?| and )(?:pass(?:word)?|pwd?){_IS}{_USER}(?:{_SLASH}|:| and )",
            r"p(?:(?<=[/&+:]p)|(?<=[/&+d] p))(?:ass|w)",
        ),
        (("账", "帐", "帳", "用户", "登", "凭"), _CHINESE_ACCOUNT + _CHINESE_IS + _PAIR, "[/／:]"),
        (("登",), rf"用 ?{_PAIR}(?=\S{{1,100}}? ?[来去]?登)", "[/／:]"),
        (
            ("密",),
            rf"{_CHINESE_ACCOUNT}[和与及/／、 ]?密[码碼]{_CHINESE_IS}{_USER}(?:{_SLASH}| ?[和、] ?|[: ])",
            _CHINESE_ACCOUNT,
        ),
    )
)
_RULES = (
    *_IN_ADDRESSES,
    *_IN_HEADERS,
    *_IN_SETTINGS,
    *_IN_COMMANDS,
    *_IN_ARGUMENTS,
    *_ON_STANDARD_INPUT,
    *_IN_SENTENCES,
    *_IN_PAIRS,
)
_HINTS = frozenset(hint for rule in _RULES for hint in rule.hints)


def by_context(text: str, lowered: str) -> Iterator[Span]:
    if hints := {hint for hint in _HINTS if hint in lowered}:
        for rule in _RULES:
            if hints.isdisjoint(rule.hints) or (rule.also and not any(hint in lowered for hint in rule.also)):
                continue
            if pattern(rule.gate).search(lowered):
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
    start, quoted = match.start(group), group == "quoted"
    user = match.string[match.start("user") : start] if "user" in match.re.groupindex else ""
    return Value(text[start:end], quoted, name.lower(), shell, last, link or "", user, text[end : end + 20])
