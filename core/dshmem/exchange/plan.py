"""The plan of an import: what becomes of each item, and how that is shown."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from dshmem.domain.delivery import ForeignRow
from dshmem.domain.items import Item
from dshmem.domain.kinds import Kind
from dshmem.domain.outcome import Outcome
from dshmem.domain.request import Request
from dshmem.errors import Json
from dshmem.exchange.incoming import (
    Incoming,
    IncomingEntry,
    IncomingFile,
    IncomingItem,
    IncomingNote,
)
from dshmem.store.formats.parsing import items_in
from dshmem.words import Say

_LISTED = 200
_NOTE_CHARS_SHOWN = 2000


class Fate(StrEnum):
    ADD = "add"
    UPDATE = "update"  # takes the place of what an earlier import of the file left
    OVERFLOW = "overflow"  # an entry that becomes a note, for want of room
    DIFFERS = "differs"  # kept as a note beside the stored one, which has changed
    KNOWN = "known"

    def label(self, say: Say) -> str:
        return say(f"exchange.fate_{self}")


class PlannedItem(NamedTuple):
    fate: Fate
    stored_as: IncomingItem
    replaces: Sequence[Item] = ()

    @property
    def item(self) -> Item:
        match self.stored_as:
            case IncomingEntry() as entry:
                return Item(
                    Kind.ENTRY, "", "", entry.text, "", entry.tags, entry.layer, entry.place
                )
            case IncomingNote() as note:
                return Item(Kind.NOTES, "", "", note.text, note.title, note.tags, None, note.place)
            case IncomingFile(path, data):
                items = items_in(path, data)
                if len(items) > 1:
                    return items[0]._replace(title="", text="\n\n".join(i.shown for i in items))
                return items[0] if items else Item(Kind.NOTES, path, path, path)

    def to_json(self) -> Json:
        item = self.item
        return {
            "fate": self.fate,
            "target": item.target,
            "workspace": item.place.workspace,
            "title": item.title,
            "text": item.text,
            "tags": item.tags,
            "replaces": [{"id": old.id, "text": old.text} for old in self.replaces],
        }

    def describe(self, say: Say) -> str:
        item = self.item
        head, text = [self.fate.label(say), item.where(say)], item.text
        if item.kind is Kind.NOTES:
            head.append(item.title)
            text = _shortened(text)
        lines = [" · ".join(filter(None, head)), text]
        lines += [say("exchange.in_place_of", text=_shortened(old.text)) for old in self.replaces]
        return "\n".join(lines).replace("\n", "\n    ")


def _shortened(text: str) -> str:
    return text if len(text) <= _NOTE_CHARS_SHOWN else text[:_NOTE_CHARS_SHOWN] + "…"


class ImportPlan(NamedTuple):
    format: str
    incoming: Incoming
    items: list[PlannedItem]  # one for each incoming item, in the same order
    proposals: list[Request]
    history: list[ForeignRow]

    def summary(self, say: Say) -> str:
        fates = Counter(item.fate for item in self.items)
        counts = {fate.value: fates[fate] for fate in Fate}
        counts |= {"proposals": len(self.proposals), "history": len(self.history)}
        counts["unread"] = len(self.incoming.unread)
        parts = [say(f"exchange.count_{name}", count=n) for name, n in counts.items() if n]
        return f"{self.format}: " + ("; ".join(parts) or say("exchange.count_add", count=0))

    def remarks(self, say: Say, *, whole: bool = False) -> list[str]:
        """What was not read and why, and which files dsh sends to the model by itself."""
        unread = self.incoming.unread
        lines = [
            say("exchange.unread", name=name, why=say(f"exchange.why_{why}"))
            for name, why in (unread if whole else unread[:_LISTED])
        ]
        lines += _more(len(unread) - len(lines), say)
        return lines + [say("exchange.loaded_by_dsh", name=n) for n in self.incoming.loaded_by_dsh]

    def report(self, say: Say, *, whole: bool = False) -> str:
        lines = [item.describe(say) for item in (self.items if whole else self.items[:_LISTED])]
        lines += _more(len(self.items) - len(lines), say)
        return "\n".join([*lines, *self.remarks(say, whole=whole), self.summary(say)])

    def to_json(self) -> Json:
        return {
            "format": self.format,
            "items": [item.to_json() for item in self.items],
            "unread": [unread._asdict() for unread in self.incoming.unread],
            "loadedByDsh": self.incoming.loaded_by_dsh,
            "proposals": len(self.proposals),
            "history": len(self.history),
        }


class Imported(NamedTuple):
    plan: ImportPlan  # as it was applied
    outcome: Outcome


def _more(count: int, say: Say) -> list[str]:
    return [say("exchange.more", count=count)] if count else []
