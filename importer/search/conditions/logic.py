"""A condition on listings, and AND, OR and NOT."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from django.db.models import BooleanField, Func, Q, Value

NOTHING = Q(Value(False))


class Condition(ABC):
    @abstractmethod
    def test(self) -> Q:
        """It suits listings that are read anyway, such as a batch, a sample or the newest."""

    def hint(self) -> Q:
        """A looser test that an index can answer. It is empty if `test` needs none, or there is none."""
        return Q()

    def by_index(self) -> Q:
        """The same listings as `test`, in the form that suits a search of the whole table for a few."""
        return self.test() & self.hint()

    def parts(self) -> Iterator["Condition"]:
        """This condition, and every one inside it."""
        yield self


@dataclass(frozen=True)
class Check(Condition):
    """A test of a listing's columns."""

    exact: Q
    looser: Q = field(default_factory=Q)

    def test(self) -> Q:
        return self.exact

    def hint(self) -> Q:
        return self.looser


@dataclass(frozen=True)
class Joined(Condition):
    connector: str
    conditions: tuple[Condition, ...]

    def test(self) -> Q:
        return self._join(each.test() for each in self.conditions)

    def hint(self) -> Q:
        hints = [each.hint() for each in self.conditions]
        if self.connector == Q.AND or not any(hints):
            return self._join(filter(None, hints))
        # No alternative may be left out, so one without a hint stands for itself.
        return self._join(hint or each.test() for hint, each in zip(hints, self.conditions, strict=True))

    def parts(self) -> Iterator[Condition]:
        yield self
        for condition in self.conditions:
            yield from condition.parts()

    def _join(self, tests: Iterable[Q]) -> Q:
        return Q(*tests, _connector=self.connector)


@dataclass(frozen=True)
class Not(Condition):
    """It holds where a field is null too, unlike SQL's NOT: a job of no known company is not Acme's."""

    condition: Condition

    def test(self) -> Q:
        inner = self.condition.test()
        return Q(Func(inner, template="((%(expressions)s) IS NOT TRUE)", output_field=BooleanField()))

    def parts(self) -> Iterator[Condition]:
        yield self
        yield from self.condition.parts()


def all_of(conditions: Iterable[Condition]) -> Condition:
    return Joined(Q.AND, tuple(conditions))


def either(conditions: Iterable[Condition]) -> Condition:
    return Joined(Q.OR, tuple(conditions) or (Check(NOTHING),))
