"""Descriptions of the tools and their arguments. They go out with every request, so keep them short."""

from dshmem.words import Words

WORDS: Words = {
    "memory": (
        "Keep short facts that every later session sees. add saves one; replace and remove act on the one entry containing `match`; consolidate swaps the entries in `matches` for `text`; query lists entries. For long text use memory_write.",
        "保存简短事实，以后每个会话都能看到。add 新增一条；replace 和 remove 作用于包含 `match` 的那一条；consolidate 用 `text` 取代 `matches` 指向的多条；query 列出条目。长内容用 memory_write。",
    ),
    "memory.track": (
        "user (default): the user's preferences. agent: what you found out.",
        "user（默认）：用户的偏好。agent：你查明的事。",
    ),
    "memory.scope": (
        "workspace (default): this project. user-global: everywhere; use it for personal preferences.",
        "workspace（默认）：仅本项目。user-global：所有项目，个人偏好用这个。",
    ),
    "memory.text": (
        "The whole entry; for query, words to look for.",
        "条目的完整内容；query 时为要找的词。",
    ),
    "memory.match": ("A substring unique to one entry.", "只出现在某一条目中的子串。"),
    "memory_core": (
        "Edit a `##` section of the core page, the user's always-visible overview. append creates the section if missing; replace rewrites all of it.",
        "编辑核心页（始终可见的用户总览）的某个 `##` 分节。append 在分节不存在时新建；replace 重写整个分节。",
    ),
    "memory_write": (
        "Save a note in the archive: a procedure, an incident, a decision with its reasons. Give it a telling title. `id` rewrites that note.",
        "把笔记存入归档：流程、事故经过、决策及理由。标题要点明内容。带 `id` 则改写该笔记。",
    ),
    "memory_search": (
        "Search notes, entries and core sections by words and meaning. #tag filters.",
        "按关键词和语义检索笔记、条目和核心页。#标签 可过滤。",
    ),
    "memory_list": ("List the archive's notes, newest first.", "列出归档笔记，从新到旧。"),
    "memory_delete": ("Delete a note that is wrong or obsolete.", "删除错误或过时的笔记。"),
    "memory_recall": (
        "Find what was said in past sessions of this project, and matching entries. Sessions match `query` literally.",
        "查找本项目以往会话中说过的话，以及匹配的条目。会话按 `query` 原文匹配。",
    ),
    "persona": (
        "Show or change your reply style, only when the user asks. set takes `preset`; custom takes `text`.",
        "查看或更改你的回复风格，仅在用户要求时使用。set 需要 `preset`；custom 需要 `text`。",
    ),
    "memory_write.hints": ("When it will matter: symptoms and other words for it, in English and Chinese.", "何时用得上：症状和别的说法，中英文都写。"),
    "memory_write.scope": (
        "workspace (default): this project. user-global: useful in any project.",
        "workspace（默认）：仅本项目。user-global：任何项目都用得上。",
    ),
    "memory_read": (
        "Read a note or entry by id or unique prefix, or a core section by title: 8,000 characters from `offset`.",
        "按 id 或唯一前缀读取笔记或条目，或按标题读取核心页分节；从 `offset` 起每次 8000 字。",
    ),
    "memory.tags": ("Tag this-machine if only true here.", "仅本机适用则加 this-machine。"),
    "memory_write.tags": ("As in memory.", "同 memory。"),
}
