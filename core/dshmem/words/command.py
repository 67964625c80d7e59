"""The `/memory` command."""

from dshmem.words import Words

WORDS: Words = {
    "about": ("See and manage lasting memory", "查看和管理长期记忆"),
    "hint": (
        "list | query | add | remove | pending | approve | reject | tidy | help",
        "list | query | add | remove | pending | approve | reject | tidy | help",
    ),
    "usage": (
        """Usage: /memory COMMAND
  list | query WORD             entries
  add TEXT | remove MATCH       take --track=user|agent and --scope=workspace|user-global
  consolidate M1 M2 => TEXT     merge entries; quote a match that has spaces
  pending | approve ID | reject ID [REASON]
  proposals [approve|dismiss ID]
  tidy                          have the agent fix what is repeated or out of date
  budgets | audit | adapters
  import [--adapter=ID] PATH | export [--adapter=ID]""",
        """用法：/memory 命令
  list | query 关键词           查看条目
  add 内容 | remove 子串        可加 --track=user|agent 和 --scope=workspace|user-global
  consolidate 子串1 子串2 => 内容   合并条目；含空格的子串请加引号
  pending | approve ID | reject ID [理由]
  proposals [approve|dismiss ID]
  tidy                          让智能体修正重复或过时的记忆
  budgets | audit | adapters
  import [--adapter=ID] 路径 | export [--adapter=ID]""",
    ),
}
