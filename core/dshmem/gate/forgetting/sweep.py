"""Gathers everything that is the forgotten item, by identity and never by its words alone."""

from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from dshmem.domain.audit import AuditKind, AuditRow, Kept, Rejected
from dshmem.domain.diff import Sign
from dshmem.domain.drafts import DraftKind, DraftSubject, KeptDraft
from dshmem.domain.files import PERSONA, TOP_FILES, Change, id_of, kind_of
from dshmem.domain.forgetting import Trace, TraceKind
from dshmem.domain.intent import Action
from dshmem.domain.items import of_entry, of_page
from dshmem.domain.kinds import Kind
from dshmem.domain.page import PAGE, same_title
from dshmem.domain.records import Preset
from dshmem.domain.request import Request
from dshmem.domain.steps import RemoveSection, SetPersona, TextStep, overwritten_id
from dshmem.gate.draft import Draft
from dshmem.gate.forgetting.subject import ForgetSubject, LooseFile
from dshmem.gate.forgetting.traces import (
    trace_of_draft,
    trace_of_life,
    trace_of_request,
    trace_of_row,
)
from dshmem.gate.plan import described
from dshmem.gate.planners import plan_step
from dshmem.store.erasure import Erasure, PageEdit, Redaction, bare_line
from dshmem.store.ledger.database import LEDGER
from dshmem.store.mirror import outside_edit_text
from dshmem.store.past.lineage import Life, Lineage
from dshmem.store.store import Store
from dshmem.system import disk

# A shorter text turns up inside others by chance, so it counts only where it stands alone.
DISTINCT_BYTES = 16


class Sweep:
    def __init__(self, store: Store, lineage: Lineage, subject: ForgetSubject) -> None:
        self.store, self.lineage, self._subject = store, lineage, subject
        if isinstance(subject, Life):
            store.mirror.check([subject.path])
        self.family = lineage.family(subject) if isinstance(subject, Life) else []
        self.versions = [item for life in self.family for item in lineage.versions(life)]
        # A title passes from one section to another, so it is not among the ids.
        self._ids = {version.id for version in self.versions if version.kind is not Kind.CORE}
        self._ids |= {id_of(life.path) for life in self.family if life.path not in TOP_FILES}
        self._titles = {version.id for version in self.versions if version.kind is Kind.CORE}
        seqs = {event.seq for life in self.family for event in lineage.events(life)}
        self._own_rows = list(map(store.audit.get, sorted(seqs)))
        self._request_ids = {row.request for row in self._own_rows}
        self.texts = {version.text for version in self.versions}
        self._take_in_subject()
        self._request_ids.discard("")
        self.texts = {text for text in self.texts if any(map(str.isalnum, text))}
        self.requests = list(filter(self._is_about_it, store.queue.read_all().requests))
        self.rows = list(filter(self._tells_of_it, store.audit.second_hand()))
        self._request_ids |= {request.id for request in self.requests}

    def _take_in_subject(self) -> None:
        subject = self._subject
        if isinstance(subject, AuditRow):
            self._request_ids.add(subject.request)
            subject = subject.rejected_request or subject
        if isinstance(subject, Request):
            self._request_ids.add(subject.id)
            steps = (step for step in subject.intent.steps if isinstance(step, TextStep))
            self.texts |= {step.text for step in steps if step.text}

    def _is_named(self, reference: str | None, at_row: int | None = None) -> bool:
        """Whether an id or a section's title stands for the item, now or at an audit row."""
        if reference and any(same_title(reference, title) for title in self._titles):
            return self.lineage.page.titled(reference, at_row) in self._sections
        return reference in self._ids

    def _is_about_it(self, request: Request, at_row: int | None = None) -> bool:
        steps = request.intent.steps
        if Life(PERSONA) in self.family and any(
            isinstance(s, SetPersona) and s.text for s in steps
        ):
            return True
        return request.id in self._request_ids or any(
            self._is_named(overwritten_id(step), at_row) for step in steps
        )

    def _tells_of_it(self, row: AuditRow) -> bool:
        if row.files or not (row.text or row.detail):
            return False
        if row == self._subject or row.request in self._request_ids:
            return True
        if self._is_named(row.item, row.seq):
            return True
        request = row.rejected_request
        if request is None:
            return self._would_have_merged_it(row)
        # The very same text, asked for and refused, has nothing of its own to lose.
        same_text = request.wording and request.wording.text in self.texts
        return bool(same_text) or self._is_about_it(request, row.seq)

    def _would_have_merged_it(self, row: AuditRow) -> bool:
        """A refused merge that kept no request names only its first source, but shows them all."""
        if row.action.attempted != Action.CONSOLIDATE or not isinstance(row.detail, Rejected):
            return False
        removed = "\n".join(line.text for line in row.detail.lines if line.sign is Sign.REMOVED)
        entries = (item for item in self.versions if item.layer and item.layer is row.layer)
        return any(f"\n{entry.shown}\n" in f"\n{removed}\n" for entry in entries)

    @property
    def kind(self) -> AuditKind:
        return AuditKind(kind_of(self.family[0].path)) if self.family else AuditKind.REFUSED

    @cached_property
    def drafts(self) -> list[KeptDraft]:
        return [
            draft
            for draft in self.store.scratch.drafts().values()
            if draft == self._subject or self._is_own_draft(draft.subject)
        ]

    def _is_own_draft(self, subject: DraftSubject) -> bool:
        match subject.kind:
            case DraftKind.EDIT:
                return self._is_named(subject.reference)
            case DraftKind.MERGE:
                return not self._ids.isdisjoint(subject.reference.split())
            case DraftKind.REQUEST:
                return subject.reference in self._request_ids
        return subject.kind is DraftKind.PERSONA and Life(PERSONA) in self.family

    @cached_property
    def loose_files(self) -> list[Path]:
        """A ledger that was set aside as damaged cannot be edited, so it goes whole."""
        files = [self._subject.file] if isinstance(self._subject, LooseFile) else []
        for ledger in self.store.private.glob(f"{LEDGER}.corrupt-*"):
            data = ledger.read_bytes()
            if any(text.encode() in data for text in self.texts):
                files.append(ledger)
        return files

    @cached_property
    def going(self) -> list[Trace]:
        traces = [trace_of_life(self.lineage, life) for life in self.family]
        traces += map(trace_of_request, self.requests)
        traces += [
            trace_of_row(row)
            for row in self.rows
            if row.kind is AuditKind.REFUSED or row == self._subject
        ]
        traces += map(trace_of_draft, self.drafts)
        return traces + [Trace(TraceKind.FILE, str(file), "") for file in self.loose_files]

    def erase(self, draft: Draft) -> Erasure:
        """Takes what is stored out of the draft, and returns what else is to be done."""
        paths = [life.path for life in self.family if not life.section]
        page_edits = self.lineage.page.without(self._sections) if self._sections else []
        loose_files = list(self.loose_files)
        for number, item in reversed(self.lineage.page.now.items()) if self._sections else ():
            if number in self._sections:
                plan_step(draft, RemoveSection(item.id))
        for path in paths:
            if path == PERSONA and not self.store.copies.problem(path):
                custom = self.store.contents.persona().preset is Preset.CUSTOM
                plan_step(draft, SetPersona(preset=Preset.DEFAULT if custom else None, text=""))
            elif disk.read(self.store.root, path).fault:
                loose_files.append(self.store.root / path)
            else:
                draft.write(path, None)
        return Erasure(
            paths,
            sorted(self._ids | self._titles),
            page_edits,
            self._rewritten_rows(paths, page_edits),
            self._redaction(),
            sorted(self.texts | self._labels()),
            list(map(str, loose_files)),
            self._messages(),
            [kept.id for kept in self.drafts],
        )

    def _labels(self) -> set[str]:
        """The titles and hints that are long enough to give it away in a logged query."""
        notes = (item for item in self.versions if item.kind is Kind.NOTES)
        labels = {label for note in notes for label in (note.title, note.hints)}
        return {label for label in labels if len(label.encode()) >= DISTINCT_BYTES}

    def _messages(self) -> list[str]:
        """One that only recalled it stays if it also explains something else."""
        rows = [*self._own_rows, *self.rows]
        ids = {row.message for row in rows if row.kind is not AuditKind.RECALL}
        ids |= {request.actor.message for request in self.requests}
        if recalling := {row.message for row in rows} - ids:
            needed = self.store.audit.messages_beside(row.seq for row in rows)
            needed |= {request.actor.message for request in self.store.queue.read_all().requests}
            ids |= recalling - needed
        return sorted(ids - {""})

    @cached_property
    def _sections(self) -> set[int]:
        return {life.section for life in self.family if life.section}

    def _rewritten_rows(self, paths: list[str], page_edits: list[PageEdit]) -> list[AuditRow]:
        """Rows keep what they say of other items. Undo and keep rows repeat another's text."""
        audit, edited = self.store.audit, {edit.seq: edit.change for edit in page_edits}
        rows = [*self._own_rows, *self.rows]
        repeated = {row.text for row in rows if row.text}
        rows += [
            r
            for r in audit.second_hand()
            if r.action in (Action.UNDO, Action.KEEP) and r.text in repeated
        ]
        rewritten = []
        for seq in dict.fromkeys(row.seq for row in rows):
            changes = [
                edited.get(seq, change) if change.path == PAGE else change
                for change in audit.changes(seq)
                if change.path not in paths
            ]
            rewritten.append(_telling_only_of(audit.get(seq), list(filter(None, changes))))
        return rewritten

    def _redaction(self) -> Redaction:
        shown = [item for item in self.versions if item.kind is not Kind.NOTES]
        lines = {bare_line(line) for item in shown for line in item.shown.split("\n")}
        lines = {line for line in lines if any(map(str.isalnum, line))}
        parts = {line for line in lines if len(line.encode()) >= DISTINCT_BYTES}
        parts |= {f"[{item.id}]" for item in self.versions if item.kind is Kind.NOTES}
        contents = self.store.contents
        stored = [*of_page(contents.page()), *map(of_entry, contents.entries())]
        staying = (item for item in stored if item not in self.versions)
        spared = {bare_line(line) for item in staying for line in item.shown.split("\n")}
        spared = {line for line in spared if line in lines or any(part in line for part in parts)}
        return Redaction(frozenset(lines), frozenset(parts), frozenset(spared))


def _telling_only_of(row: AuditRow, changes: list[Change]) -> AuditRow:
    if row.action == Action.IMPORT:
        return row  # which only counts what it brought
    if not changes:
        side_effect = row.detail if isinstance(row.detail, Kept) else None
        return replace(row, text="", item="", reason="", unreviewed=False, detail=side_effect)
    if row.action == Action.EXTERNAL:
        return replace(row, text=outside_edit_text(changes), item=changes[0].path)
    return described(row, changes)
