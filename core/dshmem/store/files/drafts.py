"""The files of unsaved drafts. Each editor has a draft to itself.

A draft is `<id>.json`. While an editor has it open, that editor holds `<id>.lock`. $EDITOR works
on `<id>.editing/text.md`, which is the draft's text for as long as it is there: so the text
outlives a terminal that is closed, and never lies in the temp folder.
"""

import json
import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self

from dshmem.domain.drafts import DraftKind, DraftSubject, EditorText, KeptDraft
from dshmem.domain.text import decode, digest, trim
from dshmem.errors import DshmemError
from dshmem.store.files.lock import file_lock
from dshmem.system import disk

if TYPE_CHECKING:
    from filelock import BaseFileLock

_TEXT = "text.md"
_RESCUED = "text.md.save*"  # where nano puts its buffer when the terminal closes


class DraftFiles:
    """The files of one draft."""

    def __init__(self, folder: Path, draft_id: str) -> None:
        self.id = draft_id
        self.record = folder / f"{draft_id}.json"
        self.lock = folder / f"{draft_id}.lock"
        self.editing = folder / f"{draft_id}.editing"

    @classmethod
    def new(cls, folder: Path, name: str) -> Self:
        return cls(folder, f"{digest(name)}-{os.urandom(4).hex()}")

    def read(self) -> KeptDraft | None:
        try:
            record = json.loads(self.record.read_bytes())
            kind, _, reference = record["name"].partition(":")
            subject, values = (
                DraftSubject(DraftKind(kind), reference),
                EditorText(*record["values"]),
            )
        except (OSError, ValueError, TypeError, KeyError):
            return None
        if values.tags is not None:
            values = values._replace(tags=tuple(values.tags))
        with suppress(OSError, DshmemError):
            if left := self._texts_left():
                values = values._replace(text=_text_of(max(left, key=os.path.getmtime)))
        return KeptDraft(self.id, subject, record.get("heading", ""), values)

    def write(self, record: dict[str, object]) -> None:
        disk.replace(self.record, json.dumps(record, ensure_ascii=False).encode(errors="replace"))
        for file in self._texts_left():
            disk.remove(file)
        with suppress(OSError):  # it stays if it holds an editor's own recovery file
            self.editing.rmdir()

    def remove(self) -> None:
        with suppress(FileNotFoundError):
            shutil.rmtree(self.editing)
        disk.remove(self.record)

    def _texts_left(self) -> list[Path]:
        return [*self.editing.glob(_TEXT), *self.editing.glob(_RESCUED)]


def _text_of(file: Path) -> str:
    return trim(decode(file.read_bytes(), str(file)))


class OpenDraft:
    """One editor's draft. Nothing is on disk until there is something to keep."""

    def __init__(self, files: DraftFiles, subject: DraftSubject, heading: str) -> None:
        self.kept: EditorText | None = None
        self._files, self._subject, self._heading = files, subject, heading
        self._lock: BaseFileLock | None = None

    def resume(self) -> bool:
        """Take up what was kept. False if it is gone, or another editor has it open."""
        try:
            self._hold()
        except TimeoutError:
            return False
        if found := self._files.read():
            self.kept = found.values
        else:
            self.close()
        return found is not None

    def _hold(self) -> None:
        if self._lock is None:
            disk.make_folder(self._files.lock.parent)
            lock = file_lock(self._files.lock, thread_local=False)
            lock.acquire(blocking=False)
            self._lock = lock

    def keep(self, values: EditorText) -> None:
        self._hold()
        self._files.write({"name": self._subject.name, "heading": self._heading, "values": values})
        self.kept = values

    def discard(self) -> None:
        self._files.remove()
        self.kept = None

    def edit_outside(self, values: EditorText) -> str | None:
        """Run $EDITOR on the text. What it saved is returned and kept; None if it saved nothing."""
        import click

        before, file = self.kept, self._files.editing / _TEXT
        self.keep(values)
        disk.make_folder(file.parent)
        disk.write(file, f"{values.text}\n".encode())
        os.utime(file, (0, os.path.getmtime(file) - 2))  # some disks count in steps of two seconds
        untouched = os.path.getmtime(file)
        try:
            click.edit(filename=str(file))
        finally:
            edited = None if os.path.getmtime(file) == untouched else _text_of(file)
            if edited is not None:
                self.keep(values._replace(text=edited))
            elif before is not None:
                self.keep(before)
            else:
                self.discard()
        return edited

    def close(self) -> None:
        if self._lock:
            self._lock.release()
            self._lock = None
            with suppress(OSError):
                disk.remove(self._files.lock)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
