"""Syncing, at the command line and in the TUI."""

from dshmem.words import Words

WORDS: Words = {
    "bad_url": (
        "That is not the URL or the folder of a git remote.",
        "这不是 git 远程仓库的 URL 或目录。",
    ),
    "not_set_up": (
        "Sync is not set up. Make an empty private git repository, then run `dshmem sync URL`.",
        "尚未设置同步。请先建一个空的私有 git 仓库，再运行 `dshmem sync URL`。",
    ),
    "in_repository": (
        "The store is inside the git repository {path}, and is left to it. To use `dshmem sync` instead, have that repository ignore the store.",
        "记忆库位于 git 仓库 {path} 之内，由该仓库负责同步。如要改用 `dshmem sync`，请让该仓库忽略记忆库。",
    ),
    "other_use": (
        "That repository holds other things than memory, such as {path}. Use an empty private one.",
        "该仓库存放的不是记忆（例如 {path}）。请使用空的私有仓库。",
    ),
    "no_git": ("Sync needs git, which is not installed.", "同步需要 git，但尚未安装。"),
    "git_failed": (
        "git failed on this machine's copy of the remote. `dshmem sync URL --rejoin` makes a new one.\n{cause}",
        "git 处理本机的远程仓库副本时出错。`dshmem sync URL --rejoin` 可重建副本。\n{cause}",
    ),
    "transfer_failed": (
        "The remote could not be reached, or refused. Nothing is lost. If it needs a password, run `dshmem sync` in a terminal.\n{cause}",
        "无法连接远程仓库，或遭到拒绝。没有内容丢失。如需输入密码，请在终端运行 `dshmem sync`。\n{cause}",
    ),
    "silent": (
        "The remote has not answered for {seconds} s. Nothing is lost.",
        "远程仓库已 {seconds} 秒没有响应。没有内容丢失。",
    ),
    "stopped": ("The sync was stopped. Nothing is lost.", "同步已中止。没有内容丢失。"),
    "under_way": ("Another sync is under way.", "另一次同步正在进行。"),
    "keeps_moving": (
        "Other machines keep getting in first. Sync again.",
        "其他机器不断抢先推送。请再同步一次。",
    ),
    "damaged": (
        "{path} is damaged. Delete it, then run `dshmem sync URL`.",
        "{path} 已损坏。请删除它，再运行 `dshmem sync URL`。",
    ),
    "rejoin_needs_url": ("--rejoin needs the URL.", "--rejoin 需要提供 URL。"),
    "not_a_card": (
        "Only a request that came from another machine has two sides.",
        "只有来自其他机器的请求才有两方内容。",
    ),
    "only_items": (
        "Only an entry or a note can be kept to this machine.",
        "只有条目或笔记可以设为仅限本机。",
    ),
    "level": ("Up to date.", "已是最新。"),
    "received": (
        "Files changed by {machines}: {count}. `dshmem undo {seq}` takes that back.",
        "来自 {machines} 的改动：{count} 个文件。可用 `dshmem undo {seq}` 撤销。",
    ),
    "sent": ("Files sent: {count}.", "已发送 {count} 个文件。"),
    "forgotten": (
        "Forgotten here, as on another machine: {count}. Git history keeps a copy.",
        "已随其他机器抹除 {count} 项。git 历史中仍留有副本。",
    ),
    "waiting": (
        "Waiting for you: {count}. See `dshmem pending`.",
        "有 {count} 项等你决定。见 `dshmem pending`。",
    ),
    "unusable": (
        "Not synced, as it cannot be read as memory: {path}",
        "无法作为记忆读取，未同步：{path}",
    ),
    "kept_credential": (
        "Not sent, as it looks like it holds a credential: {what}",
        "疑似含有凭据，未发送：{what}",
    ),
    "kept_most_gone": (
        "Nothing was sent, as most files ({what}) are gone from this machine. `dshmem sync URL --rejoin` brings them back.",
        "本机的大部分文件（{what}）已不存在，因此未发送任何内容。`dshmem sync URL --rejoin` 可将它们取回。",
    ),
    "ask_credential": ("Send it all the same?", "仍要发送吗？"),
    "ask_most_gone": ("Delete them on every machine instead?", "还是要在所有机器上删除它们？"),
    "needs_yes": (
        "`dshmem sync --yes` sends it all the same.",
        "如仍要发送，请运行 `dshmem sync --yes`。",
    ),
    "stays": (
        "Kept to this machine. The next sync takes it off the others.",
        "已设为仅限本机。下次同步时会从其他机器移除。",
    ),
    "travels": ("Synced like the rest.", "将照常同步。"),
    "url": ("Sync through a git remote", "通过 git 远程仓库同步"),
    "url_hint": (
        "URL of an empty private repository, or of the one that your other machines use",
        "空的私有仓库的 URL，或其他机器所用仓库的 URL",
    ),
    "not_in_demo": ("The demo's memory is not synced", "演示用的记忆不参与同步"),
    "no": ("No", "否"),
    "yes": ("Yes", "是"),
    "summary": ("Synced: {received} in, {sent} out", "已同步：收到 {received}，发出 {sent}"),
    "syncing": ("syncing…", "同步中…"),
    "synced_at": ("synced {when}", "{when} 已同步"),
    "never": ("not synced", "尚未同步"),
    "unsent": ("{count} unsent", "{count} 项未发送"),
    "now_local": ("Kept to this machine", "已设为仅限本机"),
    "now_synced": ("Synced again", "已恢复同步"),
}
