"""Follows `@path` from one markdown file to another, inside the project."""

import os
import re
from pathlib import Path

from dshmem.domain.text import trim
from dshmem.exchange.files import SourceFiles, is_markdown
from dshmem.exchange.incoming import MarkdownSection, WhyUnread
from dshmem.exchange.lines import is_lead_in, lead_ins_after, undecorated
from dshmem.exchange.sections import code_lines, sections_in

MAX_DEPTH = 10

_ALONE = re.compile(r"\s*(?:[-*+]\s+)?@(?:import\s+)?((?:\\ |[^\s`])+)\s*")
_INLINE = re.compile(r"(?<![A-Za-z0-9_./\\@-])@((?:\\ |[^\s`，。；：、！？（）()\[\]<>\"'*,;])+)")
_UP_TO_SUFFIX = re.compile(r".*?\.md(?=[^\x00-\x7f]|#)")
_CODE_SPAN = re.compile(r"(`+).*?\1")


def _target(reference: str, file: Path) -> Path:
    return file.parent / os.path.expanduser(reference.replace("\\ ", " "))


def _references(line: str, file: Path) -> list[str]:
    """Mentions of people and packages look the same, so it must look like a file, or be one."""
    found = []
    for written in _INLINE.findall(_CODE_SPAN.sub("", line).replace("@import ", "@")):
        cut = _UP_TO_SUFFIX.match(written)
        reference = cut[0] if cut else written.rstrip(".:!?")
        if reference.startswith("/"):
            is_file = bool(_ALONE.fullmatch(line))
        else:
            is_file = reference.startswith(("./", "../", "~/")) or os.path.isfile(
                file.parent / reference
            )
        if is_file or is_markdown(Path(reference)):
            found.append(reference)
    return found


def with_includes(
    text: str, file: Path, files: SourceFiles, within: tuple[str, ...] = (), depth: int = 0
) -> list[MarkdownSection]:
    """The sections of a file. Those of an included file stand under the line that names it."""
    sections = []
    for section in sections_in(text, within):
        if "@" in section.body:
            sections += _expanded(section, file, files, depth)
        else:
            sections.append(section)
    return sections


def _expanded(
    section: MarkdownSection, file: Path, files: SourceFiles, depth: int
) -> list[MarkdownSection]:
    code = code_lines(section.body)
    kept: list[str] = []
    lead_ins: list[str] = []
    included: list[MarkdownSection] = []
    for number, line in enumerate(section.body.split("\n")):
        references = [] if number in code else _references(line, file)
        stands_alone = bool(references and _ALONE.fullmatch(line))
        if not stands_alone:
            kept.append(line)
        for reference in references:
            target = _target(reference, file)
            above = lead_ins if stands_alone else [*lead_ins, line]
            if depth >= MAX_DEPTH:
                files.skip(f"@{reference}", WhyUnread.TOO_DEEP)
            elif text := files.read_found(target, f"@{reference}"):
                within = (*section.trail, *map(undecorated, above))
                included += with_includes(text, target, files, within, depth + 1)
        if number not in code:
            lead_ins = lead_ins_after(line, lead_ins)
    body = trim("\n".join(kept))
    says_nothing = all(is_lead_in(line) for line in kept if line.strip())
    if says_nothing and body != section.body:
        return included
    return [section._replace(body=body), *included]
