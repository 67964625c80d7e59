"""Tells the copies that sync tools and git leave when two versions of a file collide."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from dshmem.domain.files import ENTRIES, FOLDERS, TOP_FILES, id_of
from dshmem.domain.frontmatter import Document
from dshmem.domain.text import decode
from dshmem.errors import DshmemError, unreadable

# Names that say what they are.
_MARKED = re.compile(
    r"[(（][^()（）]*(?:conflicted copy"  # Dropbox, Nextcloud
    r"|(?:case|sync|encoding) conflict|SFConflict"
    r"|[冲衝]突的?(?:副本|複本|文件|拷贝)|(?:大小写|同步)冲突)"
    r"|\.sync-conflict-"  # Syncthing
    r"|[-_](?:conflict|NSConflict|冲突(?:文件|副本)?)[-_].*\d{8}"  # ownCloud and others
    r"|(?-i:-(?:DESKTOP|LAPTOP)-[A-Z0-9]{7,8})(?:-\d+)?\.\w+$"  # OneDrive, on a PC as it was sold
    r"|(?-i:[._](?:BACKUP|BASE|LOCAL|REMOTE)[._])\d+\.\w+$"  # git mergetool
    r"|\.(?:md|yaml)(?:\.orig|\.rej|~.+)$",  # git
    re.IGNORECASE,
)
# What iCloud, Google Drive and OneDrive add, which a person might add too.
_NUMBER_OR_MACHINE = re.compile(
    r" \d+| ?[(（]\d+[)）]|-[A-Z0-9]*[A-Z][A-Z0-9-]+|-.*(?:Mac|PC|电脑).*"
    r"|(?: -)? ?(?:[Cc]opy|的?副本).*"
)
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_ID_LINE = re.compile(rb"^id: (.+?)\r?$", re.MULTILINE)


def conflict_copy(path: str) -> DshmemError:
    return unreadable("store.conflict_copy", path=path)


def is_marked(name: str) -> bool:
    return bool(_MARKED.search(name))


def is_copy_at_top(name: str) -> bool:
    """Of the page, the persona, the settings or a whole folder."""
    for original in (*TOP_FILES, *FOLDERS):
        stem, ending = os.path.splitext(original)
        added = name.removeprefix(stem).removesuffix(ending)
        if name.startswith(stem) and (is_marked(name) or _NUMBER_OR_MACHINE.fullmatch(added)):
            return True
    return False


def is_copy_in_folder(root: Path, path: str, data: bytes, was_one: Callable[[], bool]) -> bool:
    """A name that does not say so needs an original beside it: `chapter 2.md` is a note.

    A copy stays one when its original goes, or removing an item would bring its copy to life.
    """
    folder, name = path.partition("/")[0], id_of(path)
    if is_marked(path):
        return True
    if folder == ENTRIES and (made_here := _UUID.match(name)):
        return made_here[0] != name
    stems = _entry_stems(name) if folder == ENTRIES else _note_stems(path, data)
    originals = [root / folder / f"{s}.md" for s in stems if s != name and name.startswith(s)]
    return bool(originals) and (any(map(os.path.exists, originals)) or was_one())


def _entry_stems(name: str) -> list[str]:
    return [name[:at] for at in range(1, len(name)) if _NUMBER_OR_MACHINE.fullmatch(name, at)]


def _note_stems(path: str, data: bytes) -> list[str]:
    """A copy of a note still carries the id of its original."""
    plain = _ID_LINE.search(data, 0, 300)
    if plain and plain[1] == id_of(path).encode():  # nearly always, and it spares the parsing
        return []
    try:
        stem = Document(decode(data, path)).get("id")
    except DshmemError:
        return []
    return [stem] if stem else []
