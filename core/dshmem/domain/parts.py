"""The pieces in which memory is merged: a section of the page, or any other file whole."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from dshmem.domain.files import kind_of
from dshmem.domain.frontmatter import Document
from dshmem.domain.kinds import Kind
from dshmem.domain.page import PAGE, Page, Section
from dshmem.domain.text import decode, encode, fold, one_line
from dshmem.words import LANGUAGES, say


class Part(NamedTuple):
    path: str
    section: str = ""  # on the page, where "" is the free text at the top

    @classmethod
    def of_section(cls, name: str) -> "Part":
        return cls(PAGE, fold(one_line(name)))


def parts_of(path: str, data: bytes | None) -> dict[Part, bytes]:
    """A deleted note's tombstone has none."""
    if data is None:
        return {}
    text = decode(data, path)
    if path != PAGE:
        is_tombstone = kind_of(path) is Kind.NOTES and Document(text).flag("deleted")
        return {} if is_tombstone else {Part(path): data}
    return {
        Part.of_section(name): section_data(section.title, section.text)
        for name, section in Page(text).keyed().items()
        if section.title or section.text
    }


def with_parts(path: str, data: bytes | None, parts: Mapping[Part, bytes | None]) -> bytes | None:
    """The file with these parts in place of its own. None takes a part out."""
    if path != PAGE or not parts:
        return parts.get(Part(path), data)
    page = Page(decode(data or b"", PAGE))
    present = [Part.of_section(name) for name in page.keyed()]
    # Last first: removing a section renumbers later ones that share its title.
    for part in reversed(present):
        if part in parts and (old := page.find(part.section)):
            new = parts[part]
            if new is None:
                page = Page(page.without(old))
            else:
                page = Page(page.with_text(old, section_in(new).text, section_in(new).title))
    for part, new in parts.items():
        if new is not None and part not in present:
            page = Page(page.with_section(section_in(new).title, section_in(new).text))
    return encode(page.text, data)


def section_data(title: str, text: str) -> bytes:
    return (f"## {title}\n{text}" if title else text).encode()


def section_in(data: bytes) -> Section:
    return Page(data.decode()).sections[-1]


def text_of(part: Part, data: bytes | None) -> str:
    if data is None:
        return ""
    return section_in(data).text if part.path == PAGE else Document(decode(data, part.path)).body


def with_text(part: Part, data: bytes, text: str) -> bytes:
    if part.path == PAGE:
        return section_data(section_in(data).title, text)
    document = Document(decode(data, part.path))
    return encode(document.edited({}, text) if document.front_matter else f"{text}\n", data)


@cache
def templates() -> frozenset[bytes]:
    """What a new store's page holds, whole and by section. Nobody wrote it."""
    pages = [say(language, "model.template").encode() for language in LANGUAGES]
    return frozenset([*pages, *(data for page in pages for data in parts_of(PAGE, page).values())])
