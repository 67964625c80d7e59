import json

import pytest

from dshmem.domain.audit import AuditFilter
from dshmem.domain.records import Preset
from dshmem.domain.tool_schemas import definitions
from dshmem.words import LANGUAGES
from tests.support.helpers import Agent, configure, fails, write_note


@pytest.mark.parametrize(
    ("tool", "arguments", "named"),
    [
        ("nope", {}, "memory_write"),
        ("memory", [], "object"),
        ("memory", {"action": "add"}, "`text`"),
        ("memory", {"action": "add", "text": " \n"}, "`text`"),
        ("memory", {"action": "add", "text": 5}, "string"),
        ("memory", {"action": "add", "text": "x", "scope": "global"}, "user-global"),
        ("memory", {"action": "add", "text": "x", "source": "command"}, "`source`"),
        ("memory", {"action": "add", "text": "x\0"}, "NUL"),
        ("memory", {"action": "add", "text": "\ud800"}, "broken"),
        ("memory", {"action": "add", "text": "x", "tags": {"a": 1}}, "array"),
        ("memory", {"action": "add", "text": "x", "tags": ["x" * 33]}, "32"),
        ("memory", {"action": "add", "text": "x", "tags": list("abcdefghijklmnopq")}, "16"),
        ("memory", {"action": "remove"}, "`match`"),
        ("memory", {"action": "consolidate", "text": "x", "matches": ["a"] * 21}, "20"),
        ("memory_core", {"action": "replace", "section": "User"}, "`text`"),
        ("memory_write", {"title": "t", "content": "字" * 333_334}, "1,000,000"),
        ("memory_write", {"title": "t" * 301, "content": "x"}, "300"),
        ("memory_search", {"query": "x" * 1001}, "1,000"),
        ("memory_search", {"query": "x", "limit": True}, "integer"),
        ("memory_list", {"limit": -1}, "negative"),
        ("persona", {"action": "set"}, "`preset`"),
        ("persona", {"action": "set", "preset": "custom"}, "no custom"),
    ],
)
def test_bad_arguments_are_named(auto, memory, tool, arguments, named):
    with fails("INVALID_INPUT", named):
        memory.call(tool, arguments)


def test_a_match_picks_exactly_one_visible_entry(auto, memory, tmp_path):
    auto.add("咖啡机 A", tags=["kept"])
    auto.add("咖啡机 B")
    Agent(memory, workspace=tmp_path).add("elsewhere")
    with fails("AMBIGUOUS_MATCH", "咖啡机 B") as caught:
        auto.replace("咖啡", "x")
    assert caught.value.details["candidates"] == 2
    with fails("ENTRY_NOT_FOUND"):
        auto.replace("elsewhere", "x")
    with fails("INVALID_INPUT", "same entry"):
        auto.call("memory", action="consolidate", matches=["A", "机 a"], text="x")
    data = auto.replace("机 a", "茶").data
    (before,), (after,) = data["removed"], data["entries"]
    assert (after["id"], after["version"], after["tags"]) == (before["id"], 2, ["kept"])


def test_query_orders_by_recalls_then_recency(auto, memory):
    for text in ("tea one", "tea two", "tea three"):
        auto.add(text)
    auto.call("memory", action="query", text="ONE")
    found = auto.call("memory", action="query", limit=2).data
    assert [(e["text"], e["recallCount"]) for e in found["entries"]] == [
        ("tea one", 2),
        ("tea three", 1),
    ]
    assert (found["total"], found["truncated"]) == (3, True)
    assert [row.action for row in memory.audit(AuditFilter("read"))] == ["recalled"] * 2


def test_ids_prefixes_paging_and_tombstones(auto, root):
    write_note(root, "a", "Short id", "字" * 8000 + "the rest")
    write_note(root, "a-2", "Longer id", "x")
    write_note(root, "a-3", "Longer id", "x")
    first = auto.call("memory_read", id="a.md")
    assert first.data["content"] == "字" * 8000
    assert "offset 8000" in first.text
    assert auto.call("memory_read", id="a", offset=8000).data["content"] == "the rest"
    with fails("AMBIGUOUS_MATCH", "a-2", "a-3"):
        auto.call("memory_read", id="a-")
    auto.call("memory_delete", id="a")
    assert (root / "notes/a.md").read_text().startswith("---\ndeleted: true\nid: a\n---")
    with fails("ENTRY_NOT_FOUND"):
        auto.call("memory_delete", id="a")


def test_list_and_search_limits(auto, memory, root, tmp_path):
    for number in range(120):
        write_note(root, f"n{number}", "deploy", "x", "Ops" if number % 2 else "opsec")
    Agent(memory, workspace=tmp_path / "blog").note("Foreign")
    assert [
        len(auto.call("memory_list", **more).data["notes"]) for more in ({}, {"limit": 999})
    ] == [15, 100]
    assert [auto.call("memory_list", tag=tag).data["total"] for tag in ("ops", "#OPS")] == [60, 60]
    assert "Foreign" not in auto.call("memory_list").text
    everything = auto.call("memory_list", allProjects=True, tag="").data
    assert everything["total"] == 121
    assert [
        len(auto.call("memory_search", query="deploy", **more).data["hits"])
        for more in ({}, {"limit": 99})
    ] == [8, 30]


def test_custom_text_survives_a_preset_and_the_switch(auto, memory):
    text = "# My style\nShort."
    auto.call("persona", action="custom", text=text)
    auto.call("persona", action="set", preset="roast")
    auto.call("persona", action="disable")
    assert memory.persona().injected("en") == ""
    auto.call("persona", action="set", preset="custom")
    assert text in auto.step().block
    with fails("BUDGET_EXCEEDED", "4000"):
        auto.call("persona", action="custom", text="x" * 4001)


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_preset_has_its_own_text_and_the_tools_stay_small(memory, language):
    configure(memory, f"language: {language}")
    assert (
        len({memory.persona()._replace(preset=p).injected(language) for p in list(Preset)[:-1]})
        == 11
    )
    assert len(json.dumps(definitions(memory.say), ensure_ascii=False).encode()) < 4500
