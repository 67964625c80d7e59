"""How often, and when last, each item was recalled."""

from collections.abc import Iterable

from dshmem.domain import times
from dshmem.domain.delivery import RecallCount
from dshmem.domain.records import Entry
from dshmem.store.ledger.database import Ledger


class Recalls:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def all(self) -> list[RecallCount]:
        rows = self._ledger.rows("SELECT id, count, last FROM recalls")
        return [RecallCount(*row) for row in rows]

    def filled_in(self, entries: Iterable[Entry]) -> list[Entry]:
        recalls = {recall.item_id: recall for recall in self.all()}
        filled = []
        for entry in entries:
            recall = recalls.get(entry.id, RecallCount(entry.id, 0, None))
            filled.append(entry._replace(recall_count=recall.count, last_recalled=recall.last))
        return filled

    def count(self, item_ids: Iterable[str]) -> None:
        self._ledger.run_many(
            "INSERT INTO recalls VALUES (?1, 1, ?2)"
            " ON CONFLICT (id) DO UPDATE SET count = count + 1, last = ?2",
            [(item_id, times.now()) for item_id in item_ids],
        )

    def restore(self, recalls: Iterable[RecallCount]) -> None:
        self._ledger.run_many(
            "INSERT OR REPLACE INTO recalls VALUES (?, ?, ?)",
            [(recall.item_id, recall.count, recall.last) for recall in recalls],
        )
