"""Forget: erase an item from the files, the ledger and the snapshots. It cannot be undone."""

from dshmem.domain.actor import Actor, Source
from dshmem.domain.audit import AuditKind, AuditRow, Verdict
from dshmem.domain.intent import Action
from dshmem.domain.items import Item
from dshmem.domain.kinds import Kind
from dshmem.domain.outcome import Outcome
from dshmem.domain.page import Page, same_title
from dshmem.domain.steps import RemoveSection, overwritten_id
from dshmem.errors import Json
from dshmem.gate.draft import Draft
from dshmem.gate.gate import Gate
from dshmem.gate.planners import plan_step
from dshmem.store.files.scratch import edit_draft
from dshmem.store.formats.parsing import items_in
from dshmem.store.store import Store

_QUOTED_LINES = 20


def _traces(store: Store, item: Item) -> Json:
    """All that the item has said in any version, and the parts that a snapshot or diff shows."""
    changes = [logged.change for logged in store.audit.changes_to(item.path)]
    versions = {item}
    for data in {side for change in changes for side in (change.before, change.after)}:
        found = items_in(item.path, data)
        versions.update(i for i in found if item.kind is not Kind.CORE or same_title(i.id, item.id))
    texts = {version.text for version in versions}
    lines = {line for text in texts for line in text.split("\n")[:_QUOTED_LINES]}
    if item.kind is Kind.CORE:  # a section is written a line at a time
        texts = lines = {line for text in texts for line in text.split("\n")}
    elif item.kind is Kind.NOTES:
        lines |= {item.id, *(version.title for version in versions)}
    return {"texts": sorted(filter(_has_words, texts)), "quotes": sorted(filter(_has_words, lines))}


def _has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def forget(gate: Gate, item: Item, via: Source) -> Outcome:
    store = gate.store

    def work() -> Outcome:
        draft = Draft(store, Actor(via))
        if item.kind is not Kind.CORE:
            draft.write(item.path, None)
        elif Page(draft.text(item.path)).find(item.id):
            plan_step(draft, RemoveSection(item.id))
        store.mirror.check([item.path])
        store.scratch.drop_draft(edit_draft(item.id))
        order = {
            "path": item.path,
            "item": item.id,
            "section": item.id if item.kind is Kind.CORE else None,
            **_traces(store, item),
        }
        targeting = [
            r
            for r in store.queue.read_all().requests
            if item.id in map(overwritten_id, r.intent.steps)
        ]
        row = AuditRow(Action.FORGET, AuditKind(item.kind), via, Verdict.SAVED, via=via)
        return gate.commit(row, draft.changes, dequeue=[r.id for r in targeting], forget=order)

    return gate.exclusively(work)
