"""Every command, its keys and when it applies: the source of bindings, footer, help and palette."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from dshmem_tui.context import Flow
from dshmem_tui.flows import (
    browse,
    drafts,
    filtering,
    history,
    importing,
    model,
    navigate,
    replacing,
    review,
    sessions,
    setup,
    syncing,
    tidying,
)
from dshmem_tui.keymap import Action, HelpGroup, Keymap, Shortcut
from dshmem_tui.selection import PaneName, Selection


class Command(NamedTuple):
    name: Action
    keys: str
    group: HelpGroup
    run: Flow
    applies: Callable[[Selection], bool] = lambda _: True
    footer: bool = False
    acts_on_card: bool = False  # among the requests, it waits until the card has been seen
    takes_typing: bool = False  # keys pressed before its dialog is up are not commands


def _has_subject(selection: Selection) -> bool:
    return selection.subject is not None


def _has_items(selection: Selection) -> bool:
    return bool(selection.items)


def _can_create(selection: Selection) -> bool:
    return selection.pane in (PaneName.CORE, PaneName.ARCHIVE)


def _can_move(selection: Selection) -> bool:
    return _has_items(selection) or selection.is_requested_addition()


def _can_mark(selection: Selection) -> bool:
    return selection.is_stored() or selection.is_decidable()


def _can_forget(selection: Selection) -> bool:
    return selection.forgettable() is not None


def _can_filter(selection: Selection) -> bool:
    return selection.pane in (PaneName.REQUESTS, PaneName.AUDIT)


def _is_audit_row(selection: Selection) -> bool:
    return selection.audit_row is not None and not selection.is_recall()


def _has_session(selection: Selection) -> bool:
    return bool(selection.audit_row and selection.audit_row.session)


# In the footer's order. An input method swallows letters, so deciding has other keys too.
COMMANDS = (
    Command(
        Action.APPROVE,
        "a,plus,＋,ctrl+y",
        HelpGroup.REVIEW,
        review.approve,
        Selection.is_decidable,
        footer=True,
        acts_on_card=True,
    ),
    Command(
        Action.REJECT,
        "r,minus,－,ctrl+n",
        HelpGroup.REVIEW,
        review.reject,
        Selection.is_decidable,
        footer=True,
        acts_on_card=True,
    ),
    Command(
        Action.EDIT,
        "e",
        HelpGroup.BROWSE,
        browse.edit,
        Selection.is_editable,
        footer=True,
        acts_on_card=True,
        takes_typing=True,
    ),
    Command(
        Action.BOTH,
        "B",
        HelpGroup.REVIEW,
        syncing.keep_both,
        syncing.is_two_sided,
        footer=True,
        acts_on_card=True,
    ),
    Command(
        Action.SWAP,
        "s",
        HelpGroup.REVIEW,
        replacing.replace_similar,
        Selection.is_worded_request,
        footer=True,
        acts_on_card=True,
        takes_typing=True,
    ),
    Command(
        Action.SWAP_WITH,
        "equals_sign,＝",
        HelpGroup.REVIEW,
        replacing.replace_chosen,
        Selection.is_worded_request,
        acts_on_card=True,
        takes_typing=True,
    ),
    Command(
        Action.MARK_GROUP,
        "asterisk,＊",
        HelpGroup.REVIEW,
        navigate.mark_group,
        Selection.is_decidable,
        footer=True,
    ),
    Command(
        Action.FILTER, "f", HelpGroup.NAVIGATE, filtering.choose_filter, _can_filter, footer=True
    ),
    Command(
        Action.REJECT_WHY,
        "R",
        HelpGroup.REVIEW,
        review.reject_with_reason,
        Selection.is_request,
        footer=True,
        acts_on_card=True,
        takes_typing=True,
    ),
    Command(
        Action.NEW,
        "n",
        HelpGroup.BROWSE,
        browse.create,
        _can_create,
        footer=True,
        takes_typing=True,
    ),
    Command(Action.DELETE, "d,delete", HelpGroup.BROWSE, browse.delete, _has_items, footer=True),
    Command(
        Action.MERGE,
        "M",
        HelpGroup.BROWSE,
        browse.merge,
        Selection.can_merge,
        footer=True,
        takes_typing=True,
    ),
    Command(
        Action.MOVE, "m", HelpGroup.BROWSE, browse.move, _can_move, footer=True, acts_on_card=True
    ),
    Command(
        Action.ALWAYS,
        "A",
        HelpGroup.REVIEW,
        review.always_allow,
        Selection.is_request,
        footer=True,
        acts_on_card=True,
    ),
    Command(Action.UNDO_ROW, "U", HelpGroup.HISTORY, history.undo_row, _is_audit_row, footer=True),
    Command(Action.UNDO_SESSION, "X", HelpGroup.HISTORY, history.undo_session, _has_session),
    Command(
        Action.HISTORY,
        "h",
        HelpGroup.HISTORY,
        history.show_history,
        Selection.has_history,
        footer=True,
    ),
    Command(
        Action.SEARCH,
        "slash,、,／",
        HelpGroup.NAVIGATE,
        navigate.search,
        footer=True,
        takes_typing=True,
    ),
    Command(Action.UNDO, "u,ctrl+z", HelpGroup.HISTORY, history.undo_last, footer=True),
    Command(Action.PERSONA, "p", HelpGroup.SETUP, setup.choose_persona, footer=True),
    Command(Action.MARK, "space", HelpGroup.NAVIGATE, navigate.toggle_mark, _can_mark, footer=True),
    Command(
        Action.FORMAT,
        "F",
        HelpGroup.BROWSE,
        navigate.toggle_format,
        Selection.is_prose,
        footer=True,
    ),
    Command(Action.MODEL, "v", HelpGroup.HISTORY, sessions.show_prompt),
    Command(Action.SESSIONS, "S", HelpGroup.HISTORY, sessions.show_sessions, footer=True),
    Command(Action.NOT_RELEVANT, "N", HelpGroup.HISTORY, history.not_relevant),
    Command(
        Action.EDIT_OUTSIDE,
        "E",
        HelpGroup.BROWSE,
        browse.edit_outside,
        Selection.is_editable,
        acts_on_card=True,
    ),
    Command(Action.COPY, "y", HelpGroup.BROWSE, browse.copy, _has_subject, acts_on_card=True),
    Command(Action.FORGET, "D", HelpGroup.BROWSE, browse.forget, _can_forget),
    Command(Action.TIDY, "T", HelpGroup.BROWSE, tidying.tidy),
    Command(Action.LOCAL, "L", HelpGroup.BROWSE, syncing.toggle_local, syncing.can_be_local),
    Command(Action.DRAFTS, "b", HelpGroup.BROWSE, drafts.list_drafts),
    Command(Action.RESTORE, "Z", HelpGroup.HISTORY, history.restore_note),
    Command(Action.WORKSPACE, "w", HelpGroup.SETUP, setup.switch_workspace),
    Command(Action.PRESET, "W", HelpGroup.SETUP, setup.switch_preset),
    Command(Action.POLICIES, "o", HelpGroup.SETUP, setup.edit_policies),
    Command(Action.IMPORT, "i", HelpGroup.IMPORTING, importing.import_file, takes_typing=True),
    Command(Action.SYNC, "Y", HelpGroup.SETUP, syncing.sync),
    Command(Action.CONNECT, "c", HelpGroup.SETUP, setup.connect),
    Command(Action.FETCH_MODEL, "I", HelpGroup.SETUP, model.fetch_model),
    Command(Action.THEME, "t", HelpGroup.SETUP, setup.toggle_theme),
    Command(Action.CORE, "1,１", HelpGroup.NAVIGATE, navigate.go_to(PaneName.CORE)),
    Command(Action.ARCHIVE, "2,２", HelpGroup.NAVIGATE, navigate.go_to(PaneName.ARCHIVE)),
    Command(Action.REQUESTS, "3,３", HelpGroup.NAVIGATE, navigate.go_to(PaneName.REQUESTS)),
    Command(Action.AUDIT, "4,４", HelpGroup.NAVIGATE, navigate.go_to(PaneName.AUDIT)),
    Command(Action.NEXT_PANE, "tab,right", HelpGroup.NAVIGATE, navigate.step_panes(1)),
    Command(Action.PREVIOUS_PANE, "shift+tab,left", HelpGroup.NAVIGATE, navigate.step_panes(-1)),
    Command(Action.ZOOM, "enter", HelpGroup.NAVIGATE, navigate.toggle_zoom),
    Command(Action.PAGE_DOWN, "J", HelpGroup.NAVIGATE, navigate.turn_detail(1)),
    Command(Action.PAGE_UP, "K", HelpGroup.NAVIGATE, navigate.turn_detail(-1)),
    Command(Action.BACK, "escape", HelpGroup.NAVIGATE, navigate.back),
    Command(Action.HELP, "question_mark,？,f1", HelpGroup.SETUP, setup.show_help),
    Command(Action.QUIT, "q", HelpGroup.NAVIGATE, navigate.quit_app),
)
BY_NAME = {command.name: command for command in COMMANDS}


def keymap_with(remapped: Mapping[str, str]) -> Keymap:
    return Keymap([Shortcut(one.name, one.keys, one.group) for one in COMMANDS], remapped)
