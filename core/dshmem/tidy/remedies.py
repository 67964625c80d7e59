"""The ordinary change that settles a finding."""

import re
from collections.abc import Sequence

from dshmem.domain import moves
from dshmem.domain.findings import ARCHIVED, Finding, Part, Remedy
from dshmem.domain.intent import Action, Intent, edit, remove
from dshmem.domain.items import Item, of_entry, of_note, of_page
from dshmem.domain.kinds import Kind
from dshmem.domain.limits import MAX_TAGS, checked_text
from dshmem.domain.steps import AddNote, EditNote, EditSection, Step
from dshmem.domain.syncing import stays_here, tags_staying
from dshmem.domain.text import digest
from dshmem.errors import conflict, invalid
from dshmem.store.store import Store


def whole_text(store: Store, part: Part) -> str:
    return _stored(store, part).text if part.kind is Kind.NOTES else part.text


def remedy_for(store: Store, finding: Finding, remedy: Remedy, text: str = "") -> Intent:
    """`text` is the person's own, for a rewrite. Refused if a part is no longer as it was shown."""
    if remedy not in finding.remedies:
        raise invalid("tidy.not_offered")
    change, parts = _Change(store, finding.parts), finding.parts
    match remedy:
        case Remedy.KEEP_FIRST:
            change.drop(parts[1])
        case Remedy.KEEP_SECOND:
            change.drop(parts[0])
        case Remedy.DELETE:
            change.drop(*parts)
        case Remedy.ARCHIVE:
            for part in [finding.to_archive] if finding.is_pair else parts:
                change.archive(part)
        case Remedy.FOLLOW_RENAME:
            change.rewrite(parts[0], _with_new_paths(whole_text(store, parts[0]), finding))
        case Remedy.REWRITE:
            kept = finding.merged_into
            change.drop(*(part for part in parts if part is not kept))
            change.rewrite(kept, checked_text(text))
    if len(change.steps) == 1:
        return Intent.of(*change.steps)
    actions = {Remedy.ARCHIVE: Action.MOVE, Remedy.DELETE: Action.REMOVE}
    return Intent(actions.get(remedy, Action.CONSOLIDATE), tuple(change.steps))


def _with_new_paths(text: str, finding: Finding) -> str:
    new = {one.cited: one.renamed_to for one in finding.missing if one.renamed_to}
    cited = "|".join(map(re.escape, new))
    whole_path = rf"(?a)(?<![\w./-])(?:{cited})(?![\w/-]|\.\w)"
    return re.sub(whole_path, lambda found: new[found[0]], text)


def _at_most(count: int, tags: Sequence[str]) -> tuple[str, ...]:
    """The tag that keeps an item to this machine is never the one to go."""
    kept = tuple(dict.fromkeys(tags))[:count]
    if stays_here(tags) and not stays_here(kept):
        return tags_staying(kept[:-1], here=True)
    return kept


def _stored(store: Store, part: Part) -> Item:
    contents = store.contents
    if part.kind is Kind.NOTES:
        items = [of_note(contents.note(part.id))]
    elif part.kind is Kind.ENTRY:
        items = [of_entry(entry) for entry in contents.entries() if entry.id == part.id]
    else:
        items = of_page(contents.page())
    for item in items:
        texts = moves.lines_of(item.text) if part.kind is Kind.CORE else [item.text]
        if item.id == part.id and part.version in map(digest, texts):
            return item
    raise conflict("error.changed_meanwhile")


class _Change:
    def __init__(self, store: Store, parts: Sequence[Part]) -> None:
        self._items = {part.id: _stored(store, part) for part in parts}
        self._tags = [tag for item in self._items.values() for tag in item.tags]
        self.steps: list[Step] = []

    def drop(self, *parts: Part) -> None:
        for part in parts:
            if part.kind is Kind.CORE:
                self._exchange_line(part, "")
            else:
                self.steps += remove([self._items[part.id]])

    def rewrite(self, part: Part, text: str) -> None:
        if part.kind is Kind.CORE:
            self._exchange_line(part, text)
        else:
            item, tags = self._items[part.id], _at_most(MAX_TAGS, self._tags)
            self.steps.append(edit(item, item.title, text, tags))

    def archive(self, part: Part) -> None:
        item = self._items[part.id]
        tags = (*_at_most(MAX_TAGS - 1, item.tags), ARCHIVED)
        if part.kind is Kind.NOTES:
            self.steps.append(EditNote(item.id, tags=tags))
        else:
            self.drop(part)
            title = moves.title_for(part.text)
            self.steps.append(AddNote(title, part.text, tags, part.place.project))

    def _exchange_line(self, part: Part, text: str) -> None:
        """Two lines of a pair may be in one section, so the second edit begins from the first."""
        section = self._items[part.id]
        step = moves.with_line(section, part.text, text)
        if isinstance(step, EditSection) and step.text is not None:
            self._items[part.id] = section._replace(text=step.text)
        self.steps.append(step)
