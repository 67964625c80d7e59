"""How full a budget is."""

from typing import NamedTuple

from dshmem.domain.kinds import Layer, Target
from dshmem.errors import Json

_NEARLY_FULL = 0.85


class Usage(NamedTuple):
    target: Target
    used: int
    limit: int
    needed: int  # what would be used after the change

    @property
    def refused(self) -> bool:
        """A change that does not grow an over-full budget is always allowed."""
        return self.needed > max(self.limit, self.used)

    @property
    def is_nearly_full(self) -> bool:
        return self.used > _NEARLY_FULL * self.limit

    def to_json(self) -> Json:
        target = self.target
        track, scope = (target.track, target.scope) if isinstance(target, Layer) else (target, None)
        return {"track": track, "scope": scope, "used": self.used, "limit": self.limit}
