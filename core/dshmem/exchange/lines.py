"""What one line of markdown is: a list item, a stand-in for a heading, or a lead-in."""

import re

BULLET = re.compile(r" {0,3}[-*+•](?:[ \t]{1,4}|$)")
LIST_ITEM = re.compile(r"\s*(?:[-*+•]\s|\d{1,9}(?:[.)]\s|、))")

_PSEUDO_HEADING = re.compile(r"(?:(\*\*|__)(?:(?!\1).)+\1|【[^】]+】|#{1,6}[^\x00-\x7f].*)[:：]?")
_POINTS_ONWARD = re.compile(r"\b(?:following|below)\b|以下|下列|如下|下面", re.IGNORECASE)
_POINTS_BACK = re.compile(
    r"\b(?:above|preceding|these|those)\b|以上|上述|上面|前面|这些", re.IGNORECASE
)
_OPENING_TAG = re.compile(r"<[A-Za-z\u4e00-\u9fff][^<>]*>")
_LABEL = re.compile(
    r"\W*(?:never|always|forbidden|prohibited|banned|avoid|allowed|deprecated|obsolete|do|do not"
    r"|don['’]?ts?|must(?: not)?|bad|good|wrong|禁止|严禁|不要|避免|必须|允许|已?废弃|错误|正确)"
    r"(?:事项|做法|示例)?\W*",
    re.IGNORECASE,
)
_DECORATION = re.compile(r"\*\*|`|^[#>\s]+|^__|__$|(?<=\])\([^()\s]*\)")
_FILE_TITLE = re.compile(
    r"(?:claude|agents|gemini|user|memory)(?:\.local)?\.md|memory(?: index)?", re.IGNORECASE
)
_LONGEST_LEAD_IN = 300


def is_file_title(heading: str) -> bool:
    """A title that only names the file says nothing about the lines under it."""
    return bool(_FILE_TITLE.fullmatch(heading))


def is_pseudo_heading(line: str) -> bool:
    """`**Never**`, `【禁止】` or `##禁止`, which people mean as headings and markdown does not."""
    return len(line) <= _LONGEST_LEAD_IN and bool(_PSEUDO_HEADING.fullmatch(line.strip()))


def is_lead_in(line: str) -> bool:
    return line.rstrip("*_ \t").endswith((":", "：")) or is_pseudo_heading(line)


def points_onward(line: str) -> bool:
    """A lead-in, or a sentence such as "All of the following are forbidden."."""
    return is_lead_in(line) or (not LIST_ITEM.match(line) and bool(_POINTS_ONWARD.search(line)))


def governs_its_neighbours(line: str) -> bool:
    """A tag such as `<never>`, a bare label such as "Forbidden", or "Do none of the above."."""
    line = line.strip()
    return bool(_OPENING_TAG.fullmatch(line) or _LABEL.fullmatch(line) or _POINTS_BACK.search(line))


def last_line(text: str) -> str:
    return text.rstrip().rpartition("\n")[2]


def undecorated(line: str) -> str:
    """The words of a line, for a caption or a title."""
    line = line.strip()
    marker = BULLET.match(line)
    words = _DECORATION.sub("", line[marker.end() :] if marker else line)
    return words.strip().rstrip(":：").strip() or line


def lead_ins_after(line: str, in_force: list[str]) -> list[str]:
    """The lead-ins that hold after this line. A pseudo-heading outlasts the lead-ins under it."""
    if is_pseudo_heading(line):
        return [line]
    if is_lead_in(line):
        return [*filter(is_pseudo_heading, in_force), line]
    return in_force


def bare_lines(text: str) -> tuple[str, ...]:
    """A text without bullets, indents and blank lines, for telling whether two say the same."""
    lines = []
    for line in map(str.strip, text.split("\n")):
        marker = BULLET.match(line)
        lines.append(line[marker.end() :] if marker else line)
    return tuple(filter(None, lines))


def bullet(text: str) -> str:
    first, *rest = text.split("\n")
    return "\n".join([f"- {first}", *(f"  {line}" if line else "" for line in rest)])
