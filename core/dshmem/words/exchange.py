"""The plan of an import."""

from dshmem.words import Words

WORDS: Words = {
    "fate_add": ("add", "添加"),
    "fate_update": ("update", "更新"),
    "fate_overflow": ("does not fit", "放不下"),
    "fate_differs": ("differs from yours", "与现有内容不同"),
    "fate_known": ("already here", "已存在"),
    "in_place_of": ("↳ in place of: {text}", "↳ 取代：{text}"),
    "count_add": ("{count} new", "新增 {count} 项"),
    "count_update": ("{count} updated", "更新 {count} 项"),
    "count_overflow": ("{count} sent to the archive, to leave room in their layer", "{count} 项存入归档，为所在层留出空间"),
    "count_differs": ("{count} kept in the archive, as yours differ", "{count} 项与现有内容不同，已另存到归档"),
    "count_known": ("{count} already here", "{count} 项已存在"),
    "count_proposals": ("{count} proposals queued", "{count} 个提案进入队列"),
    "count_history": ("{count} audit rows", "{count} 条审计记录"),
    "count_unread": ("{count} skipped", "跳过 {count} 项"),
    "more": ("… and {count} more, which --dry-run lists", "……另有 {count} 项，可用 --dry-run 查看"),
    "unread": ("skipped · {name}: {why}", "跳过 · {name}：{why}"),
    "why_missing": ("there is no such file", "文件不存在"),
    "why_outside": ("it leads outside the project; import it by its own path if you want it", "它指向项目之外；如有需要，请用它自己的路径导入"),
    "why_too_deep": ("includes are nested too deeply", "引用嵌套过深"),
    "why_not_markdown": ("it is not a markdown file", "不是 markdown 文件"),
    "why_not_utf8": ("it is not UTF-8 text", "不是 UTF-8 文本"),
    "why_too_large": ("it is over the size limit for markdown", "超过 markdown 文件的大小上限"),
    "why_cannot_open": ("it cannot be opened", "无法打开"),
    "why_empty": ("it holds no text", "没有内容"),
    "why_not_of_format": ("it is no part of this format; import it by its own path if you want it", "不属于这种格式；如有需要，请用它自己的路径导入"),
    "loaded_by_dsh": (
        "dsh already loads {name} by itself, so while that file stays, the model gets its text twice.",
        "dsh 本身就会加载 {name}；只要该文件还在，模型就会收到两份相同的内容。",
    ),
}
