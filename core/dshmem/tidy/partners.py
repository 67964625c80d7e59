"""Which of a few hundred short things are closest to each other."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from dshmem.search.facts.pool import Pool
from dshmem.tidy.digest import Neighbour, Partners
from dshmem.tidy.stock import Short

if TYPE_CHECKING:
    from dshmem.search.meaning.arrays import Floats

_PARTNERS = 2


def partners_among(
    shorts: Sequence[Short],
    vectors: "Floats | None",
    earlier: Partners,
    may_pair: Callable[[Short, Short], bool],
) -> Partners:
    """Only those are compared that are new since `earlier`, or have lost a partner."""
    names = {short.name for short in shorts}
    partners = {
        name: own
        for name, own in earlier.items()
        if name in names and all(partner.name in names for partner in own)
    }
    if len(partners) == len(names):
        return partners
    pool = Pool([short.statement for short in shorts], vectors)
    for at, short in enumerate(shorts):
        if short.name in partners:
            continue

        def allowed(place: int, short: Short = short) -> bool:
            return shorts[place].name in partners and may_pair(shorts[place], short)

        alike = pool.like(short.statement, None if vectors is None else vectors[at], allowed)
        closest = sorted(alike, key=lambda one: -one.comparison.strength)[:_PARTNERS]
        partners[short.name] = [Neighbour(shorts[one.place].name, one.cosine) for one in closest]
    return partners
