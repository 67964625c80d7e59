"""What cites a path or a script that its project no longer has."""

import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from dshmem.domain.findings import Finding, FindingKind, Missing, Part
from dshmem.domain.place import Place
from dshmem.system.projects import is_project
from dshmem.tidy.checkout import Checkout
from dshmem.tidy.citations import Citation, CitationKind, citations_in
from dshmem.tidy.projects import EVERYWHERE, Projects


class Citing(NamedTuple):
    part: Part
    citations: Sequence[Citation]


class DeadPaths:
    def __init__(self) -> None:
        self._last: dict[Path, Checkout] = {}

    def _checkout(self, folder: Path) -> Checkout:
        checkout = self._last[folder] = Checkout(folder, self._last.get(folder))
        return checkout

    def in_note(self, text: str, recorded: Place, here: Place) -> list[Missing]:
        """Of a note that a session `here` sees. One for everywhere is not about this project."""
        citations = citations_in(text) if is_project(recorded) else []
        if not (citations and os.path.isdir(here.workspace)):
            return []
        return _those_of(citations, self._checkout(Path(here.workspace)).missing(citations))

    def findings(self, citing: Sequence[Citing], projects: Projects) -> list[Finding]:
        by_project: dict[int, list[Citing]] = defaultdict(list)
        for one in citing:
            by_project[projects.number(one.part.place)].append(one)
        folders = {number: projects.folder(number) for number in projects.places}
        checkouts = {number: self._checkout(folder) for number, folder in folders.items() if folder}
        findings = []
        for number, group in by_project.items():
            cited = {citation for one in group for citation in one.citations}
            if number == EVERYWHERE:
                missing = _gone_from_all(cited, list(checkouts.values()))
            else:
                missing = checkouts[number].missing(cited) if number in checkouts else {}
            findings += [
                Finding(FindingKind.DEAD_PATH, (_marked(one.part, gone),), tuple(gone))
                for one in (group if missing else ())
                if (gone := _those_of(one.citations, missing))
            ]
        return findings


def _gone_from_all(cited: set[Citation], checkouts: list[Checkout]) -> dict[Citation, Missing]:
    """What names no project counts only if one remembers the path, and none has it."""
    paths = {
        citation._replace(is_doubtful=True): citation
        for citation in cited
        if citation.kind is CitationKind.PATH and "/" in citation.name
    }
    return {
        paths[citation]: missing
        for checkout in checkouts
        for citation, missing in checkout.missing(paths).items()
        if not any(other.has(citation.name) for other in checkouts)
    }


def _those_of(citations: Sequence[Citation], missing: dict[Citation, Missing]) -> list[Missing]:
    """A text that gives the new path too knows of the rename."""
    written = {citation.written for citation in citations}
    found = (missing[citation] for citation in citations if citation in missing)
    return [one for one in found if one.renamed_to not in written]


def _marked(part: Part, missing: Sequence[Missing]) -> Part:
    start = part.text.find(missing[0].cited)
    return part._replace(marks=((start, start + len(missing[0].cited)),)) if start >= 0 else part
