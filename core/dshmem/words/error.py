"""Errors. Each names the cause and, where there is one, the next step."""

from dshmem.words import Words

WORDS: Words = {
    # Files
    "io": (
        "Cannot use {path}: {cause}. Nothing was changed.",
        "无法使用 {path}：{cause}。没有任何改动。",
    ),
    "busy": (
        "Another process has held the store's lock for {seconds} s. Try again, or end that process.",
        "另一个进程占用记忆库的锁已达 {seconds} 秒。请重试，或结束该进程。",
    ),
    "purge_busy": (
        "The item is erased, but another process is reading the ledger, so its log is not wiped yet. The next command finishes that.",
        "条目已抹除，但另一个进程正在读账本，日志尚未清空。下一条命令会完成清理。",
    ),
    "newer_format": (
        "{path} has format {found}, and this dshmem knows formats up to {known}. Upgrade dshmem.",
        "{path} 的格式版本是 {found}，当前 dshmem 最高支持 {known}。请升级 dshmem。",
    ),
    "not_utf8": (
        "{path} is not UTF-8 text, or holds NUL bytes. Save it as UTF-8; it has been left as it is.",
        "{path} 不是 UTF-8 文本，或含有 NUL 字节。请另存为 UTF-8；文件未被改动。",
    ),
    "not_a_file": (
        "{path} is not an ordinary file. Move it out of the store.",
        "{path} 不是普通文件。请把它移出记忆库。",
    ),
    "file_size": (
        "{path} is over {limit:,} bytes, and is not read. Split it.",
        "{path} 超过 {limit:,} 字节，未被读取。请拆分。",
    ),
    "conflict_markers": (
        "{path} has git conflict markers at line {line}. Resolve them; until then its last good copy is used.",
        "{path} 第 {line} 行有 git 冲突标记。请先解决；在此之前使用上一份完好的副本。",
    ),
    "entry_layer": (
        "{path} needs front matter with `track: user` or `agent`, and `scope: user-global` or `workspace`.",
        "{path} 的 front matter 需要 `track: user` 或 `agent`，以及 `scope: user-global` 或 `workspace`。",
    ),
    "entry_workspace": (
        "{path} has `scope: workspace` but no `workspace:` line with the project's path.",
        "{path} 写了 `scope: workspace`，但缺少给出项目路径的 `workspace:` 一行。",
    ),
    "note_date": (
        '{path}: the date "{value}" is unclear, so the note is sorted by its name or file time. Write it as YYYY-MM-DD.',
        "{path}：日期“{value}”不明确，暂按文件名或文件时间排序。请写成 YYYY-MM-DD。",
    ),
    "persona_preset": (
        '{path}: there is no preset "{value}". Use one of: {known}.',
        "{path}：没有名为“{value}”的预设。可选：{known}。",
    ),
    "persona_enabled": (
        '{path}: `enabled` must be true or false, not "{value}".',
        "{path}：`enabled` 只能是 true 或 false，不能是“{value}”。",
    ),
    "stray": (
        "{path} is not read. Only `.md` files with UTF-8 names directly in {folder}/ are; move or rename it.",
        "{path} 未被读取。只读取直接放在 {folder}/ 下、文件名为 UTF-8 的 `.md` 文件；请移动或改名。",
    ),
    "misnamed": (
        "{path} is not read. Rename it to {proper}.",
        "{path} 未被读取。请改名为 {proper}。",
    ),
    "ledger_set_aside": (
        "The ledger was damaged, and a new one has been started. Memory and the queue are intact; older audit rows are in {path}. Delete that file to clear this message.",
        "账本已损坏，已另建新账本。记忆和待批队列完好；旧的审计记录在 {path}。删除该文件即可消除此提示。",
    ),
    "request_damaged": (
        "The request in {path} cannot be read. Delete the file.",
        "无法读取 {path} 中的请求。请删除该文件。",
    ),
    "keeps_changing": (
        "Another program keeps changing {path}. Nothing was written; try again.",
        "另一个程序正在不断修改 {path}。没有写入任何内容，请重试。",
    ),
    "exists": ("{path} exists already. Choose another name.", "{path} 已存在。请换一个名字。"),
    # Settings
    "yaml": (
        "{path}, line {line}: not valid YAML ({cause}).",
        "{path} 第 {line} 行：不是有效的 YAML（{cause}）。",
    ),
    "yaml_size": ("{path} is too large or too deeply nested.", "{path} 过大或嵌套过深。"),
    "yaml_twice": (
        "{path}, line {line}: `{key}` is given twice. Keep one.",
        "{path} 第 {line} 行：`{key}` 出现了两次。请只保留一个。",
    ),
    "setting_mapping": (
        '{path}: `{key}` must hold `name: value` lines, with an ASCII colon and a space, not "{value}".',
        "{path}：`{key}` 下应是 `名称: 值`（英文冒号加空格），而不是“{value}”。",
    ),
    "setting_unknown": (
        "{path}: there is no setting `{key}`. Did you mean `{nearest}`? No write is applied until this is mended.",
        "{path}：没有 `{key}` 这个设置，是想写 `{nearest}` 吗？改正之前不会执行任何写入。",
    ),
    "setting_choice": (
        '{path}: `{key}` must be one of {known}, not "{value}".',
        "{path}：`{key}` 只能是 {known} 之一，不能是“{value}”。",
    ),
    "setting_number": (
        '{path}: `{key}` must be a whole number of at least {lowest}, not "{value}".',
        "{path}：`{key}` 必须是不小于 {lowest} 的整数，不能是“{value}”。",
    ),
    "patch_shape": (
        "{path} must be a YAML list of patch rows. It has been left as it is.",
        "{path} 必须是由补丁行组成的 YAML 列表。文件未被改动。",
    ),
    "patch_by_hand": (
        "In {path}, the dshmem row shares its `insert` with other rows. Remove it by hand.",
        "{path} 中 dshmem 一行与其他行共用一个 `insert`。请手动删除。",
    ),
    # Input
    "type": ("`{name}` must be of type {expected}.", "`{name}` 的类型必须是 {expected}。"),
    "empty": ("`{name}` is required and must not be empty.", "`{name}` 必填，且不能为空。"),
    "negative": ("`{name}` must not be negative.", "`{name}` 不能是负数。"),
    "choice": (
        '`{name}` must be one of {known}, not "{value}".',
        "`{name}` 只能是 {known} 之一，不能是“{value}”。",
    ),
    "unknown_argument": (
        "{tool} has no argument `{name}`. It takes: {known}.",
        "{tool} 没有 `{name}` 参数。可用参数：{known}。",
    ),
    "not_text": (
        "`{name}` holds a NUL or a broken character, which a text file cannot.",
        "`{name}` 含有 NUL 或残缺字符，无法存入文本文件。",
    ),
    "too_many_bytes": (
        "`{name}` is over the limit of {limit:,} bytes. Split it or shorten it.",
        "`{name}` 超过 {limit:,} 字节的上限。请拆分或缩短。",
    ),
    "too_long": (
        "`{name}` has {size:,} characters, and the limit is {limit:,}. Shorten it.",
        "`{name}` 有 {size:,} 个字符，上限是 {limit:,}。请缩短。",
    ),
    "too_many": (
        "There are {count:,} {name}, and the limit is {limit:,}.",
        "{name} 共 {count:,} 个，上限是 {limit:,}。",
    ),
    "tag": (
        "Each tag must have 1 to {limit} characters, and no line break or control character.",
        "每个标签须为 1 到 {limit} 个字符，且不含换行或控制字符。",
    ),
    "matches": (
        "`matches` must list 1 to {limit} substrings, one for each entry to merge.",
        "`matches` 须列出 1 到 {limit} 个子串，每个对应一条要合并的条目。",
    ),
    "same_match": (
        "Two of `matches` pick the same entry. Give one for each entry.",
        "`matches` 中有两项指向同一条目。每条条目只写一项。",
    ),
    "section_in_text": (
        "The text would change the page's sections. Use `###` for headings inside a section, and close every code fence.",
        "这段文字会改变核心页的分节。分节内的标题请用 `###`，并闭合所有代码块。",
    ),
    "section_exists": ('There is a section "{section}" already.', "已经有名为“{section}”的分节。"),
    "no_custom_text": (
        "There is no custom persona text yet. Write one first.",
        "还没有自定义风格文本。请先写一段。",
    ),
    "would_damage": ("The result could not be read back: {cause}", "写入后将无法读回：{cause}"),
    "no_single_text": (
        "This request has no single text to edit. Approve it or reject it.",
        "此请求没有可供编辑的单段文字。请批准或拒绝。",
    ),
    "no_agent": (
        "A write needs the agent that it is made for: pass `{{agent}}`.",
        "写入需要指明所属的 agent：请传入 `{{agent}}`。",
    ),
    # Finding things
    "no_note": (
        'There is no note "{id}". Find its id with memory_search or memory_list.',
        "没有笔记“{id}”。可用 memory_search 或 memory_list 查找 id。",
    ),
    "no_entry": ("The entry {id} no longer exists.", "条目 {id} 已不存在。"),
    "no_item": ('No note, entry or section is named "{id}".', "没有名为“{id}”的笔记、条目或分节。"),
    "no_section": (
        'There is no section "{section}". The page has: {known}. `append` creates one.',
        "没有“{section}”分节。现有：{known}。用 `append` 可新建。",
    ),
    "ambiguous": (
        '"{match}" fits more than one. Give more of it:\n{listing}',
        "“{match}”匹配到不止一项，请写得更完整：\n{listing}",
    ),
    "no_audit_row": ("There is no audit row {seq}.", "没有第 {seq} 条审计记录。"),
    "no_request": ('No request "{id}" is pending.', "没有待批的请求“{id}”。"),
    "already_decided": (
        "Request {id} has been decided already: {outcome}.",
        "请求 {id} 已有结果：{outcome}。",
    ),
    # Budgets
    "budget_layer": (
        "{track}/{scope} would hold {needed} of {limit} characters ({used} now). Make room with consolidate or remove, or save this as a note with memory_write. Its entries:{listing}",
        "{track}/{scope} 将达到 {needed} 字，上限 {limit}（现有 {used}）。请用 consolidate 或 remove 腾出空间，或用 memory_write 存为笔记。现有条目：{listing}",
    ),
    "budget_core": (
        "The core page would hold {needed} of {limit} characters ({used} now). Shorten a section with replace, or save this as a note with memory_write. Its sections:{listing}",
        "核心页将达到 {needed} 字，上限 {limit}（现有 {used}）。请用 replace 精简分节，或用 memory_write 存为笔记。现有分节：{listing}",
    ),
    "budget_persona": (
        "The persona text has {needed} characters, and the limit is {limit}. Shorten it.",
        "风格文本有 {needed} 字，上限是 {limit}。请缩短。",
    ),
    # The gate
    "denied_off": (
        "Not saved: writes of this kind are turned off. Do not retry; tell the user if it matters.",
        "未保存：这类写入已被关闭。不要重试；如有必要请告知用户。",
    ),
    "denied_rejected": (
        "Not saved: the user rejected it. Do not send it again.",
        "未保存：用户拒绝了。不要再次发送。",
    ),
    "denied_rejected_why": (
        "Not saved: the user rejected it, saying: {reason}",
        "未保存：用户拒绝了，理由是：{reason}",
    ),
    "disabled": (
        "Memory is turned off by `enabled: false` in config.yaml.",
        "记忆功能已被 config.yaml 中的 `enabled: false` 关闭。",
    ),
    "queue_full": (
        "Not saved: {limit} requests are waiting already. Ask the user to review them in dshmem-tui.",
        "未保存：已有 {limit} 个请求在等待。请提醒用户到 dshmem-tui 中处理。",
    ),
    "stale": (
        "The target of {id} has changed since it was shown, so nothing was applied. Approve again to apply this:\n{diff}",
        "{id} 的目标在展示之后有变动，因此未执行。再次批准将执行如下改动：\n{diff}",
    ),
    "left_flagged": ("flagged", "有警示"),
    "left_stale": ("its target has changed", "目标已变动"),
    "changed_meanwhile": (
        "The same lines were changed by someone else meanwhile, so nothing was saved.",
        "同一处内容刚被别人改过，因此没有保存。",
    ),
    "undo_collides": (
        "Cannot undo: the same part of {path} has been changed since. Undo the later change first.",
        "无法撤销：{path} 的同一处后来又被改过。请先撤销后面的改动。",
    ),
    "nothing_to_undo": ("There is nothing to undo.", "没有可撤销的操作。"),
    "already_undone": ("Row {seq} has been undone already.", "第 {seq} 条已经撤销过了。"),
    "cannot_undo": (
        "Row {seq} holds nothing that can be taken back.",
        "第 {seq} 条没有可撤销的内容。",
    ),
    # Import and export
    "no_format": (
        'There is no format "{adapterId}". Use one of: {known}.',
        "没有“{adapterId}”这种格式。可选：{known}。",
    ),
    "import_missing": ("{where} does not exist or is not a file.", "{where} 不存在，或不是文件。"),
    "import_size": (
        "{where} is over the limit of {limit:,} bytes.",
        "{where} 超过 {limit:,} 字节的上限。",
    ),
    "import_json": ("{where}: not valid JSON ({cause}).", "{where}：不是有效的 JSON（{cause}）。"),
    "import_field": (
        "{where}: `{field}` is missing or is not text.",
        "{where}：缺少 `{field}`，或它不是文本。",
    ),
    "import_shape": ("{where}: expected {expected}.", "{where}：应为 {expected}。"),
    "import_item": ("Item {where}: {cause}", "第 {where} 项：{cause}"),
    "import_messages": (
        "{where} holds raw chat messages, and making memories of those takes a model. Export the memories from mem0 instead (`get_all`).",
        "{where} 是原始对话消息，从中提取记忆需要模型。请改为从 mem0 导出记忆（`get_all`）。",
    ),
    "import_database": (
        "{where} is not a readable dsh-memento database ({cause}).",
        "{where} 不是可读的 dsh-memento 数据库（{cause}）。",
    ),
    "import_ambiguous": (
        "Cannot tell the format of {where}. Name it with --format: {known}.",
        "无法判断 {where} 的格式。请用 --format 指定：{known}。",
    ),
    "backup_path": (
        "The backup names a file outside the store: {path}",
        "备份中有一个位于记忆库之外的文件：{path}",
    ),
    "bad_adapter": (
        "An adapter needs an id that is not taken, and the functions adapt and export.",
        "适配器需要一个未被占用的 id，以及 adapt 和 export 两个函数。",
    ),
    "host": ("The harness or one of its plugins failed: {cause}", "Harness 或其插件出错：{cause}"),
    "note_elsewhere": (
        "The note \"{id}\" belongs to another project. Pass `allProjects: true` if the user asked for it.",
        "笔记“{id}”属于另一个项目。若是用户要求的，请传 `allProjects: true`。",
    ),
    "no_project": (
        "No other project is recorded as \"{name}\". `dshmem adopt` lists them.",
        "没有记录为“{name}”的其他项目。`dshmem adopt` 可列出全部。",
    ),
    "no_match": (
        "No entry in {layers} contains \"{match}\". List the entries with action query.",
        "{layers} 中没有包含“{match}”的条目。可用 action query 列出条目。",
    ),
    "several_layers": (
        "`matches` pick entries of several layers ({layers}). Merge those of one layer at a time.",
        "`matches` 指向了多个层的条目（{layers}）。请每次只合并同一层的条目。",
    ),
    "unread_section": (
        "You have seen only part of the section \"{section}\". Read all of it first, with memory_read and id \"{section}\".",
        "你只看到了分节“{section}”的一部分。请先用 memory_read（id 为“{section}”）读完它。",
    ),
    "offset": (
        "`offset` is past the end: the text has {size} characters.",
        "`offset` 超出末尾：全文共 {size} 字。",
    ),
    "left_removal": ("it removes something", "它会删除内容"),
    "undo_passed": (
        "{cause}\nThe next undo steps past row {seq}.",
        "{cause}\n下一次撤销将跳过第 {seq} 行。",
    ),
    "forget_grew": (
        "More would be erased than was listed, as memory has changed meanwhile. Nothing was erased; ask again.",
        "记忆刚刚有变动，将抹除的内容多于所列。未抹除任何内容，请重试。",
    ),
    "nothing_to_forget": (
        "\"{id}\" names no note, entry, section, request or unreadable file, now or in the history.",
        "“{id}”不是任何笔记、条目、分节、请求或无法读取的文件，历史记录中也没有。",
    ),
    "forget_by_item": (
        "Row {seq} changed a section, the settings or several items. Name the section or item to forget.",
        "第 {seq} 行改动的是分节、设置或多个项目。请指明要抹除的分节或项目。",
    ),
    "has_lines_under_it": (
        "The lines under that one would end up under another. Edit the section \"{section}\" instead.",
        "这一行下面的几行会因此挂到别的行下。请直接编辑“{section}”一节。",
    ),
}
