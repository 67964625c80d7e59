"""A temporary store with made-up memory, and a stand-in agent that writes through the real gate."""

import os
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from dshmem import DshmemError, Memory
from dshmem.domain import times
from dshmem.domain.actor import Actor, Source
from dshmem.domain.intent import Intent
from dshmem.domain.kinds import Layer
from dshmem.domain.outcome import Result
from dshmem.domain.place import Place
from dshmem.domain.steps import AddEntry, AddNote, Provenance, Step
from dshmem.errors import Json
from dshmem.system.shell import AGENT_SHELL_VARIABLES

PLACE = Place("/demo/orders-api")
AGENT = Actor(Source.TOOL, PLACE, "demo-session")

_EARLIER = Actor(Source.TOOL, PLACE, "earlier-demo-session")
_PAUSE_SECONDS = 4
_PAGE = """# Core memory

## 用户
- 后端工程师，常用 Python 和 Go
- 回复用简体中文，代码注释用英文

## Environment
- Debian 13, zsh, Neovim
- Python via uv; Postgres 17 in Docker

## Projects
- orders-api: checkout and refunds
- 博客：用 Hugo 生成，主题是自己写的
"""
_ENTRIES = (
    (Layer.USER_EVERYWHERE, "Prefers small commits with imperative subjects"),
    (Layer.USER_EVERYWHERE, "解释问题时先给结论，再给理由"),
    (Layer.USER_PROJECT, "Never touch migrations/ without asking"),
    (Layer.AGENT_EVERYWHERE, "The office proxy breaks pip; use the mirror in ~/.config/pip"),
    (Layer.AGENT_PROJECT, "Run tests with make test; the database tests need PG_URL set"),
    (Layer.AGENT_PROJECT, "金额一律用整数分存储，不用浮点数"),
    (Layer.AGENT_PROJECT, "Staging is deployed from the main branch"),
)
_NOTES = (
    (
        "Why order totals are integer cents",
        "decision",
        "Floats drifted by a cent on split refunds. Totals are integer cents everywhere since 2.3, and rounding happens once, in pricing.round_half_even.",
    ),
    (
        "飞书告警机器人配置",
        "告警",
        "告警走飞书群机器人，webhook 放在 Vault 的 ops/feishu 下。夜间只推送 P1，其余合并成早上九点的摘要。",
    ),
    (
        "Flaky test: test_refund_race",
        "testing",
        "It failed about one run in 30, because two workers shared a sequence. Each worker now gets its own schema. If it comes back, check conftest.py first.",
    ),
    (
        "Postgres 17 upgrade",
        "database",
        "pg_upgrade --link took 40 seconds on staging. Run ANALYZE afterwards: without it the orders query fell back to a sequential scan.",
    ),
    (
        "博客部署流程",
        "部署",
        "1. hugo --minify\n2. rsync public/ 到服务器\n3. 刷新 CDN 缓存\n\n周五下午不部署。",
    ),
    (
        "Incident: duplicate charges",
        "incident",
        "The payment client retried on a timeout without an idempotency key, and 14 orders were charged twice. Every retry now sends the order id as its key.",
    ),
    (
        "Deploy checklist",
        "ops",
        "1. make test\n2. Run the migrations on staging\n3. make deploy, then watch the error rate for ten minutes\n\nTo roll back: make deploy REV=<previous tag>.",
    ),
)


class Turn(NamedTuple):
    """What the made-up person types, and the call that the stand-in agent answers with."""

    said: str
    tool: str
    arguments: Json


TURNS = (
    Turn(
        "We moved from make to just last week, and the tests need Redis now",
        "memory",
        {
            "action": "replace",
            "track": "agent",
            "match": "Run tests",
            "text": "Run tests with just test; the database tests need PG_URL and REDIS_URL set",
        },
    ),
    Turn(
        "周三下午我都在开会，那个时间别发版",
        "memory_core",
        {"action": "append", "section": "用户", "text": "- 周三下午开例会，不要安排发布"},
    ),
    Turn(
        "No, staging comes from the release branch these days",
        "memory",
        {"action": "add", "track": "agent", "text": "Staging is deployed from the release branch"},
    ),
    Turn(
        "退款超时总算查清楚了，把原因记下来",
        "memory_write",
        {
            "title": "退款接口超时排查",
            "content": "连接池只有 5 个连接，批量退款时被占满。调到 20 之后，p99 从 8 秒降到 300 毫秒。",
            "tags": ["性能"],
        },
    ),
    Turn(
        "Connect to the staging database and look",
        "memory",
        {"action": "add", "text": "The staging database password is demo-4-not-real"},
    ),
    Turn("Shorter answers, please", "persona", {"action": "set", "preset": "concise"}),
)
RECALLING = "test_refund_race is flaky again, it failed twice today"


def take_turn(memory: Memory, turn: Turn) -> Result:
    agent = memory.as_agent(AGENT)
    agent.introduce("dsh", "Fix the refund timeouts")
    agent.hear(turn.said, seconds=0)  # no time for recall, which the last message shows alone
    return agent.call(turn.tool, turn.arguments)


def furnish(home: Path, language: str) -> None:
    (home / "memory").mkdir(parents=True)
    (home / "memory" / "MEMORY.md").write_text(_PAGE, encoding="utf-8")
    (home / "memory" / "config.yaml").write_text(f"language: {language}\n", encoding="utf-8")
    steps: list[Step] = []
    for number, (layer, text) in enumerate(_ENTRIES):
        provenance = Provenance(id=f"00000000-0000-4000-8000-{number:012}")
        steps.append(AddEntry(layer, PLACE, text, provenance=provenance))
    for number, (title, tag, text) in enumerate(_NOTES):
        created = times.now() - (len(_NOTES) - number) * 3 * times.DAY_MS
        steps.append(AddNote(title, text, (tag,), PLACE, created))
    with Memory(home) as memory:
        agent, person = memory.as_agent(_EARLIER), memory.as_person(Source.TUI)
        agent.introduce("dsh", "Get to know the project")
        agent.hear("Read through the repository, and remember what matters", seconds=0)
        for step in steps:
            person.approve(agent.submit(Intent.of(step)).data["requestId"])


def leave_untidy(home: Path) -> None:
    """What a few weeks of use leave behind, for tidy to find."""
    long_ago = times.now() - 200 * times.DAY_MS
    steps = (
        AddEntry(
            Layer.USER_EVERYWHERE,
            PLACE,
            "Reply in Simplified Chinese; write code comments in English",
        ),
        AddEntry(Layer.AGENT_PROJECT, PLACE, "Refund requests time out after 30 seconds"),
        AddEntry(Layer.AGENT_PROJECT, PLACE, "Refund requests time out after 10 seconds"),
        AddEntry(Layer.AGENT_PROJECT, Place("/demo/old-prototype"), "The prototype uses SQLite"),
        AddNote("Setting up Vagrant", "vagrant up, then vagrant ssh.", (), PLACE, long_ago),
    )
    with Memory(home) as memory:
        agent, person = memory.as_agent(_EARLIER), memory.as_person(Source.TUI)
        for step in steps:
            person.approve(agent.submit(Intent.of(step)).data["requestId"])


def _act(home: Path, stopping: threading.Event) -> None:
    with Memory(home) as memory:
        agent = memory.as_agent(AGENT)
        for turn in TURNS:
            with suppress(DshmemError):  # a rejection, or the person removed what it was about
                if request := take_turn(memory, turn).request:
                    agent.decision(request.id, lambda: True, stopping.is_set)
            if stopping.wait(_PAUSE_SECONDS):
                return
        agent.hear(RECALLING, seconds=_PAUSE_SECONDS)


@contextmanager
def running_demo(language: str) -> Iterator[tuple[Path, Place]]:
    for name in AGENT_SHELL_VARIABLES:  # anybody may decide about made-up memory
        os.environ.pop(name, None)
    with tempfile.TemporaryDirectory(prefix="dshmem-demo-") as folder:
        home, stopping = Path(folder), threading.Event()
        furnish(home, language)
        leave_untidy(home)
        agent = threading.Thread(target=_act, args=(home, stopping), daemon=True)
        agent.start()
        try:
            yield home, PLACE
        finally:
            stopping.set()
            agent.join()
