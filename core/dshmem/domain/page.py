"""The core page, MEMORY.md: free text, then `## ` sections."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from dshmem.domain.text import fold, one_line, trim
from dshmem.errors import unreadable

PAGE = "MEMORY.md"
PAGE_INTRO = f"{PAGE}#"  # names the free text at the top, which has no title

_HEADING = re.compile(r" {0,3}##(?:[^\S\n]+|(?=[^\x00-\x7f]))(\S.*?)(?:\s+#+)?\s*$")
_FENCE = re.compile(r"\s*(?:[-*+] +)?(`{3,}(?=[^`]*$)|~{3,})")
_CONFLICT = re.compile(r"(?:<{7}|>{7})(?: |$)")


class Section(NamedTuple):
    """The free text at the top of the page is the section with no title."""

    title: str
    text: str
    start: int
    body_at: int
    end: int


def _lines_outside_code(text: str) -> Iterator[tuple[int, str]]:
    """Each line with its offset. A fence that never closes hides nothing."""
    fence, held, offset = "", list[tuple[int, str]](), 0
    for line in text.split("\n"):
        if fence:
            held.append((offset, line))
            mark = line.strip()
            if mark.startswith(fence) and not mark.strip(fence[0]):
                fence, held = "", []
        elif opening := _FENCE.match(line):
            fence = opening[1]
        else:
            yield offset, line
        offset += len(line) + 1
    yield from held


def refuse_conflict_markers(text: str, path: str) -> None:
    if "<<<<<<<" in text or ">>>>>>>" in text:
        for offset, line in _lines_outside_code(text):
            if _CONFLICT.match(line):
                line_number = text.count("\n", 0, offset) + 1
                raise unreadable("error.conflict_markers", path=path, line=line_number)


def heading_of(line: str) -> str | None:
    found = _HEADING.match(one_line(line) if len(line) > 1000 else line)
    return found[1] if found else None


def same_title(one: str, other: str) -> bool:
    return fold(one_line(one)) == fold(one_line(other))


class Page:
    """Edits return the new text, with every byte outside the section as it was."""

    def __init__(self, text: str) -> None:
        self.text = text
        marks = [("", 0, 0)]
        for offset, line in _lines_outside_code(text):
            if title := heading_of(line):
                marks.append((title, offset, min(len(text), offset + len(line) + 1)))
        ends = [start for _, start, _ in marks[1:]] + [len(text)]
        self.sections = [
            Section(title, trim(text[body_at:end]), start, body_at, end)
            for (title, start, body_at), end in zip(marks, ends, strict=True)
        ]

    @property
    def size(self) -> int:
        return len(self.text.strip())

    @property
    def titled_sections(self) -> list[Section]:
        return self.sections[1:]

    @property
    def titles(self) -> list[str]:
        return [section.title for section in self.titled_sections]

    def keyed(self) -> dict[str, Section]:
        """Sections by a name that is unique even where two headings are the same."""
        keyed: dict[str, Section] = {}
        seen: dict[str, int] = {}
        for section in self.sections:
            name = fold(one_line(section.title))
            seen[name] = seen.get(name, 0) + 1
            keyed[section.title + (f" ({seen[name]})" if seen[name] > 1 else "")] = section
        return keyed

    def find(self, key: str) -> Section | None:
        return next((found for name, found in self.keyed().items() if same_title(name, key)), None)

    def with_text(self, section: Section, text: str, title: str | None = None) -> str:
        head = self.text[: section.body_at]
        if title not in (None, section.title):
            head = f"{self.text[: section.start]}## {title}\n"
        body = self.text[section.body_at : section.end]
        if text == section.text:
            return head + self.text[section.body_at :]
        if head and not head.endswith("\n"):
            head += "\n"
        if section.text:
            above, _, below = body.partition(section.text)
        else:
            above, below = "", "\n" + body
        return head + above + text + (below or "\n") + self.text[section.end :]

    def with_section(self, title: str, text: str) -> str:
        gap = "\n" * (2 - min(2, len(self.text) - len(self.text.rstrip("\n")))) if self.text else ""
        return f"{self.text}{gap}## {title}\n" + (f"{text}\n" if text else "")

    def without(self, section: Section) -> str:
        return self.text[: section.start] + self.text[section.end :]


def parse_page(text: str) -> Page:
    refuse_conflict_markers(text, PAGE)
    return Page(text)
