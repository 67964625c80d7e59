"""What is known of each session's conversation: its title, and some of the person's messages."""

import os

from dshmem.domain import times
from dshmem.domain.actor import Actor
from dshmem.domain.screening import masked
from dshmem.domain.sessions import Occasion
from dshmem.domain.text import digest, one_line
from dshmem.store.ledger.database import Ledger

_MESSAGE_CHARS = 400
_TITLE_CHARS = 100
_SCREENED_CHARS = 20_000  # beyond what is kept, so that a cut cannot hide a credential's shape


def _excerpt(text: str, limit: int) -> str:
    return one_line(masked(text[:_SCREENED_CHARS].encode(errors="replace").decode()), limit)


class Conversations:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def name(self, session: str, agent: str, title: str) -> None:
        """A title that a forget has erased is known by its digest, and does not come back."""
        sql = "SELECT 1 FROM session_names WHERE id = ? AND agent = ? AND ? IN ('', title_digest)"
        title_digest = digest(title) if title else ""
        if not self._ledger.value(sql, session, agent, title_digest):
            values = (session, times.now(), agent, _excerpt(title, _TITLE_CHARS), title_digest)
            self._ledger.run("INSERT OR REPLACE INTO session_names VALUES (?, ?, ?, ?, ?)", *values)

    def hear(self, session: str, text: str) -> None:
        """Unless a write or a recall follows it, it lasts until the next message, or for a day."""
        now = times.precise()
        with self._ledger.transaction():
            sql = "DELETE FROM messages WHERE kept = 0 AND (session = ? OR ts < ?)"
            self._ledger.run(sql, session, now - times.DAY_MS)
            values = (os.urandom(8).hex(), session, now, _excerpt(text, _MESSAGE_CHARS))
            self._ledger.run("INSERT INTO messages VALUES (?, ?, ?, 0, ?)", *values)

    def keep_last(self, actor: Actor) -> str:
        """The id of the last message that this session heard or, for a subagent, its parent."""
        sql = "SELECT id, kept FROM messages WHERE session = ? ORDER BY ts DESC LIMIT 1"
        for session in filter(None, (actor.session, actor.parent)):
            for message_id, kept in self._ledger.rows(sql, session):
                if not kept:
                    self._ledger.run("UPDATE messages SET kept = 1 WHERE id = ?", message_id)
                return str(message_id)
        return ""

    def text(self, message_id: str) -> str:
        return self._ledger.value("SELECT text FROM messages WHERE id = ?", message_id) or ""

    def occasion(self, session: str, message_id: str = "") -> Occasion:
        sql = "SELECT title, agent FROM session_names WHERE id = ?"
        title, agent = next(iter(self._ledger.rows(sql, session)), ("", ""))
        return Occasion(session, title, agent, self.text(message_id))
