"""Whose words a message holds, where its sentences end, and whether one can be read alone."""

import re

from memrepo.language.patterns import CODE, HAN, lazy, mask_code

_fence = lazy(r"(`{3,}+|~{3,}+|\"{3}|'{3}).*?(?:\1|\Z)", re.DOTALL)
_tag = lazy(r"<(/?)([a-z][\w:-]{0,60}+)(?:\s[^<>]{0,500})?>")
_machine_line = lazy(
    r"^(?:[ \t]{0,8}(?:[>＞$❯│|+@{}]|//|/\*|<!--|PS [A-Z]:|\[?\d{4}[-/]\d\d[-/]\d\d[T ]\d|\[?\d\d:\d\d:\d\d"
    r"|\[[\w :.-]{2,30}\]|(?:ERROR|WARN|WARNING|INFO|DEBUG|FATAL|FAILED|FAIL|PASS|TODO|FIXME)\b"
    r"|npm (?:ERR|WARN|warn|error)|(?i:error|warning|warn|fatal|hint|help|remote|panic|usage)(?:\[\w+\])?:"
    r"|[\w.]{0,80}(?:Error|Exception|Warning):|Traceback |File \"|at \S{1,200} \(|E {3}|\S{1,200}:\d+[:)]"
    r"|\d+:\d+ |\"[\w-]{1,60}\":|(?:Assistant|Claude|ChatGPT|AI|System|User|Human):|# [a-z]|#!)"
    r"|(?: {4}|\t)[ \t]*+(?![-*•] |\d+[.)] )).*",
    re.MULTILINE,
)
_mail = lazy(
    r"^(?:(?:from|subject|发件人|主题) ?[:：]|-{2,20} ?(?:forwarded|original)|diff --git |dear \w+,"
    r"|(?:hi|hello|hey) (?:all|team|everyone|folks)\b|各位(?:同事|好)|大家好|(?-i:# [A-Z]).{0,80}\n(?=(?:.*\n){0,40}##"
    r" ))"
    r"|\b(?:left this comment|found this in (?:the|their))\b|^in \S{1,200} (?:around|at) lines? \d"
    r"|\A(?:please )?(?:summari[sz]e|translate|proofread) th|\b(?:(?:text|ticket|e-?mail|message|spec|issue|notes"
    r"|thread) (?:is )?(?:below|follows)|pasted below)\b",
    re.IGNORECASE | re.MULTILINE,
)
_SAYS = (
    r"(?<!\bI )(?<!\bwe )(?<!\bI've )(?<!\bI already )(?<!\bI just )\b(?:says|said|wrote|writes|told (?:me|us)"
    r"|tells (?:me|us)|claims?|claimed|suggest(?:s|ed)|recommend(?:s|ed)|replied|commented(?![- ]out)|insists|thinks"
    r"|according to|(?:was|were|been) told|i (?:heard|read)|(?:states|stated|reads|mentions|mentioned|posted"
    r"|sent)(?= that\b| this\b| me\b|:))\b"
    r"|(?:[他她]们?|同事|老板|领导|客户|用户|有人|别人|网上|文档|官方|产品|运维|教程|文章|作者|对方|[a-z里上中面] ?)"
    r"(?:说(?!明)|写着|写道|写的是|提到|建议|声称)|据说|听说|报错说|提示说"
)
_says = lazy(_SAYS)
_OUTPUT = r"\b(?:errors?|logs?|output|trace(?:back)?|warning|prints|getting|got|shows|see)\b|报错|日志|输出|提示"
_output = lazy(_OUTPUT)
_introduces = lazy(
    rf"{_SAYS}|(?:{_OUTPUT})[^.,，。]{{0,12}}$|\b(?:pasted?|pasting|copied|forwarded|forwarding|excerpt|snippet"
    r"|translate|summari[sz]e|proofread|rephrase|reword|rewrite|quote)\b|\bfrom (?:the|their|his|her|an?|our|my)\b"
    r"|\b(?:here(?:'s| is| are)|below is|this|these|their|his|her|following)\b[^.:]{0,40}\b(?:e-?mail|message|readme"
    r"|docs?|text|ticket|issue|comments?|post|article|file|page|reply|thread|paragraph|prompt|guide|draft|section)\b"
    r"|\b(?:review|read|check|explain|look at|found|saw|about|of) this\b|\b(?:ticket|issue|e-?mail|slack|readme"
    r"|feedback|review|transcript|conversation)$"
    r"|别人写的|翻译|润色|总结一下|粘贴|转发|原文|摘自|发来|发的|发我|这段|这封|这篇|(?:邮件|内容|文档|消息"
    r"|评论)(?:如下|是)?$"
)
_own_rules = lazy(r"\b(?:rules?|conventions?|preferences?|remember|always|never|from now on)\b|记住|以后|约定|规矩")
_colon = lazy(r":(?=\s|[\"“])|：")
_quotation = lazy(r"\"[^\"]{1,4000}\"|“[^“”]{1,4000}”|「[^「」]{1,4000}」|(?<!\w)'[^'\n]{20,400}'(?!\w)")
_own_voice_again = lazy(r"\n\s{0,9}\n(?=anyway|btw|by the way|as for me|for my part|话说回来|对了|我的要求)")
_blank_line = lazy(r"\n[ \t\r]{0,80}\n")
_sentence_end = lazy(
    r"(?<![.!?])(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\bcf)(?<!\bMr)(?<!\bDr)(?<!\bapprox)(?<!\bincl)(?<![ /])"
    rf"(?!(?<=\betc)\. (?-i:[a-z]))[.!?]++[\"')”*]*+(?=[\s{HAN}]|$)|(?<= )[?!](?=\s|$)|[。！？]++[”」）]*+|\n"
)
_wrapped = lazy(r"(?:[,，]|\b(?:the|an?|and|or|of|to|in|for|with|that|because|use|is|are|be|not))[ \r]?\n$")
_full_line = lazy(r"(?:^|\n)[^\n]{70,100}[^.!?:\s]\r?\n$")  # of a hard-wrapped paragraph
_bullet = lazy(r"\s*+(?:[-*•·]\s++|\d{1,2}[.)]\s++|\d{1,2}[、）]\s*+|[(（]\d{1,2}[)）]\s*+)?")
_question = lazy(
    r"[?？]\W{0,3}$|^(?:(?:so|and|but|ok|also|hey|hmm|btw|wait),? )?(?:why|how|what(?! I)|which|who|where(?='s| is"
    r"| are| do)"
    r"|when (?:do|did|is|should|will)|(?:should|shall|can|could|would|will|did|does|is|are|was|were|has|am)(?:n't)?"
    r" (?:i|we|you|it|this|that|there|the|they|our|my|these|any\w*)|(?:do|don't|have) (?:i|we|you|they))\b"
    r"|(?:[吗呢]|(?<!了什)么)\W{0,3}$|是不是|要不要|能不能|可不可以|该不该|有没有|会不会|行不行|好不好|是否应该"
    r"|(?<!不管)(?<!无论)(?:怎么(?!样都)|如何|哪[个种里儿]|哪$|啥$)|(?<!解释)(?<!说明)(?<![写要])为什么|为啥"
)
_musing = lazy(
    r"\b(?:maybe|perhaps|what if|wonder(?:ing)?|not sure|i guess|suppose|imagine|hypothetically|in theory|someday"
    r"|(?:we|i) (?:might|could|may)|might (?:be|want|make)|thinking (?:about|of)|considering|tempted|toying"
    r"|would be (?:nice|cool|good|great)|(?:haven't|not|never) (?:yet )?decided|undecided|if we (?:ever|were|had)"
    r"|should probably|i wish|one day|at some point|eventually|leaning|on the fence|debating)\b"
    r"|也许|或许|说不定|假如|假设|要不(?!然)|在想|在考虑|考虑一下|可以考虑|没想好|没定|不确定|可能(?:会|要|得|用|换)"
    r"|纠结"
)
_dangling = lazy(
    r"^(?!it(?:'s| is) (?:our|a hard|important|\S+ (?:here|in this)|`)|it drives)"
    r"(?:it|its|that|they|those|these|he|she|same|otherwise|which|because)\b"
    r"|^this (?:is(?! an? )|was|should|one|will|must)\b"
    r"|^(?:\S+ ){0,2}(?:do|use|touch|run|change|keep|put|make|leave|call|try|prefer|like|want|with) "
    r"(?:it|that|them|those|these|this(?! (?:repo|project|code|machine)))\b(?![^:]{0,20}:)"
    r"|\b(?:do(?:ing)? (?:that|this|so)|like (?:that|this)|th(?:at|is) way|th(?:at|is) one|the above)\W{0,3}(?:again|$)"
    r"|^(?:just )?(?:never|not|only|always) (?:(?:on|in|for|at|with|by|to) \S+(?: \S+)?|(?!\S*(?:push|commit|guess"
    r"|lint|rebase|squash))\S+)$"
    r"|^(?:它|他们|那个|那样)|^[^，,]{0,8}(?:这样|那样|这么|那么[做写干]|它|[这那]个(?!项目|仓库|工程|代码库|团队|服务"
    r"|库| ?repo))"
)
_han = lazy(f"[{HAN}]")
_latin_word = lazy(rf"{CODE}|(\b[a-z]{{2,}}\b)")


def own_words(message: str) -> str:
    """The message with all that the human only pasted, quoted or reported turned into spaces."""
    text = message
    for find in (_fenced, _tagged, _introduced, _mailed, _machine_lines, _quoted, _reported):
        text = _blanked(text, find(text))
    return text


def sentences(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence, without list markers and outer white space."""
    masked = mask_code(text)
    ends = [stop.end() for stop in _sentence_end().finditer(masked) if not _runs_on(masked, stop)]
    spans = []
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        marker = _bullet().match(text, start, end)
        start = marker.end() if marker else start
        if body := text[start:end].rstrip():
            spans.append((start, start + len(body)))
    return spans


def stands_alone(sentence: str) -> bool:
    """Whether it is a statement that needs nothing before it to be understood."""
    text = mask_code(sentence.strip())
    long_enough = len(text.split()) >= 2 or len(_han().findall(text)) >= 3 or (is_chinese(text) and len(text) > 4)
    return long_enough and not (text.endswith((":", "：")) or is_hypothetical(text) or _dangling().search(text))


def is_hypothetical(sentence: str) -> bool:
    text = mask_code(sentence.strip())
    return bool(_question().search(text) or _musing().search(text))


def is_chinese(text: str) -> bool:
    """Chinese prose counts as such however many commands and English terms it names."""
    if text.isascii():
        return False
    characters = len(_han().findall(text))
    return characters > 0 and 2 * characters >= sum(map(bool, _latin_word().findall(text)))


def _runs_on(text: str, stop: re.Match[str]) -> bool:
    before = text[max(0, stop.start() - 12) : stop.end()]
    if stop[0] == "\n":
        following = text[stop.end() : stop.end() + 1]
        is_full = following.islower() and _full_line().search(text[max(0, stop.start() - 102) : stop.end()])
        return bool(is_full or (_wrapped().search(before) and following.isalpha()))
    line = before.rpartition("\n")[2].strip()
    return line[:-1].isdigit() and len(line) <= 3  # the number of a list item


def _blanked(text: str, spans: list[tuple[int, int]]) -> str:
    parts, done = [], 0
    for start, end in sorted(spans):
        if end > done:
            start = max(start, done)
            parts += [text[done:start], "\n".join(" " * len(line) for line in text[start:end].split("\n"))]
            done = end
    return "".join(parts) + text[done:]


def _fenced(text: str) -> list[tuple[int, int]]:
    return [block.span() for block in _fence().finditer(text)]


def _tagged(text: str) -> list[tuple[int, int]]:
    opened: dict[str, list[int]] = {}
    spans = []
    for tag in _tag().finditer(mask_code(text)):
        starts = opened.setdefault(tag[2].lower(), [])
        if not tag[1]:
            starts.append(tag.start())
        elif starts:
            spans.append((starts.pop(), tag.end()))
    return spans


def _introduced(text: str) -> list[tuple[int, int]]:
    """What follows "she wrote:" or "here is the log:"."""
    masked, spans, done = mask_code(text), [], 0
    for colon in _colon().finditer(masked):
        if colon.start() < done:
            continue
        lead = re.split(r"[\n。]|[.?!] ", masked[max(0, colon.start() - 100) : colon.start()])[-1]
        if _says().search(lead) or (_introduces().search(lead) and not _own_rules().search(lead)):
            done = _end_of_paste(text, colon.end(), output=bool(_output().search(lead)))
            spans.append((colon.end(), done))
    return spans


def _end_of_paste(text: str, start: int, *, output: bool) -> int:
    """A document has paragraphs of its own, so with no mark around it, it runs to the message's end."""
    first = start
    while first < len(text) and text[first].isspace():
        first += 1
    gap = text[start:first]
    if "    " in gap or text[first : first + 1] in ">＞":  # a block that is marked as such
        return first
    if quotation := _quotation().match(text, first):
        return quotation.end()
    end = (_blank_line if output or "\n" not in gap else _own_voice_again)().search(text, first)
    return end.start() if end else len(text)


def _mailed(text: str) -> list[tuple[int, int]]:
    header = _mail().search(text)
    if not header:
        return []
    end = _own_voice_again().search(text, header.end())
    return [(header.start(), end.start() if end else len(text))]


def _machine_lines(text: str) -> list[tuple[int, int]]:
    return [line.span() for line in _machine_line().finditer(text)]


def _quoted(text: str) -> list[tuple[int, int]]:
    """Whole sentences in quotation marks. A quoted name or phrase is part of the human's own sentence."""
    return [
        quote.span()
        for quote in _quotation().finditer(mask_code(text))
        if quote[0].count(" ") + len(_han().findall(quote[0])) / 2 >= (2 if quote[0][-2] in ".!。！" else 5)
    ]


def _reported(text: str) -> list[tuple[int, int]]:
    masked = mask_code(text)
    found = ((_says().search(masked, start, end), end) for start, end in sentences(text))
    return [(verb.end(), end) for verb, end in found if verb]
