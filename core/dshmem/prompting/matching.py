"""Which entry a model means by `match`."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from dshmem.domain.kinds import Layer
from dshmem.domain.records import Entry
from dshmem.domain.request import Request
from dshmem.domain.steps import overwritten_id
from dshmem.domain.text import fold, one_line
from dshmem.errors import ambiguous

# Quotes and punctuation that a model may spell another way than the entry does.
_ALIKE = str.maketrans(
    dict.fromkeys('"“”„‘’‚`「」『』«»', "'") | dict.fromkeys("‐‑‒–—−", "-") | {"。": ".", "、": ","}
)
_MARKUP = str.maketrans("", "", "'*")  # after _ALIKE, which has made backticks quotes


class Candidate(NamedTuple):
    """A stored entry, or the text of a request that the same session is still waiting on."""

    text: str
    layer: Layer
    source: Entry | Request


def _plain(text: str) -> str:
    return fold(one_line(text))


def _loose(text: str) -> str:
    """Also without the bullet that the block shows it with, and without a closing stop."""
    return "".join(_plain(text).removeprefix("- ").translate(_ALIKE).split()).rstrip(".")


def pick(candidates: Sequence[Candidate], match: str) -> Candidate | None:
    """By text or else by id. Also as a query's result shows it, after its layer."""
    if found := _by_text(candidates, match):
        return found
    shown = match.strip().removeprefix("- ")
    for layer in Layer:
        if text := shown.partition(f"[{layer}] ")[2].strip():
            return _by_text([one for one in candidates if one.layer is layer], text)
    return next((one for one in candidates if one.source.id == shown.strip("[]")), None)


def _by_text(candidates: Sequence[Candidate], match: str) -> Candidate | None:
    """An entry's whole text beats a longer one that contains it, and its own spelling another."""
    plain, loose = _plain(match), _loose(match)
    unmarked = loose.translate(_MARKUP)
    tests: tuple[Callable[[str], bool], ...] = (
        lambda text: text == match,
        lambda text: _plain(text) == plain,
        lambda text: bool(loose) and _loose(text) == loose,
        lambda text: plain in _plain(text),
        lambda text: bool(loose) and loose in _loose(text),
        lambda text: bool(unmarked) and unmarked in _loose(text).translate(_MARKUP),
    )
    for test in tests:
        found = [candidate for candidate in candidates if test(candidate.text)]
        found = _without_superseded(found)
        # Twins cannot be told apart by any match, and it does not matter which of them is meant.
        if len({(candidate.layer, candidate.text) for candidate in found}) > 1:
            several_layers = len({candidate.layer for candidate in found}) > 1
            raise ambiguous(match, [_shown(candidate, several_layers) for candidate in found])
        if found:
            return found[-1]
    return None


def _shown(candidate: Candidate, with_layer: bool) -> str:
    text = one_line(candidate.text, 200)
    return f"[{candidate.layer}] {text}" if with_layer else text


def _without_superseded(found: list[Candidate]) -> list[Candidate]:
    """An entry and the request that would change it are one thing, and the request is newer."""
    requests = [one.source for one in found if isinstance(one.source, Request)]
    changing = {overwritten_id(step) for request in requests for step in request.intent.steps}
    return [candidate for candidate in found if candidate.source.id not in changing]
