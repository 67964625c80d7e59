"""Edit a text with a live count. The draft survives a conflict, an error and a quit."""

import re
from collections.abc import Sequence
from typing import ClassVar

import click
from textual.binding import Binding, BindingType
from textual.widgets import TextArea

from dshmem import DshmemError, Memory
from dshmem.domain.text import trim, visible
from dshmem.errors import Json
from dshmem_tui.dialogs.dialog import Dialog, line_input
from dshmem_tui.dialogs.form import EditorText, Form
from dshmem_tui.lanes import Lanes
from dshmem_tui.language import cause, t
from dshmem_tui.outside import run_editor
from dshmem_tui.paragraphs import diff_paragraphs, warning
from dshmem_tui.widgets.bar import key_label
from dshmem_tui.widgets.painted import Ink
from dshmem_tui.widgets.reader import Paragraph, Reader, plain

_TAG_BREAK = re.compile(r"[,，、]|(?:^|\s)#")


class Editor(Dialog[bool]):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "save", priority=True),
        Binding("ctrl+o", "outside", priority=True),
        Binding("ctrl+r", "discard", priority=True),
    ]

    def __init__(
        self, memory: Memory, lanes: Lanes, form: Form, draft: Json | None, *, outside: bool = False
    ) -> None:
        self._memory, self._lanes, self._form, self._outside = memory, lanes, form, outside
        start = EditorText(*draft["values"]) if draft else form.values
        self._base, self._saving = start.base, False
        self._kept: EditorText | None = start if draft else None
        # Hidden characters are edited as symbols. What is left alone gets its own bytes back.
        texts = (*start.text.split("\n"), start.title or "", *(start.tags or ()))
        self._originals = {visible(text): text for text in texts}
        self._tags = ", ".join(map(visible, start.tags or ())), start.tags
        self.title_box = line_input(start.title or "", t("title_hint"))
        self.tags_box = line_input(self._tags[0], t("tags_hint"))
        self.title_box.display, self.tags_box.display = (v is not None for v in form.values[1:3])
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

        asked, typed = self._form.values, self.tags_box.value
        tags = [original(tag.strip()) for tag in _TAG_BREAK.split(typed) if tag.strip()]
        return EditorText(
            trim("\n".join(map(original, self.area.text.split("\n")))),
            None if asked.title is None else original(self.title_box.value).strip(),
            None
            if asked.tags is None
            else tuple(self._tags[1] or () if typed == self._tags[0] else tags),
            self._base,
        )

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
        self._store_draft(None if values[:3] == self._form.values[:3] else values)

    def _store_draft(self, values: EditorText | None) -> None:
        if values == self._kept:
            return
        self._kept, form, scratch = values, self._form, self._memory.scratch

        def store() -> None:
            if values is not self._kept:  # a later key has its own turn coming
                return
            if values is None:
                scratch.drop_draft(form.draft_name)
            else:
                scratch.keep_draft(form.draft_name, {"heading": form.heading, "values": values})

        self._lanes.start(self._lanes.write(store))

    def action_close(self) -> None:
        self._keep_draft()
        self.finish(False if self._kept else None)

    def action_discard(self) -> None:
        self._store_draft(None)
        self.finish(None)

    def action_outside(self) -> None:
        text = self.area.text + "\n"
        edited, failure = run_editor(self.app, lambda: click.edit(text, extension=".md"))
        if failure:
            self._tell([warning(failure)])
        elif edited is not None:
            self.area.load_text(visible(trim(edited)))
        if self._outside and not failure:
            self._outside = False
            self.action_close() if edited is None else self.action_save()

    def action_save(self) -> None:
        if not self._saving:
            self._saving = True
            self._keep_draft()
            self._lanes.start(self._save(self.values))

    async def _save(self, values: EditorText) -> None:
        try:
            await self._lanes.write(lambda: self._form.save(values))
        except DshmemError as error:
            current = error.details.get("current")
            if current is None:
                self._tell([warning(cause(error))])
            else:
                self._base = current
                self._tell([warning(t("conflict")), *diff_paragraphs(current, values.text)])
        else:
            self._store_draft(None)
            self.finish(True)
        finally:
            self._saving = False
