"""Edits JSON that may hold comments, leaving every other byte as it is."""

import json
import re
from collections.abc import Sequence
from typing import Any

import tree_sitter_json
from tree_sitter import Language, Node, Parser

KeyPath = Sequence[str | int]

_INDENT = "  "
# The grammar does not know `1e+21`, so it is shown `1e021`.
_EXPONENT_SIGN = re.compile(rb"(?<=\d[eE])\+")


class JsonDocument:
    """Raises ValueError, with the line, for a text that is not JSON once its comments are gone."""

    def __init__(self, text: str) -> None:
        self._parser = Parser(Language(tree_sitter_json.language()))
        self._load(text.encode() if text.strip() else b"{}\n")

    def _load(self, data: bytes) -> None:
        self._data, self._root = data, self._parser.parse(_EXPONENT_SIGN.sub(b"0", data)).root_node
        plain = bytearray(data)
        for comment in _comments(self._root):
            blank = b"\n" * data.count(b"\n", comment.start_byte, comment.end_byte)
            size = comment.end_byte - comment.start_byte
            plain[comment.start_byte : comment.end_byte] = blank.ljust(size)
        self.value: Any = json.loads(plain.decode())

    @property
    def text(self) -> str:
        return self._data.decode()

    @property
    def is_blank(self) -> bool:
        return not self.value and not _comments(self._root)

    def put(self, path: KeyPath, value: object) -> None:
        """Makes what is missing on the way. An index past a list's end appends."""
        node = _members(self._root)[0]
        for depth, key in enumerate(path):
            member = _member(node, key)
            if member is None:
                for inner in reversed(path[depth + 1 :]):
                    value = [value] if isinstance(inner, int) else {inner: value}
                return self._append(node, key, value)
            node = _value_of(member)
        spelled = _spelled(value, self._indent_at(node))
        return self._splice(node.start_byte, node.end_byte, spelled)

    def remove(self, path: KeyPath) -> None:
        """Also removes each list or object that this leaves with nothing in it."""
        node, members = _members(self._root)[0], []
        for key in path:
            member = _member(node, key)
            if member is None:
                return
            members.append(member)
            node = _value_of(member)
        target = members.pop()
        while members and _value_of(members[-1]).named_child_count == 1:
            target = members.pop()
        self._cut(target)

    def _append(self, container: Node, key: str | int, value: object) -> None:
        members, outer = _members(container), self._indent_at(container)
        on_own_lines = members and members[-1].start_point.row > container.start_point.row
        indent = self._indent_at(members[-1]) if on_own_lines else outer + _INDENT
        name = f"{json.dumps(key)}: " if isinstance(key, str) else ""
        added = f"\n{indent}{name}".encode() + _spelled(value, indent)
        end = container.children[-2].end_byte  # after a comment on the last member, too
        if members:
            last = members[-1].end_byte
            return self._splice(last, end, b"," + self._data[last:end] + added)
        closes_below = container.end_point.row > container.start_point.row
        return self._splice(end, end, added if closes_below else added + f"\n{outer}".encode())

    def _cut(self, member: Node) -> None:
        assert member.parent and member.prev_sibling
        before, data = member.prev_sibling, self._data
        # A line comment needs its line end.
        ends_line = before.type != "comment" or data[member.end_byte :].startswith((b"\n", b",\n"))
        spans = [(before.end_byte if ends_line else member.start_byte, member.end_byte)]
        commas = [child for child in member.parent.children if child.type == ","]
        later = [comma for comma in commas if comma.start_byte >= member.end_byte]
        spans += [(comma.start_byte, comma.end_byte) for comma in later[:1] or commas[-1:]]
        for start, end in sorted(spans, reverse=True):
            data = data[:start] + data[end:]
        self._load(data)

    def _indent_at(self, node: Node) -> str:
        line = self._data[self._data.rfind(b"\n", 0, node.start_byte) + 1 : node.start_byte]
        return line[: len(line) - len(line.lstrip())].decode()

    def _splice(self, start: int, end: int, new: bytes) -> None:
        self._load(self._data[:start] + new + self._data[end:])


def _comments(root: Node) -> list[Node]:
    found, waiting = [], [root]
    while waiting:
        node = waiting.pop()
        if node.type == "comment":
            found.append(node)
        elif node.type != "string":
            waiting += node.children
    return found


def _members(container: Node) -> list[Node]:
    return [child for child in container.named_children if child.type != "comment"]


def _member(container: Node, key: str | int) -> Node | None:
    members = _members(container)
    if isinstance(key, int):
        return members[key] if key < len(members) else None
    # Of two equal keys, the last counts.
    named = (pair for pair in reversed(members) if json.loads(pair.children[0].text or b"") == key)
    return next(named, None)


def _value_of(member: Node) -> Node:
    return member.child_by_field_name("value") or member


def _spelled(value: object, indent: str) -> bytes:
    text = json.dumps(value, ensure_ascii=False, indent=_INDENT)
    return text.replace("\n", f"\n{indent}").encode()
