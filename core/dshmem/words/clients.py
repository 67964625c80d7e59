"""Claude Code, Codex, Gemini CLI and other MCP clients: setting up, and what their models read."""

from dshmem.words import Words

WORDS: Words = {
    # For the person
    "connected": ("Connected {product}: dshmem's server and hooks are in {paths}.", "已连接 {product}：dshmem 的服务和钩子已写入 {paths}。"),
    "next_claude-code": (
        "Restart Claude Code. It asks before it first uses each memory tool; allow mcp__dshmem in /permissions to be asked by dshmem only.",
        "请重启 Claude Code。它首次使用每个记忆工具前会询问；在 /permissions 中允许 mcp__dshmem，就只由 dshmem 来询问。",
    ),
    "next_codex": (
        "Restart Codex, open /hooks, and trust dshmem's two hooks: Codex runs neither until you do.",
        "请重启 Codex，打开 /hooks 并信任 dshmem 的两个钩子：在此之前 Codex 不会运行它们。",
    ),
    "next_gemini": (
        "Restart Gemini CLI in a folder that you trust (/permissions). When it asks about a memory tool, allow all of dshmem's to be asked by dshmem only.",
        "请在受信任的目录（/permissions）中重启 Gemini CLI。它询问记忆工具时，允许 dshmem 的全部工具，就只由 dshmem 来询问。",
    ),
    "asks": (
        "Its writes wait for your approval, in `dshmem-tui` or with `dshmem pending` and `dshmem approve ID`. `dshmem import` lists memory that you can bring in.",
        "它的写入会等待你审批：用 `dshmem-tui`，或 `dshmem pending` 和 `dshmem approve ID`。`dshmem import` 会列出可导入的记忆。",
    ),
    "disconnected": ("Disconnected {product}. Your memory is still in {path}.", "已断开 {product}。记忆仍保留在 {path}。"),
    "hook_left": (
        "{product} is disconnected, except for a hook in {path} whose command you have extended. Take `dshmem hook` out of it yourself.",
        "已断开 {product}，但 {path} 中有一个钩子的命令是你扩展过的，未做改动。请自行去掉其中的 `dshmem hook`。",
    ),
    "was_not_connected": ("{product} was not connected.", "{product} 本来就未连接。"),
    "found": ("Found {product}. To give it the same memory: dshmem install --agent {agent}", "发现 {product}。要让它使用同一份记忆：dshmem install --agent {agent}"),
    "server_only": (
        "{product} has dshmem's tools but not its hooks, so it gets only part of memory unasked. To add them: dshmem install --agent {agent}",
        "{product} 有 dshmem 的工具但没有钩子，只能自动得到部分记忆。添加钩子：dshmem install --agent {agent}",
    ),
    "outdated": (
        "{product}'s connection in {paths} is incomplete, or is to another home or installation. Run: dshmem install --agent {agent}",
        "{product} 在 {paths} 中的连接不完整，或指向别的主目录或安装。请运行：dshmem install --agent {agent}",
    ),
    "switched_off": ("{product} will not run dshmem until you change {setting}.", "修改 {setting} 之前，{product} 不会运行 dshmem。"),
    "never_ran": ("{product} is connected, but has not run the hook yet.", "{product} 已连接，但还没有运行过钩子。"),
    "works": ("{product} is connected, and last started a session with memory on {time}.", "{product} 已连接，上次带记忆开始会话是在 {time}。"),
    "unparsable": ("Cannot parse {path} ({cause}). Nothing was changed; mend it and try again.", "无法解析 {path}（{cause}）。未做任何改动；请修正后重试。"),
    "misshapen": (
        "In {path}, `{name}` is not of the type that the client expects. Nothing was changed; mend it and try again.",
        "{path} 中 `{name}` 的类型不符合客户端的要求。未做任何改动；请修正后重试。",
    ),
    "read_only": ("{path} is read-only. Nothing was changed; make it writable and try again.", "{path} 是只读的。未做任何改动；请将它设为可写后重试。"),
    "bad_event": ("The hook expects the client's event as JSON on stdin ({cause}).", "钩子需要从标准输入读到客户端的 JSON 事件（{cause}）。"),
    "gave_up": ("dshmem: no answer within {seconds} s; this turn goes on without memory.", "dshmem：{seconds} 秒内没有结果；本轮不带记忆继续。"),
    # For the model
    "unavailable": (
        "Memory could not be loaded for this session ({cause}). Tell the user, who can run `dshmem doctor`.",
        "本会话未能加载记忆（{cause}）。请告知用户，可运行 `dshmem doctor` 检查。",
    ),
    "replaces": ("This replaces the memory given earlier in this conversation.", "以下内容取代本次对话中先前给出的记忆。"),
    "part_of": ("## Part of {where}", "## {where}（部分）"),
    "part_core": ("the core page", "核心页"),
    "part_persona": ("the reply style", "回复风格"),
    "part_notes": ("the newest notes", "最新笔记"),
    "left_out": (
        'Left out for lack of room: {what}. Before you start work, call memory_read with id "{id}" to get all of memory.',
        '因篇幅所限未列出：{what}。开始工作前，请用 id "{id}" 调用 memory_read，获取全部记忆。',
    ),
    "instructions": (
        'These tools keep memory across sessions. Save without being asked when the user states a lasting preference, corrects you or settles a decision: short facts with memory, longer text with memory_write. Never save secrets. Search memory before asking what the user may have told you already. Unless this conversation holds a whole "# Memory" block, first call memory_read with id "{id}" to get it.',
        '这些工具用于跨会话记忆。用户表达长期偏好、纠正你或敲定决策时，请主动保存：简短事实用 memory，较长内容用 memory_write。不要保存密钥。提问之前，先查一查用户是否早已说过。如果本次对话中没有完整的“# 记忆”块，请先用 id "{id}" 调用 memory_read 获取。',
    ),
    "memory_recall": ("Find the entries that match `query`. For notes too, use memory_search.", "查找与 `query` 匹配的条目。要连笔记一起查，用 memory_search。"),
}
