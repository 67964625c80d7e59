"""Steps on the core page."""

import re

from msgspec.structs import replace

from dshmem.domain.items import Item, of_page
from dshmem.domain.limits import checked_string, checked_text, checked_title
from dshmem.domain.page import PAGE, Page, Section, heading_of, parse_page, same_title
from dshmem.domain.steps import AppendToSection, EditSection, RemoveSection
from dshmem.domain.text import one_line, trim
from dshmem.errors import invalid, not_found
from dshmem.gate.draft import Draft
from dshmem.gate.planners.overwriting import check_removal, edited_text


def append(draft: Draft, step: AppendToSection) -> None:
    name = section_name(step.section)
    text = checked_text(_without_heading(step.text, name))
    page = parse_page(draft.text(PAGE))
    section = page.find(name)
    if section and f"\n{_bare_lines(text)}\n" in f"\n{_bare_lines(section.text)}\n":
        draft.existing.append(_find(page, name)[1])
    elif section:
        _write_page(draft, page.with_text(section, trim(f"{section.text}\n{text}")), page.titles)
    else:
        _write_page(draft, page.with_section(name, text), [*page.titles, name])


def edit(draft: Draft, step: EditSection) -> None:
    page = parse_page(draft.text(PAGE))
    section, item = _find(page, step.section)
    if step.text and step.section:
        step = replace(step, text=_without_heading(step.text, section_name(step.section)))
    text = edited_text(draft, step, item)
    title = section_name(step.title) if step.title is not None and section.title else section.title
    if title != section.title and page.find(title) not in (None, section):
        raise invalid("error.section_exists", section=title)
    titles = [title if other is section else other.title for other in page.titled_sections]
    _write_page(draft, page.with_text(section, text, title), titles)


def remove(draft: Draft, step: RemoveSection) -> None:
    page = parse_page(draft.text(PAGE))
    section, item = _find(page, step.section)
    check_removal(draft, step, item)
    draft.write_text(PAGE, page.without(section))


def _find(page: Page, name: str) -> tuple[Section, Item]:
    section = page.find(name) or page.find(section_name(name))
    if section is None:
        raise not_found("error.no_section", section=name, known=", ".join(page.titles) or "-")
    return section, of_page(page)[page.sections.index(section)]


def section_name(name: str) -> str:
    title = checked_title(name, "section")
    return heading_of("## " + re.sub(r"^#+\s+", "", title)) or title


def _without_heading(text: str, name: str) -> str:
    """Models often repeat the section's heading above its text."""
    first, _, rest = checked_string(text, "text").lstrip().partition("\n")
    return rest if same_title(heading_of(first) or "", name) else text


def _bare_lines(text: str) -> str:
    """A line says the same with or without its bullet."""
    lines = (re.sub(r"^[-*+] ", "", one_line(line)) for line in text.split("\n"))
    return "\n".join(filter(None, lines))


def _write_page(draft: Draft, text: str, titles: list[str]) -> None:
    if Page(text).titles != titles:
        raise invalid("error.section_in_text")
    draft.write_text(PAGE, text)
