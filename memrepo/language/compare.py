"""How two statements relate. A wrong "same" or "replaces" loses a memory, so in doubt the answer is no."""

from collections.abc import Sequence
from functools import cache

from memrepo.language.claims import Word, read_claim, terms
from memrepo.language.patterns import lazy

_MAX_CHARS = 2000  # a longer text is a document, not one claim
_guard = lazy(r"\b(?:without|unless|until|only|except)\b|除非|除了|之前|只|才")
_CHOICE_VERB = r"\b(?:us(?:e|es|ing)|prefers?|chose|with|via|(?:switched|moved|migrated) to|is|are|runs? on)|[用是成到]"
_choice = lazy(rf"(?:{_CHOICE_VERB}) ?`?([\w.+#-]{{1,40}}|[^\x00-\x7f]{{2,4}})")
_incident = lazy(r"\b(?:fails?|failed|crash\w*|errors?|bug|because|if|when)\b|报错|失败|因为|如果")
_value = lazy(r"[\d./_=\\]|^-", 0)
_CHOICES = {  # key: (the options, the words that may stand beside one without narrowing it)
    "js-package-manager": (
        "npm pnpm yarn bun",
        "package manager management install add dependency javascript js node run script command 包管理器 包管理工具"
        " 安装依赖 装依赖 装包",
    ),
    "python-package-manager": (
        "pip uv poetry pipenv pdm conda",
        "package manager management install add dependency python 包管理器 包管理工具 安装依赖 管理依赖 依赖管理"
        " 装依赖 装包",
    ),
    "indentation": ("tabs spaces 空格 制表符", "indent code 2 4 8 2-space 4-space 代码缩进 四个 两个"),
    "reply-language": (
        "english chinese japanese german french spanish 中文 英文 英语 日语",
        "answer talk speak language simplified 回答问题 交流 沟通 说话 跟 简体",
    ),
}
_NEEDS_PURPOSE = {"reply-language": lazy(r"answer|repl|respon|talk|speak|回答|回复|交流|沟通|说话")}


def overlap(a: str, b: str) -> float:
    """The share of a's content words that b has too."""
    wanted = terms(read_claim(a))
    return len(wanted & terms(read_claim(b))) / len(wanted) if wanted else 0.0


def same_claim(a: str, b: str) -> bool:
    """Whether they are one statement in two wordings."""
    if max(len(a), len(b)) > _MAX_CHARS:
        return a == b
    first, second = read_claim(a), read_claim(b)
    if not first or bool(terms(first, "denied")) != bool(terms(second, "denied")) or _flips(first, second):
        return False
    if _directions(a) != _directions(b):
        return False
    return rotated(_texts(first), _texts(second)) or all(
        rotated(_texts(first, denied), _texts(second, denied)) for denied in (True, False)
    )


def contradicts(a: str, b: str) -> bool:
    """Whether they match but for a changed negation or value."""
    first, second = read_claim(a[:_MAX_CHARS]), read_claim(b[:_MAX_CHARS])
    if not terms(first) & terms(second):
        return bool(key := implied_key(a)) and key == implied_key(b)
    if max(overlap(a, b), overlap(b, a)) < 0.5:
        return False
    # "Never push without testing" and "always test, then push" agree, though only one is negated.
    guarded = [claim for claim, text in ((first, a), (second, b)) if _guard().search(text)]
    reworded = len(guarded) == 1 and bool(terms(guarded[0], "denied"))
    return (_flips(first, second) and not reworded) or _changes_value(first, second)


def replaces(newer: str, older: str) -> bool:
    """Whether the newer statement gives up, for the same purpose, what the older one asserts."""
    if max(len(newer), len(older)) > _MAX_CHARS:
        return False
    new, old = read_claim(newer), read_claim(older)
    if terms(new) == terms(old):
        return _flips(new, old)
    dropped = (terms(new, "denied") - terms(new, "asserted")) & (terms(old, "asserted") - terms(old, "denied"))
    if not dropped or _incident().search(older) or _guard().search(newer):
        return False
    if (key := implied_key(newer)) and key == implied_key(older):
        return True
    if terms(new, "denied") - terms(old) - terms(new, "asserted"):
        return False  # it forbids something narrower: "never run npm audit" leaves "use npm" standing
    purpose = terms(new, "context") | terms(word for word in new if word.scope)
    rest = terms(old, "asserted", "context") - dropped
    if rest and rest <= terms(new):
        return not purpose or bool(purpose & rest)
    chosen = {term for option in _choice().findall(older) for term in terms(read_claim(option))}
    return bool(dropped & chosen) and purpose <= rest and _names_only_options(new, rest)


def implied_key(text: str) -> str:
    """The key of a well-known either-or choice, when the text makes that choice and says nothing narrower."""
    claim = read_claim(text) if len(text) <= 200 else ()
    for key, (options, beside) in _choices().items():
        if (
            len(terms(claim, "asserted") & options.keys()) >= 1
            and len({options[term] for term in terms(claim, "asserted") if term in options}) == 1
            and all(word.text in beside for word in claim)
            and (key not in _NEEDS_PURPOSE or _NEEDS_PURPOSE[key]().search(text))
            and not _narrow_command().search(text)
        ):
            return key
    return ""


_narrow_command = lazy(r"\b(?:npm|pnpm|yarn|bun|pip|uv|poetry) (?:run|install|add)\b")


@cache
def _choices() -> dict[str, tuple[dict[str, str], set[str]]]:
    """For each key: the option that each term names, and every word that such a statement may hold."""
    return {
        key: (
            {term: option for option in options.split() for term in terms(read_claim(option))},
            set(_texts(read_claim(f"{options} {beside}"))),
        )
        for key, (options, beside) in _CHOICES.items()
    }


def _names_only_options(new: Sequence[Word], rest: set[str]) -> bool:
    """Whether, beside the older statement's own words, it asserts no more than the new option."""
    return len(terms(new, "asserted") - rest) <= 2


def _texts(claim: Sequence[Word], denied: bool | None = None) -> list[str]:
    return [word.text for word in claim if denied in (None, word.stance == "denied")]


def _directions(text: str) -> list[str]:
    """What each "from" points at: "copy from staging" is not "copy to staging"."""
    tokens = text.lower().replace("from now on", "").split()
    moved = any(token.startswith(("switch", "migrat")) for token in tokens)
    return [] if moved else [token for token in tokens if token == "from"]


def rotated(a: list[str], b: list[str]) -> bool:
    """A phrase may move to the front ("for tests, use pytest"); two words may not trade places."""
    return len(a) == len(b) and f" {' '.join(a)} " in f" {' '.join(b + b)} "


def _flips(a: Sequence[Word], b: Sequence[Word]) -> bool:
    return _denies(a, b) or _denies(b, a)


def _denies(a: Sequence[Word], b: Sequence[Word]) -> bool:
    """Whether b asserts something that a denies, and doesn't make the same denial in another place."""
    denied = terms(a, "denied") - terms(a, "asserted")
    also_denied = terms(b, "denied") & (denied | terms(a, "context"))
    return bool(denied & terms(b, "asserted")) and not also_denied


def _changes_value(a: Sequence[Word], b: Sequence[Word]) -> bool:
    only_a, only_b = terms(a) - terms(b), terms(b) - terms(a)
    if not (only_a and only_b):
        return False
    if all(any(_value().search(term) for term in only) for only in (only_a, only_b)):
        return True
    if any(only_a & options.keys() and only_b & options.keys() for options, _ in _choices().values()):
        return True
    first, second = _texts(a), _texts(b)
    if len(first) != len(second):
        return False
    changed = [index for index, pair in enumerate(zip(first, second, strict=True)) if pair[0] != pair[1]]
    return len(changed) == 1 or (len(changed) == 2 and changed[1] - changed[0] == 1 and a[changed[1]].joined)
