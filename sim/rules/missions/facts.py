"""A rule's goals as the typed goals that any player reads, and as the table shows them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from sim.engine.battle import Battle
from sim.engine.goals import Break, Bring, Claim, Goal, Goals, Hold, Leave, Reach, Slay
from sim.engine.parts import CASUALTY
from sim.engine.queries.chances import HeadCount, HeadCounts
from sim.engine.queries.display import Debrief, Standing, Zone, Zones
from sim.engine.table.places import same_name
from sim.engine.words import capital
from sim.rules.missions.acts import is_closed
from sim.rules.missions.judging import (
    break_point,
    holder,
    keeper,
    markers_of,
    models_at,
    progress,
    quarry,
    times_due,
)
from sim.rules.missions.plan import Layout, Scoring, Stated, layout, plays, qualifies, sides_in
from sim.rules.missions.sites import Site, area_for, region_of, sites_of
from sim.rules.missions.state import Record
from sim.rules.missions.tokens import unsearched

_LASTING = ("standing",)
"""Sorts that a model moves in and out of, so that any might count in the end."""


def _is_live(battle: Battle, goal: Stated, side: int) -> bool:
    entry = goal.entry
    spent = entry.once and battle.state(Record, goal.id).paid
    past = entry.until_round and battle.clock.round > entry.until_round
    return plays(battle, side, entry.for_) and not spent and not past


def _able(battle: Battle, side: int, only: tuple[str, ...]) -> frozenset[str] | None:
    if not (sorts := tuple(sort for sort in only if sort not in _LASTING)):
        return None
    return frozenset(m.id for m in battle.force(side) if qualifies(battle, m, sorts))


def typed(rule: Scoring, battle: Battle, query: Goals) -> Iterator[Goal]:
    for goal in rule.stated:
        if _is_live(battle, goal, query.side):
            yield from _typed(battle, goal, query.side, stated=isinstance(rule, Layout))


def _typed(battle: Battle, goal: Stated, side: int, stated: bool) -> Iterator[Goal]:
    entry, ending = goal.entry, layout(battle.scenario).ending
    when, first = (
        "end-of-turn" if entry.timing == "start-of-turn" else entry.timing,
        entry.from_round,
    )
    if when == "end-of-game" and ending.roll_from:  # Any of those rounds may be the last.
        when, first = "end-of-round", max(first, ending.roll_from)
    terms: dict[str, Any] = {
        "points": entry.points,
        "wins": entry.wins,
        "rewards": float(bool(entry.reward)),
        "when": when,
        "first_round": first,
        "last_round": entry.until_round or None,
        "able": _able(battle, side, entry.only),
        "stated": stated,
    }
    if entry.verb in ("slay", "break"):
        yield from _kills(battle, goal, side, terms)
        return
    need = progress(battle, goal, side).need if entry.count and not entry.is_act else 0
    if entry.bring:
        yield from _carrying(battle, goal, side, terms)
        return
    for site in sites_of(battle, goal, side):
        id = site.id if goal.reason == "objectives" else f"{goal.id}-{site.id}"
        place: dict[str, Any] = {"id": id, "name": site.name, "area": area_for(goal, site)}
        if entry.hold:
            by: Any = "most" if entry.by == "foothold" else entry.by
            if by == "nearest":
                place["area"] = site.within(min(entry.distance, 3.0))
            kept = keeper(battle, goal, site)
            yield Hold(**place, **terms, by=by, keeper=kept, stays_held=entry.stays_held)
        elif entry.reach:
            each: dict[str, Any] = {"points": entry.points / (need or 1)}
            yield Reach(**place, **terms | each, count=need or 1)
        elif entry.leave:
            left = (need or 1) - progress(battle, goal, side).have
            yield Leave(**place, **terms, count=left, offer="leave")
        elif entry.claim and not entry.count:
            yield from _claim(battle, site.id, place, terms)


def _claim(battle: Battle, id: str, place: dict[str, Any], terms: dict[str, Any]) -> Iterator[Goal]:
    marker = battle.markers.get(id)
    handling = layout(battle.scenario).handling(marker) if marker else None
    lasts = [terms["last_round"], handling.until_round if handling else 0]
    first = max(terms["first_round"], battle.clock.round + is_closed(battle, id))
    last = min(filter(None, lasts), default=None)
    if first <= (last or first):
        rounds: dict[str, Any] = {"when": "end-of-round", "first_round": first, "last_round": last}
        yield Claim(**place, **terms | rounds, by="alone", offer=f"claim {id}")


def _kills(battle: Battle, goal: Stated, side: int, terms: dict[str, Any]) -> Iterator[Goal]:
    entry, name = goal.entry, goal.label.lower()
    if entry.break_:
        left, least = break_point(battle, goal, side)
        living = sum(model.where != CASUALTY for model in battle.force(1 - side))
        more = -(-(left - least + 1) * living // max(left, 1))
        yield Break(id=goal.id, name=name, count=max(0, more), stated=terms["stated"])
    elif not entry.is_act:
        now = progress(battle, goal, side)
        if entry.points:
            each = entry.points / (now.need or 1)
            bounties = dict.fromkeys((enemy.id for enemy in quarry(battle, goal, side)), each)
            yield Slay(id=goal.id, name=name, bounties=bounties, stated=terms["stated"])
        if entry.wins:
            more = max(0, (now.need or 1) - now.have)
            yield Break(id=goal.id, name=name, count=more, stated=terms["stated"])


def _carrying(battle: Battle, goal: Stated, side: int, terms: dict[str, Any]) -> Iterator[Goal]:
    entry, mission = goal.entry, layout(battle.scenario)
    if markers := markers_of(battle, goal):
        handling = mission.handling(markers[0])
        able = _able(battle, side, (*entry.only, *(handling.only if handling else ())))
        ids = tuple(marker.id for marker in markers)
        load = Bring(id=goal.id, name=entry.bring, markers=ids, in_hand=True, **terms)
        load = replace(load, able=able, pays="any" if entry.wins else "each")
        found = sites_of(battle, goal, side)[:1]
        yield from [replace(load, name=s.name, area=area_for(goal, s)) for s in found] or [load]
    for tokens in (
        each for each in mission.tokens if each.hidden_in and same_name(each.kind, entry.bring)
    ):
        for site in unsearched(battle, tokens):
            yield Claim(
                id=f"search-{site.id}",
                name=site.name,
                area=site.within(0, inside=True),
                by="alone",
                when="end-of-round",
                able=_able(battle, side, tokens.only),
                searching=True,
                stated=True,
            )


def zones(rule: Scoring, battle: Battle, _: Zones) -> Iterator[Zone]:
    drawn = set()
    for goal in (goal for goal in rule.stated if goal.entry.points or goal.entry.wins):
        entry = goal.entry
        for side in (side for side in (0, 1) if _is_live(battle, goal, side) and not entry.slay):
            for site in sites_of(battle, goal, side):
                area = area_for(goal, site)
                shared = bool(entry.hold or entry.claim)
                if (key := (site.id, None if shared else side)) in drawn:
                    continue
                drawn.add(key)
                reach = 1.0 if entry.by == "nearest" else max(area.within, 0.5 * (not site.piece))
                region = region_of(battle.scenario.table, (area.ground,), reach)
                follows = site.piece.id if site.piece else None
                if not shared:
                    label = f"{battle.scenario.side_name(side)}: {_ERRANDS[entry.verb]}"
                    yield Zone(region, label, side=side, follows=follows)
                elif entry.claim:
                    closed = is_closed(battle, site.id)
                    label = f"{capital(site.name)}{': claimed' if closed else _fate(battle, site)}"
                    yield Zone(region, label, "plain" if closed else "good", None, follows)
                else:
                    owner = holder(battle, goal, site)
                    yield Zone(
                        region, "Objective", "good" if owner is None else "plain", owner, follows
                    )
    for tokens in layout(battle.scenario).tokens if isinstance(rule, Layout) else ():
        for site in unsearched(battle, tokens):
            yield Zone(site.area.ground.offset(0.3), "Unsearched", "good")


def _fate(battle: Battle, site: Site) -> str:
    marker = battle.markers.get(site.id)
    handling = layout(battle.scenario).handling(marker) if marker else None
    return f", to round {handling.until_round}" if handling and handling.until_round else ""


_ERRANDS = {"reach": "get here", "leave": "leave here", "bring": "bring it here"}


def head_counts(rule: Scoring, battle: Battle, _: HeadCounts) -> Iterator[HeadCount]:
    counts = {}
    for goal in (goal for goal in rule.stated if goal.entry.hold and goal.entry.by != "nearest"):
        for site in sites_of(battle, goal, sides_in(battle, goal.entry.for_)[0]):
            first, second = (len(models_at(battle, goal, site, side)) for side in (0, 1))
            if site.piece:
                counts[site.id] = HeadCount(site.piece, (first, second))
    yield from counts.values()


def standing(rule: Scoring, battle: Battle, query: Standing) -> Iterator[str]:
    """How near a side is to each goal that would win the game."""
    side = query.side
    for goal in (goal for goal in rule.stated if goal.entry.wins and _is_live(battle, goal, side)):
        entry, now = goal.entry, progress(battle, goal, side)
        where = next((site.name for site in sites_of(battle, goal, side)), "")
        if entry.break_:
            left, least = break_point(battle, goal, side)
            yield f"Enemy strength {left}: under {least} wins"
        elif entry.hold and not entry.count:
            yield f"{'Holds' if now.have else 'Must hold'} {where} to win"
        elif entry.bring:
            yield f"Carry the {entry.bring}{f' to {where}' * bool(where)} to win"
        elif entry.verb:
            done = {"reach": f"at {where}", "leave": "off", "hold": "held", "slay": "felled"}
            yield f"{now.have} {done.get(entry.verb, 'done')}, of {now.need or 1} to win"
        else:
            yield "Wins by holding out"


def rewards(rule: Layout, battle: Battle, query: Debrief) -> Iterator[tuple[str, str]]:
    for goal in (goal for goal in rule.stated if goal.entry.reward):
        if times := times_due(battle, goal, query.side):
            yield "Reward", capital(goal.entry.reward) + f" ×{times}" * (times > 1)
    for reward in rule.ending.rewards:
        yield "Campaign", reward
