"""Events that share a trigger, told apart: 甲公司和乙公司分别中标3亿元和5亿元."""

from collections import defaultdict

import numpy as np

from yaosu.model.reading import Roles

Group = list[int]


def part(roles: Roles, text: str, each: bool) -> list[list[int]]:
    """The indexes of each event's mentions. `each` says that the sentence has 分别 or the like.

    The role with the most separate fillers sets the number of events. Roles with as many fillers
    pair off in order; any other filler goes to the events that the model links it with.
    """
    by_role: dict[str, list[int]] = defaultdict(list)
    for index, (role, _) in enumerate(roles.mentions):
        by_role[role].append(index)
    fillers = [_fillers(indexes, roles, text) for indexes in by_role.values()]
    if each:
        # With 分别, lists of one length answer to each other, whatever the links say.
        sizes = [len(groups) for groups in fillers]
        kept = [len(groups) > 1 and sizes.count(len(groups)) > 1 for groups in fillers]
    else:
        kept = [False] * len(fillers)
    fillers = [g if apart else _joined(g, roles) for g, apart in zip(fillers, kept, strict=True)]
    seeds: list[Group] = max(fillers, key=len, default=[[]])
    events: list[list[int]] = [[] for _ in seeds]
    for groups in fillers:
        for order, group in enumerate(groups):
            if len(groups) == len(seeds):
                homes = [order]
            else:
                links = np.array([_link(group, seed, roles) for seed in seeds])
                homes = np.flatnonzero(links >= min(0.0, links.max())).tolist()
            for home in homes:
                events[home] += group
    return [sorted(event) for event in events]


def _fillers(indexes: list[int], roles: Roles, text: str) -> list[Group]:
    """A name that occurs twice is one filler."""
    same: dict[str, Group] = defaultdict(list)
    for index in indexes:
        mention = roles.mentions[index][1]
        same[text[mention.start : mention.end]].append(index)
    return list(same.values())


def _joined(fillers: list[Group], roles: Roles) -> list[Group]:
    """Fillers of one role that act together, such as the members of a consortium."""
    groups: list[Group] = []
    for filler in fillers:
        home = next((group for group in groups if _link(group, filler, roles) > 0), None)
        if home is None:
            groups.append(list(filler))
        else:
            home += filler
    return groups


def _link(these: Group, those: Group, roles: Roles) -> float:
    return float(roles.links[np.ix_(these, those)].mean())
