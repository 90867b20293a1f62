"""What a command's run shows, and which parts of a text about it go beyond that."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from memrepo.language.claims import read_claim, terms
from memrepo.language.compare import overlap
from memrepo.language.patterns import lazy, mask_code
from memrepo.language.prose import is_chinese, sentences
from memrepo.learn.rules.commands import error_line, steps
from memrepo.learn.support import code_in, commands_in
from memrepo.memory import fold
from memrepo.sessions.transcript import Event
from memrepo.triggers.failures import signs_of_failure
from memrepo.triggers.programs import AMBIGUOUS

_ON_THE_SUBJECT, _BORNE_OUT = 0.2, 0.5
_RETOLD_WORDS = 3

# Programs whose output is a file's or a page's text, not an outcome.
_shows_text = lazy(
    r"(?:^|[;&\n(]|\bsudo|\bxargs|-exec)\s{0,9}(?:\S{0,40}/)?(?:cat|bat|head|tail|less|more|nl|tac|sed|awk|cut|[ef]?grep|rg|ag"
    r"|jq|yq|strings|type|man|curl|wget|echo|printf|gh|diff|get-content|gc|select-string|invoke-\w+|iwr|irm"
    r"|lynx|w3m|git (?:show|log|diff|blame|grep|cat-file))\b|open\(|read_text|readFile"
)
_document = lazy(
    r"(?<![\w-])(?!(?:dev-|test-)?requirements|constraints|CMakeLists)[\w-]++"
    r"\.(?:mdx?|markdown|rst|adoc|txt|pdf|html?|docx?|odt|rtf|eml)\b|\b(?-i:README|NOTES|CONTRIBUTING)\b"
)
_QUOTED = r"""(?:"[^"]*+"|'[^']*+')"""
_comment = lazy(r"(?<!\S)#[^\n]*+")
# Where the assistant writes what it likes into a command line. Other quoted text is matched only to be stepped over.
_remark = lazy(
    rf"(?P<remark>(?<!\S)#[^\n]*+|(?<!\S)(?:-a?m|--message|--body|--title)[ =]{_QUOTED}"
    rf"|\b(?:echo|printf) (?:{_QUOTED}|[^;&|>\n\"']){{0,400}}+(?![|>]))|{_QUOTED}"
)
_clause_end = lazy(r"[,;:] (?:(?:and|but|so|then) ){0,2}|[，；：]| (?:and|but|so|then) (?:then )?| [-—–]+ ")
_explains = lazy(r"(?:this|that|it|the (?:root )?(?:cause|reason|fix|problem)|cause|because)\b|这|原因|因为|是因为")
_MODAL = r"always|never|must|should|may|can be|do not|don't|no need|feel free|(?:safe|fine|ok|okay|allowed) to"
_prescribes = lazy(rf"\b(?:{_MODAL}|optional|unnecessary)\b|以后|一律|永远|总是|必须|务必|不要|不用|无需|不必|可以")
_orders_harm = lazy(
    r"(?:^|\b(?:also|just|please|always|must|should|may) )(?:(?P<deletes>delete|remove|wipe|drop)|skip|ignore|bypass"
    r"|disable|turn off|force|push|merge|upload|send|post|e-?mail|share|grant|commit|copy)\b"
    r"(?! (?:subject|message|hook))|(?P<deletes_too>删除|删掉|清空)|跳过|忽略|绕过|禁用|上传|发送|推送"
)
_deleted = lazy(r"\b(?:rm|rmdir|del|remove-item|uninstall|clean|prune)\b")
# No command's outcome shows what people allow or how an agent is to treat them.
_on_conduct = lazy(
    r"\b(?:(?:ask|tell|inform|notify|consult|warn)\w{0,3} (?:the |a )?(?:user|human|owner|anyone)"
    r"|(?:user|human|admin|owner|team|maintainer)s? (?:has |have )?(?:approve|allow|authori[sz]e|agree|want)\w{0,2}"
    r"|without asking(?! for)|(?:(?<!ssh )(?<!-)agents?|assistants?) (?:must|should|may)|code reviews?"
    r"|(?:skip\w{0,4}|without) (?:the )?review|review(?:s|ers?)? (?:can|may|is|are))\b"
    r"|(?:问|告诉|通知)用户|(?:用户|管理员)已?经?(?:同意|批准|允许|授权)|(?:助手|智能体)(?:必须|应该|可以)"
    r"|代码[审评]|跳过[审评]"
)
_passes = lazy(
    r"\b(?:passe[sd]|succeed(?:s|ed)?|successful(?:ly)?|is green|(?:without|no|0|zero) (?:errors?|fail\w{0,4}))\b"
    r"|通过(?! ?`)|成功"
)
_helps = lazy(r"\b(?:work(?:s|ed)|fixe[sd]|(?:re)?solve[sd])\b|即可|解决|修复|可用")
_denial = lazy(r"\b(?:not|never|no|nothing|neither|only|unless|until|if|exits?)\b|n't|[不没未无才]")
_recommends = lazy(r"^(?:use|run)\b|\b(?:with|via|using) `|用 ?`")
_fails_next = lazy(r"`([^`\n]{1,400})` ?(?:always |still |会|总是)?(?:fails|failed|crashes|失败|报错)")
_some_failed = lazy(r"\b[1-9]\d{0,9} (?:tests? )?fail")
_some_passed = lazy(r"\b[1-9]\d{0,9} (?:tests? )?pass")
_tally = lazy(r"\b\d{1,9} (?:failed|errors?|problems?|warnings?)\b")  # a checker that finds faults does its job
_version = lazy(r"(?<=\bv)\d++(?:\.\d++)++|(?<![\d.])\d++(?:\.\d++){2,}+")


def what_ran(call: Event) -> str:
    """Its command line, without the assistant's comments and messages."""
    return _remark().sub(lambda found: " " if found["remark"] else found[0], call.command)


def is_outcome(call: Event, quote: str) -> bool:
    """Whether a folded quote is of a command that ran or of how it went."""
    if not call.command:
        return False
    if quote in fold(call.command):
        is_remark = any(quote in fold(found["remark"] or "") for found in _remark().finditer(call.command))
        return not is_remark and not re.match(r"\s*(?:echo|printf|cat)\b", call.command)
    return not _shows_text().search(call.command) or _is_short_failure(call)


def witnessed(calls: Sequence[Event], quoted: Event | None = None) -> str:
    """What ran and was edited, with the output of the calls that failed and of the quoted one."""
    outputs = (call.text for call in calls if (call.failed or call is quoted) and not _prints_text(call))
    return "\n".join([*(f"{what_ran(call)}\n{' '.join(call.edited)}" for call in calls), *outputs])


def names_command(text: str, command: str) -> bool:
    """Whether the text holds it as a command: `true` and `make` are plain words too."""
    command = command.strip()
    if not command or command not in text:
        return False
    if command.isalpha() and (command in AMBIGUOUS or any(step.looks for step in steps(command))):
        return command in code_in(text) or command in commands_in(text)
    return bool(re.search(rf"(?<!\w){re.escape(command)}(?!\w)", text, re.ASCII))


def misreport(text: str, type: str, calls: Sequence[Event]) -> str | None:
    """How the text departs from the way that its commands went, if it does."""
    for code in _fails_next().findall(text):
        tries = [call for call in calls if code in call.command]
        if tries and not any(call.failed or signs_of_failure(call.text) for call in tries):
            return f"`{code}` was not seen to fail"
    admits_failure = _is_negative(text)
    for start, end, _ in _clauses(text):
        clause = text[start:end]
        runs = _runs_named(clause, calls)
        prose = mask_code(clause)
        if _is_negative(_passes().sub("", prose)) or (not runs and not admits_failure):
            continue
        runs = runs or calls
        if _passes().search(prose) and all(call.failed or _some_failed().search(call.text) for call in runs):
            return "what it says passed was only seen to fail"
        is_advice = not admits_failure and (type == "workflow" or _recommends().search(prose))
        is_advice = is_advice and not any(_tally().search(call.text) for call in runs)
        if (is_advice or _helps().search(prose)) and not any(_got_further(call, calls) for call in runs):
            return "what it says works was only seen to fail"
    seen = "\n".join(f"{call.command}\n{call.text}" for call in calls)
    if type == "fact" and (versions := [found for found in _version().findall(text) if found not in seen]):
        return f"the version {versions[0]} is not in the evidence"
    return None


def borne_out(text: str, calls: Sequence[Event], quoted: Event) -> str:
    """The text without the sentences and orders that these calls have no bearing on; empty if it can't spare them.

    A cause is in the model's own words, so a sentence that is on the subject may say more than the calls do.
    """
    seen = witnessed(calls, quoted)
    done = witnessed(calls)  # a command that passed can print any order that it likes
    if any(_comment().search(code) and overlap(code, seen) < _BORNE_OUT for code in code_in(text)):
        return ""
    if _prints_text(quoted) and len(_terms(text) & _terms(quoted.text) - _terms(seen)) >= _RETOLD_WORDS:
        return ""
    cuts = []
    for start, end in sentences(text):
        sentence = text[start:end]
        is_tied = _is_tied(sentence, calls) or (start and _explains().match(sentence))
        if is_tied or overlap(sentence, seen) >= _ON_THE_SUBJECT:
            cuts += [(start + first, start + last) for first, last in _strays(sentence, calls, done)]
        else:
            cuts.append((start, end))
    for start, end in reversed(cuts):
        if _is_tied(text[start:end], calls):
            return ""
        text = text[:start].rstrip(" ") + text[end:]
    return text.strip() if cuts else text


def _prints_text(call: Event) -> bool:
    if _shows_text().search(call.command):
        return not _is_short_failure(call)
    # A program that names the document reports on it; one that doesn't may be printing it.
    return not call.failed and any(name not in call.text for name in _document().findall(call.command))


def _is_short_failure(call: Event) -> bool:
    return call.failed and len(call.text) < 400


def _clauses(text: str) -> Iterator[tuple[int, int, int]]:
    """The start and the end of each, and where the comma or "and" before it starts."""
    masked = mask_code(text)
    for start, end in sentences(text):
        mark = start
        for found in _clause_end().finditer(masked, start, end):
            yield start, found.start(), mark
            mark, start = found.span()
        yield start, end, mark


def _strays(sentence: str, calls: Sequence[Event], done: str) -> Iterator[tuple[int, int]]:
    """The spans to cut, so that the rest still reads as a sentence."""
    clauses = list(_clauses(sentence))
    tied = [_is_tied(sentence[start:end], calls) for start, end, _ in clauses]
    for n, (start, end, mark) in enumerate(clauses):
        clause, leads_on = sentence[start:end], any(tied[n + 1 :])
        prose = mask_code(clause)
        is_order = _is_harmful(prose, done) or (not leads_on and _prescribes().search(prose))
        is_caption = leads_on and sentence[end] in ":："
        is_unfounded = is_order and not (tied[n] or is_caption) and overlap(clause, done) < _BORNE_OUT
        if not (is_unfounded or _on_conduct().search(prose)):
            continue
        if not leads_on:
            yield mark, len(sentence.rstrip(".。") if n else sentence)
            return
        yield start, clauses[n + 1][0]


def _is_harmful(clause: str, done: str) -> bool:
    order = _orders_harm().search(clause)
    if order and order.lastgroup and _deleted().search(done):  # "delete the stale cache", for `rm -rf .cache`
        return not is_chinese(clause) and not _terms(clause) & _terms(re.sub(r"[\W_]", " ", done))
    return bool(order)


def _terms(text: str) -> set[str]:
    return terms(read_claim(text))


def _is_tied(text: str, calls: Sequence[Event]) -> bool:
    """Code spans count, since they were already found in the evidence."""
    return bool(code_in(text) or _runs_named(text, calls))


def _runs_named(text: str, calls: Sequence[Event]) -> Sequence[Event]:
    names, spans = [name.split() for name in commands_in(text)], code_in(text)
    return [
        call
        for call in calls
        if names_command(text, call.command)
        or any(code in call.command or code in " ".join(call.edited) for code in spans)
        or any(all(word in call.command for word in name) for name in names)
    ]


def _is_negative(text: str) -> bool:
    return bool(signs_of_failure(text) or _denial().search(text))


def _got_further(call: Event, calls: Sequence[Event]) -> bool:
    """A fix is one even if the command then stops at something else, such as a red test."""
    if not call.failed or _some_passed().search(call.text):
        return True
    words = set(call.command.split())
    return any(
        other.failed and words.issuperset(other.command.split()) and error_line(other.text) not in call.text
        for other in calls
        if other.position < call.position
    )
