"""Read YAML with every scalar as text, and change one key of it while keeping the rest."""

import json
import re
from collections.abc import Sequence
from typing import Any

import yaml

from dshmem.errors import Code, DshmemError

_MAX_NODES = 20_000
_NULLS = ("", "~", "null", "Null", "NULL")


def compose(text: str, path: str) -> yaml.Node | None:
    try:
        node: yaml.Node | None = yaml.compose(text, Loader=yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise _malformed(path, line, str(error.problem)) from None
    except (yaml.YAMLError, RecursionError) as error:
        raise _malformed(path, 1, str(error).partition("\n")[0]) from None
    return node


def _malformed(path: str, line: int, cause: str) -> DshmemError:
    return DshmemError(Code.INVALID_CONFIG, "error.yaml", path=path, line=line, cause=cause)


def load(text: str, path: str) -> Any:
    """`off` stays "off", and a tag such as `!!js` is never run."""
    node = compose(text, path)
    return node and plain(node, path)


def plain(root: yaml.Node, path: str) -> Any:
    allowance = iter(range(_MAX_NODES))  # aliases can make a small file enormous

    def convert(node: yaml.Node, depth: int) -> Any:
        if next(allowance, None) is None or depth > 50:
            raise DshmemError(Code.INVALID_CONFIG, "error.yaml_size", path=path)
        if isinstance(node, yaml.ScalarNode):
            return None if node.style is None and node.value in _NULLS else node.value
        if isinstance(node, yaml.SequenceNode):
            return [convert(item, depth + 1) for item in node.value]
        mapping = {}
        for key, value in node.value:
            name = str(convert(key, depth + 1))
            if name in mapping:
                line = key.start_mark.line + 1
                raise DshmemError(
                    Code.INVALID_CONFIG, "error.yaml_twice", path=path, key=name, line=line
                )
            mapping[name] = convert(value, depth + 1)
        return mapping

    return convert(root, 0)


def with_key(text: str, path: str, keys: Sequence[str], value: object) -> str:
    """Set a nested key, or drop it when the value is None."""
    root = compose(text, path)
    if root is None:
        return text if value is None else _inserted(text, len(text), _block(keys, value, 0))
    return _set(text, path, root, keys, value)


def _set(text: str, path: str, node: yaml.Node, keys: Sequence[str], value: object) -> str:
    start, end = node.start_mark.index, node.end_mark.index
    if not isinstance(node, yaml.MappingNode) or node.flow_style:
        tree = _merged(plain(node, path), keys, value)
        return text[:start] + " " * (start == end) + _flow(tree) + text[end:]
    for key, child in node.value:
        for size in range(1, len(keys) + 1):  # `a.b: 1` spells a nested key too
            if key.value != ".".join(keys[:size]):
                continue
            if size < len(keys) or value is not None:
                return _set(text, path, child, keys[size:], value)
            return (
                text[: key.start_mark.index - key.start_mark.column] + text[_below(text, child) :]
            )
    if value is None:
        return text
    return _inserted(text, _below(text, node), _block(keys, value, node.start_mark.column))


def _below(text: str, node: yaml.Node) -> int:
    """Where the line after a node starts."""
    while isinstance(node, yaml.MappingNode) and not node.flow_style:
        node = node.value[-1][1]
    return text.find("\n", node.end_mark.index) + 1 or len(text)


def _inserted(text: str, at: int, lines: str) -> str:
    above = text[:at]
    return above + "\n" * (bool(above) and not above.endswith("\n")) + lines + text[at:]


def _merged(tree: Any, keys: Sequence[str], value: object) -> Any:
    if not keys:
        return value
    tree = tree if isinstance(tree, dict) else {}
    tree[keys[0]] = _merged(tree.get(keys[0]), keys[1:], value)
    return {name: item for name, item in tree.items() if item is not None}


def _flow(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_flow(key)}: {_flow(item)}" for key, item in value.items()) + "}"
    bare = isinstance(value, str) and re.fullmatch(r"[\w/][\w/.-]*", value) and value not in _NULLS
    return str(value) if bare else json.dumps(value, ensure_ascii=False)


def _block(keys: Sequence[str], value: object, indent: int) -> str:
    lines = [f"{' ' * (indent + 2 * depth)}{_flow(key)}:" for depth, key in enumerate(keys)]
    return "\n".join(lines) + f" {_flow(value)}\n"
