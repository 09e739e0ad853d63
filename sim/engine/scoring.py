"""The ledger: a game's own points, those from rules that know no game, and how they join."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from sim.engine.battle import Battle
from sim.engine.events import Scores
from sim.engine.hooks import Hooks, Modifier, Query, Tally
from sim.engine.parts import Part, Result
from sim.engine.queries.display import Standing
from sim.engine.saved import saved
from sim.engine.words import count


@saved("purse")
class BankedPoints(Part):
    """The points that one source has given so far. Its id is the source's name."""

    points: tuple[int, int] = (0, 0)


@dataclass
class Points(Query[Modifier]):
    """Points that are worked out from the table, beside those that have been banked."""

    side: int


@dataclass
class Sources(Query[tuple[str, int]]):
    """A scenario's own score, line by line, in place of the system's `score_lines`."""

    side: int


@dataclass
class Replaces(Query[bool]):
    """If any answer is true, the system's own score is dropped, and only breaks a tie."""


@dataclass
class SetsTheGoals(Query[bool]):
    """If any answer is true, a mission says how the game is won, and the system adds no way."""


@dataclass
class Margin(Query[int]):
    """The lead that wins, where a system asks for more than 1."""


@dataclass
class AtStake(Query[bool]):
    """If there is any answer, the panel shows points before anyone has scored."""


def with_more(pair: tuple[int, int], side: int, more: int) -> tuple[int, int]:
    """A number for each side, with more added to one side's."""
    first, second = pair
    return (first + more, second) if side == 0 else (first, second + more)


def side_ahead(first: float, second: float) -> int | None:
    """The side whose number is greater, or None for a tie."""
    if first == second:
        return None
    return 0 if first > second else 1


def paid(battle: Battle, source: str, side: int, points: int) -> BankedPoints:
    """The part to record when a side scores."""
    return BankedPoints(
        with_more(battle.state(BankedPoints, source).points, side, points), id=source
    )


def points(battle: Battle, side: int) -> Tally:
    """From rules and goals, source by source. The game's own score is not among them."""
    banked = [part for part in battle.states.values() if isinstance(part, BankedPoints)]
    banked.sort(key=lambda part: part.id)
    lines = [Modifier(part.id, part.points[side]) for part in banked]
    lines += battle.gather(Points(side))
    forces = battle.scenario.forces
    if forces and forces[side].head_start:
        lines.append(Modifier("Head start", forces[side].head_start))
    return Tally(tuple(lines))


def own_lines(battle: Battle, side: int) -> list[tuple[str, int]]:
    if Sources in battle.scenario.hooks.by_type:
        return battle.gather(Sources(side))
    return list(battle.scenario.system.score_lines(battle, side))


def own_score(battle: Battle) -> tuple[int, int]:
    """Each side's points by the game's own rules, if it ended now."""
    first, second = (sum(value for _, value in own_lines(battle, side)) for side in (0, 1))
    return first, second


def points_by_source(battle: Battle, side: int) -> dict[str, int]:
    """They add up to the side's final score: what no rule accounts for is listed too."""
    assert battle.result
    sources: Counter[str] = Counter()
    if not any(battle.gather(Replaces())):
        for name, value in own_lines(battle, side):
            sources[name] += value
    for line in points(battle, side).modifiers:
        sources[line.name] += line.value
    if rest := battle.result.score[side] - sources.total():
        sources["Other" if sources else "Score"] += rest
    return dict(sources)


def final_scores(battle: Battle) -> Scores:
    return Scores.of("How the points were won", *(points_by_source(battle, n) for n in (0, 1)))


def with_points(battle: Battle, own: Result, decide: bool) -> Result:
    """A system's result with these points in its score. With `decide`, they name the winner."""
    first, second = points(battle, 0).total, points(battle, 1).total
    replaced = any(battle.gather(Replaces()))
    if not (replaced or first or second):
        return own
    score = (first, second) if replaced else (first + own.score[0], second + own.score[1])
    if not decide:
        told = f"{own.text} With the scenario's points, the score is {score[0]} to {score[1]}."
        return own.but(text=told, score=score)
    margin = 1 if replaced else max(battle.gather(Margin()), default=1)
    name = battle.scenario.side_name
    figures = f"{count(max(score), 'point')} to {min(score)}"
    if max(score) - min(score) >= margin:
        winner = score.index(max(score))
        return Result(winner, "points", f"{name(winner)} win by {figures}.", score)
    if replaced and own.winner is not None and not any(battle.gather(SetsTheGoals())):
        text = f"At {figures}, the game's own score breaks the tie. {own.text}"
        return own.but(text=text, score=score)
    return Result(None, "points", f"The game is a draw, at {figures}.", score)


def show_points(hooks: Hooks, from_start: bool = True) -> None:
    """Put these points on the panel, once however many rules ask."""
    if from_start:
        hooks.answer(AtStake, lambda battle, query: [True])
    if _standing not in hooks.by_type.get(Standing, ()):
        hooks.answer(Standing, _standing)


def _standing(battle: Battle, query: Standing) -> Iterator[str]:
    tally = points(battle, query.side)
    sources = [f"{source.name} {source.value}" for source in tally.modifiers if source.value]
    if tally.modifiers or any(battle.gather(AtStake())):
        yield count(tally.total, "point") + (f": {', '.join(sources)}" if sources else "")
