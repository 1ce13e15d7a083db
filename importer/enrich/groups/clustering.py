"""Makes groups of matches. It is pure, and never looks at a listing's id or age, which imports decide."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping
from itertools import product
from typing import NamedTuple, Protocol

from importer.enrich.models import Evidence


class Member(Protocol):
    @property
    def sources(self) -> list[str]: ...

    @property
    def tie_break(self) -> tuple[str, ...]: ...


class Link(NamedTuple):
    first: str
    second: str
    evidence: int
    score: float


def cluster(
    members: Mapping[str, Member], links: Iterable[Link], apart: Collection[frozenset[str]]
) -> list[set[str]]:
    """The groups of two or more. The strongest links are taken first, and one that breaks a rule is passed over."""
    usable = [link for link in links if link.first in members and link.second in members]
    usable = [link for link in usable if frozenset(link[:2]) not in apart]
    usable.sort(
        key=lambda link: (link.evidence, -link.score, sorted(members[pk].tie_break for pk in link[:2]))
    )
    group_of = {pk: {pk} for pk in members}

    def unite(link: Link, kin: Mapping[str, set[str]] | None = None) -> None:
        ours, theirs = group_of[link.first], group_of[link.second]
        if ours is not theirs and all(
            set(members[one].sources).isdisjoint(members[other].sources)
            and frozenset((one, other)) not in apart
            and (kin is None or other in kin[one])
            for one, other in product(ours, theirs)
        ):
            ours |= theirs
            group_of.update(dict.fromkeys(theirs, ours))

    for link in usable:
        if link.evidence <= Evidence.POSTING:
            unite(link)
    # Likeness does not carry over: a job in Berlin or Munich is like one in each, which are not like each other.
    kin = _kin(usable, group_of)
    # The two strongest links of each listing with each feed.
    best: defaultdict[Hashable, list[Link]] = defaultdict(list)
    for link in usable:
        for side in _sides(link, members) if link.evidence < Evidence.POSSIBLE else ():
            best[side] = [*best[side], link][:2]
    for link in usable:
        rivals = [other for side in _sides(link, members) for other in best[side] if other is not link]
        if _counts(link, rivals):
            unite(link, kin)
    return list({id(group): group for group in group_of.values() if len(group) > 1}.values())


def _counts(link: Link, rivals: list[Link]) -> bool:
    if link.evidence == Evidence.EXCERPT:
        return all((link.evidence, -link.score) < (rival.evidence, -rival.score) for rival in rivals)
    return link.evidence == Evidence.ADVERT or (link.evidence == Evidence.LIKELY and not rivals)


def _kin(links: list[Link], certain: Mapping[str, set[str]]) -> dict[str, set[str]]:
    """For each listing, those that it may share a group with. What is certainly one posting counts as one."""
    kin = defaultdict(set)
    for link in links:
        for one, other in product(certain[link.first], certain[link.second]):
            kin[one].add(other)
            kin[other].add(one)
    return kin


def _sides(link: Link, members: Mapping[str, Member]) -> list[tuple[str, str]]:
    """Each of its listings, with each feed of the other."""
    return [(one, feed) for one, other in (link[:2], link[1::-1]) for feed in members[other].sources]
