"""The audit log: one row for each change, refusal, recall and injected block."""

from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from dshmem.domain.actor import Actor, Source
from dshmem.domain.diff import Sign
from dshmem.domain.intent import Action
from dshmem.domain.kinds import Layer, OpenEnum
from dshmem.domain.recall import Certainty, Ground
from dshmem.domain.request import Request
from dshmem.errors import Json


class AuditKind(StrEnum):
    CORE = "core"
    ENTRY = "entry"
    NOTES = "notes"
    PERSONA = "persona"
    SETTINGS = "settings"
    EXTERNAL = "external"
    REFUSED = "refused"
    READ = "read"
    RECALL = "recall"  # a note that came back unasked


class Verdict(OpenEnum):
    OK = "ok"  # nothing was up for a decision
    SAVED = "saved"  # a person's own change
    AUTO = "auto"
    APPROVED = "approved"
    EDITED = "edited"  # approved, in the approver's words
    REJECTED = "rejected"
    OFF = "off"
    PENDING = "pending"
    WITHDRAWN = "withdrawn"  # by the session that asked


class RowFlag(StrEnum):
    UNREVIEWED = "unreviewed"
    UNDONE = "undone"


class FlagChange(Struct, frozen=True):
    seq: int
    flag: RowFlag
    value: bool


class RefusedLine(Struct, frozen=True):
    sign: Sign | None  # None for a line that says where the change was to be made
    text: str


class Rejected(Struct, frozen=True, omit_defaults=True, tag="rejected"):
    request: Request | None  # None where there is nothing to put back in the queue
    lines: tuple[RefusedLine, ...] = ()


class Kept(Struct, frozen=True, tag="kept"):
    seqs: tuple[int, ...]


class Undid(Struct, frozen=True, tag="undid"):
    flags: tuple[FlagChange, ...]


class Proposed(Struct, frozen=True, tag="proposed"):
    request_ids: tuple[str, ...]


class Dismissed(Struct, frozen=True, tag="dismissed"):
    seq: int  # of the recall that a person called not relevant


class Recalled(Struct, frozen=True, tag="recalled"):
    certainty: Certainty
    ground: Ground


# What a row did besides changing files, which undo takes back too.
SideEffect = Rejected | Kept | Undid | Proposed | Dismissed
RowDetail = SideEffect | Recalled


class AuditRow(Struct, frozen=True, omit_defaults=True):
    action: Action
    kind: AuditKind
    source: Source
    outcome: Verdict = Verdict.OK
    seq: int = 0
    ts: int = 0
    session: str = ""
    workspace: str = ""
    layer: Layer | None = None
    item: str = ""
    files: int = 0
    request: str = ""
    via: Source | None = None  # where a person acted
    gesture: str = ""  # shared by the rows of one action of a person, which undo takes together
    unreviewed: bool = False
    undone: bool = False
    reason: str = ""
    text: str = ""
    message: str = ""  # the id of what the person had just said
    detail: RowDetail | None = None

    @property
    def rejected_request(self) -> Request | None:
        return self.detail.request if isinstance(self.detail, Rejected) else None

    @property
    def has_side_effect(self) -> bool:
        if isinstance(self.detail, Rejected):
            return self.detail.request is not None
        return isinstance(self.detail, SideEffect)

    @classmethod
    def by(cls, actor: Actor, action: Action, kind: AuditKind, outcome: Verdict) -> "AuditRow":
        row = cls(action, kind, actor.source, outcome, session=actor.session)
        return replace(row, workspace=actor.place.workspace, message=actor.message)

    def to_json(self) -> Json:
        return {
            "seq": self.seq,
            "ts": self.ts,
            "action": self.action,
            "track": self.layer and self.layer.track,
            "scope": self.layer and self.layer.scope,
            "entryId": self.item or None,
            "text": self.text,
            "outcome": self.outcome,
            "source": self.source,
            "sessionId": self.session or None,
            "kind": self.kind,
            "workspace": self.workspace,
            "requestId": self.request or None,
            "via": self.via,
            "reason": self.reason or None,
            "files": self.files,
            "unreviewed": self.unreviewed,
            "undone": self.undone,
        }


class AuditView(StrEnum):
    WRITES = "writes"  # everything but reads
    ALL = "all"


class AuditFilter(NamedTuple):
    kind: AuditKind | AuditView = AuditView.WRITES
    session: str = ""
    text: str = ""
