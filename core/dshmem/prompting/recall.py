"""Adds to a turn the notes that the person's message needs."""

import time
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from dshmem.domain import times
from dshmem.domain.actor import Actor
from dshmem.domain.audit import AuditKind, AuditRow, Recalled, Verdict
from dshmem.domain.flags import Flag
from dshmem.domain.intent import Action
from dshmem.domain.place import Place
from dshmem.domain.recall import Certainty, Recollection, Reminder, Withheld
from dshmem.domain.screening import flags_in
from dshmem.domain.text import indented, one_line
from dshmem.search.retrieval import Retrieval
from dshmem.store import marks
from dshmem.store.store import Store

if TYPE_CHECKING:
    from dshmem.tidy.dead_paths import DeadPaths

MAX_RECALL_CHARS = 1500
_MODEL_SHARE = 0.8  # of the time allowed, after which words decide
_STALENESS_CHARS = 120
_TITLE_CHARS = 80
_ID_CHARS = 100  # so that three headings leave room for text; a prefix opens the note too
_SCREENED_CHARS = 6000  # on each side of the passage: more than is sent, and than a private key


def _flags(found: Recollection) -> list[Flag]:
    """A file that was synced or dropped into the folder has passed no gate."""
    title, passage = found.note.title, found.passage
    around = found.text[max(0, passage.start - _SCREENED_CHARS) : passage.stop + _SCREENED_CHARS]
    return flags_in(f"{title}\n{around}", title)


class Recall:
    def __init__(self, store: Store, retrieval: Retrieval) -> None:
        self._store, self._retrieval = store, retrieval

    def preview(self, message: str, here: Place) -> Reminder:
        """What a new session would get. It changes nothing, and waits for the model."""
        self._store.refresh_notes()
        return self._reminder(message, here, (), None)

    def for_session(self, message: str, actor: Actor, *, fork: bool, seconds: float) -> Reminder:
        """The host gives up after `seconds`, so a later answer is neither sent nor logged."""
        store, deadline = self._store, time.monotonic() + seconds
        settings = store.contents.settings()
        if not (settings.enabled and message.strip()):
            return Reminder()
        if store.writable:
            store.conversations.hear(actor.session, message)
        if not settings.auto_recall:
            return Reminder()
        store.refresh_notes(edits=False)
        known = store.audit.items_known_to(actor.session)
        if fork:
            known |= store.audit.items_known_to(actor.parent)
        reminder = self._reminder(message, actor.place, known, seconds * _MODEL_SHARE)
        if time.monotonic() > deadline:
            return Reminder()
        if reminder.notes:
            self._log(reminder, actor)
        return reminder

    def _reminder(
        self, message: str, here: Place, skip: Collection[str], wait: float | None
    ) -> Reminder:
        store, message = self._store, message.encode(errors="replace").decode()
        recall = partial(
            self._retrieval.recall, message, here, skip=skip, dismissed=self._dismissed()
        )
        revision, found = store.copies.revision(), recall(wait=wait)
        # A large archive is not checked for edits on every message, so these few notes are.
        store.mirror.check([one.note.path for one in found])
        if found and revision != store.copies.revision():
            found = recall(wait=0)
        sent, withheld = [], []
        for one in found:
            if flags := _flags(one):
                withheld.append(Withheld(one.note, flags))
            else:
                sent.append(one)
        text = self._worded(sent, here) if sent else ""
        return Reminder(tuple(sent), text, tuple(withheld))

    def _dismissed(self) -> dict[str, list[str]]:
        messages = defaultdict(list)
        for row in self._store.audit.marked(marks.DISMISSAL):
            if not row.undone and (text := self._store.conversations.text(row.message)):
                messages[row.item].append(text)
        return messages

    def _worded(self, found: Sequence[Recollection], here: Place) -> str:
        say = self._store.say
        headings = {one.note.id: self._heading(one) + self._staleness(one, here) for one in found}
        intro = say("recall.intro")
        room = MAX_RECALL_CHARS - len("\n".join([intro, *headings.values()]))
        # The shortest first, so that what it leaves of its share goes to the others.
        sure = sorted(
            (one for one in found if one.certainty is Certainty.SURE),
            key=lambda one: len(one.text),
        )
        for done, one in enumerate(sure):
            body = self._body(one, room // (len(sure) - done))
            headings[one.note.id] += body
            room -= len(body)
        return "\n".join([intro, *headings.values()])

    def _heading(self, found: Recollection) -> str:
        note, sure = found.note, found.certainty is Certainty.SURE
        return self._store.say(
            "recall.with_text" if sure else "recall.title_only",
            id=note.id[:_ID_CHARS],
            title=one_line(note.title, _TITLE_CHARS),
            date=times.local(note.updated),
        )

    def _staleness(self, found: Recollection, here: Place) -> str:
        say = self._store.say
        missing = self._dead_paths.in_note(found.text, found.note.place, here)
        what = one_line("; ".join(one.line(say) for one in missing), _STALENESS_CHARS)
        return indented("\n" + say("tidy.stale_note", what=what)) if missing else ""

    @cached_property
    def _dead_paths(self) -> "DeadPaths":
        from dshmem.tidy.dead_paths import DeadPaths

        return DeadPaths()

    def _body(self, found: Recollection, room: int) -> str:
        """The whole note if it fits, or else from the passage that matched on."""
        text, passage = found.text, found.passage
        if len(text) < room and len(whole := indented(f"\n{text}")) <= room:
            return whole
        more = indented("\n" + self._store.say("recall.part_only"))
        start = 0 if passage.stop < room // 2 else passage.start
        part = indented("\n" + "…" * bool(start) + text[start : start + room].strip())
        return part[: max(0, room - len(more) - 1)].rstrip() + "…" + more

    def _log(self, reminder: Reminder, actor: Actor) -> None:
        store = self._store
        with store.ledger.transaction():
            actor = replace(actor, message=store.conversations.keep_last(actor))
            row = AuditRow.by(actor, Action.AUTO_RECALL, AuditKind.RECALL, Verdict.OK)
            for one in reminder.notes:
                detail = Recalled(one.certainty, one.ground)
                store.audit.add(replace(row, item=one.note.id, text=one.note.title, detail=detail))
            store.recalls.count(one.note.id for one in reminder.notes)
