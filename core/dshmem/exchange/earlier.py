"""Finds what an earlier import of the same file left in the store."""

from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from dshmem.domain.import_formats import Format
from dshmem.domain.items import Item, of_entry
from dshmem.domain.moves import title_for
from dshmem.domain.records import Entry
from dshmem.exchange.archived import ProjectNotes
from dshmem.exchange.fragments import is_fragment
from dshmem.exchange.incoming import (
    Incoming,
    IncomingEntry,
    IncomingFile,
    IncomingNote,
    MarkdownSection,
    tagged,
)
from dshmem.exchange.lines import bare_lines
from dshmem.exchange.splitting import note_sized


class EarlierCopy(NamedTuple):
    item: Item
    edited: bool


class EarlierImports:
    """Each stored item is given out once, and never a section that the file still holds."""

    def __init__(self, incoming: Incoming) -> None:
        texts = (item.text for item in incoming.items if not isinstance(item, IncomingFile))
        self._still_held = {part for text in texts for part in note_sized(text)}
        self._given: set[str] = set()

    def versions_of(
        self, new: IncomingEntry | IncomingNote, entries: Sequence[Entry], notes: ProjectNotes
    ) -> list[EarlierCopy]:
        """The same section, or the same one-piece file, as it was then."""
        section = new.section if isinstance(new, IncomingEntry) else None
        names_file = bool(new.source.partition(":")[2])
        has_id = isinstance(new, IncomingEntry) and new.id
        if has_id or not names_file or (section and not section.trail):
            return []
        copies = [
            EarlierCopy(of_entry(e), e.version > 1) for e in entries if e.source == new.source
        ]
        copies += [EarlierCopy(n.item, n.edited) for n in notes.by_source.get(new.source, [])]
        if new.source.startswith(Format.PROJECT):  # whose source names one item, not its file
            return self._give(copies)
        if section is None:
            return self._give([*copies, *_copies_without_source(new, entries, notes)])
        return self._give(
            copy
            for copy in copies
            if copy.item.text.startswith(f"{section.caption}:\n")
            and copy.item.text not in self._still_held
        )

    def fragments_of(
        self, section: MarkdownSection, entries: Sequence[Entry], notes: ProjectNotes
    ) -> list[Item]:
        """The unedited bullets and paragraphs into which release 0.1.0 cut this section."""
        if not section.headings and "\n" not in section.body:
            return []
        items = [of_entry(entry) for entry in entries if is_fragment(entry) and entry.version == 1]
        tags = tagged("", section.headings).tags
        for note in notes.by_source.get("", []):
            if (
                note.item.tags == tags
                and not note.edited
                and note.item.title == title_for(note.item.text)
            ):
                items.append(note.item)
        lines = {*bare_lines(section.body), *section.headings}
        copies = (
            EarlierCopy(item, edited=False)
            for item in items
            if item.tags == tags and lines.issuperset(bare_lines(item.text))
        )
        return [copy.item for copy in self._give(copies)]

    def _give(self, copies: Iterable[EarlierCopy]) -> list[EarlierCopy]:
        free = [copy for copy in copies if copy.item.path not in self._given]
        self._given.update(copy.item.path for copy in free)
        return free


def _copies_without_source(
    new: IncomingEntry | IncomingNote, entries: Sequence[Entry], notes: ProjectNotes
) -> list[EarlierCopy]:
    """A topic file as release 0.1.0 stored it, without saying which file it came from."""
    if isinstance(new, IncomingEntry):
        same = (e for e in entries if e.source == Format.CLAUDE and e.tags == new.tags)
        return [EarlierCopy(of_entry(entry), entry.version > 1) for entry in same]
    titles = {title_for(new.title), title_for(PurePosixPath(new.source.partition(":")[2]).stem)}
    return [
        EarlierCopy(note.item, note.edited)
        for title in sorted(titles)
        for note in notes.by_title.get(title, [])
        if not note.source and new.file_body and note.item.text.endswith(new.file_body)
    ]


def make_up(section: MarkdownSection, fragments: Sequence[Item]) -> bool:
    """Whether entries among the fragments hold every line of the section."""
    held = {line for item in fragments if item.layer for line in bare_lines(item.text)}
    return held.issuperset(bare_lines(section.body))
