"""The few lines of a tool's result that say how it went."""

from typing import NamedTuple

from memrepo.language.patterns import lazy
from memrepo.triggers.failures import is_error_name, signs_of_failure

_END_CHARS = 3000
_MIDDLE_CHARS = 500_000
_LINE_CHARS = 300
_END_LINES = 6
_FRAMES = 4

_FRAME_STARTS = ('File "', "at ", "--> ")
_FOREIGN = ("site-packages", "node_modules", "/usr/lib", "node:internal", "/lib/python", ".cargo/")
_SHELLS = ("bash", "sh", "zsh", "/bin/bash", "/bin/sh", "error", "fatal", "<tool_use_error>")
_PASSING_STARTS = ("ok ", "pass ", "passed ", "--- pass", "✓", "✔", "√")

_colour = lazy(r"\x1b\[[\d;]{0,20}[a-zA-Z]", 0)
_exit_code = lazy(r"\bexit(?:ed with)? (?:code|status):? -?[1-9]", 0)
_none_counted = lazy(r"\b(?:0|no) (?:error|fail|warning)\w*|(?:error|fail)\w{0,4}\W{1,3}(?:0|null|none|false)\b", 0)


class Report(NamedTuple):
    wrong: list[str]  # lines that say what went wrong
    frames: list[str]  # lines that say where, in the project's own files
    edges: list[str]  # the first and last lines, which may be a failure in words that we don't know


def ends(text: str, size: int) -> str:
    return text if len(text) <= 2 * size else f"{text[:size]}\n{text[-size:]}"


def says_it_failed(output: str, programs: list[str]) -> bool:
    """By an exit code, or by opening as a program's own complaint does. Not every host has a flag for it."""
    rim = ends(output, 200).lower()
    if "exit" in rim and _exit_code().search(rim):
        return True
    opening = output[:200].lstrip().partition("\n")[0]
    speaker, colon, _ = opening.partition(": ")
    if opening.startswith(("<tool_use_error>", "Traceback (")) or (colon and is_error_name(speaker)):
        return True
    return bool(colon) and speaker.lower() in (*_SHELLS, *programs) and bool(signs_of_failure(opening))


def report_of(output: str, failed: bool) -> Report:
    text = "\n".join([output[:_END_CHARS], *_errors_within(output), output[-_END_CHARS:]])
    text = output if len(output) <= 2 * _END_CHARS else text
    text = _colour().sub("", text) if "\x1b" in text else text
    lines = [line[:_LINE_CHARS] for line in dict.fromkeys(map(str.strip, text.splitlines())) if line]
    frames = [line for line in lines if line.startswith(_FRAME_STARTS)]
    lines = [line for line in lines if not (line.startswith(_FRAME_STARTS) or _passes(line))]
    signs = signs_of_failure(text)
    wrong = [line for line in lines if _is_wrong(line, signs)]
    edges = lines[:2] + lines[2:][-3:]
    if failed and len(wrong) < _END_LINES:
        wrong = list(dict.fromkeys(wrong + edges))
    own = [line for line in frames if not any(place in line for place in _FOREIGN)] if wrong else []
    return Report(wrong[:_END_LINES] + wrong[_END_LINES:][-_END_LINES:], own[-_FRAMES:], edges)


def _errors_within(output: str) -> list[str]:
    """The first lines that name an error between the two ends of a long result."""
    found: list[str] = []
    at, end = _END_CHARS, min(len(output) - _END_CHARS, _MIDDLE_CHARS)
    while len(found) < _END_LINES and (at := output.find("rror", at, end)) > 0:
        before, after = output[at - 80 : at], output[at : at + _LINE_CHARS].partition("\n")[0]
        found.append(before.rpartition("\n")[2] + after)
        at += len(after)
    return found


def _passes(line: str) -> bool:
    return " PASSED" in line or line.endswith("... ok") or line[:8].lower().startswith(_PASSING_STARTS)


def _is_wrong(line: str, signs: list[str]) -> bool:
    lowered = line.lower()
    if not any(sign in lowered for sign in signs):
        return "E" in line and any(is_error_name(word.strip("[](),.:'")) for word in line.split())
    if " " not in line and ("/" in line or "." in line) and line.isascii():  # a file called errors.py
        return False
    if "0" in line or "no" in lowered or "null" in line or "false" in line:
        lowered = _none_counted().sub("", lowered)
    return any(sign in lowered for sign in signs)
