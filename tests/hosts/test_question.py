"""How a request reads in dsh's approval prompt."""

import pytest

from dshmem.hosts.dsh.question import question
from tests.support.helpers import configure


def asked(memory, result):
    (review,) = memory.review(result.request.id)
    return question(review, memory.say).replace(result.request.id, "ID")


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        (
            "en",
            "Allow this change to memory? Add to the core page's section “User”: “Likes tea”. (dshmem request ID)",
        ),
        ("zh", "允许这次记忆改动吗？在核心页的“User”一节中添加：“Likes tea”。（dshmem 请求 ID）"),
    ],
)
def test_an_append(memory, agent, language, expected):
    configure(memory, f"language: {language}")
    assert asked(memory, agent.core("User", "Likes tea")) == expected


def test_each_kind_of_change_is_a_sentence(memory, auto):
    auto.add("A; B; C")
    auto.core("Tools", "vim\nzsh\ntmux")
    note = auto.note("Old", "Stale.").data["id"]
    configure(memory, "writePolicy: ask")
    expected = [
        (auto.replace("B", "D"), "In an entry (About me · project), replace “A; B; C” with “D”."),
        (auto.core("Tools", "vim\ntmux", "replace"), "section “Tools”: “zsh”."),
        (
            auto.call("memory_delete", id=note),
            "Delete the note “Old” (project), which says “Stale.”.",
        ),
        (
            auto.note("Deploy", "## Steps\n\nBuild\nShip", tags=["ops", "blog"]),
            "Save the note “Deploy” (project): “Steps / Build / Ship”. Tags: ops, blog.",
        ),
        (auto.call("persona", action="set", preset="concise"), "preset: concise"),
    ]
    for result, sentence in expected:
        assert sentence in asked(memory, result)


def test_secrets_are_masked_and_hidden_characters_shown(memory, agent):
    text = asked(memory, agent.note("Staging password", "Zebra7Qx91\n\x1b[8m"))
    assert "Careful: it looks like it holds a credential." in text
    assert "“[secret] / ␛[8m”" in text


def test_a_long_request_says_what_is_left_out(memory, agent):
    text = asked(memory, agent.note("Long", "word " * 5000))
    assert len(text) < 6200
    assert "more characters" in text
