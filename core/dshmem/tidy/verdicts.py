"""Whether two things that are alike make a finding."""

from collections.abc import Iterator, Mapping

from dshmem.domain.findings import Finding, FindingKind
from dshmem.domain.kinds import Kind
from dshmem.domain.relation import Relation
from dshmem.domain.text import fold
from dshmem.search.facts.relation import differences
from dshmem.search.facts.statements import compare
from dshmem.tidy.digest import Verdict
from dshmem.tidy.stock import Short

# Every two things meet here, not one new thing and the rest, so chance has many more tries.
_LEAST_STRENGTH = 0.015
_LEAST_STRENGTH_IN_PASSING = 0.08


class Judge:
    """Reading closely is slow, so a pair that has not changed keeps its `earlier` verdict."""

    def __init__(self, earlier: Mapping[str, Verdict]) -> None:
        self._earlier = earlier
        self.verdicts: dict[str, Verdict] = {}

    def findings(self, one: Short, other: Short, cosine: float | None) -> Iterator[Finding]:
        """One, or none."""
        key = f"{one.name}{other.name}{'' if cosine is None else '~'}"
        verdict = self.verdicts[key] = self._earlier.get(key) or _verdict(one, other, cosine)
        if verdict.kind:
            parts = [
                one.part._replace(marks=verdict.first_marks),
                other.part._replace(marks=verdict.second_marks),
            ]
            yield Finding(verdict.kind, tuple(sorted(parts, key=lambda part: part.updated)))


def _verdict(one: Short, other: Short, cosine: float | None) -> Verdict:
    comparison = compare(one.statement, other.statement, cosine)
    if comparison is None:
        return Verdict()
    if comparison.relation is Relation.SAME:
        return Verdict(FindingKind.DUPLICATE)
    if comparison.strength < _least_strength(one, other) or _are_rows_of_a_list(one, other):
        return Verdict()
    first, second = one.statement.fact, other.statement.fact
    return Verdict(FindingKind.OVERLAP, differences(first, second), differences(second, first))


def _least_strength(one: Short, other: Short) -> float:
    """A note that touches on a fact among much else is no rival to it."""
    fewer, more = sorted(len(short.statement.fact.weights) for short in (one, other))
    is_mixed = (one.part.kind is Kind.NOTES) != (other.part.kind is Kind.NOTES)
    return _LEAST_STRENGTH_IN_PASSING if is_mixed and more > 2 * fewer else _LEAST_STRENGTH


def _are_rows_of_a_list(one: Short, other: Short) -> bool:
    """`staging: 10.0.0.1` above `prod: 10.0.0.2` corrects nothing."""
    if one.part.kind is not Kind.CORE or one.part.id != other.part.id:
        return False
    rows = [fold(short.part.text).partition(":") for short in (one, other)]
    return all(value.strip() for _, _, value in rows) and rows[0][0] != rows[1][0]
