"""Victory points: after each turn, and when the game ends."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from sim.engine.battle import Battle
from sim.engine.moments import RoundEnded, TimeUp
from sim.engine.parts import CASUALTY, Part
from sim.engine.queries.display import Debrief, Standing
from sim.engine.saved import saved
from sim.engine.scoring import Sources, side_ahead, with_more
from sim.engine.table.places import ground_of
from sim.engine.turns import end_game
from sim.engine.words import count, inches
from sim.rules.cursed_relics.orders import champion, order_of
from sim.rules.cursed_relics.relics import (
    has_carrier_across,
    in_enemy_half,
    near_enemy_edge,
    options,
    relics,
)
from sim.systems.trench_crusade.hooks import Fled
from sim.systems.trench_crusade.morale import losses, on_points

TURN = "relics.score-turn"
HALF = "relics.score-half"
EDGE = "relics.score-edge"
KILLS = "relics.score-kills"
LEADER = "relics.score-leader"
SECRET = "relics.score-secret"
MORALE = "relics.morale"


@saved("relics.banked")
class TurnPoints(Part):
    """The points from the ends of the turns up to `turn`."""

    points: tuple[int, int] = (0, 0)
    turn: int = 0


@dataclass(frozen=True)
class Award:
    clause: str
    label: str
    points: int
    reason: str
    """Follows "for"."""


def across(battle: Battle, side: int) -> int:
    """How many relics are in the half of a side's enemy."""
    return sum(in_enemy_half(battle, side, ground_of(battle, relic)) for relic in relics(battle))


def awards(battle: Battle, side: int, secrets: bool = True) -> list[Award]:
    """Every source of a side's points, as if the game ended now."""
    rule = options(battle)
    enemy = battle.force(1 - side)
    found = [Award(TURN, "Rounds", battle.state(TurnPoints).points[side], "ending rounds ahead")]

    in_half = across(battle, side)
    reason = f"{count(in_half, 'relic')} in the enemy's half"
    found.append(Award(HALF, "Their half", in_half * rule.half_vp, reason))

    bases = [ground_of(battle, relic) for relic in relics(battle)]
    near_edge = sum(near_enemy_edge(battle, side, base) for base in bases)
    reason = f"{count(near_edge, 'relic')} within {inches(rule.edge)} of the enemy's edge"
    found.append(Award(EDGE, "Their edge", near_edge * rule.edge_vp, reason))

    dead = losses(battle, 1 - side)
    full_shares = int(dead / len(enemy) / rule.kills_share + 1e-9)
    reason = f"killing {dead} of {len(enemy)} enemies"
    found.append(Award(KILLS, "Kills", full_shares * rule.kills_vp, reason))

    leader_is_out = any(model.leader and model.where == CASUALTY for model in enemy)
    for_leader = rule.leader_vp if leader_is_out else 0
    found.append(Award(LEADER, "Leader", for_leader, "killing the enemy Leader"))

    secondary = 0
    if not has_carrier_across(battle, 1 - side):
        secondary = min(rule.secondary_vp, rule.secret_most)
    reason = "having no enemy carrier in their half"
    found.append(Award(SECRET, "No carrier here", secondary, reason))

    if secrets and (order := order_of(battle, side)):
        for_order = 0
        if order.done(battle, side):
            for_order = min(rule.order_vp, rule.secret_most - secondary)
        found.append(Award(SECRET, "Order", for_order, f"their order, {order.name}"))
    return found


def sources(battle: Battle, query: Sources) -> Iterator[tuple[str, int]]:
    for award in awards(battle, query.side):
        yield "Enemy dead" if award.clause == KILLS else award.label, award.points


def _ahead(battle: Battle) -> int | None:
    return side_ahead(across(battle, 0), across(battle, 1))


async def score_turn(battle: Battle, moment: RoundEnded) -> None:
    side = _ahead(battle)
    banked = battle.state(TurnPoints).but(turn=moment.round)
    if side is None:
        battle.record("score", "Neither half holds more relics, so nobody scores.", banked)
        return
    points = options(battle).turn_vp
    banked = banked.but(points=with_more(banked.points, side, points))
    text = (
        f"{battle.scenario.side_name(side)} score {points} VP, with "
        f"{count(across(battle, side), 'relic')} in the enemy's half against "
        f"{across(battle, 1 - side)} in their own."
    )
    battle.record("score", text, banked, side=side, rules=[TURN])


async def score_game(battle: Battle, _: TimeUp | Fled) -> None:
    for side in (0, 1):
        name = battle.scenario.side_name(side)
        for award in awards(battle, side):
            if award.points and award.clause != TURN:
                text = f"{name} score {award.points} VP for {award.reason}."
                battle.record("score", text, side=side, rules=[award.clause])


async def when_fled(battle: Battle, moment: Fled) -> None:
    if options(battle).flight == "scores" and not battle.result:
        await score_turn(battle, RoundEnded(battle.clock.round))
        await score_game(battle, moment)
        result = on_points(battle, moment.reason, moment.how)
        await end_game(battle, result, [MORALE], on_points=True)


def standing_of(battle: Battle, query: Standing) -> Iterator[str]:
    side = query.side
    shows_order = bool(battle.result) or query.viewer == side
    lines = awards(battle, side, shows_order)
    turn_is_unscored = not battle.result and battle.state(TurnPoints).turn < battle.clock.round
    if turn_is_unscored and _ahead(battle) == side:
        lines[0] = replace(lines[0], points=lines[0].points + options(battle).turn_vp)
    total = sum(award.points for award in lines)
    yield f"{total} VP" if battle.result else f"{total} VP if the game ended now"
    if order := order_of(battle, side):
        task = order.task.format(champion=champion(battle, 1 - side).name)
        yield f"Order ({lines[-1].points} VP): {task}" if shows_order else "Order: secret"
    # The panel has room for few lines, so a source is named only once it scores.
    parts = [f"{award.label} {award.points}" for award in lines if award.points]
    for first in range(0, len(parts), 3):
        yield " · ".join(parts[first : first + 3])


def debrief(battle: Battle, query: Debrief) -> Iterator[tuple[str, str]]:
    for award in awards(battle, query.side):
        if award.points:
            yield f"{award.points} VP", award.reason
