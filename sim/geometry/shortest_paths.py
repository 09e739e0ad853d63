"""The shortest-path search that every kind of route uses.

`Frontier` is the loop of Dijkstra's method and of A*. Each user says what the legs of its own
graph are, since that is where the time goes.
"""

import math
from collections.abc import Callable, Iterator
from heapq import heappop, heappush
from typing import Any, Generic, TypeVar

import numpy as np

from sim.geometry.plane import Floats

Node = TypeVar("Node")


class Frontier(Generic[Node]):
    """The legs that are waiting, least estimate first. Ties go by `rank`, and then by node."""

    def __init__(self) -> None:
        self.closed: set[Node] = set()
        """Nodes that need no more legs."""
        self._queue: list[tuple[float, int, Node, Any]] = []

    def add(self, estimate: float, node: Node, rank: int = 0, note: Any = None) -> None:
        heappush(self._queue, (estimate, rank, node, note))

    def legs(self) -> Iterator[tuple[float, int, Node, Any]]:
        """Each that leads to a node which is not closed. More may be added along the way."""
        queue = self._queue
        closed = self.closed
        while queue:
            leg = heappop(queue)
            if leg[2] not in closed:
                yield leg

    def nodes(self) -> Iterator[Node]:
        """Each node once, cheapest first, where every leg that was added is known to be open."""
        for _, _, node, _ in self.legs():
            self.closed.add(node)
            yield node


class PointSearch:
    """Cheapest routes from the first of some points, by straight legs between any two of them.

    `leg_costs` prices the legs from one point to many. None costs less than its length, and a
    blocked one is infinite. With `to_go`, the least that is left from each point, this is A*.
    A route must save more than `tolerance` to replace another.
    """

    def __init__(
        self,
        points: Floats,
        leg_costs: Callable[[Floats, Floats], Floats],
        limit: float,
        tolerance: float,
        to_go: Floats | None = None,
    ) -> None:
        self.points = points
        self.costs = np.full(len(points), math.inf)
        self.costs[0] = 0
        self.previous = np.zeros(len(points), dtype=np.intp)
        self.waiting = np.ones(len(points), dtype=bool)
        self._leg_costs = leg_costs
        self._limit = limit
        self._tolerance = tolerance
        self._to_go = np.zeros(len(points)) if to_go is None else to_go
        self._frontier: Frontier[int] = Frontier()
        self._frontier.add(0.0, 0)

    def __iter__(self) -> Iterator[int]:
        """The index of each point within the limit. The search goes on from those it `expand`s."""
        for index in self._frontier.nodes():
            self.waiting[index] = False
            yield index

    def expand(self, index: int) -> None:
        start = self.points[index]
        to_beat = self.costs - self._tolerance
        # Their length alone rules most legs out, which is far quicker than pricing them.
        least = self.costs[index] + np.hypot(*(self.points - start).T)
        useful = self.waiting & (least < to_beat) & (least + self._to_go < self._limit)
        ends = useful.nonzero()[0]
        if not len(ends):
            return
        totals = self.costs[index] + self._leg_costs(start, self.points[ends])
        better = totals < to_beat[ends]
        ends = ends[better]
        self.costs[ends] = totals[better]
        self.previous[ends] = index
        estimates = self.costs[ends] + self._to_go[ends]
        for estimate, end in zip(estimates.tolist(), ends.tolist(), strict=True):
            if estimate <= self._limit:
                self._frontier.add(estimate, end)


def all_pairs(legs: Floats) -> Floats:
    """The cheapest way from each node to each other, given each leg's cost: Floyd–Warshall.

    For a whole table of ways, this is far quicker than a search from every node.
    """
    ways = legs.copy()
    np.fill_diagonal(ways, 0.0)
    for via in range(len(ways)):
        np.minimum(ways, ways[:, via, None] + ways[via], out=ways)
    return ways
