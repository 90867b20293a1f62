"""Whether the human's words ask for a change to memory. A complaint, a question or today's task doesn't."""

from __future__ import annotations

import re

from memrepo.language.classify import is_one_off
from memrepo.language.compare import contradicts, overlap, replaces
from memrepo.language.patterns import lazy
from memrepo.language.prose import is_hypothetical
from memrepo.learn.proposal import Proposal
from memrepo.learn.rules.statements import find_statements
from memrepo.memory import RULE_TYPES, Memory

_SAME_SUBJECT, _SAME_RULE = 0.4, 0.75
_VERBS = {
    "remove": lazy(r"\b(?:forget(?! to\b)|remove|delete|drop)\b|忘[掉了记]|删[除掉了]|去掉|移除|作废"),
    "restore": lazy(r"\b(?:restore|bring back|undelete)\b|恢复|找回"),
    "pin": lazy(r"\bpin\b|(?<!取消)(?:置顶|固定)"),
    "unpin": lazy(r"\bunpin\b|取消(?:置顶|固定)"),
}
_asks_to_remember = lazy(r"\b(?:remember|memori[sz]e|note|save)\b|记住|记一?下|记着|记好")
_names_memory = lazy(
    r"\b(?:forget|memor(?:y|ies)|(?<!release )notes?|rules?|preferences?|(?:un)?pin)\b|忘|记忆|规则|偏好|那条|这条|置顶"
)
_clause_end = lazy(r"[,;:，；：]|\s[-—–]+\s|\b(?:and|so|but)\b")
# All that may stand before the verb of a request. Chinese puts the object there too.
_leads_to_verb = lazy(
    r"(?:(?:please|pls|just|now|also|then|ok|okay|yes|yeah|hey|actually|kindly|go ahead|let's|feel free to|time to"
    r"|(?:can|could|would|will) (?:you|we)|(?:you|we) (?:can|may|should|need to)|i(?: want| need|'d like| would like)"
    r"(?: you)? to|i think) ++)*+"
    r"|(?:请你?|麻烦你?|你?帮我|给我|那就?|现在|直接|你?(?:可以|能不能|能))*+"
    r"(?:[把将].*|(?![^把]{0,30}(?:你|谁|为什么|怎么)).*(?:记忆|规则|偏好|那条|这条)(?:也|就|都|可以|请|帮我|直接|已经?)*)?"
)
_negated = lazy(r"(?:别|不要|不能|不许|不用|没有?)[^把将]{0,2}$")
_lacks_object = lazy(r"(?:it|that|this|one|please|now|[它掉吧了吗 .!?。！？])*+")
# "忘了跑测试" and "把规则忘了？" report it; "把规则忘了" and "忘了它吧" ask for it.
_reproach = lazy(r"(?![请把]|可以).{0,200}忘记?了(?!.*吧)|.{0,200}忘[了记].*[?？!！]$")
_has_lapsed = lazy(r"\bno longer (?:appl|hold|need|want|matter|true|valid|relevant|necessary|required|stand)")
_is_for_keeps = lazy(r"\b(?:remember(?! to\b)|note that)\b|记住|记一?下")
_corrects = lazy(
    r"\b(?:changed my mind|correction|new rule|scratch that|out of date|outdated"
    r"|(?:change|update|correct|fix|replace|edit|relax) (?:\S+ ){0,4}(?:rule|memory|note|preference))\b"
    r"|更正|(?:更新|修改|改一?下).{0,12}(?:规则|记忆|那条)"
)
_has_changed = lazy(
    r"\b(?:no longer|any ?more|(?:changed|moved|switched) (?:\S+ ){0,3}(?:to|from)"
    r"|(?:we|is|are|can|may|(?!this)[a-z]{2,20}s) (?:\S+ ){0,8}(?<!right )now)\b"
    r"|改成|改为|改用|改到|换成|换到|不再|现在(?:是|用|都)"
)


def asks_to_remember(text: str) -> bool:
    return bool(_asks_to_remember().search(text))


def asks_for(action: str, memory: Memory, sentence: str) -> bool:
    """Whether the sentence tells the agent to remove, restore, pin or unpin this memory."""
    if is_one_off(sentence.replace(memory.text.rstrip(".。"), "")):
        return False
    rest = _names_memory().sub(" ", _VERBS[action]().sub(" ", _has_lapsed().sub(" ", sentence)))
    if memory.id not in sentence and max(overlap(memory.text, rest), overlap(rest, memory.text)) < 0.5:
        return False
    if not _points_at(memory, sentence):
        return False
    if action == "remove" and _has_lapsed().search(sentence) and not is_hypothetical(sentence):
        return True
    for clause in _clause_end().split(sentence.replace("’", "'")):
        verb = _VERBS[action]().search(clause)
        if (
            verb
            and _is_order(clause, verb)
            and (_points_at(memory, clause) or _lacks_object().fullmatch(clause, verb.end()))
        ):
            return True
    return False


def revises(memory: Memory, new: Proposal, message: str) -> bool:
    """Whether the human's message, which backs the new text, means it to take this memory's place from now on."""
    text, sentence = new.text, new.quote
    is_for_keeps = bool(_is_for_keeps().search(sentence))
    if is_one_off(sentence) and not is_for_keeps:
        return False
    shared = overlap(memory.text, message)
    if memory.id in message or (_corrects().search(message) and shared >= _SAME_SUBJECT):
        return True
    changes = filter(_has_changed().search, _clause_end().split(sentence))
    if any(overlap(memory.text, clause) >= _SAME_SUBJECT for clause in changes):
        return True
    is_opposed = contradicts(text, memory.text)
    if not (is_for_keeps or find_statements(sentence)):  # a fact is corrected by saying it with another value
        return is_opposed and memory.type not in RULE_TYPES and overlap(text, memory.text) > 0.5
    # A new rule is no licence to overwrite one about something else.
    return replaces(text, memory.text) or shared >= (_SAME_SUBJECT if is_opposed else _SAME_RULE)


def _points_at(memory: Memory, text: str) -> bool:
    return memory.id in text or bool(_names_memory().search(text))


def _is_order(clause: str, verb: re.Match[str]) -> bool:
    before = clause[: verb.start()].lstrip()
    return bool(_leads_to_verb().fullmatch(before)) and not (_negated().search(before) or _reproach().match(clause))
