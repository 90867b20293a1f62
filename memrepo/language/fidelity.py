"""Whether a rewording still means what a person said.

In doubt it doesn't: the caller then keeps the person's own words, which loses nothing.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memrepo.language.claims import read_claim
from memrepo.language.compare import rotated
from memrepo.language.patterns import lazy, mask_code, words

# Stems and characters that a rewording may add or lose.
_IDLE = words(
    "actual hey hi ugh oh hmm btw yes yeah thank pleas pls plz think realli definit absolut basic general futur"
    " onward everi everyth time whenev store write make set put run stay work get got give project repo codebas"
    " code file agent assist current default rule convent polici chosen choos choic expect requir ensur order"
    " way thing anyth or than then who which what about out up such both own myself ourselv we'd you'r don kind"
    " 每 次 之 写 做 该 此 这 那 个 些 项 目 地 得 着 过 为 是 会 能 应 须 让 被 对 于 将 与 及 并 且 或 还 另 外 然"
    " 一 点 下 时 候 里 上 嘛 哈 哦 呢 好 们 它 其"
)
_LIMITS = words("befor after onli unless except without until below abov over least most 前 后 只 才 除 仅")
_NEW_WORDS = 2  # that one phrase may add; two Chinese characters count as one

_boundary = lazy(
    r"(?P<sentence>[.!?](?!\S)|[。！？\n])|[,;:](?!\S)|[，；：()（）]|\s[-—–]+\s|(?P<joint>\b(?:and|so)\b)"
    r"|(?=\b(?:but|because|since)\b|但|因为)"
)
_sets_terms = lazy(
    r"(?:(?:just|but|and|also|so|ok) ){0,3}(?:if|when|whenever|while|unless|except|excluding|only|until|once|provided"
    r"|assuming|(?:as )?long as|apart|other than|before|after|during|without|with|in|inside|within|on|for|at|under"
    r"|but|though|although|however|wait|today|tonight|temporarily|this (?:once|week)|which (?:is|was))\b"
    r"|如果|假如|要是|若|当|在|除|只|仅|但|不过|前提|对于|未经|没有|这次|本次|今天|暂时|.*(?:时|时候|的话|[前后里下外])$"
)
_narrows = lazy(
    r"(?:(?:but )?(?:only (?:if|when|after|once|on|in|for|with)|except|unless)|but (?:not|never)|as long as)\b"
    r"|(?:但是?|不过)(?:只|仅|要先|必须)|除非|前提是|wait,? no\b|on second thought"
)
_forbids_it = lazy(
    r"(?:please )?(?:never|don't|do not|stop) do(?:ing)? (?:that|this|it)\b"
    r"|(?:以后)?(?:别|不要|不许)再?(?:这样|这么|那样)"
)
_condition = lazy(r"\b(?:if|when|unless|except|only|until|without|before|after|as long as)\b")
# The claim reader passes over these, and takes a comma in "never a, b or c" for the end of the ban.
_SPELLED_OUT = (
    (lazy(r"\b(?:under|less than|fewer than)(?= \d)"), "below"),
    (lazy(r"\b(?:over|more than)(?= \d)"), "above"),
    (lazy(r"\b(we|i|you) used to\b"), r"\1 formerly"),
    (lazy(r"\bfor now\b"), "temporarily"),
    (lazy(r"\bthis time\b"), "once"),
    (lazy(r",(?= (?:\w{1,30}, ){0,5}\w{1,30},? or )|、"), " or "),
)
_direction = lazy(r"\b(from|to|into) (?:the )?`?([\w./-]{1,60}(?<!\.))")
_permits = lazy(r"\b(?:(?:can|may)(?!'t| not| never| only)|sometimes|usually|occasionally)\b|(?<!不)可以|有时|偶尔")
_obliges = lazy(r"\b(?:always|must)\b|必须|一律|总是|务必")


class _Phrase(NamedTuple):
    text: str
    words: list[str]
    sentence: int
    clause: int  # phrases that "and" joins share one


def distortion(text: str, statement: str, context: str = "", *, whole: bool = False) -> str | None:
    """How the text departs from the statement, if it does.

    `context` may lend words. Unless `whole`, the text may leave out a point that stands apart from its own.
    """
    text, statement, context = map(_spelled_out, (text, statement, context))
    written, said = _phrases(text), _phrases(statement)
    kept = _words(written)
    used = said if whole else _drawn_on(said, kept)
    if _reverses(text, statement):
        return "it changes a negation"
    if _words(used) - kept:
        return "it leaves out a part of what was said"
    known = _words([*said, *_phrases(context)])
    if any(_adds(phrase, known) for phrase in written):
        return "it says more than the evidence"
    if _rearranges(written, said) or _turns_round(text, statement):
        return "it changes what goes with what"
    if _obliges().search(text) and not _obliges().search(statement) and any(_permits().search(p.text) for p in used):
        return "it makes a duty of what was only allowed"
    return None


def qualifies(sentence: str) -> bool:
    """Whether it narrows or takes back the sentence before it, or forbids what that one describes."""
    return bool(_narrows().match(sentence) or _forbids_it().match(sentence))


def _spelled_out(text: str) -> str:
    for pattern, replacement in _SPELLED_OUT:
        text = pattern().sub(replacement, text)
    return text


def _phrases(text: str) -> list[_Phrase]:
    found, start, sentence, clause = [], 0, 0, 0
    for mark in _boundary().finditer(f"{mask_code(text)}\n"):
        piece, start = text[start : mark.start()], mark.end()
        if content := [word.text for word in read_claim(piece) if word.text not in _IDLE]:
            found.append(_Phrase(piece.strip(), content, sentence, clause))
        sentence += mark.lastgroup == "sentence"
        clause += mark.lastgroup != "joint"
    return found


def _words(phrases: Iterable[_Phrase]) -> set[str]:
    return {word for phrase in phrases for word in phrase.words}


def _drawn_on(said: Sequence[_Phrase], kept: set[str]) -> list[_Phrase]:
    """The phrases that the text took words from, and those that say when these hold."""
    shared = [kept.intersection(phrase.words) for phrase in said]
    fullest = max(shared, key=len, default=set())
    used = [phrase for phrase, taken in zip(said, shared, strict=True) if taken and not taken < fullest]
    sentences, clauses = {phrase.sentence for phrase in used}, {phrase.clause for phrase in used}
    return used + [
        phrase
        for phrase in said
        if (phrase.sentence >= min(sentences, default=0) and _sets_terms().match(phrase.text))
        or (phrase.clause in clauses and _condition().search(phrase.text))
    ]


def _reverses(text: str, statement: str) -> bool:
    written, said = _stances(text), _stances(statement)
    if _forbids_it().search(statement) and not any("denied" in stances for stances in written.values()):
        return True
    return any(written[word].isdisjoint(said[word]) for word in written.keys() & said.keys())


def _stances(text: str) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for word in read_claim(text):
        if word.stance != "context":
            found.setdefault(word.text, set()).add(word.stance)
    return found


def _adds(phrase: _Phrase, known: set[str]) -> bool:
    new = set(phrase.words) - known
    count = sum(1 if word.isascii() else 0.5 for word in new)
    sets_scope = any(word.scope and word.text in new for word in read_claim(phrase.text))
    return sets_scope or bool(new & _LIMITS) or count > _NEW_WORDS or 2 * len(new) > len(phrase.words)


def _rearranges(written: Sequence[_Phrase], said: Sequence[_Phrase]) -> bool:
    """A phrase may move, split or join another. Words may not trade places within one, or between two."""
    here, there = _places(written), _places(said)
    shared: dict[tuple[int, int], list[str]] = {}
    for word in here:
        if word in there:
            shared.setdefault((here[word][0], there[word][0]), []).append(word)
    sources, targets = Counter(one for one, _ in shared), Counter(other for _, other in shared)
    return any(
        (sources[one] > 1 and targets[other] > 1) or not rotated(group, sorted(group, key=there.__getitem__))
        for (one, other), group in shared.items()
    )


def _places(phrases: Sequence[_Phrase]) -> dict[str, tuple[int, int]]:
    """The phrase and the place in it of each word that occurs once."""
    counts = Counter(word for phrase in phrases for word in phrase.words)
    return {
        word: (number, place)
        for number, phrase in enumerate(phrases)
        for place, word in enumerate(phrase.words)
        if counts[word] == 1
    }


def _turns_round(text: str, statement: str) -> bool:
    written, said = ({name: way == "from" for way, name in _direction().findall(t.lower())} for t in (text, statement))
    return any(written[name] != said[name] for name in written.keys() & said.keys())
