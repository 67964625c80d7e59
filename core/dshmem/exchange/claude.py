"""CLAUDE.md and AGENTS.md, and Claude Code's auto-memory folder."""

import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote

from dshmem.errors import Json
from dshmem.exchange.base import Found, bad_payload, entry_step, markdown_in, read_text
from dshmem.gate.intent import Step
from dshmem.gate.moves import title_for
from dshmem.store.formats.entries import GLOBAL, WORKSPACE, Layer
from dshmem.store.formats.frontmatter import Document
from dshmem.system.projects import Place

NAME = "claude-code-memory-md"
GUIDE = re.compile(r"(?:claude|agents)\b.*\.md", re.IGNORECASE)
INDEX_LINE = re.compile(
    r"^[ \t]*+(?:[-*+] ++)?\[([^\]\n]*+)\]\((?:\./)?([^)/\n]+\.md)\)[ \t:：—–-]*+(.*)", re.MULTILINE
)

_PERSONAL_FOLDERS = (".claude", ".codex")
_ABOUT_THE_USER = ("user", "feedback")
_SHORT_TOPIC_CHARS = 600


def is_topic(text: str) -> bool:
    document = Document(text)
    return bool(document.get("name") and (document.get("description") or _type(document)))


def _type(document: Document) -> str:
    return (document.get("type") or document.nested("metadata").get("type")).lower()


def read(payload: object, where: str, place: Place) -> Found:
    from dshmem.exchange.markdown import facts_in

    text, folder = markdown_in(payload, where), Path(where).parent
    if is_topic(text):
        return Found([_topic(text, Path(where).stem, [], place)])
    personal = folder.name in _PERSONAL_FOLDERS and folder.parent == Path.home()
    layer = Layer("user", GLOBAL) if personal else Layer("agent", WORKSPACE)
    return Found([entry_step(layer, place, *fact, source=NAME) for fact in facts_in(text)])


def _topic(text: str, stem: str, from_index: list[str], place: Place) -> Step:
    """A short fact about the user is always wanted. The rest is looked up, as it was before."""
    document = Document(text)
    kind, name = _type(document), document.get("name") or stem
    body = document.body
    for line in (*from_index, document.get("description"), "" if title_for(name) == name else name):
        body = body if line in body else f"{line}\n\n{body}".rstrip()
    layer = Layer("user", WORKSPACE)
    if kind in _ABOUT_THE_USER and len(body) <= _SHORT_TOPIC_CHARS:
        return entry_step(layer, place, body or name, [kind, name], source=NAME)
    step = entry_step(layer, place, body or name, [kind])
    return step._replace(kind="notes", title=title_for(name), layer=None)


def read_folder(folder: Path, place: Place) -> Found:
    folder = folder / "memory" if (folder / "memory" / "MEMORY.md").is_file() else folder
    files = sorted(file for file in folder.iterdir() if file.suffix.lower() == ".md")
    guides = [file for file in files if GUIDE.fullmatch(file.name)]
    index = next((file for file in files if file.name.lower() == "memory.md"), None)
    if not files:
        raise bad_payload("error.import_shape", folder, expected="CLAUDE.md, AGENTS.md, MEMORY.md")
    found = Found()
    if guides and not index:
        for guide in guides:
            found.steps += read(read_text(guide), str(guide), place).steps
        return found
    hooks: dict[str, list[str]] = {file.name: [] for file in files if file != index}

    def into_topic(link: re.Match[str]) -> str:
        name = unquote(link[2])
        if name not in hooks:
            return link[0]
        hooks[name].append(
            ": ".join(filter(None, (link[1] if link[1] != name else "", link[3].strip())))
        )
        return ""

    if index and (rest := INDEX_LINE.sub(into_topic, read_text(index))).strip():
        found.steps += read(rest, str(index), place).steps
    for name, lines in hooks.items():
        if (text := read_text(folder / name)).strip() or lines:
            found.steps.append(_topic(text, Path(name).stem, lines, place))
    return found


def write(entries: Sequence[Json]) -> Json:
    """An entry goes under its last tag, which on import is its nearest heading."""
    from dshmem.exchange.markdown import bullet

    groups: dict[str, list[str]] = {"": []}
    for entry in entries:
        groups.setdefault((entry.get("tags") or [""])[-1], []).append(bullet(entry["text"]))
    parts = [(f"## {tag}\n\n" if tag else "") + "\n".join(lines) for tag, lines in groups.items()]
    return {"text": "\n\n".join(filter(None, parts)) + "\n"}
