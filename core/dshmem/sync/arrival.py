"""Merges what the remote has gained since the base into a draft of the files."""

from collections.abc import Iterable

from dshmem.domain.files import TOP_FILES, Change
from dshmem.domain.flags import Flag
from dshmem.domain.markers import created_of
from dshmem.domain.merging import merge_part
from dshmem.domain.page import PAGE
from dshmem.domain.parts import Part, parts_of, templates, with_parts
from dshmem.domain.screening import flags_of
from dshmem.domain.steps import Reconcile
from dshmem.gate.draft import Draft
from dshmem.store.formats.parsing import effects_of, is_local, parse_file
from dshmem.sync.cards import reconciling
from dshmem.sync.forgets import Forgets
from dshmem.sync.remote import Snapshot
from dshmem.sync.twins import fold_twins, move_aside


class Arrival:
    def __init__(self, draft: Draft, base: Snapshot, head: Snapshot, forgets: Forgets) -> None:
        self._draft, self._base, self._head, self._forgets = draft, base, head, forgets
        self.cards: dict[Reconcile, list[Flag]] = {}
        self.unusable: list[str] = []

    def merge(self, paths: set[str], waiting: Iterable[Reconcile], unsent: Iterable[str]) -> None:
        """A part that has a card is merged afresh, from where the two sides parted."""
        parted = {step.part: step.base for step in waiting}
        for path in sorted(paths | self._forgets.paths() | {part.path for part in parted}):
            if self._head.is_unusable(path):
                self.unusable.append(path)
            else:
                self._merge_file(path, {p: data for p, data in parted.items() if p.path == path})
        if arrived := [one.path for one in self._draft.changes if one.path in self._head.tree]:
            known = self._base.tree.keys() | self._head.tree.keys() | set(TOP_FILES)
            fold_twins(self._draft, arrived, (path for path in unsent if path not in known))

    def _merge_file(self, path: str, parted: dict[Part, bytes | None]) -> None:
        file, their_file = self._draft.read(path), self._head.file(path)
        parse_file(path, file)  # nothing is merged into a damaged file
        is_new_page = path == PAGE and path not in self._base.tree and file in templates()
        base = parts_of(path, file) if is_new_page and their_file else self._base.parts(path)
        old = {
            part: data
            for part, data in {**base, **parted}.items()
            if data is not None and not self._forgets.ended(part, data)
        }
        sent = self._head.parts(path)
        theirs = self._forgets.surviving(sent)
        if theirs and theirs != old and file and self._is_another_item(path, file, old, theirs):
            move_aside(self._draft, path, file)
            file, old = None, {}
        elif is_local(path, file):
            return
        mine, taken = parts_of(path, file), {}
        for part in theirs | old:
            merged = merge_part(part, old.get(part), mine.get(part), theirs.get(part))
            if merged.data == mine.get(part):
                continue
            flags = flags_of(effects_of([Change(path, mine.get(part), merged.data)]))
            flags += [Flag.CLASH] * merged.clashed
            # Only the words tell that it is the forgotten item, so a person decides.
            if merged.data and not (old or mine) and self._forgets.has_twin(part, merged.data):
                flags.append(Flag.FORGOTTEN)
            if flags:
                self.cards[reconciling(part, old.get(part), theirs.get(part))] = flags
            else:
                taken[part] = merged.data
        after = with_parts(path, file, taken)
        if sent and their_file != self._base.file(path) and parts_of(path, after) == sent:
            after = their_file  # with its order and spacing
        parse_file(path, after)
        self._draft.write(path, after)

    @staticmethod
    def _is_another_item(
        path: str, file: bytes, old: dict[Part, bytes], theirs: dict[Part, bytes]
    ) -> bool:
        """One that stays on this machine, or a note that was given the same id by chance."""
        part = Part(path)
        if path in TOP_FILES or not parts_of(path, file):
            return False
        own, other = created_of(part, file), created_of(part, theirs[part])
        # An edit dates a note that had no date.
        unrelated = own != other and file != old.get(part) and not (old and "" in (own, other))
        return unrelated or is_local(path, file)
