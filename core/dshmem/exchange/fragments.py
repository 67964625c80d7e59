"""Entries that release 0.1.0 cut from markdown, a bullet or a paragraph each.

It made tags of their headings, and an entry of its own of a lead-in such as "Never:". Their source
is a format's bare name; that of a whole section names the file as well.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

from dshmem.domain.import_formats import MARKDOWN_FORMATS
from dshmem.domain.kinds import Track
from dshmem.domain.limits import MAX_TAG_CHARS
from dshmem.domain.records import Entry
from dshmem.exchange.incoming import MarkdownSection
from dshmem.exchange.lines import (
    LIST_ITEM,
    is_file_title,
    is_lead_in,
    last_line,
    lead_ins_after,
    undecorated,
)

_SAME_IMPORT_MS = 1000
_TOPIC_TYPES = ("user", "feedback")
_SENTENCE_ENDS = (".", "。")


def is_fragment(entry: Entry) -> bool:
    """A topic of Claude Code's memory came in whole, tagged with its type and its name."""
    is_topic = (
        entry.layer.track is Track.USER and bool(entry.tags) and entry.tags[0] in _TOPIC_TYPES
    )
    return entry.source in MARKDOWN_FORMATS and not is_topic


@dataclass
class _Run:
    """Fragments that came one after another from under the same heading."""

    last: Entry
    lead_ins: list[str] = field(default_factory=list)
    first_item: str = ""

    def goes_on_with(self, entry: Entry) -> bool:
        last = self.last
        alike = (entry.layer, entry.place, entry.tags) == (last.layer, last.place, last.tags)
        return alike and entry.created - last.created <= _SAME_IMPORT_MS

    def take(self, entry: Entry) -> list[str]:
        """The lead-ins that the entry stood under."""
        self.last = entry
        if is_lead_in(line := last_line(entry.text)):
            self.lead_ins, self.first_item = lead_ins_after(line, self.lead_ins), ""
            return self.lead_ins[:-1]
        self.first_item = self.first_item or entry.text
        # Bullets were not kept, so a sentence after items that are none is taken as the list's end.
        if _is_sentence(entry.text) and not self.first_item.endswith(_SENTENCE_ENDS):
            self.lead_ins = []
        return self.lead_ins


def _is_sentence(text: str) -> bool:
    return text.endswith(_SENTENCE_ENDS) and not text[0].islower() and not LIST_ITEM.match(text)


def _under(entry: Entry, lead_ins: list[str]) -> str:
    # A heading too long for a tag was put above the text, and its start made a tag as well.
    headings = [t for t in entry.tags if len(t) < MAX_TAG_CHARS - 1 or t not in entry.text]
    headings = [heading for heading in headings if not is_file_title(heading)]
    caption = MarkdownSection("", tuple(map(undecorated, [*headings, *lead_ins]))).caption
    if not caption or entry.text.startswith(f"{caption}:"):
        return entry.text
    apart = "\n" in entry.text or LIST_ITEM.match(entry.text)
    return caption + (":\n" if apart else ": ") + entry.text


def texts_for_model(entries: Iterable[Entry]) -> dict[str, str]:
    """Each entry's text as a model must see it, by id: never without its heading or lead-in.

    Give it all the entries of a place, oldest first, as a lead-in is found among the neighbours.
    """
    texts: dict[str, str] = {}
    run = None
    for entry in entries:
        if not is_fragment(entry):
            texts[entry.id] = entry.text
            continue
        if run is None or not run.goes_on_with(entry):
            run = _Run(entry)
        texts[entry.id] = _under(entry, run.take(entry))
    return texts
