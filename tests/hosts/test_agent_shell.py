"""Whose shell it is, as the real command sees it."""

import os
import pty

import pytest

from tests.support.helpers import dshmem


@pytest.fixture
def terminal():
    ends = pty.openpty()
    yield ends[1]
    for end in ends:
        os.close(end)


@pytest.mark.parametrize(
    "variable",
    [
        "DSH_SHELL",
        "CLAUDE_CODE_CHILD_SESSION",
        "CODEX_THREAD_ID",
        "GEMINI_CLI",
        "CURSOR_AGENT",
        "OPENCODE",
    ],
)
def test_an_agent_is_refused_even_with_a_terminal(agent, monkeypatch, terminal, variable):
    request = agent.add("Mine").request
    monkeypatch.setenv(variable, "1")
    assert f"{variable} is set" in dshmem("approve", request.id, ok=False, stdin=terminal)
    assert not agent.texts


@pytest.mark.parametrize("variable", ["DSH_SESSION_ID", "CLAUDECODE"])
def test_a_person_in_a_sidebar_or_an_ide_may_approve(agent, monkeypatch, terminal, variable):
    request = agent.add("Mine").request
    monkeypatch.setenv(variable, "1")
    dshmem("approve", request.id, stdin=terminal)
    assert agent.texts == ["Mine"]


def test_claudecode_marks_an_agent_where_there_is_no_terminal(agent, monkeypatch):
    request = agent.add("Mine").request
    monkeypatch.setenv("CLAUDECODE", "1")
    assert "CLAUDECODE is set" in dshmem("approve", request.id, ok=False, input="")
