"""The exact odds of some rolls, found by running them with every face of every die."""

from collections import defaultdict
from collections.abc import Callable, Coroutine, Hashable
from itertools import product
from math import comb
from typing import Any, TypeVar

from sim.engine.dice import Throw

T = TypeVar("T", bound=Hashable)


def chances_of(rolls: Callable[[], Coroutine[Any, Any, T]]) -> dict[T, float]:
    """The chance of each result. `rolls` may await dice, and must change nothing."""
    results: dict[T, float] = defaultdict(float)
    # The replies to give so far, and their chance. A coroutine is started by sending it None.
    paths: list[tuple[tuple[object, ...], float]] = [((None,), 1.0)]
    while paths:
        replies, chance = paths.pop()
        running = rolls()
        try:
            for reply in replies:
                throw: Throw[object] = running.send(reply)
        except StopIteration as end:
            results[end.value] += chance
            continue
        running.close()
        _, sides, number = throw.dice()
        for faces in product(range(1, sides + 1), repeat=number):
            paths.append(((*replies, throw.read(faces)), chance / sides**number))
    return dict(results)


def binomial(successes: int, tries: int, chance: float) -> float:
    """The chance of exactly so many successes."""
    return comb(tries, successes) * chance**successes * (1 - chance) ** (tries - successes)
