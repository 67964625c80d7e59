"""What a person names to be forgotten."""

import re
from pathlib import Path
from typing import NamedTuple

from dshmem.domain.audit import AuditRow
from dshmem.domain.drafts import KeptDraft
from dshmem.domain.files import PERSONA, TOP_FILES, entry_path, is_memory_path, kind_of, note_path
from dshmem.domain.kinds import Kind
from dshmem.domain.limits import checked_string
from dshmem.domain.page import PAGE, PAGE_INTRO
from dshmem.domain.request import Request
from dshmem.errors import Code, DshmemError, invalid, not_found
from dshmem.gate.decisions import find_request
from dshmem.gate.forgetting.strays import stray_files
from dshmem.store import marks
from dshmem.store.lookup import find_item
from dshmem.store.past.lineage import Life, Lineage
from dshmem.store.store import Store


class LooseFile(NamedTuple):
    """One that holds no item that dshmem can read."""

    file: Path


ForgetSubject = Life | Request | AuditRow | KeptDraft | LooseFile


def find_subject(store: Store, lineage: Lineage, reference: str) -> ForgetSubject:
    """An item, stored or deleted; `persona`; a request; `#` and an audit row; or a file's path."""
    reference = checked_string(reference, "id").strip()
    if found := _named_in_full(store, lineage, reference):
        return found
    try:
        item = find_item(store, reference)
    except DshmemError as error:
        if found := _gone_or_unreadable(store, lineage, reference):
            return found
        if error.code != Code.ENTRY_NOT_FOUND:
            raise
        if any(reference and name.startswith(reference) for name in store.queue.ids()):
            return find_request(store, reference)
        raise not_found("error.nothing_to_forget", id=reference) from None
    return Life(item.path)


def _named_in_full(store: Store, lineage: Lineage, reference: str) -> ForgetSubject | None:
    if reference and store.contents.page().find(reference):
        return Life(PAGE, lineage.page.titled(reference))
    if reference == PAGE_INTRO:
        return Life(PAGE, next(iter(lineage.page.now)))
    if reference in (Kind.PERSONA, PERSONA):
        return Life(PERSONA)
    if reference in store.queue.ids():
        try:
            return find_request(store, reference)
        except DshmemError:
            return LooseFile(store.queue.file(reference))
    if draft := store.scratch.drafts().get(reference):
        return draft
    if decisions := store.audit.marked(marks.of_request(reference)):
        return _written_by(store, decisions[-1])
    if re.fullmatch(r"#\d{1,18}", reference):
        return _written_by(store, store.audit.get(int(reference[1:])))
    return None


def _written_by(store: Store, row: AuditRow) -> ForgetSubject:
    """A row that changed files stands for its item, and any other for itself."""
    changes = store.audit.changes(row.seq)
    if not changes:
        return row
    written = [change.path for change in changes if change.after] or [changes[0].path]
    if len(written) > 1 or kind_of(written[0]) in (Kind.CORE, Kind.SETTINGS):
        # It may have added one line to a section that holds much else.
        raise invalid("error.forget_by_item", seq=row.seq)
    return Life(written[0])


def _gone_or_unreadable(store: Store, lineage: Lineage, reference: str) -> ForgetSubject | None:
    paths = (reference, note_path(reference), entry_path(reference))
    for problem in store.problems():
        if problem.path in paths and (store.root / problem.path).is_file():
            is_memory = is_memory_path(problem.path)
            return Life(problem.path) if is_memory else LooseFile(store.root / problem.path)
    for path in paths:
        in_folder = is_memory_path(path) and path not in TOP_FILES
        if in_folder and (store.copies.get(path).data or store.audit.changes_to(path)):
            return Life(path)
    if number := lineage.page.titled(reference):
        return Life(PAGE, number)
    stray = stray_files(store.root).get(reference)
    return LooseFile(stray) if stray else None
