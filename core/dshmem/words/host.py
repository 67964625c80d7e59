"""What dshmem says inside an agent's host: its shell, and dsh's approval prompt."""

from dshmem.words import Words

WORDS: Words = {
    "agent_shell": (
        "{variable} is set, so this is an agent's shell, where dshmem only reads. To save something, use the memory tools (memory, memory_core, memory_write). A person decides in dshmem-tui, in a terminal of their own.",
        "已设置 {variable}，因此这是 agent 的 shell，dshmem 在这里只读。要保存内容，请使用记忆工具（memory、memory_core、memory_write）。审批由用户在自己的终端里通过 dshmem-tui 完成。",
    ),
    "ask": ("Allow this change to memory?", "允许这次记忆改动吗？"),
    "request": ("(dshmem request {id})", "（dshmem 请求 {id}）"),
    "warning": ("⚠ Careful: it {flag}.", "⚠ 注意：内容{flag}。"),
    "cut": (
        "… and {count} more characters. dshmem-tui shows all of it.",
        "……另有 {count} 个字符，完整内容见 dshmem-tui。",
    ),
    "entry": ("an entry ({where})", "条目（{where}）"),
    "section": ("the core page's section “{title}”", "核心页的“{title}”一节"),
    "page": ("the core page", "核心页"),
    "persona": ("the persona", "回复风格"),
    "create": ("Save {name}: {text}.", "保存{name}：{text}。"),
    "create_empty": ("Save {name}, with no text.", "保存{name}，内容为空。"),
    "delete": ("Delete {name}, which says {text}.", "删除{name}，其内容为{text}。"),
    "delete_empty": ("Delete {name}, which is empty.", "删除{name}，其内容为空。"),
    "add": ("Add to {name}: {text}.", "在{name}中添加：{text}。"),
    "remove": ("Remove from {name}: {text}.", "从{name}中删去：{text}。"),
    "replace": ("In {name}, replace {old} with {new}.", "在{name}中，把{old}改为{new}。"),
    "move": ("Turn {old} into {new}.", "把{old}改为{new}。"),
    "tags": ("Tags: {tags}.", "标签：{tags}。"),
    "retag": ("Change the tags of {name} from {old} to {new}.", "把{name}的标签从 {old} 改为 {new}。"),
    "change_unseen": (
        "Change a masked value or the spacing in {name}; dshmem-tui shows which.",
        "改动{name}中被遮盖的值或空白，详见 dshmem-tui。",
    ),
    "quoted": ("“{text}”", "“{text}”"),
    "space": (" ", ""),
    "comma": (", ", "、"),
    "note": ("the note “{title}” ({where})", "笔记《{title}》（{where}）"),
}
