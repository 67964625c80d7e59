"""Turns each kind of step into edits of a draft."""

from typing import assert_never

from dshmem.domain.steps import (
    AddEntry,
    AddNote,
    AppendToSection,
    EditEntry,
    EditNote,
    EditSection,
    Reconcile,
    RemoveEntry,
    RemoveNote,
    RemoveSection,
    RestoreFile,
    SetPersona,
    SetSetting,
    Step,
)
from dshmem.gate.draft import Draft
from dshmem.gate.planners import entries, notes, reconciling, sections, whole_files


def plan_step(draft: Draft, step: Step) -> None:  # noqa: C901 (a case for each step)
    match step:
        case AppendToSection():
            sections.append(draft, step)
        case EditSection():
            sections.edit(draft, step)
        case RemoveSection():
            sections.remove(draft, step)
        case AddNote():
            notes.add(draft, step)
        case EditNote():
            notes.edit(draft, step)
        case RemoveNote():
            notes.remove(draft, step)
        case AddEntry():
            entries.add(draft, step)
        case EditEntry():
            entries.edit(draft, step)
        case RemoveEntry():
            entries.remove(draft, step)
        case SetPersona():
            whole_files.set_persona(draft, step)
        case SetSetting():
            whole_files.set_setting(draft, step)
        case RestoreFile():
            whole_files.restore(draft, step)
        case Reconcile():
            reconciling.reconcile(draft, step)
        case _:
            assert_never(step)
