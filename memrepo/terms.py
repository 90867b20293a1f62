"""Text as search compares it. After changing what this yields, raise the version in store.postings."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from itertools import filterfalse
from operator import add

_MAX_TERM_CHARS = 80

_STOP_WORDS = """
a about above after again against all also am an and any are as at be because been before being below between
both but by can cannot could did do does doing done during each few for from further had has have having he
her here hers herself him himself his how i if in into is it its itself just me might more most must my myself
no nor not of off on once only or other our ours ourselves over own same shall she should so some such than
that the their theirs them themselves then there these they this those through to too under until us very was
we were what when where which while who whom whose why will with would you your yours yourself yourselves
"""
_IRREGULAR_WORDS = """
become:became begin:began,begun break:broke,broken bring:brought build:built buy:bought catch:caught
child:children choose:chose,chosen come:came deal:dealt dig:dug draw:drew,drawn drink:drank,drunk
drive:drove,driven eat:ate,eaten fall:fell,fallen feed:fed feel:felt fight:fought find:found fly:flew,flown
foot:feet forbid:forbade,forbidden forget:forgot,forgotten freeze:froze,frozen get:got,gotten give:gave,given
go:went,gone,goes grow:grew,grown hang:hung hear:heard hide:hid,hidden hold:held index:indices keep:kept
know:knew,known lead:led learn:learnt lend:lent lose:lost make:made man:men mean:meant meet:met mouse:mice
override:overrode,overridden overwrite:overwrote,overwritten pay:paid person:people rebuild:rebuilt
rerun:reran rewrite:rewrote,rewritten ride:rode,ridden run:ran say:said see:saw,seen seek:sought sell:sold
send:sent shake:shook,shaken shoot:shot show:shown sing:sang,sung sit:sat sleep:slept speak:spoke,spoken
spend:spent stand:stood steal:stole,stolen stick:stuck swim:swam,swum take:took,taken teach:taught tell:told
think:thought throw:threw,thrown tooth:teeth understand:understood wake:woke,woken wear:wore,worn win:won
woman:women write:wrote,written
"""
_STOP = frozenset(_STOP_WORDS.split())
_PLAIN_FORM = {
    form: plain
    for plain, forms in (entry.split(":") for entry in _IRREGULAR_WORDS.split())
    for form in forms.split(",")
}
_STOP_CHARACTERS = "的了吗呢吧啊呀哦嘛是我你他她它们这那在和也就都很"

_CONTRACTIONS = ("s", "t", "d", "m", "ll", "re", "ve")

# Chinese, Japanese, Korean, Thai, and the Indic scripts, whose vowel signs `\w` would cut words at.
# Stays a string until used: its wide ranges take milliseconds to compile.
_UNSPACED = "([\u0900-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U000323af]+)"
_TOKEN = r"(?:(?<![\w.-])(?:--?|\.))?\w+(?:(?:[-./\\:@']|::|[/\\]\.)\w+)*(?:\+\+|#(?!\w))?"
_WORD_BREAK = r"[-_']+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z0-9])(?=[A-Z][a-z]{2})"
_SEPARATORS = (re.compile(r"[/\\:@]+"), re.compile(r"\."))

Analysis = tuple[tuple[str, ...], tuple[str, ...]]


def terms(text: str) -> list[str]:
    """The terms that carry meaning, in order and with repeats: stems, code whole and in parts, bigrams."""
    return analyse(text)[0]


def analyse(text: str) -> tuple[list[str], list[str]]:
    """Its terms, and its minor ones: stop words, bare symbols, and each character of an unspaced script."""
    major: list[str] = []
    minor: list[str] = []
    analyse_word = _analyse_spaced if text.isascii() else _analyse_word
    for word in words(text):
        found = analyse_word(word)
        major += found[0]
        minor += found[1]
    return major, minor


def words(text: str) -> list[str]:
    """Cut at white space, and around each run of a script written without spaces, such as Chinese."""
    if text.isascii():
        return text.split()
    return " ".join(re.split(_UNSPACED, unicodedata.normalize("NFKC", text))).split()


def is_unspaced(word: str) -> bool:
    return word >= "\u0900" and re.match(_UNSPACED, word) is not None


def lone_characters(word: str) -> list[str]:
    """Words of one character that stop characters set apart in an unspaced run: 猫 in 我的猫呢."""
    return [part for part in re.split(f"[{_STOP_CHARACTERS}]", word) if len(part) == 1]


def _analyse_word(word: str) -> Analysis:
    if not is_unspaced(word):
        return _analyse_spaced(word)
    pairs = tuple(map(add, word, word[1:]))
    return pairs or (() if word in _STOP_CHARACTERS else (word,)), tuple(word)


@lru_cache(maxsize=1 << 16)
def _analyse_spaced(word: str) -> Analysis:
    if not word.isascii():
        word = re.sub("[\u0300-\u036f\ud800-\udfff]", "", unicodedata.normalize("NFD", word))
        word = word.replace("’", "'")
    found = [term[:_MAX_TERM_CHARS] for token in re.findall(_TOKEN, word) for term in _token_terms(token)]
    if not found:
        return (), (word[:_MAX_TERM_CHARS],) if word.isprintable() and word else ()
    return tuple(filterfalse(_STOP.__contains__, found)), tuple(filter(_STOP.__contains__, found))


def _token_terms(token: str) -> list[str]:
    """`src/userStore.py` is itself, `userstore.py`, `userstore`, and each of its words."""
    if token.isalnum() and token.islower():  # most words; spares them the patterns
        return [_stem(token)]
    if token.startswith("-"):
        flag = token if len(token) == 2 else token.casefold()  # -d is not -D
        return [flag, *_token_terms(token.lstrip("-"))]
    if token.endswith(("++", "#")):
        return [token.casefold(), *(_token_terms(token.rstrip("+#")) if len(token) > 3 else ())]
    for separator in _SEPARATORS:
        if len(parts := separator.split(token)) > 1:
            whole = token.casefold().replace("\\", "/")
            return [whole, *(term for part in parts if part for term in _token_terms(part))]
    base, apostrophe, ending = token.rpartition("'")
    if apostrophe and ending.lower() in _CONTRACTIONS:
        return ["not"] if ending.lower() == "t" else _token_terms(base.replace("'", "_"))
    parts = [part for part in re.split(_WORD_BREAK, token) if part]
    return [_stem(part) for part in (["".join(parts), *parts] if len(parts) > 1 else parts)]


@lru_cache(maxsize=1 << 16)
def _stem(word: str) -> str:
    word = word.casefold()
    if word in _STOP:
        return word
    import snowballstemmer

    # A stemmer can't be shared between threads, and costs little to make.
    stem: str = snowballstemmer.stemmer("english").stemWord(_PLAIN_FORM.get(word, word))
    return word if stem in _STOP else stem
