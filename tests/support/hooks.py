"""Sends `dshmem hook` the events of one session, as a client would."""

import json
import os
import sys

from tests.support.helpers import dshmem

# What may stand between a client and a hook.
SHELL = ["sh", "-c", '"$@"; exit', "sh"]
ANOTHER_CLIENT = [sys.executable, "-c", "import subprocess, sys; subprocess.run(sys.argv[1:])"]


class Hooks:
    def __init__(self, client, session="s1", cwd=None):
        self.client, self.session, self.cwd = client, session, str(cwd or os.getcwd())

    def send(self, name, *, through=(), **fields):
        """Returns what the hook adds to the conversation."""
        event = {"hook_event_name": name, "session_id": self.session, "cwd": self.cwd, **fields}
        printed = dshmem(
            "hook",
            self.client,
            input=json.dumps(event),
            env={**os.environ, "GEMINI_CLI": "1"},
            prefix=list(through),
        )
        if not printed:
            return ""
        reply = json.loads(printed)
        context = reply["hookSpecificOutput"]["additionalContext"]
        assert reply == {
            "hookSpecificOutput": {"hookEventName": name, "additionalContext": context}
        }
        return context

    def start(self, source="startup"):
        return self.send("SessionStart", source=source)

    def message(self, text, **more):
        name = "BeforeAgent" if self.client == "gemini" else "UserPromptSubmit"
        return self.send(name, prompt=text, **more)
