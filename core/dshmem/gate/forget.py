"""Forget: erase an item from the files, the ledger and the snapshots. It cannot be undone."""

from dshmem.domain.page import Page, same_title
from dshmem.errors import Json
from dshmem.gate.draft import Draft
from dshmem.gate.gate import Gate
from dshmem.gate.intent import Actor, Step
from dshmem.gate.planners import plan_step
from dshmem.gate.requests import Outcome
from dshmem.store.files.journal import Commit
from dshmem.store.files.scratch import edit_draft
from dshmem.store.items import Item, items_in
from dshmem.store.ledger.audit import Row
from dshmem.store.store import Store

_QUOTED_LINES = 20


def _traces(store: Store, item: Item) -> Json:
    """All that the item has said in any version, and the parts that a snapshot or diff shows."""
    rows = store.ledger.rows("SELECT before, after FROM changes WHERE path = ?", item.path)
    versions = {item}
    for data in {side for row in rows for side in row}:
        found = items_in(item.path, data)
        versions.update(i for i in found if item.kind != "core" or same_title(i.id, item.id))
    texts = {version.text for version in versions}
    lines = {line for text in texts for line in text.split("\n")[:_QUOTED_LINES]}
    if item.kind == "core":  # a section is written a line at a time
        texts = lines = {line for text in texts for line in text.split("\n")}
    elif item.kind == "notes":
        lines |= {item.id, *(version.title for version in versions)}
    return {"texts": sorted(filter(_has_words, texts)), "quotes": sorted(filter(_has_words, lines))}


def _has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def forget(gate: Gate, item: Item, via: str) -> Outcome:
    store = gate.store

    def work() -> Outcome:
        draft = Draft(store, Actor(via))
        if item.kind != "core":
            draft.write(item.path, None)
        elif Page(draft.text(item.path)).find(item.id):
            plan_step(draft, Step("core", "remove", item.id))
        store.mirror.check([item.path])
        store.scratch.drop_draft(edit_draft(item.id))
        order = {
            "path": item.path,
            "item": item.id,
            "section": item.id if item.kind == "core" else None,
            **_traces(store, item),
        }
        targeting = [
            r
            for r in gate.requests.read_all()[0]
            if any(s.id == item.id and s.verb != "add" for s in r.intent.steps)
        ]
        row = Row(action="forget", kind=item.kind, outcome="saved", source=via, via=via)
        return gate.commit(
            Commit(row, draft.changes, resolve=[r.id for r in targeting], forget=order)
        )

    return gate.exclusively(work)
