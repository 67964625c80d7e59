"""Steps on the persona and the settings, and putting back a file from a backup."""

from dshmem.domain.files import CONFIG, PERSONA, is_memory_path
from dshmem.domain.items import of_persona
from dshmem.domain.limits import checked_text
from dshmem.domain.records import Persona, Preset
from dshmem.domain.settings_text import parse_settings
from dshmem.domain.steps import RestoreFile, SetPersona, SetSetting
from dshmem.errors import invalid
from dshmem.gate.draft import Draft
from dshmem.store.formats.parsing import items_in
from dshmem.store.formats.persona import parse_persona, render_persona


def set_persona(draft: Draft, step: SetPersona) -> None:
    old = parse_persona(draft.text(PERSONA))
    new = Persona(
        old.enabled if step.enabled is None else step.enabled,
        step.preset or old.preset,
        old.custom if step.text is None else checked_text(step.text, may_be_empty=True),
    )
    if new.enabled and new.preset == Preset.CUSTOM and not new.custom:
        raise invalid("error.no_custom_text")
    draft.overwritten.append(of_persona(old))
    if new != old:
        draft.write_text(PERSONA, render_persona(new, draft.text(PERSONA)))


def set_setting(draft: Draft, step: SetSetting) -> None:
    from dshmem.domain.yaml_text import with_key

    text = with_key(draft.text(CONFIG), CONFIG, step.keys, step.value)
    parse_settings(text)
    if text != draft.text(CONFIG):
        draft.write_text(CONFIG, text)


def restore(draft: Draft, step: RestoreFile) -> None:
    if not is_memory_path(step.path):
        raise invalid("error.backup_path", path=step.path)
    draft.overwritten += items_in(step.path, draft.read(step.path))
    draft.write(step.path, step.data)
