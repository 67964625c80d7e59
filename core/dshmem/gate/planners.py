"""Turns each kind of step into edits of a draft."""

import re
from collections.abc import Callable

from dshmem.domain import times
from dshmem.domain.page import PAGE, Page, Section, heading_of, parse_page, same_title
from dshmem.domain.text import trim
from dshmem.errors import DshmemError, conflict, invalid, not_found
from dshmem.gate.diff import merge
from dshmem.gate.draft import Draft
from dshmem.gate.intent import Step
from dshmem.gate.limits import checked_string, checked_tags, checked_text, checked_title
from dshmem.store.formats import entries, notes
from dshmem.store.formats.frontmatter import Document, Value
from dshmem.store.formats.paths import is_memory_path, parse
from dshmem.store.formats.persona import CUSTOM, PERSONA, PRESETS, parse_persona, render_persona
from dshmem.store.formats.settings import CONFIG, parse_settings
from dshmem.store.items import Item, items_in, of_entry, of_note, of_page, of_persona

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def _overwrite(draft: Draft, step: Step, item: Item) -> str:
    """Note what a step destroys, and return the item's text as the step wants it."""
    draft.overwritten.append(f"{item.target} {item.place} {item.shown}")
    if step.verb == "remove" and step.base not in (None, item.text):
        raise conflict("error.changed_meanwhile")
    if step.text is None:
        return item.text
    text = checked_text(step.text, may_be_empty=step.base is not None and item.kind == "core")
    merged = text if step.base is None else merge(step.base, item.text, text)
    if merged is None:
        raise conflict("error.changed_meanwhile", current=item.text)
    return trim(merged)


# Sections


def _write_page(draft: Draft, text: str, titles: list[str]) -> None:
    if Page(text).titles != titles:
        raise invalid("error.section_in_text")
    draft.write_text(PAGE, text)


def _section_name(name: object) -> str:
    title = checked_title(name, "section")
    return heading_of("## " + re.sub(r"^#+\s+", "", title)) or title


def _without_own_heading(step: Step) -> Step:
    """Models often repeat the section's heading above its text."""
    first, _, rest = checked_string(step.text or "", "text").lstrip().partition("\n")
    repeated = step.id and same_title(heading_of(first) or "", _section_name(step.id))
    return step._replace(text=rest) if repeated else step


def _section(page: Page, step: Step) -> tuple[Section, Item]:
    section = page.find(step.id) or page.find(_section_name(step.id))
    if section is None:
        raise not_found("error.no_section", section=step.id, known=", ".join(page.titles) or "-")
    return section, of_page(page)[page.sections.index(section)]


def _append_to_section(draft: Draft, step: Step) -> None:
    name, text = _section_name(step.id), checked_text(_without_own_heading(step).text)
    page = parse_page(draft.text(PAGE))
    if section := page.find(name):
        _write_page(draft, page.with_text(section, trim(f"{section.text}\n{text}")), page.titles)
    else:
        _write_page(draft, page.with_section(name, text), [*page.titles, name])


def _replace_section(draft: Draft, step: Step) -> None:
    page = parse_page(draft.text(PAGE))
    section, item = _section(page, step)
    text = _overwrite(draft, _without_own_heading(step), item)
    title = _section_name(step.title) if step.title is not None and section.title else section.title
    if title != section.title and page.find(title) not in (None, section):
        raise invalid("error.section_exists", section=title)
    titles = [title if other is section else other.title for other in page.sections[1:]]
    _write_page(draft, page.with_text(section, text, title), titles)


def _remove_section(draft: Draft, step: Step) -> None:
    page = parse_page(draft.text(PAGE))
    section, item = _section(page, step)
    _overwrite(draft, step, item)
    draft.write_text(PAGE, page.without(section))


# Notes


def _add_note(draft: Draft, step: Step) -> None:
    title, text = checked_title(step.title), checked_text(step.text, "content")
    now = times.now()
    created = step.get("created") or now

    def path(note_id: str) -> str:
        return f"{notes.NOTES}/{note_id}.md"

    stem = notes.id_stem(title, created)
    note_id = notes.free_id(stem, lambda candidate: draft.read(path(candidate)) is not None)
    info = notes.NoteInfo(
        note_id,
        path(note_id),
        title,
        checked_tags(step.tags),
        created,
        step.get("updated") or created,
        step.place.workspace,
        draft.actor.session,
    )
    draft.write_text(info.path, notes.render_note(info, text, step.get("front_matter", "")))


def _note(draft: Draft, step: Step) -> Item:
    known = draft.store.copies.notes_starting(step.id, 1)
    path = known[0].path if known and known[0].id == step.id else f"{notes.NOTES}/{step.id}.md"
    note = parse(path, draft.read(path)) if is_memory_path(path) else None
    if not isinstance(note, notes.Note):
        raise not_found("error.no_note", id=step.id)
    return of_note(note)


def _edit_document(
    draft: Draft, step: Step, item: Item, fields: dict[str, Value], stamps: dict[str, Value]
) -> None:
    """`stamps` are written only if something else changes."""
    text = _overwrite(draft, step, item)
    if step.tags is not None:
        fields["tags"] = checked_tags(step.tags)
    document = Document(draft.text(item.path))
    if document.edited(fields, text) != document.text:
        stamps["updated"] = times.iso(draft.next_moment())
        draft.write_text(item.path, document.edited(fields | stamps, text))


def _edit_note(draft: Draft, step: Step) -> None:
    item = _note(draft, step)
    fields: dict[str, Value] = {} if step.title is None else {"title": checked_title(step.title)}
    # A note dated by its file's time would otherwise jump to the top.
    known = draft.store.copies.note_at(item.path)
    undated = known and not Document(draft.text(item.path)).get("created")
    _edit_document(
        draft,
        step,
        item,
        fields,
        {"created": times.iso(known.created)} if known and undated else {},
    )


def _delete_note(draft: Draft, step: Step) -> None:
    item = _note(draft, step)
    _overwrite(draft, step, item)
    draft.write_text(item.path, notes.tombstone(item.id))


# Entries


def checked_layer(layer: entries.Layer | None) -> entries.Layer:
    track, scope = layer or (None, None)
    for name, value, known in (("track", track, entries.TRACKS), ("scope", scope, entries.SCOPES)):
        if value not in known:
            raise invalid("error.choice", name=name, value=str(value)[:40], known=", ".join(known))
    assert layer
    return layer


def _add_entry(draft: Draft, step: Step) -> None:
    layer, actor = checked_layer(step.layer), draft.actor
    entry_id = str(step.get("id"))
    if not _UUID.fullmatch(entry_id) or draft.read(f"{entries.ENTRIES}/{entry_id}.md"):
        from uuid import uuid4

        entry_id = str(uuid4())
    created = step.get("created") or draft.next_moment()
    entry = entries.Entry(
        entry_id,
        f"{entries.ENTRIES}/{entry_id}.md",
        layer,
        step.place,
        checked_text(step.text),
        checked_tags(step.tags),
        checked_title(step.get("source") or actor.label or actor.source, "source"),
        step.get("version") or 1,
        created,
        step.get("updated") or created,
        step.get("session") or actor.session,
    )
    draft.write_text(entry.path, entries.render_entry(entry))


def _entry(draft: Draft, step: Step) -> entries.Entry:
    known = (entry.path for entry in draft.store.contents.entries() if entry.id == step.id)
    path = next(known, None)
    entry = parse(path, draft.read(path)) if path else None
    if not isinstance(entry, entries.Entry):
        raise not_found("error.no_entry", id=step.id)
    return entry


def _edit_entry(draft: Draft, step: Step) -> None:
    entry = _entry(draft, step)
    fields = entries.layer_fields(checked_layer(step.layer), step.place) if step.layer else {}
    stamps: dict[str, Value] = {
        "version": str(entry.version + 1),
        "session": draft.actor.session or None,
    }
    _edit_document(draft, step, of_entry(entry), fields, stamps)


def _remove_entry(draft: Draft, step: Step) -> None:
    entry = _entry(draft, step)
    _overwrite(draft, step, of_entry(entry))
    draft.write(entry.path, None)


# Persona, settings and whole files


def _set_persona(draft: Draft, step: Step) -> None:
    old = parse_persona(draft.text(PERSONA))
    new = old._replace(
        **{key: value for key, value in (step.extra or {}).items() if value is not None}
    )
    if step.text is not None:
        new = new._replace(custom=checked_text(step.text, may_be_empty=True))
    if new.preset not in PRESETS:
        raise invalid(
            "error.choice", name="preset", value=new.preset[:40], known=", ".join(PRESETS)
        )
    if new.enabled and new.preset == CUSTOM and not new.custom:
        raise invalid("error.no_custom_text")
    draft.overwritten.append(of_persona(old).shown)
    if new != old:
        draft.write_text(PERSONA, render_persona(new, draft.text(PERSONA)))


def _set_setting(draft: Draft, step: Step) -> None:
    from dshmem.store.formats.yamltext import with_key

    text = with_key(draft.text(CONFIG), CONFIG, step.get("keys"), step.get("value"))
    parse_settings(text)
    if text != draft.text(CONFIG):
        draft.write_text(CONFIG, text)


def _put_file(draft: Draft, step: Step) -> None:
    """Restores a file from a backup, byte for byte."""
    if not is_memory_path(step.id):
        raise invalid("error.backup_path", path=step.id)
    draft.overwritten += [item.shown for item in items_in(step.id, draft.read(step.id))]
    draft.write(step.id, step.get("data").encode("latin-1"))


_PLANNERS: dict[tuple[str, str], Callable[[Draft, Step], None]] = {
    ("core", "add"): _append_to_section,
    ("core", "replace"): _replace_section,
    ("core", "remove"): _remove_section,
    ("notes", "add"): _add_note,
    ("notes", "replace"): _edit_note,
    ("notes", "remove"): _delete_note,
    ("entry", "add"): _add_entry,
    ("entry", "replace"): _edit_entry,
    ("entry", "remove"): _remove_entry,
    ("persona", "replace"): _set_persona,
    ("settings", "replace"): _set_setting,
    ("file", "add"): _put_file,
}


def plan_step(draft: Draft, step: Step) -> None:
    planner = _PLANNERS.get((step.kind, step.verb))
    if planner is None:
        raise DshmemError("INVALID_INPUT", "error.no_such_step", kind=step.kind, verb=step.verb)
    planner(draft, step)
