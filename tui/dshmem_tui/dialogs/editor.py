"""Edit a text with a live count. The draft survives a conflict, an error and a quit."""

import re
from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widgets import TextArea

from dshmem import DshmemError
from dshmem.domain.drafts import EditorText
from dshmem.domain.text import trim, visible
from dshmem.errors import CollisionError
from dshmem.memory import OpenDraft
from dshmem_tui.dialogs.dialog import Dialog, line_input
from dshmem_tui.dialogs.form import Ending, Form
from dshmem_tui.lanes import Lanes
from dshmem_tui.language import cause, t
from dshmem_tui.outside import run_editor
from dshmem_tui.paragraphs import diff_paragraphs, warning
from dshmem_tui.widgets.bar import key_label
from dshmem_tui.widgets.painted import Ink
from dshmem_tui.widgets.reader import Paragraph, Reader, plain

_TAG_BREAK = re.compile(r"[,，、]|(?:^|\s)#")


class Editor(Dialog[Ending]):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "save", priority=True),
        Binding("ctrl+o", "outside", priority=True),
        Binding("ctrl+r", "discard", priority=True),
    ]

    def __init__(
        self, lanes: Lanes, form: Form, draft: OpenDraft, *, outside: bool = False
    ) -> None:
        self._lanes, self._form, self._draft, self._outside = lanes, form, draft, outside
        start = draft.kept or form.values
        self._base, self._saving = start.base, False
        self._kept = draft.kept  # runs ahead of the draft, which is written in a lane
        # Hidden characters are edited as symbols. What is left alone gets its own bytes back.
        texts = (*start.text.split("\n"), start.title or "", *(start.tags or ()))
        self._originals = {visible(text): text for text in texts}
        self._first_tags = tuple(start.tags or ())
        self._first_tags_text = ", ".join(map(visible, self._first_tags))
        self.title_box = line_input(start.title or "", t("title_hint"))
        self.tags_box = line_input(self._first_tags_text, t("tags_hint"))
        self.title_box.display = form.values.title is not None
        self.tags_box.display = form.values.tags is not None
        self.area = TextArea(visible(start.text), compact=True, highlight_cursor_line=False)
        self.area.cursor_blink = False
        self.message = Reader()
        self.message.can_focus = False
        keys = [
            key_label("^s", t("key_save"), "save"),
            key_label("^o", "$EDITOR", "outside"),
            key_label("^r", t("key_discard"), "discard"),
        ]
        super().__init__(
            form.heading, [self.title_box, self.tags_box, self.area, self.message], keys
        )

    def on_mount(self) -> None:
        self.area.move_cursor(self.area.document.end)
        self.set_focus(self.title_box if self.values.title == "" else self.area)
        self._tell(plain(t("draft_restored"), Ink.WARN) if self._kept else [])
        self._count()
        if self._outside:
            self.call_after_refresh(self.action_outside)

    @property
    def values(self) -> EditorText:
        def original(text: str) -> str:
            return self._originals.get(text, text)

        asked, title, tags = self._form.values, None, None
        if asked.title is not None:
            title = original(self.title_box.value).strip()
        if asked.tags is not None:
            tags = self._first_tags
            if self.tags_box.value != self._first_tags_text:
                typed = map(str.strip, _TAG_BREAK.split(self.tags_box.value))
                tags = tuple(original(tag) for tag in typed if tag)
        text = trim("\n".join(map(original, self.area.text.split("\n"))))
        return EditorText(text, title, tags, self._base)

    def _tell(self, paragraphs: Sequence[Paragraph]) -> None:
        self.message.display = bool(paragraphs)
        self.message.styles.height = 2 if len(paragraphs) == 1 else "40%"
        self.message.show(paragraphs)

    def _count(self) -> None:
        size = len(self.values.text)
        count = t("characters", count=size)
        if allowance := self._form.allowance:
            needed = allowance.used_by_others + size
            count = f"{needed} / {allowance.limit}"
            if needed > allowance.limit:
                count += f" · {t('over_by', count=needed - allowance.limit)}"
            self.box.set_class(needed > allowance.limit, "-over")
        self.box.entitle(self._form.heading, count)

    def on_text_area_changed(self) -> None:
        self._count()
        self._keep_draft()

    def on_input_changed(self) -> None:
        self._keep_draft()

    def on_input_submitted(self) -> None:
        self.focus_next()

    def _keep_draft(self) -> None:
        values = self.values
        self._store_draft(None if values.reads_like(self._form.values) else values)

    def _store_draft(self, values: EditorText | None) -> None:
        if values == self._kept:
            return
        self._kept = values

        def store() -> None:
            if values is not self._kept:  # a later key has its own turn coming
                return
            if values is None:
                self._draft.discard()
            else:
                self._draft.keep(values)

        self._lanes.start(self._lanes.write(store))

    def finish(self, result: Ending | None) -> None:
        self._release_draft()  # now, so that the very next key can take it up again
        super().finish(result)

    def on_unmount(self) -> None:
        self._release_draft()

    def _release_draft(self) -> None:
        self._lanes.start(self._lanes.write(self._draft.close))

    def action_close(self) -> None:
        self._keep_draft()
        self.finish(Ending.DRAFT_KEPT if self._kept else None)

    def action_discard(self) -> None:
        self._store_draft(None)
        self.finish(None)

    async def action_outside(self) -> None:
        await self._lanes.writes_done()
        shown = self.values._replace(text=trim(self.area.text))
        run = run_editor(self.app, lambda: self._draft.edit_outside(shown))
        # Even an editor that failed may have saved something.
        if (kept := self._draft.kept) and kept != self._kept:
            self._kept = kept
            self.area.load_text(visible(kept.text))
        if run.failure:
            self._tell([warning(run.failure)])
        elif self._outside:
            self._outside = False
            if run.text is None:
                self.action_close()
            else:
                self.action_save()

    def action_save(self) -> None:
        if not self._saving:
            self._saving = True
            self._keep_draft()
            self._lanes.start(self._save(self.values))

    async def _save(self, values: EditorText) -> None:
        try:
            await self._lanes.write(lambda: self._form.save(values))
        except CollisionError as error:
            self._base = error.current
            self._tell([warning(t("conflict")), *diff_paragraphs(error.current, values.text)])
        except DshmemError as error:
            self._tell([warning(cause(error))])
        else:
            self._store_draft(None)
            self.finish(Ending.SAVED)
        finally:
            self._saving = False
