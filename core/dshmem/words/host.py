"""What dshmem says inside an agent's host: its shell, and dsh's approval prompt."""

from dshmem.words import Words

WORDS: Words = {
    "agent_shell": (
        "{variable} is set, so this is an agent's shell, where dshmem only reads. To save something, use the memory tools (memory, memory_core, memory_write). A person decides in dshmem-tui, in a terminal of their own.",
        "已设置 {variable}，因此这是 agent 的 shell，dshmem 在这里只读。要保存内容，请使用记忆工具（memory、memory_core、memory_write）。审批由用户在自己的终端里通过 dshmem-tui 完成。",
    ),
}
