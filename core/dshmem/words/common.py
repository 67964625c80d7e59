"""Names and short phrases that several front ends use."""

from dshmem.words import Words

WORDS: Words = {
    "core": ("Core page", "核心页"),
    "notes": ("Archive", "归档"),
    "persona": ("Persona", "回复风格"),
    "settings": ("Settings", "设置"),
    "entry": ("Entries", "条目"),
    "user/user-global": ("About me · Everywhere", "关于我 · 全局"),
    "user/workspace": ("About me · This project", "关于我 · 本项目"),
    "agent/user-global": ("Learned · Everywhere", "经验 · 全局"),
    "agent/workspace": ("Learned · This project", "经验 · 本项目"),
    "user": ("About me", "关于我"),
    "agent": ("Learned", "经验"),
    "everywhere": ("Everywhere", "全局"),
    "on": ("on", "开"),
    "off": ("off", "关"),
    "none": ("(none)", "（无）"),
    "verb_add": ("added", "已添加"),
    "verb_replace": ("changed", "已修改"),
    "verb_remove": ("removed", "已删除"),
    "flag_credential": ("looks like it holds a credential", "疑似含有密钥或密码"),
    "flag_hidden": ("holds invisible or control characters", "含有不可见字符或控制字符"),
    "flag_override": (
        "tries to override instructions or pose as the system",
        "试图覆盖指令或冒充系统",
    ),
    "stale": ("the target has changed since this was asked", "提出请求之后，目标内容有变动"),
    "approved": ("Approved {id}.", "已批准 {id}。"),
    "rejected": ("Rejected {id}.", "已拒绝 {id}。"),
    "forget_sure": (
        "Erase this and its history for good? It cannot be undone.",
        "要永久抹除此项及其历史吗？此操作无法撤销。",
    ),
    "forgotten": (
        "Erased from the files, the ledger and the snapshots. The harness's session logs and git keep their own copies.",
        "已从文件、账本和快照中抹除。Harness 的会话日志和 git 各自仍留有副本。",
    ),
    "from_backup": ("From a backup: {path}", "来自备份：{path}"),
    "import_done": (
        "Imported. `dshmem undo {seq}` takes it back.",
        "导入完成。`dshmem undo {seq}` 可撤销。",
    ),
    "import_unchanged": ("Nothing new to import.", "没有新内容可导入。"),
    "format_mem0": ("mem0 memories, as JSON", "mem0 的记忆（JSON）"),
    "format_hermes-memory-md": ("Hermes USER.md and MEMORY.md", "Hermes 的 USER.md 和 MEMORY.md"),
    "format_claude-code-memory-md": (
        "CLAUDE.md, AGENTS.md and Claude Code's memory folder",
        "CLAUDE.md、AGENTS.md 及 Claude Code 的记忆目录",
    ),
    "format_memory-export-v1": ("dsh-memento's export", "dsh-memento 的导出文件"),
    "project_holds": ("entries: {entries}, notes: {notes}", "条目 {entries} 条，笔记 {notes} 篇"),
    "maybe_this_project": ("(may be this project)", "（可能就是本项目）"),
    "archive_workspace": ("Archive · This project", "归档 · 本项目"),
    "archive_user-global": ("Archive · Everywhere", "归档 · 全局"),
    "undo_passed": (
        "Later actions that cannot be taken back were passed over: {count}.",
        "已跳过 {count} 个无法撤销的较晚操作。",
    ),
    "flag_clash": (
        "changed here and on another machine: approve takes theirs (+), reject keeps yours (-)",
        "本机和另一台机器都改了它：批准则采用对方的（+），拒绝则保留本机的（-）",
    ),
    "flag_forgotten": (
        "you forgot the same text here; rejecting removes it from the other machines too",
        "你在本机已遗忘过同样的内容；拒绝后，其他机器上的也会删除",
    ),
}
