"""What the TUI keeps between runs: unsaved drafts and its theme."""

import json
from contextlib import suppress
from pathlib import Path

from dshmem.domain.text import digest
from dshmem.errors import Json
from dshmem.system import disk


class Scratch:
    def __init__(self, private: Path) -> None:
        self._drafts = private / "drafts"
        self._preferences = private / "preferences.json"

    def drafts(self) -> dict[str, Json]:
        found = (_load(file) for file in sorted(self._drafts.glob("*.json")))
        return {draft["name"]: draft for draft in found if "name" in draft}

    def keep_draft(self, name: str, draft: Json) -> None:
        _save(self._draft_file(name), {**draft, "name": name})

    def drop_draft(self, name: str) -> None:
        disk.remove(self._draft_file(name))

    def _draft_file(self, name: str) -> Path:
        return self._drafts / f"{digest(name)}.json"

    def preferences(self) -> Json:
        return _load(self._preferences)

    def prefer(self, **values: object) -> None:
        _save(self._preferences, self.preferences() | values)


def edit_draft(item_id: str) -> str:
    return f"edit:{item_id}"


def request_draft(request_id: str) -> str:
    return f"request:{request_id}"


def _load(file: Path) -> Json:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads(file.read_bytes()))
    return {}


def _save(file: Path, record: Json) -> None:
    disk.replace(file, json.dumps(record, ensure_ascii=False).encode(errors="replace"))
