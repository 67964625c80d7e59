"""Cuts a text that is too large for one note."""

from dshmem.domain.limits import MAX_TEXT_BYTES
from dshmem.domain.text import trim
from dshmem.exchange.lines import is_lead_in, lead_ins_after

# A character takes up to four bytes, and what is repeated above a part needs room too.
_PART_CHARS = MAX_TEXT_BYTES // 5
_REPEATED_CHARS = 2000


def note_sized(text: str) -> list[str]:
    """Each further part opens with the text's caption and the lead-ins then in force."""
    if len(text.encode(errors="replace")) <= MAX_TEXT_BYTES:
        return [text]
    first = text.partition("\n")[0]
    caption = [first] if is_lead_in(first) else []
    parts: list[list[str]] = [[]]
    lead_ins: list[str] = []
    size = 0
    for line in text.split("\n"):
        for start in range(0, len(line) or 1, _PART_CHARS):
            piece = line[start : start + _PART_CHARS]
            if size + len(piece) > _PART_CHARS + _REPEATED_CHARS:
                above = dict.fromkeys([*caption, *lead_ins])
                parts.append([repeated[-_REPEATED_CHARS:] for repeated in above])
                size = 0
            parts[-1].append(piece)
            size += len(piece) + 1
        lead_ins = [line] if line.startswith("#") else lead_ins_after(line, lead_ins)
    return list(filter(None, (trim("\n".join(lines)) for lines in parts)))
