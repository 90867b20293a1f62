"""A statement reduced to its content words, each marked as asserted, denied or only setting the scene."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

import snowballstemmer

from memrepo.language.patterns import HAN, lazy, words

Stance = Literal["asserted", "denied", "context"]

_FILLER = words(
    "a an the i me my we us our you your it its they them their this that these those is are was were be been being am"
    " do does did have has had will would shall should must can may please always ever just really also and so as of"
    " use uses used using prefer prefers preferred preference like likes want wants wanted need needs user user's"
    " behalf here now anymore again all any every each sure remember note ok okay let's i'd i'm we're we've we'll it's"
    " decided chose agreed switch switched switching go going went stick instead there very get gets allowed fine by"
)
_PREPOSITIONS = words("for in on at to into from with when while if under inside during via")
_SYNONYMS = {
    word: group.split()[0]
    for group in (
        "answer reply respond response replies responses answers responding replying",
        "brief briefly short concise concisely terse succinct",
        "dependency dependencies deps",
        "repo repository",
        "database db",
        "postgres postgresql",
        "doc docs documentation",
        "prod production",
        "config configuration",
        "folder directory dir",
        "run execute",
        "delete remove",
        "edit modify change touch",
        "store keep kept save saved stored",
        "write written",
        "indent indentation",
        *(f"{digit} {name}" for digit, name in enumerate(["one", "two", "three", "four", "five", "six"], 1)),
    )
    for word in group.split()
}
_REWRITES = (
    (
        lazy(r"\b(?:from now on|going forward|make sure|(?:in|for) th(?:is|e) (?:repo(?:sitory)?|project|codebase))\b"),
        " ",
    ),
    (
        lazy(r"\b(?:don't|do not|never) forget\b|别忘了|不要忘记|(?:在?这个|本)(?:项目|仓库)[里中]?|从现在(?:开始|起)"),
        " ",
    ),
    (
        lazy(r"\b(?:switch|mov|migrat|chang)\w{0,3} (?:away )?from ([^,;]{1,40}?) to (\S{1,40})"),
        r" \2 instead of \1 ",
    ),
    (lazy(r"\b(?:switch|mov|migrat|chang)\w{0,3} to ([^,;]{1,40}?) from "), r" \1 instead of "),
    (lazy(r"\b(?:replac|swapp?)\w{0,3} ([^,;]{1,40}?) (?:with|by|for) (\S{1,40})"), r" \2 instead of \1 "),
    (lazy(r"(\bprefer\w{0,3} [^,;]{1,60}?) (?:over|to(?= \S+$)) "), r"\1 instead of "),
    (
        lazy(r"[把从将由]([^,;。]{1,30}?)(?:换成|改成|改为|改用|换到|迁移到|迁到|切换到|切到|替换[成为])了?"),
        r" 而不是\1,",
    ),
    (lazy(rf"([a-z][\w.-]{{0,30}}) ?(?:换成|替换[成为])了?(?= ?[a-z{HAN}])"), r" 而不是\1,"),
    (lazy("回复"), "回答"),
    (lazy("简短|简明"), "简洁"),
)
_token = lazy(
    r"(?P<contrast>\b(?:instead of|rather than|in place of)\b|而不是|而非|代替|替代|取代)"
    r"|(?P<ban>\b(?:(?:not|never|no longer|isn't|aren't) (?:be )?(?:allowed|permitted|used)|forbidden|banned|prohibited"
    r"|deprecated|off.limits)\b|不用了|已?弃用了?|已?废弃了?)"
    r"|(?P<no>(?<![\w-])(?:no longer|no more|never|cannot|dont|[a-z]{2,6}n't|avoids?|stop(?:ped)?(?= \w+ing)|dropped"
    r"|dislikes?|hates?|not|no|nor)(?![\w-])|不(?![同过然管论错])(?:要|再|能|准|许|得|允许|可以|喜欢|应该|需要)?|禁止|严禁|避免|勿"
    r"|(?<![特区分识级类个])别(?![的人名])|没有?|无需)"
    r"|(?P<stop>[,;!?。、()]|[.:](?!\S)|\s[-—–]+\s|\b(?:but|because|since)\b|但是?|因为|(?=改用|换成))"
    r"|(?P<filler>以后|今后|一律|统一|总是|始终|永远|一定|必须|务必|记住|记得|我们|咱们|用户|使用|采用|改成|改为|决定|喜欢|偏好|希望"
    r"|应该|需要|可以|现在|已经|千万|进行|[请都要用的了吧啊呀把我你是在也就再来和给帮得])"
    r"|(?P<word>-{0,2}[^\W_][\w+#']*+(?:[./\\=:@-]++[\w+#]++)*+|[<>]=?|[^\x00-\x7f\u2000-\u206f\u3000-\u303f])"
)
_verbal = lazy(r"(?:\b(?:do|does|did|must|should|will|can|may|is|are|be) )$")


class Word(NamedTuple):
    """A stem, a piece of code, or one Chinese character."""

    text: str
    stance: Stance
    scope: bool  # after a preposition: it says where or what for
    joined: bool  # a Chinese character directly after another


@lru_cache(maxsize=4096)
def read_claim(text: str) -> tuple[Word, ...]:
    text = unicodedata.normalize("NFKC", text).replace("’", "'")
    for pattern, replacement in _REWRITES:
        text = pattern().sub(replacement, text)
    text = text.replace("改用", ",").replace("换成", ",")
    claim: list[Word] = []
    clause, denial, scope, last_end = 0, -1, False, -1  # where the clause and its denial start in `claim`
    for token in _token().finditer(text):
        kind, lowered = token.lastgroup, token[0].lower()
        if kind == "stop":
            clause, denial, scope = len(claim), -1, False
        elif kind in ("no", "contrast", "ban"):
            if kind == "ban" or (kind == "no" and _negates_verb(token)):
                before: Stance = "denied" if kind == "ban" else "context"
                claim[clause:] = [word._replace(stance=before) for word in claim[clause:]]
            clause = denial = len(claim)
            denial, scope = denial - (kind == "ban"), False
        elif lowered in _PREPOSITIONS:
            scope = denial != len(claim)
        elif kind == "word" and lowered not in _FILLER:
            stance: Stance = "asserted" if denial < 0 else "context" if scope else "denied"
            han = token[0] >= "\u3400"
            claim.append(Word(_stem(token[0]), stance, scope, han and token.start() == last_end))
            last_end = token.end() if han else -1
    return tuple(claim)


def terms(claim: Iterable[Word], *stances: Stance) -> set[str]:
    """The words with one of these stances, or all. Chinese goes by pairs of characters."""
    chosen = [word for word in claim if not stances or word.stance in stances]
    found = set()
    for word, after in zip(chosen, [*chosen[1:], None], strict=False):
        if after and after.joined:
            found.add(word.text + after.text)
        elif not word.joined:
            found.add(word.text)
    return found


def _negates_verb(token: re.Match[str]) -> bool:
    """In "tests must not sleep" the tests are the subject; in "tabs not spaces" the tabs are asserted."""
    if token[0].lower() in ("not", "no"):
        return bool(_verbal().search(token.string, max(0, token.start() - 8), token.start()))
    return "用" not in token.string[max(0, token.start() - 12) : token.start()].rpartition(",")[2]


@lru_cache(maxsize=16384)
def _stem(word: str) -> str:
    if word.startswith("-"):
        return word  # `-d` is not `-D`
    lowered = word.lower().removesuffix("'s").rstrip("'")
    lowered = _SYNONYMS.get(lowered, lowered)
    # A stemmer keeps state, so threads can't share one.
    return str(snowballstemmer.stemmer("english").stemWord(lowered)) if lowered.isalpha() else lowered
