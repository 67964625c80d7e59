"""One look at everything that is stored."""

import threading
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import chain
from typing import NamedTuple

from dshmem.domain.findings import Finding, FindingKind, FullLayer, Part, TidyReport
from dshmem.domain.kinds import Kind
from dshmem.domain.place import Place
from dshmem.gate.acceptance import accepted_keys
from dshmem.gate.budgets import layer_usage, page_usage
from dshmem.search.facts.vectors import StatementVectors
from dshmem.search.meaning.model import ModelState
from dshmem.search.meaning.service import Meaning
from dshmem.store.store import Store
from dshmem.tidy.citations import citations_in
from dshmem.tidy.comparing import Comparing
from dshmem.tidy.dead_paths import Citing, DeadPaths
from dshmem.tidy.digest import Digest, KeptDigest
from dshmem.tidy.neglect import orphaned, unused
from dshmem.tidy.pairs import Pairs
from dshmem.tidy.projects import Projects
from dshmem.tidy.stock import Shelf, Short, short_parts
from dshmem.tidy.verdicts import Judge


class _Paired(NamedTuple):
    basis: object  # all that the pairs depend on
    findings: list[Finding]
    by_meaning: bool


class Survey:
    def __init__(self, store: Store, meaning: Meaning, vectors: StatementVectors) -> None:
        self._store, self._meaning, self._vectors = store, meaning, vectors
        self._shelf, self._dead_paths = Shelf(store), DeadPaths()
        self._paired: _Paired | None = None
        self._guard = threading.Lock()

    def report(self, here: Place, *, patience: float = 0) -> TidyReport:
        """It waits for the model, and spends up to `patience` seconds on notes not embedded yet."""
        with self._guard:
            return self._report(here, patience)

    def _report(self, here: Place, patience: float) -> TidyReport:
        store, kept = self._store, KeptDigest(self._store, self._shelf)
        revision = kept.revision
        kept.catch_up()
        shorts, notes = short_parts(store), self._shelf.notes()
        projects = Projects(store.contents.projects(), here)
        accepted = accepted_keys(store)

        def is_accepted(finding: Finding) -> bool:
            return bool(accepted) and finding.key in accepted

        basis = (revision, accepted, self._meaning.model.state)
        if self._paired is None or self._paired.basis != basis:
            paired = self._pairs(shorts, kept.digest, projects, is_accepted, patience)
            self._paired = _Paired(basis, *paired)
            kept.keep()
        findings, by_meaning = list(self._paired.findings), self._paired.by_meaning
        if not by_meaning and self._meaning.model.state is ModelState.READY:
            self._paired = None  # more vectors are on their way
        citing = [Citing(short.part, citations_in(short.part.text)) for short in shorts]
        cited = kept.digest.citations
        citing += [Citing(notes[path].part, cited[path]) for path in cited if path in notes]
        findings += self._dead_paths.findings(citing, projects)
        note_parts = [note.part for note in notes.values()]
        findings += orphaned(store, [*(short.part for short in shorts), *note_parts], projects)
        findings += unused(store, note_parts)
        findings = [finding for finding in findings if not is_accepted(finding)]
        order = list(FindingKind)
        is_here = cache(partial(projects.meet, here))
        findings.sort(
            key=lambda finding: (
                not all(is_here(part.place) for part in finding.parts[:2]),
                order.index(finding.kind),
            )
        )
        return TidyReport(findings, self._full_layers(shorts, findings, here), by_meaning)

    def _pairs(
        self,
        shorts: Sequence[Short],
        digest: Digest,
        projects: Projects,
        is_accepted: Callable[[Finding], bool],
        patience: float,
    ) -> tuple[list[Finding], bool]:
        """Also tells whether all of it was by meaning."""
        comparing = Comparing(digest, self._shelf, shorts, projects)
        has_model = self._meaning.model.state is ModelState.READY
        if not has_model:
            comparing.shorts_by_words()
        elif not comparing.is_up_to_date:
            comparing.by_meaning(self._meaning, self._vectors, patience)
        unread = [p for p in self._shelf.notes() if not has_model or p in digest.uncompared]
        with_unread = comparing.notes_by_words(unread)
        judge = Judge(digest.verdicts)
        pairs = Pairs(self._shelf, projects, judge, is_accepted)
        first_of_each: dict[str, Finding] = {}
        for finding in chain(
            pairs.among(shorts, digest.partners),
            pairs.with_notes(shorts, digest.nearest_notes),
            pairs.of_notes(digest.neighbours if has_model else {}),
            pairs.among(with_unread, digest.partners_of_unread),
        ):
            first_of_each.setdefault(finding.key, finding)
        digest.verdicts = judge.verdicts
        return list(first_of_each.values()), digest.embedded_revision == digest.revision

    def _full_layers(
        self, shorts: Sequence[Short], findings: Sequence[Finding], here: Place
    ) -> list[FullLayer]:
        contents = self._store.contents
        seen = {entry.id for entry in contents.entries(here)}
        parts = [s.part for s in shorts if s.part.kind is Kind.CORE or s.part.id in seen]
        full = []
        for usage in (page_usage(contents), *layer_usage(contents, here)):
            if usage.is_nearly_full:
                held = [part for part in parts if (part.layer or part.kind) is usage.target]
                held.sort(key=lambda part: -len(part.text))
                full.append(FullLayer(usage, held, _freeable(held, findings)))
        return full


def _freeable(held: Sequence[Part], findings: Sequence[Finding]) -> int:
    """By removing one of each pair, the older if that is here, and whatever cites a dead path."""
    sizes = {(part.id, part.version): len(part.text) for part in held}
    going: set[tuple[str, str]] = set()
    for finding in findings:
        names = [(part.id, part.version) for part in finding.parts]
        if going.isdisjoint(names) and not any(one.renamed_to for one in finding.missing):
            going.update([name for name in names if name in sizes][:1])
    return sum(sizes[name] for name in going)
