"""What is wrong with the store or its disk, and what to do about it."""

from dshmem.words import Words

WORDS: Words = {
    "missing": (
        "Memory is unavailable: {path} is missing or empty. If it was moved, or its drive is not mounted, bring it back. Otherwise `dshmem init` starts afresh, and `dshmem init --restore` puts back the files as they were last seen.",
        "记忆不可用：{path} 不存在或为空。如果它被移走，或所在磁盘未挂载，请先恢复。否则可用 `dshmem init` 重新开始，或用 `dshmem init --restore` 还原最后见到的文件。",
    ),
    "dangling": (
        "Memory is unavailable: {path} is a link to {target}, which is missing. If that was moved, or its drive is not mounted, bring it back. Otherwise `dshmem init` starts afresh, and `dshmem init --restore` puts back the files as they were last seen.",
        "记忆不可用：{path} 链接到 {target}，但后者不存在。如果它被移走，或所在磁盘未挂载，请先恢复。否则可用 `dshmem init` 重新开始，或用 `dshmem init --restore` 还原最后见到的文件。",
    ),
    "dangling_file": (
        "{path} is a link to a file that is missing. Bring that back, or delete the link.",
        "{path} 链接到的文件不存在。请恢复该文件，或删除此链接。",
    ),
    "in_place": ("The store is in place at {path}. Nothing was changed.", "记忆库就在 {path}。没有任何改动。"),
    "started": ("Started afresh in {path}.", "已在 {path} 重新开始。"),
    "restored": ("Put the last seen files back in {path}.", "已把最后见到的文件还原到 {path}。"),
    "disk_full": (
        "The disk that holds {path} is full ({cause}). Nothing was changed. Free some space and try again.",
        "{path} 所在的磁盘已满（{cause}）。没有任何改动。请腾出空间后重试。",
    ),
    "saved_in_part": (
        "The change is saved, but what follows it failed at {path}: {cause}. The next command that can write finishes it.",
        "改动已保存，但收尾工作在 {path} 失败：{cause}。下一条能写入的命令会完成它。",
    ),
    "erased_in_part": (
        "The item is erased from memory, but copies may remain on disk, because wiping failed at {path}: {cause}. The next command that can write finishes it.",
        "该项已从记忆中抹除，但清理在 {path} 失败：{cause}，磁盘上可能仍有残留。下一条能写入的命令会完成清理。",
    ),
    "reverted_in_part": (
        "The change failed part way, at {path}: {cause}. Some files are changed for now; the next command that can write puts them back.",
        "改动进行到一半时在 {path} 失败：{cause}。部分文件暂时已被改动；下一条能写入的命令会将其还原。",
    ),
    "conflict_copy": (
        "{path} is a conflict copy left by a sync tool or git, and is not used. Merge what you want from it and delete it, or give it a name of its own.",
        "{path} 是同步工具或 git 留下的冲突副本，未被使用。请合并所需内容后删除它，或给它另起名字。",
    ),
    "note_markers": (
        "{path} has git conflict markers at line {line}, and is not used until they are resolved. If they are meant as text, put them in a code fence.",
        "{path} 第 {line} 行有 git 冲突标记，解决之前不会使用它。如果它们本就是正文，请放进代码块。",
    ),
    "markers_in_text": (
        "The text holds a git conflict at line {line}. Put it in a code fence.",
        "正文第 {line} 行有 git 冲突标记。请把它放进代码块。",
    ),
    "broken_front_matter": (
        "{path} is not read, as its front matter is broken. It must begin the file, between two `---` lines.",
        "{path} 的 front matter 已损坏，因此未被读取。它必须位于文件开头，并夹在两行 `---` 之间。",
    ),
}
