"""For a host that can only add to the conversation: what a session has not been told yet."""

from dshmem.domain.actor import Actor
from dshmem.domain.room import Room
from dshmem.domain.sessions import BlockBasis
from dshmem.prompting.block import build_block, newest_notes
from dshmem.prompting.fitting import fitted
from dshmem.prompting.sessions import Sessions
from dshmem.store.store import Store


def untold(store: Store, sessions: Sessions, actor: Actor, room: Room, *, anew: bool) -> str:
    """The block whenever the session is frozen, and otherwise each change, once."""
    if anew:
        store.sessions.thaw(actor.session)
    before = store.sessions.get(actor.session)
    # Built ahead of the step, so that a change in between is told twice rather than never.
    block = build_block(store, actor.place, newest_notes(store, actor.place))
    update = sessions.step(actor, fork=False).update
    frozen = store.sessions.get(actor.session)
    if not (block.parts and frozen and frozen.basis):
        return ""
    is_new = before is None or (before.block, before.ts) != (frozen.block, frozen.ts)
    if update or is_new:
        # What was added stays in the conversation, so the next update starts from here.
        basis = BlockBasis(frozen.basis.place, frozen.basis.language, block.facts)
        store.sessions.put(frozen._replace(basis=basis, since=frozen.told))
    if not is_new and room.holds(update):
        return update
    replaces = store.say("clients.replaces") if before and not anew else ""
    if not room.beside(replaces, fitted(block, room._replace(limit=0), store.say)).holds(update):
        update = ""
    text = fitted(block, room.beside(replaces, update), store.say)
    return "\n\n".join(filter(None, [replaces, text, update]))
