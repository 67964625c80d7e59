"""Finds what an earlier import of the same file left in the store."""

from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from dshmem.domain.frontmatter import Document
from dshmem.domain.import_formats import Format
from dshmem.domain.items import Item, of_entry
from dshmem.domain.moves import title_for
from dshmem.domain.records import Entry
from dshmem.exchange.archived import ProjectNotes, StoredNote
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
from dshmem.exchange.project import as_shared, first_source
from dshmem.exchange.splitting import note_sized


class EarlierCopy(NamedTuple):
    item: Item
    edited: bool
    is_current: bool = False  # the file holds it as it would be exported now


class EarlierImports:
    """Each stored item is given out once, and never a section that the file still holds."""

    def __init__(self, incoming: Incoming) -> None:
        texts = (item.text for item in incoming.items if not isinstance(item, IncomingFile))
        self._still_held = {part for text in texts for part in note_sized(text)}
        self._given: set[str] = set()
        self._original_notes: dict[str, EarlierCopy] | None = None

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
            return self._give(copies + self._originals_of(new, entries, notes))
        if section is None:
            return self._give([*copies, *_copies_without_source(new, entries, notes)])
        return self._give(
            copy
            for copy in copies
            if copy.item.text.startswith(f"{section.caption}:\n")
            and copy.item.text not in self._still_held
        )

    def _originals_of(
        self, new: IncomingEntry | IncomingNote, entries: Sequence[Entry], notes: ProjectNotes
    ) -> list[EarlierCopy]:
        """What a shared item was exported from, where the file has come back to its author."""
        if self._original_notes is None:
            self._original_notes = {
                first_source(note.item): EarlierCopy(note.item, note.edited or _is_handmade(note))
                for note in notes.stored
                if not note.source.startswith(Format.PROJECT)
            }
        originals = {
            first_source(of_entry(e)): EarlierCopy(of_entry(e), e.version > 1) for e in entries
        }
        original = originals.get(new.source) or self._original_notes.get(new.source)
        if original is None:
            return []
        shared = as_shared(original.item, new.place)
        title = new.title if isinstance(new, IncomingNote) else shared.title
        # What the export masked would be lost in an update.
        edited = original.edited or shared.text != original.item.text
        return [
            EarlierCopy(original.item, edited, (shared.title, shared.text) == (title, new.text))
        ]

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


def _is_handmade(note: StoredNote) -> bool:
    """A teammate may have given a file of their own the same name, so it is never replaced."""
    return not Document(f"---\n{note.front_matter}\n---\n").get("id")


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
