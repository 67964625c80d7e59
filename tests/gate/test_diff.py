"""Diffs of texts that are too long to compare line against line."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dshmem.domain import diff

lines = st.lists(st.sampled_from("abcdefghijklmnop"), max_size=24)


@given(lines, lines)
def test_hunks_past_the_bounds_still_lead_from_old_to_new(old, new):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(diff, "_EXACT_PAIRS", 4)
        patch.setattr(diff, "_FEW_EDITS", 2)
        hunks = diff.hunks(old, new)
    patched = list(old)
    for hunk in reversed(hunks):
        patched[hunk.old_start : hunk.old_end] = new[hunk.new_start : hunk.new_end]
    assert patched == new


def test_a_long_table_with_many_edits_keeps_its_other_rows():
    old = [f"| {number} | a |" for number in range(30_000)]
    new = [f"{row} b |" if at % 3 == 0 else row for at, row in enumerate(old)]
    assert diff.hunks(old, new) == [(at, at + 1, at, at + 1) for at in range(0, 30_000, 3)]


def test_a_few_edits_among_repeated_lines_are_found():
    old = ["x", "y"] * 20_000
    assert diff.hunks(old, ["top", *old, "end"]) == [(0, 0, 0, 1), (40_000, 40_000, 40_001, 40_002)]


def test_each_line_gets_its_own_marks():
    found = diff.diff("a 1 b\n\nc 2", "a 33 b\n\nc 4\n5 d", words=True)
    marked = [line.text[start:end] for line in found for start, end in line.marks]
    assert marked == ["1", "33", "2", "4", "5 d"]
