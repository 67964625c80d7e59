"""The command line's help and messages."""

from dshmem.words import Words

WORDS: Words = {
    "root": (
        "Lasting memory for DeepSeek Harness agents, with you in charge of it.\n\nStart with `dshmem install`, then keep `dshmem-tui` open. `dshmem COMMAND --help` shows examples.",
        "DeepSeek Harness agent 的长期记忆，由你做主。\n\n先运行 `dshmem install`，再打开 `dshmem-tui`。`dshmem 命令 --help` 可查看示例。",
    ),
    "home": ("Stands in for $DSH_HOME (default ~/.dsh).", "代替 $DSH_HOME（默认 ~/.dsh）。"),
    "examples": ("Examples:", "示例："),
    "install": (
        "Connect to dsh, taking over from dsh-memento and dsh-core-memory.",
        "接入 dsh，并接替 dsh-memento 和 dsh-core-memory。",
    ),
    "uninstall": ("Disconnect from dsh. Memory is kept.", "断开与 dsh 的连接。记忆会保留。"),
    "init": ("Start afresh, when the store has gone missing.", "记忆库丢失后重新开始。"),
    "--restore": ("Put back the files as they were last seen.", "还原最后见到的文件。"),
    "doctor": ("Check the store, the settings and the connection.", "检查记忆库、设置和连接。"),
    "call": (
        "Run a model's tool, through the gate.\n\nJSON may be - for standard input.",
        "以 agent 身份调用工具，照常经过审批。\n\nJSON 写 - 表示从标准输入读取。",
    ),
    "pending": ("Show the requests that wait for a decision.", "显示待批的请求。"),
    "approve": ("Approve a request.", "批准请求。"),
    "reject": ("Reject a request.", "拒绝请求。"),
    "list": ("List notes, newest first, or entries.", "列出笔记（从新到旧）或条目。"),
    "search": ("Search sections, entries and notes, by words and meaning.", "按关键词和语义检索分节、条目和笔记。"),
    "read": ("Print a note, an entry or a section.", "显示笔记、条目或分节。"),
    "add": (
        "Add an entry, a note (--title) or a line of the page (--section).\n\nTEXT may be - for standard input.",
        "添加条目、笔记（--title）或核心页的一行（--section）。\n\nTEXT 写 - 表示从标准输入读取。",
    ),
    "edit": (
        "Edit a note, an entry or a section; with no option, in $EDITOR.",
        "编辑笔记、条目或分节；不带选项时用 $EDITOR。",
    ),
    "remove": (
        "Remove notes, entries or sections. This can be undone.",
        "删除笔记、条目或分节。可以撤销。",
    ),
    "persona": ("Show or set the reply style.", "查看或设置回复风格。"),
    "prompt": (
        "Print the block that a new session would be given.",
        "显示新会话将得到的记忆内容。",
    ),
    "tidy": (
        "List what is repeated, contradicted, out of date or unused. Changes nothing.",
        "列出重复、矛盾、过时或久未使用的记忆。不做任何修改。",
    ),
    "budgets": ("Show how full the page and each layer are.", "显示核心页和各层的用量。"),
    "audit": (
        "Show the audit log, newest first, or one row's diff.",
        "显示审计记录（从新到旧），或某一条的差异。",
    ),
    "undo": (
        "Take back audit rows, a session's writes, or your last action.",
        "撤销指定记录、某会话的写入，或你的上一步操作。",
    ),
    "import": ("Bring memory in from a file or folder, or list what there is.", "从文件或目录导入记忆，或列出可导入的内容。"),
    "export": (
        "Print a complete backup, or memory in another tool's format.",
        "输出完整备份，或按其他工具的格式导出。",
    ),
    "hook": ("Answer a hook of claude-code, codex or gemini: its event on stdin, JSON on stdout.", "响应 claude-code、codex 或 gemini 的钩子：从标准输入读事件，向标准输出写 JSON。"),
    "--agent": ("This client, instead of dsh. May be repeated.", "针对该客户端，而不是 dsh。可重复指定。"),
    "mcp--agent": ("The client whose hooks give the memory, so that the server does not.", "由该客户端的钩子提供记忆，服务端不再重复提供。"),
    "mcp": ("Serve memory to an MCP client over stdio.", "通过 stdio 向 MCP 客户端提供记忆。"),
    "--json": ("Print JSON.", "输出 JSON。"),
    "--limit": ("Show at most N.", "最多显示 N 条。"),
    "--workspace": (
        "The project (default: the working directory's).",
        "项目（默认为当前目录所在的项目）。",
    ),
    "--preset": ("The agent preset (default: shared).", "agent 预设（默认共享）。"),
    "--session": ("A session's id.", "会话 id。"),
    "--tag": ("A tag.", "标签。"),
    "--entries": ("List the entries of every layer and project.", "列出所有层、所有项目的条目。"),
    "--kind": ("Only rows of this kind.", "只显示这类记录。"),
    "--match": ("Only rows that hold this text.", "只显示含有这段文字的记录。"),
    "--text": ("The new text; - reads standard input.", "新的文本；- 表示从标准输入读取。"),
    "--seal": (
        "Apply only the diff that `pending --json` gave this seal.",
        "只在差异与 `pending --json` 给出的 seal 一致时执行。",
    ),
    "--reason": ("Why; the agent is told.", "理由；会告知 agent。"),
    "--title": ("A note's or section's title.", "笔记或分节的标题。"),
    "--section": ("Append to this section of the core page.", "追加到核心页的这个分节。"),
    "--track": ("`user` is About me (default), and `agent` is Learned.", "`user` 是“关于我”（默认），`agent` 是“经验”。"),
    "--scope": ("This project (default), or everywhere.", "本项目（默认），或全局。"),
    "--yes": ("Do not ask.", "不再确认。"),
    "--format": (
        "dshmem-backup, memory-export-v1, mem0, hermes-memory-md, claude-code-memory-md or, to import, markdown-folder, mcp-memory-jsonl, letta-agent-file or memento-db.",
        "dshmem-backup、memory-export-v1、mem0、hermes-memory-md、claude-code-memory-md；导入时还可用 markdown-folder、mcp-memory-jsonl、letta-agent-file、memento-db。",
    ),
    "--dry-run": ("Print the plan and change nothing.", "只显示计划，不做改动。"),
    "--output": ("Write to this new file or folder.", "写入这个新文件或目录。"),
    "done": (
        "{action} {item}: done. `dshmem undo {seq}` takes it back.",
        "{action} {item}：完成。`dshmem undo {seq}` 可撤销。",
    ),
    "your_draft": ("Your text was not saved. Here it is:", "你的文本没有保存，原文如下："),
    "index": ("Fetch the model for search by meaning if need be, and embed what is new.", "按需获取语义搜索的模型，并为新内容生成向量。"),
    "search.--kind": ("Only this kind.", "只搜这一类。"),
    "--words": ("By words alone, without the model.", "只按关键词，不使用模型。"),
    "no_hits": ("Nothing matches.", "没有匹配的内容。"),
    "dry_run": ("This is only the plan; nothing was changed.", "以上只是计划，没有任何改动。"),
    "partial_export": (
        "This format has no place for notes or the persona; the default backup holds everything.",
        "这种格式放不下笔记和回复风格；默认的备份格式包含全部内容。",
    ),
    "adopt": (
        "Give this project the entries and notes recorded under another folder or origin.\nWith no argument, list the other projects.",
        "把记录在另一个文件夹或 origin 下的条目和笔记归到本项目。\n不带参数时列出其他项目。",
    ),
    "forget": (
        "Erase an item and its history for good.\nID is a note, entry, section or request, `persona`, an unreadable file's path, or '#SEQ' for an audit row.",
        "永久抹除某项及其历史。\nID 可以是笔记、条目、分节、请求、`persona`、无法读取的文件的路径，或表示审计记录的 '#SEQ'。",
    ),
    "draft_resumed": ("Going on from your unsaved draft.", "接着你未保存的草稿继续编辑。"),
    "recall": (
        "Show which notes a message would bring back, and why. Nothing changes.",
        "显示某条消息会召回哪些笔记及原因，不做任何改动。",
    ),
    "why": (
        "Who wrote an item, after what, who approved it, how it changed and when it was last used.",
        "某项内容由谁、因何写入，谁批准，如何变化，最近何时用到。",
    ),
    "sessions": (
        "List sessions, or show what one was told, recalled, looked up and saved.",
        "列出会话，或显示某个会话被告知、召回、查阅和保存了什么。",
    ),
    "sync": (
        "Sync memory with your other machines through a git remote.\n\nGive the URL of an empty private repository once on each machine.",
        "通过 git 远程仓库与你的其他机器同步记忆。\n\n在每台机器上提供一次空的私有仓库的 URL。",
    ),
    "local": ("Keep an entry or a note to this machine.", "将条目或笔记设为仅限本机。"),
    "--rejoin": (
        "Join as for the first time: keep what both sides have.",
        "像首次一样加入：保留双方已有的内容。",
    ),
    "--yes-sync": (
        "Also send what was kept back for a yes, such as credentials.",
        "连同需要确认的内容（如凭据）一并发送。",
    ),
    "--off-local": ("Sync it again.", "恢复同步。"),
    "--both": ("For a clash between machines: keep the lines of both.", "两台机器冲突时：保留双方的各行。"),
    "--project-export": (
        "Only what was learned in this project, as markdown to share.",
        "只导出在本项目学到的内容，格式为可分享的 markdown。",
    ),
}
