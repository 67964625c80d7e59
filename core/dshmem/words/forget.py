"""The list that comes before a forget."""

from dshmem.words import Words

WORDS: Words = {
    "going": ("To be erased, with all earlier versions:", "将被抹除（包括所有历史版本）："),
    "quoting": (
        "These hold the same text and will stay. Each can be forgotten by its own id:",
        "以下内容含有相同文字，将会保留。可按各自的 id 另行抹除：",
    ),
    "more": ("… and {count} more", "……另有 {count} 项"),
    "stored": ("stored", "已保存"),
    "deleted": ("in the history", "历史记录中"),
    "earlier": ("an earlier version", "较早的版本"),
    "pending": ("pending request", "待批的请求"),
    "refused": ("refused request", "被拒绝的请求"),
    "logged": ("audit row", "审计记录"),
    "draft": ("draft", "草稿"),
    "file": ("file", "文件"),
}
