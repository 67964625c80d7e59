"""What is kept between runs besides memory: unsaved drafts and the TUI's theme."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from dshmem.domain.drafts import DraftKind, DraftSubject, EditorText, KeptDraft
from dshmem.domain.text import digest
from dshmem.errors import Json
from dshmem.store.files.drafts import DraftFiles, OpenDraft
from dshmem.system import disk


class Scratch:
    def __init__(self, private: Path) -> None:
        self._drafts = private / "drafts"
        self._preferences = private / "preferences.json"

    def drafts(self) -> dict[str, KeptDraft]:
        """By id, newest first."""
        records = sorted(self._drafts.glob("*.json"), key=_modified, reverse=True)
        found = (DraftFiles(self._drafts, record.stem).read() for record in records)
        return {draft.id: draft for draft in found if draft}

    def open_draft(
        self,
        subject: DraftSubject,
        heading: str,
        fits: Callable[[EditorText], bool] = lambda _: True,
    ) -> OpenDraft:
        """The newest draft for this subject that fits and is in no other editor, or a new one."""
        for kept in self.drafts().values():
            if kept.subject == subject and fits(kept.values) and (draft := self.resume_draft(kept)):
                return draft
        return OpenDraft(DraftFiles.new(self._drafts, subject.name), subject, heading)

    def resume_draft(self, kept: KeptDraft) -> OpenDraft | None:
        draft = OpenDraft(DraftFiles(self._drafts, kept.id), kept.subject, kept.heading)
        return draft if draft.resume() else None

    def remove_draft(self, draft_id: str) -> None:
        DraftFiles(self._drafts, draft_id).remove()

    def drop_draft(self, name: str) -> None:
        """Every draft for the subject of that name."""
        for file in self._drafts.glob(f"{digest(name)}*"):
            DraftFiles(self._drafts, file.stem).remove()

    def preferences(self) -> Json:
        return _load(self._preferences)

    def prefer(self, **values: object) -> None:
        _save(self._preferences, self.preferences() | values)


def request_draft(request_id: str) -> str:
    return DraftSubject(DraftKind.REQUEST, request_id).name


def _modified(file: Path) -> float:
    with suppress(FileNotFoundError):  # saved or discarded just now
        return file.stat().st_mtime
    return 0


def _load(file: Path) -> Json:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads(file.read_bytes()))
    return {}


def _save(file: Path, record: Json) -> None:
    disk.replace(file, json.dumps(record, ensure_ascii=False).encode(errors="replace"))
