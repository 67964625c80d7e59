"""The settings, under the names that config.yaml gives them."""

from enum import StrEnum

import msgspec
from msgspec import Struct, field

from dshmem.domain.kinds import Kind, Layer, Target
from dshmem.errors import Json
from dshmem.words import locale_language


class Policy(StrEnum):
    """From loosest to strictest."""

    AUTO = "auto"
    ASK = "ask"
    OFF = "off"


POLICY_TARGETS: tuple[Target, ...] = (Kind.CORE, Kind.NOTES, Kind.PERSONA, *Layer)


class Settings(Struct, frozen=True, rename="camel"):
    enabled: bool = True
    write_policy: Policy = Policy.ASK
    write_policies: dict[str, Policy] = {}  # by target, or by `source:NAME`
    approval_wait_seconds: int = 30
    core_budget: int = field(default=3000, name="budgets.core")
    user_everywhere_budget: int = field(default=2000, name="budgets.user.userGlobal")
    user_project_budget: int = field(default=2000, name="budgets.user.workspace")
    agent_everywhere_budget: int = field(default=4000, name="budgets.agent.userGlobal")
    agent_project_budget: int = field(default=4000, name="budgets.agent.workspace")
    language: str = field(default_factory=locale_language)
    snapshot_order: int = -50
    max_entries_per_query: int = 20
    command_list_limit: int = 50
    command_audit_limit: int = 10
    auto_recall: bool = field(default=True, name="recall.auto")
    history_limit: int = field(default=8, name="recall.historyLimitDefault")
    history_snippets: int = field(default=5, name="recall.snippetCap")
    history_snippet_chars: int = field(default=300, name="recall.snippetChars")
    history_days: int = field(default=30, name="recall.windowDays")
    search_model: str = field(default="", name="search.model")
    sync_every_minutes: int = 0
    audit_retention_days: int = 0
    proposals_enabled: bool = field(default=True, name="proposals.enabled")
    proposal_chars: int = field(default=2000, name="proposals.maxChars")
    pending_proposals: int = field(default=8, name="proposals.maxPending")
    db_path: str = ""
    keys: dict[str, str] = {}
    given: Json = {}  # what config.yaml itself says, by key

    @classmethod
    def of(cls, given: Json) -> "Settings":
        return msgspec.convert({**given, "given": given}, cls)

    def budget(self, layer: Layer) -> int:
        match layer:
            case Layer.USER_EVERYWHERE:
                return self.user_everywhere_budget
            case Layer.USER_PROJECT:
                return self.user_project_budget
            case Layer.AGENT_EVERYWHERE:
                return self.agent_everywhere_budget
            case Layer.AGENT_PROJECT:
                return self.agent_project_budget
