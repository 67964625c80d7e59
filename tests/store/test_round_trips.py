"""Whatever is written reads back the same."""

import msgspec
from hypothesis import assume, given
from hypothesis import strategies as st
from msgspec.structs import replace

from dshmem.domain.actor import Source
from dshmem.domain.audit import AuditKind, AuditRow
from dshmem.domain.delivery import ForeignRow
from dshmem.domain.diff import diff, merge
from dshmem.domain.files import Change
from dshmem.domain.intent import Action, Intent
from dshmem.domain.kinds import Layer
from dshmem.domain.page import Page
from dshmem.domain.place import Place
from dshmem.domain.records import Entry, NoteInfo, Persona, Preset
from dshmem.domain.settings import POLICY_TARGETS, Policy
from dshmem.domain.settings_text import parse_settings
from dshmem.domain.steps import AddEntry
from dshmem.domain.text import decode, encode, has_hidden, visible
from dshmem.domain.yaml_text import with_key
from dshmem.store.commit import Commit
from dshmem.store.formats.entries import parse_entry, render_entry
from dshmem.store.formats.notes import parse_note, render_note
from dshmem.store.formats.persona import parse_persona, render_persona
from tests.support.strategies import bodies, tag_lists, titles

moments = st.integers(1, 4 * 10**12)


@given(titles, tag_lists, moments, titles, bodies)
def test_note(title, tags, moment, workspace, body):
    info = NoteInfo("n", "notes/n.md", title, tags, moment, moment, Place(workspace), "s")
    assert parse_note(info.path, decode(render_note(info, body).encode(), "n"))[:2] == (info, body)


@given(st.sampled_from(Layer), titles, bodies, tag_lists, moments)
def test_entry(layer, name, body, tags, moment):
    entry = Entry(
        "e",
        "entries/e.md",
        layer,
        layer.home(Place(name, name, "p")),
        body,
        tags,
        name,
        3,
        moment,
        moment,
        name,
    )
    assert parse_entry(entry.path, render_entry(entry)) == entry


@given(st.builds(Persona, st.booleans(), st.sampled_from(Preset), bodies | st.just("")), bodies)
def test_persona(persona, old):
    assert parse_persona(render_persona(persona, old)) == persona


@given(bodies, bodies)
def test_an_edit_of_one_section_leaves_the_others(old, new):
    assume(not any(mark in old + new for mark in ("##", "```", "~~~")))
    page = Page(f"top\n\n## A\n{old}\n\n## B\nkept\n")
    edited = page.with_text(page.find("a"), new)
    assert edited == f"top\n\n## A\n{new}\n\n## B\nkept\n"


@given(
    st.lists(
        st.tuples(
            st.sampled_from([*POLICY_TARGETS, "source:mcp"]), st.sampled_from([*Policy, None])
        )
    )
)
def test_settings(edits):
    text, expected = "# mine\nlanguage: zh\n", {}
    for key, policy in edits:
        text = with_key(text, "config.yaml", ["writePolicies", key], policy)
        expected[key] = policy
    assert parse_settings(text).write_policies == {
        key: value for key, value in expected.items() if value
    }
    assert text.startswith("# mine\nlanguage: zh\n")


@given(
    bodies,
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.lists(st.sampled_from(["\n", "\r\n"]), min_size=1),
)
def test_an_unchanged_text_keeps_its_bytes(body, encoding, ends):
    assume(not body.startswith("\ufeff"))
    data = "".join(line + ends[at % len(ends)] for at, line in enumerate(body.split("\n"))).encode(
        encoding
    )
    assert encode(decode(data, "f"), data) == data


@given(st.none() | st.binary(), st.none() | st.binary(), bodies)
def test_journal(before, after, text):
    row = AuditRow(Action("add-denied"), AuditKind.REFUSED, Source.TOOL, text=text)
    commit = Commit(
        row, [Change("MEMORY.md", before, after)], history=[ForeignRow("m", replace(row, seq=1))]
    )
    loaded = Commit.load(commit.dump())
    assert (loaded.row, loaded.changes, loaded.history) == (row, commit.changes, commit.history)


@given(bodies, st.sampled_from(Layer))
def test_intent(text, layer):
    intent = Intent.of(AddEntry(layer, Place("w", "o", "p"), text))
    assert msgspec.json.decode(msgspec.json.encode(intent), type=Intent) == intent


@given(st.text(st.sampled_from("a中\x1b\u200d\u202e\ufe0f\U000e0041👨م\n")))
def test_visible_text_hides_nothing(text):
    assert (visible(text) != text) == has_hidden(text)
    assert not set(visible(text)) & set("\x1b\u202e\U000e0041")


lines = st.lists(st.sampled_from("abcdef"), min_size=1, max_size=12).map("\n".join)


@given(lines, lines)
def test_a_diff_accounts_for_every_line(before, after):
    signs = [line.sign for line in diff(before, after, words=True)]
    assert before.count("\n") - signs.count("-") == after.count("\n") - signs.count("+")
    assert bool({"+", "-"} & set(signs)) == (before != after)


def test_merge():
    assert merge("a\nb", "a\nb\ntheirs", "A\nb\nmine") == "A\nb\ntheirs\nmine"
    assert merge("a\nb", "a\nb\nc", "a") == "a\nc"
    assert merge("a\nb", "a\nX", "a\nY") is None
