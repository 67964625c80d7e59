"""Looking through tidy's findings, and settling them."""

from functools import partial

from dshmem.domain.drafts import DraftKind, DraftSubject, EditorText
from dshmem.domain.findings import Finding, Remedy, TidyReport
from dshmem.errors import Code, DshmemError
from dshmem_tui.context import Context
from dshmem_tui.dialogs.form import Form
from dshmem_tui.dialogs.tidy import Choice, Listed, TidyDialog
from dshmem_tui.evidence import evidence, rows_of
from dshmem_tui.flows.common import naming
from dshmem_tui.flows.forms import fill_in
from dshmem_tui.keymap import Action
from dshmem_tui.lanes import Lane
from dshmem_tui.language import say, t
from dshmem_tui.selection import Selection
from dshmem_tui.widgets.reader import Paragraph

_KEYS = {
    Remedy.KEEP_FIRST: "1",
    Remedy.KEEP_SECOND: "2",
    Remedy.FOLLOW_RENAME: "n",
    Remedy.REWRITE: "e",
    Remedy.ARCHIVE: "a",
    Remedy.DELETE: "d",
    Remedy.ACCEPT: "f",
}


async def tidy(context: Context, _: Selection) -> None:
    await _Tidying(context).run()


class _Tidying:
    def __init__(self, context: Context) -> None:
        self._context, self._report = context, TidyReport()

    async def run(self) -> None:
        context = self._context
        undo = Choice(t("key_undo"), self._undo)
        await TidyDialog(
            context.lanes,
            self._look,
            self._evidence,
            self._choices,
            dict.fromkeys(context.keymap.keys(Action.UNDO), undo),
        ).answer(context.app)

    async def _look(self) -> Listed[Finding]:
        context = self._context
        look = partial(context.memory.tidy, context.view.place)
        report = self._report = await context.lanes.read(look, Lane.TIDY)
        context.view.show_findings(len(report.findings))
        heading = [f"{say('tidy.heading')} ({len(report.findings)})"]
        heading += [] if report.by_meaning else [say("tidy.by_words")]
        return Listed(rows_of(report), " · ".join(heading))

    def _evidence(self, finding: Finding) -> list[Paragraph] | None:
        try:
            return evidence(self._context.memory, finding, self._report)
        except DshmemError as error:
            if error.code in (Code.CONFLICT, Code.ENTRY_NOT_FOUND):
                return None
            raise

    def _choices(self, finding: Finding) -> dict[str, Choice]:
        return {
            _KEYS[remedy]: Choice(_meaning(finding, remedy), partial(self._settle, finding, remedy))
            for remedy in finding.remedies
        }

    async def _settle(self, finding: Finding, remedy: Remedy) -> str:
        context = self._context
        if remedy is Remedy.REWRITE:
            await fill_in(context, await self._form(finding))
            return ""
        await context.lanes.write(lambda: context.person.settle(finding, remedy))
        return say(f"tidy.did_{remedy}")

    async def _form(self, finding: Finding) -> Form:
        context = self._context
        texts = await context.lanes.read(
            lambda: list(map(context.memory.whole_text, finding.parts))
        )

        def save(new: EditorText) -> None:
            context.person.settle(finding, Remedy.REWRITE, new.text)

        names = " ".join([*(part.id for part in finding.parts), finding.key])
        heading = f"{_meaning(finding, Remedy.REWRITE)} → {finding.merged_into.where(say)}"
        return Form(
            DraftSubject(DraftKind.MERGE, names), heading, EditorText("\n".join(texts)), save
        )

    async def _undo(self) -> str:
        outcome = await self._context.lanes.write(self._context.person.undo)
        return naming(say("tidy.undone"), outcome.row.text if outcome.row else "")


def _meaning(finding: Finding, remedy: Remedy) -> str:
    if finding.is_pair:
        match remedy:
            case Remedy.REWRITE:
                return say("tidy.key_merge")
            case Remedy.ACCEPT:
                return say("tidy.key_accept_both")
            case Remedy.ARCHIVE:
                number = finding.parts.index(finding.to_archive) + 1
                return say("tidy.key_archive_one", number=number)
    return say(f"tidy.key_{remedy}")
