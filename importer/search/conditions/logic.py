"""A condition on listings, and AND, OR and NOT."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from django.db.models import BooleanField, Func, Q, Value

NOTHING = Q(Value(False))


class Condition(ABC):
    @abstractmethod
    def sql(self, *, by_index: bool) -> Q:
        """Both forms hold for the same listings.

        The form `by_index` suits a search of the whole table for a few matches. The other is cheaper for
        listings that are read anyway, such as a batch, a sample or the newest.
        """

    def parts(self) -> Iterator["Condition"]:
        """This condition, and every one inside it."""
        yield self


@dataclass(frozen=True)
class Check(Condition):
    """A test of a listing's columns. `indexed` is a looser test that an index can answer."""

    test: Q
    indexed: Q = field(default_factory=Q)

    def sql(self, *, by_index: bool) -> Q:
        return self.test & self.indexed if by_index else self.test


@dataclass(frozen=True)
class Joined(Condition):
    connector: str
    conditions: tuple[Condition, ...]

    def sql(self, *, by_index: bool) -> Q:
        return Q(*(each.sql(by_index=by_index) for each in self.conditions), _connector=self.connector)

    def parts(self) -> Iterator[Condition]:
        yield self
        for condition in self.conditions:
            yield from condition.parts()


@dataclass(frozen=True)
class Not(Condition):
    """It holds where a field is null too, unlike SQL's NOT: a job of no known company is not Acme's."""

    condition: Condition

    def sql(self, *, by_index: bool) -> Q:
        inner = self.condition.sql(by_index=False)
        return Q(Func(inner, template="((%(expressions)s) IS NOT TRUE)", output_field=BooleanField()))

    def parts(self) -> Iterator[Condition]:
        yield self
        yield from self.condition.parts()


def all_of(conditions: Iterable[Condition]) -> Condition:
    return Joined(Q.AND, tuple(conditions))


def either(conditions: Iterable[Condition]) -> Condition:
    return Joined(Q.OR, tuple(conditions) or (Check(NOTHING),))
