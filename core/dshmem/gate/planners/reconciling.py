"""The step that takes another machine's side of a part, or the person's own words for it."""

from dshmem.domain.limits import checked_text
from dshmem.domain.merging import merge_part
from dshmem.domain.page import PAGE
from dshmem.domain.parts import parts_of, text_of, with_parts, with_text
from dshmem.domain.steps import Reconcile
from dshmem.gate.draft import Draft
from dshmem.store.formats.parsing import items_in


def reconcile(draft: Draft, step: Reconcile) -> None:
    part, file = step.part, draft.read(step.part.path)
    mine = parts_of(part.path, file).get(part)
    data = merge_part(part, step.base, mine, step.theirs).data
    if step.text != text_of(part, step.theirs) and (kept := data or mine or step.base):
        data = with_text(part, kept, checked_text(step.text, may_be_empty=part.path == PAGE))
    draft.overwritten += items_in(part.path, mine)
    draft.write(part.path, with_parts(part.path, file, {part: data}))
