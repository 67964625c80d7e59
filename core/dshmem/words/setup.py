"""Installing, uninstalling and the doctor."""

from dshmem.words import Words

WORDS: Words = {
    "connected": (
        "Connected to every dsh profile through {path}. Restart dsh to load it.",
        "已通过 {path} 接入所有 dsh profile。重启 dsh 后生效。",
    ),
    "policy_ask": (
        "The agent's writes now wait for your approval. Give it in `dshmem-tui` (keep it open in a side terminal), with `dshmem pending` and `dshmem approve ID`, or in dsh's own prompt.",
        "agent 的写入现在需要你审批。可在 `dshmem-tui`（建议在旁边的终端里常开）中处理，也可用 `dshmem pending` 和 `dshmem approve ID`，或在 dsh 自带的提示中处理。",
    ),
    "policy_auto": (
        "`writePolicy` is auto: writes are saved at once, and only flagged ones wait for approval. Review them in `dshmem-tui`.",
        "`writePolicy` 为 auto：写入立即保存，只有带警示的才等待审批。可在 `dshmem-tui` 中复查。",
    ),
    "policy_off": (
        "`writePolicy` is off: the agent's writes are refused. Change that in `dshmem-tui` or config.yaml.",
        "`writePolicy` 为 off：agent 的写入一律被拒绝。可在 `dshmem-tui` 或 config.yaml 中更改。",
    ),
    "turned_off": (
        "Turned off {plugin}; `dshmem uninstall` turns it back on.",
        "已停用 {plugin}；`dshmem uninstall` 会重新启用它。",
    ),
    "turned_on": ("Turned {plugin} back on.", "已重新启用 {plugin}。"),
    "settings_copied": (
        "Copied dsh-memento's settings into config.yaml: {keys}",
        "已把 dsh-memento 的设置复制到 config.yaml：{keys}",
    ),
    "setting_skipped": ("Did not copy the setting {key}. {cause}", "未复制设置 {key}。{cause}"),
    "leftover": (
        'dsh-memento is not active, but its data is here. To bring it in: dshmem import "{path}"',
        'dsh-memento 未启用，但它的数据还在。如需导入：dshmem import "{path}"',
    ),
    "not_connected": (
        "dshmem is not connected to dsh. `dshmem install` connects it.",
        "dshmem 尚未接入 dsh。运行 `dshmem install` 即可接入。",
    ),
    "disconnected": (
        "Disconnected; restart dsh. Your memory stays in {path}.",
        "已断开，请重启 dsh。你的记忆仍保存在 {path}。",
    ),
    "take_back": (
        "dsh-core-memory reads the page, notes and persona in place. To take entries back to dsh-memento, run `dshmem export --format memory-export-v1 > entries.json`, delete those that it still has, and use `/memory import entries.json`.",
        "dsh-core-memory 可直接读取核心页、笔记和回复风格。要把条目带回 dsh-memento：运行 `dshmem export --format memory-export-v1 > entries.json`，删去它已有的条目，再执行 `/memory import entries.json`。",
    ),
    "store": (
        "Store {path}: {notes} notes, {entries} entries, {pending} pending",
        "记忆库 {path}：笔记 {notes} 条，条目 {entries} 条，待批 {pending} 个",
    ),
    "settings": (
        "Settings are valid; writePolicy is {policy}",
        "设置有效；writePolicy 为 {policy}",
    ),
    "read_only": (
        "{path} cannot be written from here. Check its owner and permissions.",
        "无法从这里写入 {path}。请检查其属主和权限。",
    ),
    "over_budget": (
        "{name} holds {used} of {limit} characters. Trim it in dshmem-tui, or raise its budget in config.yaml.",
        "{name} 有 {used} 字，上限 {limit}。请在 dshmem-tui 中精简，或在 config.yaml 中调高预算。",
    ),
    "rival": (
        "{plugin} is active, and its tools clash with dshmem's. `dshmem install` takes over from it.",
        "{plugin} 处于启用状态，其工具与 dshmem 冲突。运行 `dshmem install` 可接替它。",
    ),
    "other_home": ("it was installed for {path}", "它是为 {path} 安装的"),
    "bridge_ok": ("Installed, and the bridge starts in a trial run", "已安装，桥接进程试运行正常"),
    "last_ran": (
        "dsh last started the bridge on {when}. If you have started dsh since, it did not load dshmem, which needs dsh {oldest} or newer.",
        "dsh 上次启动桥接进程是在 {when}。如果此后启动过 dsh，说明它没有加载 dshmem；需要 dsh {oldest} 或更新版本。",
    ),
    "never_ran": (
        "dsh has never run the bridge, so no session has memory yet. Start or restart dsh, which must be {oldest} or newer, and check again.",
        "dsh 从未运行过桥接进程，因此还没有会话用上记忆。请启动或重启 dsh（须为 {oldest} 或更新版本）后再检查。",
    ),
    "bridge_broken": (
        "dsh cannot start the bridge: {cause}. Run `dshmem install` again.",
        "dsh 无法启动桥接进程：{cause}。请重新运行 `dshmem install`。",
    ),
    "maybe_this_project": (
        "Memory saved in {name} may be this project's, but is not used here. If it is, run: dshmem adopt {argument}",
        "保存在 {name} 下的记忆可能属于本项目，但目前不会在这里使用。若确实如此，请运行：dshmem adopt {argument}",
    ),
}
