"""The exact edits that a forget makes beyond the memory files, as the journal holds them."""

from collections.abc import Sequence

from msgspec import Struct

from dshmem.domain.audit import AuditRow
from dshmem.domain.files import Change
from dshmem.domain.markers import Marker


class PageEdit(Struct, frozen=True):
    """A past change of the page, less the forgotten sections. None if that was all of it."""

    seq: int
    change: Change | None


class Redaction(Struct, frozen=True):
    """Which lines leave the logged blocks. A line is compared without its bullet and indent."""

    whole_lines: frozenset[str] = frozenset()
    parts: frozenset[str] = frozenset()  # distinct enough to count inside another line
    spared: frozenset[str] = frozenset()  # lines of what stays

    def applied_to(self, block: str) -> str:
        lines = block.split("\n")
        kept = [
            line
            for line, following in zip(lines, [*lines[1:], ""], strict=True)
            if not self._erases(bare_line(line), cut_short=following == "</core>")
        ]
        return "\n".join(kept)

    def _erases(self, line: str, *, cut_short: bool) -> bool:
        if not line or line in self.spared:
            return False
        if cut_short and any(whole.startswith(line) for whole in self.whole_lines):
            return True
        return line in self.whole_lines or any(part in line for part in self.parts)


def bare_line(line: str) -> str:
    return line.strip().lstrip("-* ")


class Erasure(Struct, frozen=True):
    paths: Sequence[str] = ()  # files whose whole history goes
    item_ids: Sequence[str] = ()
    page_edits: Sequence[PageEdit] = ()
    rows: Sequence[AuditRow] = ()  # as they are to read afterwards
    redaction: Redaction = Redaction()
    texts: Sequence[str] = ()  # logged queries that are taken from these go too
    loose_files: Sequence[str] = ()  # which no change can describe, as they cannot be read
    messages: Sequence[str] = ()  # those after which it was written
    drafts: Sequence[str] = ()
    marker: Marker | None = None  # for the other machines
