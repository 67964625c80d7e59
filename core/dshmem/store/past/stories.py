"""Puts together why an item is in memory, and what a session did."""

from collections import defaultdict
from collections.abc import Sequence

from dshmem.domain.audit import AuditFilter, AuditKind, AuditRow, AuditView
from dshmem.domain.delivery import RecallCount
from dshmem.domain.intent import Action
from dshmem.domain.items import Effect, Item
from dshmem.domain.kinds import Kind
from dshmem.domain.page import PAGE
from dshmem.domain.request import Request
from dshmem.domain.stories import Happening, ItemStory, SessionStory, SessionSummary
from dshmem.errors import ambiguous, not_found
from dshmem.store.formats.parsing import effects_of
from dshmem.store.past.lineage import Life, Lineage
from dshmem.store.store import Store

_ROWS_TOLD = 1000
_FILES_TOLD = 20
_CANDIDATES = 8


def item_story(store: Store, item: Item) -> ItemStory:
    lineage = Lineage(store)
    life = Life(PAGE, lineage.page.titled(item.id)) if item.kind is Kind.CORE else Life(item.path)
    effects = defaultdict(list)
    for member in lineage.family(life):
        for event in lineage.events(member):
            if event.before or event.after:
                effects[event.seq].append(Effect(event.before, event.after))
    changes = [_happening(store, store.audit.get(seq), effects[seq]) for seq in sorted(effects)]
    uses = (recall for recall in store.recalls.all() if recall.item_id == item.id)
    return ItemStory(item, changes, next(uses, RecallCount(item.id, 0, None)))


def _happening(store: Store, row: AuditRow, effects: Sequence[Effect] = ()) -> Happening:
    return Happening(row, store.conversations.occasion(row.session, row.message), effects)


def recent_sessions(store: Store, limit: int) -> list[SessionSummary]:
    """Newest first."""
    requests = store.queue.read_all().requests
    names = {*store.audit.recent_sessions(limit), *(request.actor.session for request in requests)}
    summaries = [_summary(store, name, requests) for name in names - {""}]
    summaries.sort(key=lambda summary: -summary.last_active)
    return summaries if limit < 0 else summaries[:limit]


def _summary(store: Store, session: str, requests: Sequence[Request]) -> SessionSummary:
    occasion, tally = store.conversations.occasion(session), store.audit.tally(session)
    waiting = [request for request in requests if request.actor.session == session]
    moments = [*filter(None, (tally.first, tally.last)), *(int(r.created) for r in waiting)]
    if waiting:
        actor = waiting[-1].actor
        agent, workspace = actor.client or actor.source, actor.place.workspace
    else:
        latest = next(store.audit.newest(AuditFilter(AuditView.ALL, session), 1))
        agent, workspace = latest.source, latest.workspace
    return SessionSummary(
        session,
        occasion.title,
        occasion.agent or agent,
        workspace,
        min(moments),
        max(moments),
        tally.recalled,
        tally.looked_up,
        tally.saved,
        len(waiting),
    )


def find_session(store: Store, reference: str) -> str:
    """By its id, or by any part of it that no other has."""
    if not reference:
        raise not_found("story.no_session", id=reference)
    asking = {request.actor.session for request in store.queue.read_all().requests}
    if reference in asking or store.audit.tally(reference).last:
        return reference
    found = {
        *store.audit.sessions_with(reference, _CANDIDATES),
        *(s for s in asking if reference in s),
    }
    if len(found) > 1:
        raise ambiguous(reference, sorted(found))
    if not found:
        raise not_found("story.no_session", id=reference)
    return found.pop()


def session_story(store: Store, session: str) -> SessionStory:
    rows = list(store.audit.newest(AuditFilter(AuditView.ALL, session), _ROWS_TOLD))[::-1]
    requests = store.queue.read_all().requests
    blocks = [row.text for row in rows if row.action == Action.SNAPSHOT]
    saved = [
        _happening(store, row, list(effects_of(store.audit.changes(row.seq, _FILES_TOLD))))
        for row in rows
        if row.files
    ]
    return SessionStory(
        _summary(store, session, requests),
        blocks[-1] if blocks else "",
        [_happening(store, row) for row in rows if row.action == Action.AUTO_RECALL],
        [_happening(store, row) for row in rows if row.action == Action.RECALLED],
        saved,
        [_happening(store, row) for row in rows if row.kind is AuditKind.REFUSED],
        [request for request in requests if request.actor.session == session],
    )
