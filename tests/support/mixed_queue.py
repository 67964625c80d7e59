"""Thirty requests of every kind, from five sessions in three projects, and two unreviewed writes."""

from dshmem import Memory
from dshmem.domain.actor import Actor, Source
from dshmem.domain.place import Place
from dshmem_tui import demo

BLOG, BILLING = Place("/demo/博客"), Place("/demo/billing-dashboard")
FACTS = (
    "The linter runs in the pre-commit hook",
    "图片先压缩成 webp 再上传",
    "Invoices are numbered per legal entity, never globally",
    "Feature flags live in config/flags.toml",
    "文章的 slug 用拼音，不用英文翻译",
    "Charts use the colour-blind palette",
    "The nightly export starts at 02:00 UTC and takes about twenty minutes",
    "草稿放在 content/drafts，不进 git",
    "Currency symbols come from the locale, not the account",
    "Retries use exponential backoff with jitter",
    "评论系统已经关闭",
    "Storybook must build before a merge",
    "Webhooks are signed with the rotating key in Vault",
    "RSS 只输出摘要",
    "Dates in tables are ISO 8601",
    "Never log the body of a payment request",
    "封面图比例是 16:9",
    "The sidebar is generated from routes.ts",
)
RUNBOOK = "## Steps\n\n1. Tag the release\n2. Run `make deploy`\n3. Watch the **error rate**\n"


def queue_thirty(home, language="en"):
    demo.furnish(home, language)
    actors = [
        Actor(Source.TOOL, demo.PLACE, "second-session"),
        Actor(Source.TOOL, BLOG, "blog-session"),
        Actor(Source.MCP, BILLING, "billing-session", client="codex"),
    ]
    settings = home / "memory/config.yaml"
    with Memory(home) as memory:
        agents = [memory.as_agent(actor) for actor in actors]
        settings.write_text(f"language: {language}\nwritePolicy: auto\n", encoding="utf-8")
        for text in ("Saved without asking", "自动保存的一条"):
            agents[0].call("memory", {"action": "add", "text": text})
        settings.write_text(f"language: {language}\n", encoding="utf-8")
        for turn in demo.TURNS[:6]:
            demo.take_turn(memory, turn)
        agents[0].introduce("dsh", "Tidy up the payment client")
        agents[1].introduce("dsh", "给博客换主题")
        agents[1].hear("这些约定以后都照这样来，记一下", seconds=0)
        for number, text in enumerate(FACTS):
            scope = "workspace" if number % 4 else "user-global"
            arguments = {"action": "add", "track": "agent", "scope": scope, "text": text}
            agents[number % 3].call("memory", arguments)
        late = memory.as_agent(Actor(Source.MCP, BILLING, "late-session", client="claude-code"))
        for number, title in enumerate(
            ("Release runbook", "Rollback", "季度对账", "On call", "Backups")
        ):
            late.call(
                "memory_write", {"title": title, "content": f"{title}\n{RUNBOOK * (number + 1)}"}
            )
        agents[0].call("memory", {"action": "remove", "match": "Never touch"})
