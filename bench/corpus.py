"""Made-up coding memories, as lines for `import jsonl`. The same seed gives the same lines.

python bench/corpus.py 5000 > memories.jsonl
"""

from __future__ import annotations

import argparse
import json
import random
import sys
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from itertools import accumulate, islice
from pathlib import Path
from string import Formatter

_WORDS = {
    "noun": """
        test user file config server request database build cache error service token query session
        schema client index queue branch migration handler module log release worker payload endpoint
        timeout cookie container pipeline fixture route model cluster bucket invoice order payment
        webhook socket thread lock snapshot bundle template locale metric alert dashboard certificate
        proxy replica shard cursor tenant permission role upload thumbnail scheduler parser compiler
        linter manifest lockfile header checksum transaction backup secret gateway subscription cart
        coupon search report audit widget layout theme
    """,
    "verb": """
        run use update check build load deploy retry validate parse render restart mock clear rotate
        merge pin split rename encode flush drain throttle serialize rebuild archive sign compress batch
        seed profile
    """,
    "adjective": """
        new old slow stale flaky local shared nightly empty large internal public legacy async remote
        optional duplicate expired nested partial encrypted default temporary staging concurrent
    """,
    "tool": """
        pytest postgres docker redis react vite ruff nginx kafka terraform sqlite webpack eslint django
        fastapi prisma gradle cargo helm celery playwright grafana sentry tailwind rabbitmq
        elasticsearch
    """,
    "program": """
        npm_run git_rebase docker_compose pytest_-k make cargo_test pnpm_install kubectl_apply uv_sync
        go_test terraform_plan alembic_upgrade helm_upgrade git_push yarn_build rm_-rf
    """,
    "error": """
        TypeError ENOENT KeyError ECONNREFUSED ModuleNotFoundError TS2345 EACCES AssertionError
        ETIMEDOUT NullPointerException IntegrityError EADDRINUSE OOMKilled E0502 UnicodeDecodeError
        SIGSEGV
    """,
    "folder": "src tests lib app scripts src/api src/core packages/web services/billing internal deploy",
    "suffix": "py ts tsx go rs json yaml java sql toml cpp",
    "名": """
        测试 用户 文件 配置 服务 请求 数据库 缓存 接口 日志 分支 队列 索引 权限 订单 支付 镜像 容器 依赖
        版本 脚本 模板 证书 网关 事务 备份 线程 页面 组件 路由 监控 告警 集群 密钥 会话 报表 库存 消息
    """,
    "动": "运行 更新 检查 构建 部署 重试 校验 解析 重启 清理 合并 回滚 拆分 压缩 迁移 加载 发布 同步",
}
_ENGLISH = (
    ("preference", "Always {verb} the {noun} {noun} before you {verb} a {adjective} {noun}."),
    ("preference", "Never {verb} {adjective} {noun}s in {file}; {verb} the {noun} with {tool}."),
    ("preference", "Prefer {tool} to {tool} for {noun} {noun}s."),
    ("decision", "We chose {tool} for the {noun} {noun} because the {adjective} {noun} could not {verb} it."),
    ("decision", "The {noun} {noun} moves to {file}, so that {name} can {verb} each {adjective} {noun}."),
    ("workflow", "To {verb} the {noun} {noun}, run `{command}`, then `{command}`."),
    ("workflow", "After editing {file}, run `{command}` and {verb} the {adjective} {noun}."),
    (
        "error",
        "`{command}` fails with {error} when the {noun} {noun} is {adjective}; {verb} the {noun} first.",
    ),
    ("error", "{error} in {file} means that {name} got a {adjective} {noun}. Fixed by `{command}`."),
    ("fact", "The {noun} {noun} is kept in {tool} and holds at most {number} {noun}s."),
    ("fact", "{name} in {file} will {verb} every {adjective} {noun} of the {noun} {noun}."),
    ("fact", "The {adjective} {noun} listens on port {number}, behind the {noun} {noun}."),
)
_CHINESE = (
    ("preference", "{动}{名}之前一定要先{动}{名}{名}，不要直接改 {file}。"),
    ("decision", "{名}{名}决定改用 {tool}，因为原来的{名}无法{动}{名}。"),
    ("workflow", "{动}{名}{名}时先执行 `{command}`，再{动}{名}。"),
    ("error", "`{command}` 报 {error} 是因为{名}{名}没有{动}，{动}{名}后恢复。"),
    ("fact", "{名}的{名}放在 {file}，由 {name} 负责{动}，上限是 {number}。"),
)
_ENGLISH_ASIDES = (
    " The {noun} {noun} has to {verb} its {noun} too.",
    " This matters most for {adjective} {noun}s, where {tool} can't {verb} the {noun}.",
    " See {name} for the {noun} {noun}.",
)
_CHINESE_ASIDES = ("另外{名}也需要{动}。", "{名}{名}的{动}由 {tool} 完成。")
_QUESTIONS = (
    "How do we {verb} the {noun} {noun}?",
    "Why does `{command}` fail with {error}?",
    "What did we decide about {tool} and the {adjective} {noun} {noun}?",
    "{noun} {noun}",
    "{noun}",
    "{file}",
    "Where does {name} {verb} the {noun}?",
    "Which {noun} did we {verb} in March 2024?",
    "{名}{名}应该怎么{动}？",
    "{tool} {动}{名}的时候报 {error} 怎么办",
)
_CHINESE_SHARE = 0.25
_FIRST_DAY = datetime(2022, 1, 1, tzinfo=UTC)
_YEARS = 4


class _Zipf:
    """A few words come up all the time and most hardly ever, by the Zipf-Mandelbrot law."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        self.totals = list(accumulate((rank + 4) ** -1.2 for rank in range(len(words))))

    def draw(self, rng: random.Random) -> str:
        return rng.choices(self.words, cum_weights=self.totals)[0]


def _vocabulary() -> dict[str, _Zipf]:
    """Real words first, then a long tail of coined ones, as a codebase has names of its own."""
    rng = random.Random(0)
    words = {kind: listed.split() for kind, listed in _WORDS.items()}
    syllables = [first + vowel for first in "bcdfghklmnprstvz" for vowel in ("a", "e", "i", "o", "u", "ar", "en")]
    words["noun"] += ["".join(rng.choices(syllables, k=rng.randint(2, 4))) for _ in range(30_000)]
    characters = [chr(code) for code in rng.sample(range(0x4E00, 0x9FA5), 1500)]
    words["名"] += ["".join(rng.choices(characters, k=2)) for _ in range(5000)]
    return {kind: _Zipf(listed) for kind, listed in words.items()}


class Writer:
    """Fills sentence patterns. Those of one session keep coming back to its few subjects."""

    def __init__(self, seed: int | str) -> None:
        self.rng = random.Random(seed)
        self.vocabulary = _vocabulary()
        self.subjects: dict[str, list[str]] = {}

    def change_subject(self) -> None:
        self.subjects = {
            kind: [self.vocabulary[kind].draw(self.rng) for _ in range(3)] for kind in ("noun", "名", "tool")
        }

    def fill(self, pattern: str) -> str:
        parts = Formatter().parse(pattern)
        return "".join(text + (self.word(kind) if kind else "") for text, kind, _, _ in parts)

    def word(self, kind: str) -> str:
        if kind == "file":
            return self.fill(self.rng.choice(("{folder}/{noun}.{suffix}", "{folder}/{noun}_{noun}.{suffix}")))
        if kind == "name":
            verb, noun = self.word("verb"), self.word("noun")
            return self.rng.choice((f"{verb}_{noun}", verb + noun.title(), f"{noun.title()}Manager"))
        if kind == "command":
            return self.word("program").replace("_", " ") + self.fill(self.rng.choice((" {noun}", " --{noun}")))
        if kind == "number":
            return str(self.rng.randint(2, 9999))
        if kind in self.subjects and self.rng.random() < 0.25:
            return self.rng.choice(self.subjects[kind])
        return self.vocabulary[kind].draw(self.rng)


def memories(count: int, seed: int = 0) -> list[dict[str, str]]:
    """Distinct lines with `text`, `type`, `date` and, for nine in ten, `session`."""
    return list(islice(_endless_memories(Writer(seed), seed), count))


def queries(count: int, seed: int = 0) -> list[str]:
    """Questions, keywords and code, in the memories' vocabulary."""
    writer = Writer(f"queries {seed}")
    return [writer.fill(_QUESTIONS[n % len(_QUESTIONS)]) for n in range(count)]


def write_jsonl(path: Path, lines: Iterable[dict[str, str]]) -> Path:
    path.write_text(_jsonl(lines), encoding="utf-8")
    return path


def _jsonl(lines: Iterable[dict[str, str]]) -> str:
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)


def _endless_memories(writer: Writer, seed: int) -> Iterator[dict[str, str]]:
    rng = writer.rng
    seen: set[str] = set()
    while True:
        writer.change_subject()
        chinese = rng.random() < _CHINESE_SHARE
        patterns, asides = (_CHINESE, _CHINESE_ASIDES) if chinese else (_ENGLISH, _ENGLISH_ASIDES)
        start = _FIRST_DAY + timedelta(minutes=rng.randrange(_YEARS * 365 * 24 * 60))
        session = {"session": f"session-{seed}-{len(seen)}"} if rng.random() < 0.9 else {}
        for step in range(1 + int(rng.expovariate(1 / 12))):
            kind, pattern = rng.choice(patterns)
            text = writer.fill(pattern + "".join(rng.choices(asides, k=int(rng.expovariate(1)))))
            if text not in seen:
                seen.add(text)
                date = (start + timedelta(minutes=3 * step)).isoformat()
                yield {"text": text, "type": kind, "date": date, **session}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Print made-up coding memories as lines for `import jsonl`.")
    parser.add_argument("count", type=int)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    sys.stdout.buffer.write(_jsonl(memories(arguments.count, arguments.seed)).encode())
