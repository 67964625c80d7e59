"""What a write repeats, replaces or was refused before."""

from dshmem.words import Words

WORDS: Words = {
    "same": ("same", "相同"),
    "overlaps": ("overlaps", "重叠"),
    "near": ("near", "相近"),
    "pending": ("pending", "待批"),
    "by_words": (
        "Compared by words only, which misses some rewordings and translations. `dshmem index` adds meaning.",
        "仅按字面比较，会漏掉一些改写和翻译。运行 `dshmem index` 可加上语义比较。",
    ),
    "rejected_before": ("rejected before, on {when}", "此前已于 {when} 被拒绝"),
    "rejected_before_reworded": (
        "rejected before in other words, on {when}",
        "类似的说法此前已于 {when} 被拒绝",
    ),
    "because": (": {reason}", "：{reason}"),
    "replaced": ("replaced by a later request", "已被后来的请求取代"),
    "refused_again": (
        "The user rejected this on {when}{why}. Nothing was saved or queued. Send it again only if they now ask for it.",
        "用户已于 {when} 拒绝过这条内容{why}。没有保存，也没有排队。除非用户现在要求，否则不要再发。",
    ),
    "told_rejected": ("It was {line}.", "注意：{line}。"),
    "told_alike": (
        "Memory already has the following. If yours repeats or corrects one, replace that one (memory replace, memory_core replace, or memory_write with id), so that only one stays:",
        "记忆中已有以下内容。如果你写的是重复或更正，请改为替换它（memory replace、memory_core replace，或带 id 的 memory_write），只保留一条：",
    ),
    "own_request": ("your request {id}", "你的请求 {id}"),
}
