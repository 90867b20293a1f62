"""Where the human takes back what they said: "scratch that", "算了".

The words count only as a clause of their own: "never mind the warning" and "算了一下" take nothing back.
Both languages are always tried, since people switch for such a remark.
"""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from memrepo.language.compare import overlap
from memrepo.language.patterns import HAN, lazy
from memrepo.sessions.transcript import Event

# A retraction is about the human's own words. A dismissal can also answer an offer, and a correction a claim.
Kind = Literal["retraction", "dismissal", "correction"]

_FILLER = r"(?:actually|wait|oh|hmm+|um|uh|eh|ok|okay|no|nah|sorry|oops|ah|well|please|just|but|and)"
_CHINESE_FILLER = r"(?:哦|噢|啊|哎|唉|呃|嗯|等等|等下|还是|那就?|就|请|不过|抱歉)"
_OPENS = (
    rf"(?:^|(?<=[,;:(，；：（…—–])|(?<=\.\.)|(?<= -)|(?<=[{HAN}] )|(?<= )(?=actually |no wait|wait no|不对不对|当我没))"
    rf" ?(?:{_FILLER}[,.… ]{{1,4}}|{_CHINESE_FILLER}[，, ]?){{0,4}}?"
)
_CLOSES = r"(?= ?(?:[,;:.!)，；：。！）…—–]|- |$)| (?:and|use|keep|just|let's|we|i|always|never|scratch|forget)\b)"
_CHINESE_CLOSES = rf"[了吧啊哈]{{0,2}}(?= ?[,;:.!)，；：。！）…—~]| [{HAN}]|$|还是|不对|算了|当我|继续|改用|不[用要]了)"
_DROP = r"(?:scratch|scrap|strike|forget|ignore|disregard|never ?mind|cancel)"
_MY_WORDS = r"what i (?:just )?(?:said|wrote|told you)"
_JUST_SAID = r"(?:我?(?:刚才|刚刚|上面|前面)我?(?:说的话?|的话|那[句条]话?|的)|[这那上]一?[句条]话?)"
_VOID = r"(?:不算数?|作废|取消|撤回|收回|当我?没说过?)"
_EXCUSE = r"(?:i(?:'ve| have)? changed my mind|i misspoke|我说[错反]了|我改主意了)"

_NAMED = (
    rf"{_DROP} {_MY_WORDS} about (?P<topic>[^,;!?]{{1,40}}?)(?=[,;!]|\.?$| and )"
    rf"|(?:刚才|刚刚|之前|前面)我?说的(?![话都全]|{_VOID}) ?(?P<chinese_topic>[^,;，；。]{{1,20}}?)(?:那[句条]|的事)?"
    rf"{_VOID}{_CHINESE_CLOSES}"
)
_EVERYTHING = (
    rf"{_DROP} (?:all (?:of )?(?:that|this|the above)|everything (?:above|i (?:just )?said)){_CLOSES}"
    rf"|(?:以上|{_JUST_SAID})(?:全部?都?|都){_VOID}{_CHINESE_CLOSES}"
)
_RETRACTION = (
    rf"(?:(?:scratch|scrap|strike) that(?: idea)?|i take (?:that|it) back|{_DROP} (?:{_MY_WORDS}|that rule"
    rf"|i said (?:that|anything)|(?:that|my|the) last (?:message|rule|bit|part|sentence))){_CLOSES}"
    rf"|(?:(?:你就?)?当我没[说讲]过?|我收回|我?(?:收回|撤回|忽略|忘[了掉]){_JUST_SAID}|{_JUST_SAID}{_VOID})"
    rf"{_CHINESE_CLOSES}"
    # Tacked on, as in "use pip from now on, I changed my mind", it explains the rule.
    rf"|(?:^|(?:{_FILLER}|{_CHINESE_FILLER})[,， ]{{0,2}}|(?={_EXCUSE}[,，:：])){_EXCUSE}{_CLOSES}"
)
_DISMISSAL = (
    r"(?:never ?mind(?: that)?|nvm|forget (?:about )?(?:it|that)|(?:ignore|disregard|cancel) that|on second thoughts?)"
    rf"{_CLOSES}|算了{_CHINESE_CLOSES}"
)
_CORRECTION = (
    rf"(?:(?:(?:actually|wait|hold on),? (?:no|don't|let's not)|no,? (?:wait|sorry)|wrong (?:chat|window)){_CLOSES}"
    r"|i meant (?!(?:to|it|that|what)\b)|actually,? (?=keep using|stick with|go back to)"
    rf"|(?:不对|[啊哦噢]不|[说发]错了){_CHINESE_CLOSES})(?![\s,.，。]{{0,3}}(?:also|and also|one more|还有|另外|就))"
)

_withdrawal = lazy(
    rf"{_OPENS}(?:{_NAMED}|(?P<everything>{_EVERYTHING})|(?P<retraction>{_RETRACTION})|(?P<dismissal>{_DISMISSAL})"
    rf"|{_CORRECTION})"
)
_offer = lazy(r"[?？]|\b(?:if you|let me know|i can|i could)\b|要不要|需要的话|如果需要|我可以")


class Withdrawal(NamedTuple):
    start: int
    end: int
    kind: Kind
    topic: str | None  # what it names, or "" for everything; None if it means what came right before it

    def names(self, statement: str) -> bool:
        return self.topic is not None and (not self.topic or overlap(self.topic, statement) > 0.5)

    def reaches_past(self, reply: Sequence[Event]) -> bool:
        """Whether it still means the human's last message, after the agent did and said this."""
        if self.topic is not None:
            return False
        if self.kind == "dismissal":
            return not any(event.kind == "call" or _offer().search(event.text) for event in reply)
        return self.kind == "retraction" or not reply


def find_withdrawals(message: str, masked: str, start: int, end: int) -> Iterator[Withdrawal]:
    """In one sentence of the message."""
    for match in _withdrawal().finditer(masked[start:end]):
        kind: Kind = "retraction" if match["retraction"] else "dismissal" if match["dismissal"] else "correction"
        topic = "" if match["everything"] else None
        if match.lastgroup in ("topic", "chinese_topic"):
            topic = message[start + match.start(match.lastgroup) : start + match.end(match.lastgroup)]
        yield Withdrawal(start + match.start(), start + match.end(), kind, topic)
