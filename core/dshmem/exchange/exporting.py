"""Writes what is stored in one of the formats."""

from collections.abc import Callable, Sequence

from dshmem.domain.import_formats import Format
from dshmem.domain.page import Page
from dshmem.domain.place import Place
from dshmem.errors import Json
from dshmem.exchange import backup, claude, hermes, mem0, memento, project
from dshmem.exchange.formats import unknown_format
from dshmem.exchange.fragments import texts_for_model
from dshmem.exchange.incoming import MarkdownSection
from dshmem.exchange.payloads import json_text
from dshmem.gate.budgets import layer_usage
from dshmem.store.contents import Contents
from dshmem.store.store import Store
from dshmem.words import LANGUAGES, say

ADAPTERS: dict[str, Callable[[Sequence[Json]], Json]] = {
    Format.MEMENTO_EXPORT: memento.write,
    Format.MEM0: mem0.write,
    Format.HERMES: hermes.write,
    Format.CLAUDE: claude.write,
}
EXPORT_FORMATS = (Format.BACKUP, Format.PROJECT, *ADAPTERS)


def export(store: Store, name: str, place: Place) -> dict[str, str]:
    """The files of an export, by name. Markdown has no workspaces, so it gets what one sees."""
    contents = store.contents
    match name:
        case Format.BACKUP:
            payload = backup.write(store)
        case Format.MEMENTO_EXPORT:
            entries = store.recalls.filled_in(contents.entries())
            payload = memento.write([entry.to_json() for entry in entries])
            payload["budgets"] = [usage.to_json() for usage in layer_usage(contents, None)]
        case Format.MEM0:
            texts = texts_for_model(contents.entries())
            payload = mem0.write([e.to_json() | {"text": texts[e.id]} for e in contents.entries()])
        case Format.PROJECT:
            return {project.FILE: project.write(store, place)}
        case Format.HERMES:
            return _hermes_files(contents, place)
        case Format.CLAUDE:
            return {"CLAUDE.md": _claude_file(contents, place)}
        case _:
            raise unknown_format(name, EXPORT_FORMATS)
    return {f"{name}.json": json_text(payload)}


def page_sections(page: Page) -> list[MarkdownSection]:
    """Those that hold text. The free text at the top counts unless it is the template's."""
    templates = [Page(say(language, "model.template")).sections[0].text for language in LANGUAGES]
    return [
        MarkdownSection(section.text, (section.title,) if section.title else ())
        for section in page.sections
        if section.text and section.text not in templates
    ]


def _claude_file(contents: Contents, place: Place) -> str:
    """Entries come first, as under a heading of the page they would take on its meaning."""
    parts = [claude.as_markdown(list(texts_for_model(contents.entries(place)).values()))]
    for section in page_sections(contents.page()):
        parts.append(f"## {section.caption}\n\n{section.body}" if section.trail else section.body)
    return "\n\n".join(filter(None, parts)) + "\n"


def _hermes_files(contents: Contents, place: Place) -> dict[str, str]:
    by_track = {"user": [], "agent": [section.text for section in page_sections(contents.page())]}
    entries = contents.entries(place)
    texts = texts_for_model(entries)
    for entry in entries:
        by_track[entry.layer.track].append(texts[entry.id])
    return {name: hermes.joined(by_track[track]) for track, name in hermes.FILES.items()}


def as_one_text(files: dict[str, str]) -> str:
    return "§\n".join(text for text in files.values() if text.strip()).replace("§\n§\n", "§\n")
