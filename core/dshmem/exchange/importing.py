"""An import: deciding where each item goes, and applying that as one change."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from dshmem.domain.page import PAGE
from dshmem.domain.text import digest, one_line, trim
from dshmem.errors import DshmemError, Json
from dshmem.exchange.base import Found, bad_payload
from dshmem.gate.gate import Gate, new_gesture
from dshmem.gate.intent import Actor, Intent, Step
from dshmem.gate.limits import MAX_BATCH, checked_text
from dshmem.gate.moves import added_to
from dshmem.gate.policy import policy_for
from dshmem.gate.requests import Outcome, Request, fingerprint
from dshmem.store.files.journal import Commit, Progress
from dshmem.store.formats.entries import Layer
from dshmem.store.formats.settings import CONFIG
from dshmem.store.items import Item, items_in
from dshmem.store.ledger.audit import Row
from dshmem.store.store import Store
from dshmem.system import disk
from dshmem.system.projects import Place
from dshmem.words import LANGUAGES, Say, say

ADD, OVERFLOW, DIFFERS, KNOWN = "add", "overflow", "differs", "known"


class Planned(NamedTuple):
    fate: str
    step: Step

    @property
    def item(self) -> Item:
        step = self.step
        if step.kind == "file":
            found = items_in(step.id, step.get("data").encode("latin-1"))
            return found[0] if found else Item("notes", step.id, step.id, step.id)
        tags = tuple(step.tags or ())
        return Item(
            step.kind, "", "", step.text or "", step.title or "", tags, step.layer, step.place
        )

    def to_json(self) -> Json:
        item = self.item
        where = {"target": item.target, "workspace": item.place.workspace}
        return {
            "fate": self.fate,
            **where,
            "title": item.title,
            "text": item.text,
            "tags": item.tags,
        }

    def line(self, say: Say) -> str:
        item = self.item
        return f"{say(f'common.fate_{self.fate}')} · {item.where(say)}: {one_line(item.shown, 100)}"


class ImportPlan(NamedTuple):
    format: str
    found: Found
    items: list[Planned]
    proposals: int
    history: int

    def summary(self, say: Say) -> str:
        fates = Counter(item.fate for item in self.items)
        counts = {fate: fates[fate] for fate in (ADD, OVERFLOW, DIFFERS, KNOWN)}
        counts |= {"proposals": self.proposals, "history": self.history}
        parts = [
            say(f"common.count_{name}", count=count) for name, count in counts.items() if count
        ]
        return f"{self.format}: " + ("; ".join(parts) or say("common.count_add", count=0))

    def to_json(self) -> Json:
        items = [item.to_json() for item in self.items]
        return {
            "format": self.format,
            "items": items,
            "proposals": self.proposals,
            "history": self.history,
        }


class _Sorter:
    """Decides the fate of each step in turn, counting what the earlier ones will have added."""

    def __init__(self, store: Store, budgeted: bool) -> None:
        self._store, self._budgeted = store, budgeted
        self._settings = store.contents.settings()
        self._texts: dict[tuple[Layer, Place], set[str]] = {}
        self._used: dict[tuple[Layer, Place], int] = {}
        self._added: list[Step] = []
        self._archived: set[str] = set()

    def sort(self, step: Step) -> Planned:
        if step.kind == "file":
            return self._file(step)
        step = step._replace(text=checked_text(step.text))
        return self._entry(step, step.layer) if step.layer else self._note(ADD, step)

    def _in_archive(self, text: str) -> bool:
        return text in self._archived or self._store.copies.has_note_text(text)

    def _note(self, fate: str, step: Step) -> Planned:
        text = step.text or ""
        known = self._in_archive(text)
        self._archived.add(text)
        return Planned(KNOWN if known else fate, step)

    def _entry(self, step: Step, layer: Layer) -> Planned:
        text = step.text or ""
        texts = self._seen(layer, step.place)
        same_id = step.get("id") and self._store.copies.get(f"entries/{step.get('id')}.md").data
        if text in texts or (same_id and text.encode() in same_id):
            return Planned(KNOWN, step)
        views = [
            view for view in self._used if view[0] == layer and layer.shows(step.place, view[1])
        ]
        room = self._settings.budget(layer) - max(self._used[view] for view in views)
        if same_id or (self._budgeted and (len(text) > room or self._in_archive(text))):
            note = added_to(None, step.place, text, tags=step.tags or ())
            return self._note(DIFFERS if same_id else OVERFLOW, note._replace(extra=step.extra))
        self._added.append(step)
        for view in views:
            self._texts[view].add(text)
            self._used[view] += len(text)
        return Planned(ADD, step)

    def _seen(self, layer: Layer, place: Place) -> set[str]:
        """The texts that a session at this place would see in the layer."""
        if (layer, place) not in self._texts:
            texts = [e.text for e in self._store.contents.entries(place) if e.layer == layer]
            texts += [
                s.text or ""
                for s in self._added
                if s.layer == layer and layer.shows(s.place, place)
            ]
            self._texts[layer, place], self._used[layer, place] = set(texts), sum(map(len, texts))
        return self._texts[layer, place]

    def _file(self, step: Step) -> Planned:
        data = step.get("data").encode("latin-1")
        current = disk.read(self._store.root, step.id).data
        if current is None or (current != data and _untouched(step.id, current)):
            return Planned(ADD, step)
        text = trim("\n\n".join(item.shown for item in items_in(step.id, data)))
        if current == data or not text or _untouched(step.id, data):
            return Planned(KNOWN, step)
        title = self._store.say("common.from_backup", path=step.id[:200])
        return self._note(DIFFERS, added_to(None, Place(), text, title))


def _untouched(path: str, data: bytes) -> bool:
    templates = [say(language, "model.template").encode() for language in LANGUAGES]
    return path == PAGE and (data in templates or not data.strip())


class Importer:
    def __init__(self, gate: Gate) -> None:
        self._gate, self._store = gate, gate.store

    def plan(self, name: str, found: Found) -> ImportPlan:
        if len(found.steps) > MAX_BATCH:
            raise DshmemError(
                "INVALID_INPUT",
                "error.too_many",
                name="items",
                count=len(found.steps),
                limit=MAX_BATCH,
            )
        sorter, items = _Sorter(self._store, found.budgeted), []
        for number, step in enumerate(found.steps, 1):
            try:
                items.append(sorter.sort(step))
            except DshmemError as error:
                cause = error.message(self._store.contents.settings().language)
                raise bad_payload("error.import_item", f"#{number}", cause=cause) from None
        return ImportPlan(
            name, found, items, len(self._proposals(found)), len(self._history(found))
        )

    def _history(self, found: Found) -> list[tuple[str, Row]]:
        return [(mark, row) for mark, row in found.history if not self._store.audit.marked(mark)]

    def _proposals(self, found: Found) -> list[Request]:
        """Each gets an id made from its old one, so that it is offered only once."""
        requests = []
        for old_id, text, actor in found.proposals:
            request = self._gate.proposal(text, actor)
            name = fingerprint(request.intent) + digest(old_id)[:6]
            if not (self._gate.requests.get(name) or self._store.audit.marked(f"request:{name}")):
                requests.append(request._replace(id=name))
        return requests

    def apply(
        self,
        plan: ImportPlan,
        actor: Actor,
        skipped: Collection[int] = (),
        progress: Progress | None = None,
    ) -> tuple[ImportPlan, Outcome]:
        """A person's import. It is planned again under the lock, less the items ticked off."""
        found = replace(
            plan.found, steps=[s for at, s in enumerate(plan.found.steps) if at not in skipped]
        )

        def work() -> Outcome:
            nonlocal plan
            self._store.refresh_notes()
            plan = self.plan(plan.format, found)
            planned = self._gate.plan(Intent("import", _steps(plan), found.budgeted), actor)
            proposals, history = self._proposals(found), self._history(found)
            if not (planned.changes or proposals or history):
                return Outcome("unchanged")
            added = {change.path for change in planned.changes}
            row = planned.row("saved")._replace(via=actor.source, gesture=new_gesture())
            row = row._replace(
                text=plan.summary(self._store.say),
                item="",
                detail=" ".join(r.id for r in proposals),
            )
            commit = Commit(
                row, planned.changes, history=history, enqueue=[r.dump() for r in proposals]
            )
            commit.recalls = [
                recall for recall in found.recalls if f"entries/{recall[0]}.md" in added
            ]
            return self._gate.commit(commit, progress)

        outcome = self._gate.exclusively(work)
        return plan, outcome

    def by_command(self, plan: ImportPlan, actor: Actor) -> tuple[ImportPlan, Outcome]:
        """`/memory import` is the person's own, unless the policy says otherwise."""
        targets = {planned.item.target for planned in plan.items} or {"notes"}
        if policy_for(self._store.contents.settings(), actor, targets, ()) == "auto":
            return self.apply(plan, actor)
        return self.request(plan.format, plan.found, actor)

    def request(self, name: str, found: Found, actor: Actor) -> tuple[ImportPlan, Outcome]:
        """Anybody else's import is one write through the gate. It never brings settings."""
        plan = self.plan(name, Found([step for step in found.steps if step.id != CONFIG]))
        steps = _steps(plan)
        return plan, self._gate.submit(Intent("import", steps), actor) if steps else Outcome(
            "unchanged"
        )


def _steps(plan: ImportPlan) -> list[Step]:
    return [item.step for item in plan.items if item.fate != KNOWN]
