"""Why an item is in memory, and what a session did."""

from dshmem.words import Words

WORDS: Words = {
    "outside": ("edited outside dshmem", "在 dshmem 之外修改"),
    "by_you": ("by you ({via})", "由你完成（{via}）"),
    "approved": ("by {writer}, approved by you ({via})", "由 {writer} 提出，经你批准（{via}）"),
    "edited": (
        "by {writer}, edited and approved by you ({via})",
        "由 {writer} 提出，经你修改后批准（{via}）",
    ),
    "auto": ("by {writer}, saved without asking", "由 {writer} 自动保存"),
    "after": ("after you said: {said}", "此前你说：{said}"),
    "undone": ("undone", "已撤销"),
    "older_than_log": (
        "It was there before the log begins, so who first wrote it is not known.",
        "它早于审计日志，无法得知最初由谁写入。",
    ),
    "always_shown": ("Every session that it applies to is told it.", "适用的每个会话都会看到它。"),
    "used": ("Times read or recalled: {count}, last on {when}.", "被读取或召回 {count} 次，最近一次在 {when}。"),
    "never_used": ("It has never been read or recalled.", "它从未被读取或召回。"),
    "counts": (
        "{recalled} recalled, {looked_up} looked up, {saved} saved, {waiting} waiting",
        "召回 {recalled}，查阅 {looked_up}，保存 {saved}，待批 {waiting}",
    ),
    "heading_recalled": ("Recalled", "召回"),
    "heading_looked_up": ("Looked up", "查阅"),
    "heading_saved": ("Saved", "保存"),
    "heading_refused": ("Refused or withdrawn", "被拒绝或已撤回"),
    "heading_waiting": ("Waiting", "待批"),
    "heading_told": ("Told at its start", "开始时告知的内容"),
    "no_session": ('There is no session "{id}". `dshmem sessions` lists them.', "没有会话“{id}”。`dshmem sessions` 可列出全部。"),
}
