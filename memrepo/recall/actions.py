"""Rules that name an action and not its command: "Commit messages are in English" is about `git commit`."""

from __future__ import annotations

from collections.abc import Container, Sequence

from memrepo.memory import Memory
from memrepo.recall import lookup
from memrepo.store.index import Index

_READ = 60
_SHOWN = 4

# The commands, the search terms that find candidates, and the phrases that show a memory to be about the action.
_ACTIONS = (
    (
        "git commit",
        "commit 提交",
        "commit message|commit subject|commit title|conventional commit|before commit|before you commit|before every"
        " commit|before each commit|before a commit|never commit|n't commit|not commit|commits must|commits should"
        "|sign commits|sign all commits|提交信息|提交说明|提交消息|提交前|提交之前|提交代码|不要提交|commit 信息",
    ),
    (
        "git push",
        "push 推送 强推",
        "force-push|force push|before push|before you push|never push|n't push|not push|push directly|push straight"
        "|push to main|push to master|强推|强制推送|推送前|推送之前|推送到 m|直接推|直接 push|push 前|push 之前",
    ),
    (
        "git merge|git rebase|git pull",
        "rebas merg 变基",
        "rebase |rebasing|merge commit|squash-merge|squash merge|变基",
    ),
    (
        "git checkout -b|git switch -c",
        "branch 分支",
        "branch name|branches are named|name branches|new branch|分支命名|分支名|新分支",
    ),
    (
        "gh pr create|glab mr create",
        "pr prs pull",
        "pull request|pr title|pr description|open prs|opening a pr|open a pr|every pr |each pr |提 pr",
    ),
)


def about_actions(index: Index, realms: Sequence[str], shown: Container[str]) -> list[tuple[Memory, str]]:
    """The newest few about what the step runs, each with the command."""
    found: list[tuple[Memory, str]] = []
    for commands, terms, phrases in _ACTIONS:
        if command := next((command for command in commands.split("|") if f"cmd:{command}" in shown), ""):
            docs = lookup.holding_any(index, terms.split(), realms, _READ)
            wanted = phrases.split("|")
            texts = ((entry.memory, entry.memory.text.lower()) for entry in lookup.read(index, docs, realms))
            found += [(memory, command) for memory, text in texts if any(phrase in text for phrase in wanted)]
    return sorted(found, key=lambda pair: (pair[0].pinned, pair[0].order), reverse=True)[:_SHOWN]
