"""Turns a plan into the gate's steps."""

from dataclasses import replace

from dshmem.domain.frontmatter import Document
from dshmem.domain.intent import remove
from dshmem.domain.limits import MAX_TITLE_CHARS
from dshmem.domain.steps import AddEntry, AddNote, Provenance, RestoreFile, Step
from dshmem.domain.syncing import tags_after
from dshmem.domain.text import digest, one_line
from dshmem.exchange.incoming import IncomingEntry, IncomingFile, IncomingItem, IncomingNote
from dshmem.exchange.plan import Fate, ImportPlan, PlannedItem
from dshmem.exchange.splitting import note_sized

# Front matter by which a later import knows its own note, and that nobody has edited it.
IMPORTED_FROM, IMPORTED_DIGEST = "imported_from", "imported_digest"


def steps_of(plan: ImportPlan) -> list[Step]:
    steps: list[Step] = []
    for planned in plan.items:
        if planned.fate is not Fate.KNOWN:
            steps += [*remove(planned.replaces), *_adding(_as_stored(planned))]
    return steps


def _as_stored(planned: PlannedItem) -> IncomingItem:
    item = planned.stored_as
    if isinstance(item, IncomingFile):
        return item
    old_tags = (tag for old in planned.replaces for tag in old.tags)
    return replace(item, tags=tags_after(old_tags, item.tags))


def _adding(item: IncomingItem) -> list[Step]:
    match item:
        case IncomingFile():
            return [RestoreFile(item.path, item.data)]
        case IncomingEntry():
            return [_entry_step(item)]
        case IncomingNote():
            parts = note_sized(item.text)
            if len(parts) == 1:
                return [_note_step(item, item.title, item.text)]
            title = one_line(item.title, MAX_TITLE_CHARS - 20)
            return [
                _note_step(item, f"{title} ({number}/{len(parts)})", text)
                for number, text in enumerate(parts, 1)
            ]


def _entry_step(entry: IncomingEntry) -> AddEntry:
    provenance = Provenance(
        entry.source, entry.id, entry.session, entry.version or 1, entry.created, entry.updated
    )
    return AddEntry(entry.layer, entry.place, entry.text, entry.tags, provenance)


def _note_step(note: IncomingNote, title: str, text: str) -> Step:
    front_matter = note.front_matter
    if note.source:
        document = Document(f"---\n{front_matter}\n---\n" if front_matter else "")
        marks = {IMPORTED_FROM: note.source, IMPORTED_DIGEST: digest(text)}
        front_matter = Document(document.edited(marks)).front_matter
    return AddNote(title, text, note.tags, note.place, note.created, note.updated, front_matter)
