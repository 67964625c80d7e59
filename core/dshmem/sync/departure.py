"""What is sent: the files, less all that stays on this machine or waits for a person."""

from collections.abc import Collection, Mapping

from dshmem.domain.credentials import credentials_in
from dshmem.domain.files import TOP_FILES
from dshmem.domain.frontmatter import Document
from dshmem.domain.intent import Action
from dshmem.domain.page import PAGE
from dshmem.domain.parts import Part, parts_of, with_parts
from dshmem.domain.screening import masked
from dshmem.domain.syncing import KeptBack, WhyKept
from dshmem.domain.text import decode, digest
from dshmem.store.files.markers import dump_marker
from dshmem.store.formats.parsing import is_local, items_in
from dshmem.store.ledger.audit import Audit
from dshmem.sync.forgets import Forgets
from dshmem.sync.remote import Snapshot, is_readable, marker_path, travels
from dshmem.sync.repository import blob_id

_FEW_FILES = 5


class Departure:
    """`allowed` holds the seals that the person has said yes to."""

    def __init__(
        self, head: Snapshot, forgets: Forgets, waiting: Collection[Part], allowed: Collection[str]
    ) -> None:
        self._head, self._forgets, self._waiting, self._allowed = head, forgets, waiting, allowed
        self.files: dict[str, bytes | None] = {
            marker_path(marker.id): dump_marker(marker.as_sent) for marker in forgets.unsent
        }
        self.kept_back: list[KeptBack] = []
        self.left: set[str] = set()  # the files that what is kept back is in
        self.unusable: list[str] = []

    def gather(self, live: Mapping[str, bytes | None]) -> None:
        tree = self._head.ids(live)
        differing = {
            path: data
            for path, data in live.items()
            if (None if data is None else blob_id(data)) != tree.get(path)
        }
        self._head.load(differing)
        for path, data in differing.items():
            # What others wrote may be in a file that is damaged on the remote, so it stays.
            if data is not None and (self._head.is_unusable(path) or not is_readable(path, data)):
                self.unusable.append(path)
            else:
                self._gather_file(path, None if is_local(path, data) else data)

    def _gather_file(self, path: str, file: bytes | None) -> None:
        mine, theirs = parts_of(path, file), self._head.parts(path)
        sent = self._forgets.surviving(theirs)
        held = {
            part: sent.get(part)
            for part in mine | theirs
            if part in self._waiting or self._lacks_a_yes(part, mine.get(part), sent.get(part))
        }
        outgoing = with_parts(path, file, held)
        parts = parts_of(path, outgoing)
        if parts != theirs or (parts and not held):
            self.files[path] = outgoing if parts else None

    def _lacks_a_yes(self, part: Part, mine: bytes | None, theirs: bytes | None) -> bool:
        if mine is None or mine == theirs or _secrets(part, mine) <= _secrets(part, theirs):
            return False
        seal = blob_id(mine)
        if seal not in self._allowed:
            what = f"{PAGE} ## {part.section}" if part.section else part.path
            self.kept_back.append(KeptBack(WhyKept.CREDENTIAL, seal, masked(what)))
            self.left.add(part.path)
        return seal not in self._allowed

    def check_removals(self, audit: Audit) -> None:
        """A folder that was lost or emptied must not empty every other machine."""
        removed = {path for path, data in self.files.items() if data is None}
        gone = [path for path in removed - self._forgets.paths() if not _was_meant(audit, path)]
        if len(gone) < _FEW_FILES:
            return
        stored = sum(travels(path) and path not in TOP_FILES for path in self._head.tree)
        seal = digest("\n".join(sorted(gone)))
        if len(gone) * 2 > stored and seal not in self._allowed:
            self.kept_back.append(KeptBack(WhyKept.MOST_GONE, seal, f"{len(gone)}/{stored}"))
            self.left.update(self.files)
            self.files = {}


def _was_meant(audit: Audit, path: str) -> bool:
    """Undoing a join removes all that the other machines brought, and may mean only here."""
    return any(row.action not in (Action.EXTERNAL, Action.UNDO) for row in audit.touching(path, 1))


def _secrets(part: Part, data: bytes | None) -> set[str]:
    if data is None:
        return set()
    whole = decode(data, part.path)
    title = next((item.title for item in items_in(part.path, data)), "")
    document = Document(whole)
    # Front matter is full of ids, which under a title like "API key" would look like one.
    texts = [(whole, title)]
    if part.path != PAGE:
        texts = [(document.body, title), (document.front_matter, "")]
    return {text[start:end] for text, under in texts for start, end in credentials_in(text, under)}
