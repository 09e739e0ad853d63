"""How each side stands with a goal, and what that pays."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sim.engine.battle import Battle, Step
from sim.engine.hooks import Modifier
from sim.engine.parts import CASUALTY, ESCAPED, Marker, Model, Part, Result
from sim.engine.queries.rulings import Garrisons
from sim.engine.saved import saved
from sim.engine.scoring import Points, paid, points, side_ahead
from sim.engine.table.places import ground_of, named, same_name
from sim.engine.turns import end_game
from sim.engine.words import count, listed
from sim.rules.missions.format import ANY, When, number_of
from sim.rules.missions.plan import Scoring, Stated, all_goals, plays, qualifies, sides_in
from sim.rules.missions.sites import Site, area_for, sites_of
from sim.rules.missions.state import Act, CarriedOff, Record


@dataclass(frozen=True)
class Progress:
    """What a side has, and what the goal's `count` asks for: 0 if each one pays."""

    have: int
    need: int = 0
    words: str = ""
    """Follows `they win,`."""

    @property
    def times(self) -> int:
        """How many times the goal is met."""
        if not self.need:
            return self.have
        return 1 if self.have >= self.need else 0


def models_at(battle: Battle, goal: Stated, site: Site, side: int) -> list[Model]:
    """Those that count there."""
    area = area_for(goal, site)
    sorts = goal.entry.only
    return [m for m in battle.side(side) if area.holds(m) and qualifies(battle, m, sorts)]


def holder_now(battle: Battle, goal: Stated, site: Site) -> int | None:
    """By who is there, whoever held it before."""
    for garrison in battle.gather(Garrisons()):
        if garrison.building == site.id:
            return garrison.side
    first, second = (_strength_of_hold(battle, goal, site, side) for side in (0, 1))
    if first == second:
        return None
    return 0 if first > second else 1


def _strength_of_hold(battle: Battle, goal: Stated, site: Site, side: int) -> tuple[float, ...]:
    """The side with the greater holds the site. A later number only breaks a tie."""
    there = models_at(battle, goal, site, side)
    match goal.entry.by:
        case "alone":  # Any enemy spoils it, whether or not it is of the sort that counts.
            contested = any(map(area_for(goal, site).holds, battle.side(1 - side)))
            return (bool(there) and not contested,)
        case "nearest":
            gaps = (round(model.footprint.gap(site.area.ground), 6) for model in there)
            return (-min(gaps, default=math.inf),)
        case "foothold":
            return any(map(site.within(0, inside=True).holds, there)), len(there)
    return (len(there),)


def keeper(battle: Battle, goal: Stated, site: Site) -> int | None:
    return dict(battle.state(Record, goal.id).keepers).get(site.id)


def holder(battle: Battle, goal: Stated, site: Site) -> int | None:
    now = holder_now(battle, goal, site)
    return keeper(battle, goal, site) if now is None else now


def markers_of(battle: Battle, goal: Stated) -> list[Marker]:
    found = named(goal.entry.bring, battle.markers.values())
    return [marker for marker in found if isinstance(marker, Marker)]


def _brought(battle: Battle, goal: Stated, side: int) -> int:
    """Those in its hands: anywhere, at the place, or carried off the table."""
    entry = goal.entry
    gone = 0
    for taken in battle.state(CarriedOff).taken:
        kind_and_id = taken.what.split(" ", 1)
        if taken.side == side and any(same_name(entry.bring, name) for name in kind_and_id):
            gone += 1
    if entry.off:
        return gone
    ours = [
        marker
        for marker in markers_of(battle, goal)
        if marker.carrier and battle.models[marker.carrier].side == side
    ]
    if not entry.to:
        return gone + len(ours)
    areas = [area_for(goal, site) for site in sites_of(battle, goal, side)]
    bases = [ground_of(battle, marker) for marker in ours]
    return sum(any(base.within(area.within, area.ground) for area in areas) for base in bases)


def quarry(battle: Battle, goal: Stated, side: int) -> list[Model]:
    """The enemies that a goal to slay is about, dead or alive."""
    sorts = () if same_name(goal.entry.slay, ANY) else (goal.entry.slay,)
    return [enemy for enemy in battle.force(1 - side) if qualifies(battle, enemy, sorts)]


def break_point(battle: Battle, goal: Stated, side: int) -> tuple[int, int]:
    """The enemy's strength now, and the least that it must keep, which is rounded down."""
    might = battle.scenario.system.might
    enemies = battle.force(1 - side)
    whole = sum(map(might, enemies))
    share = goal.entry.break_
    least = int(whole * float(share[:-1]) / 100 + 1e-9) if share.endswith("%") else int(share)
    left = sum(might(enemy) for enemy in enemies if enemy.where != CASUALTY)
    return left, max(1, least)


def _as_held(battle: Battle, goal: Stated, site: Site, side: int) -> str:
    """Its name, and the head count if that is what beat the enemy there."""
    ours, theirs = (len(models_at(battle, goal, site, each)) for each in (side, 1 - side))
    if goal.entry.by in ("most", "foothold") and ours > theirs > 0:
        return f"{site.name} ({ours} models to {theirs})"
    return site.name


def progress(battle: Battle, goal: Stated, side: int) -> Progress:
    entry = goal.entry
    force = battle.force(side)
    if entry.is_act:
        have = sum(act.side == side for act in battle.state(Record, goal.id).paid)
        return Progress(have, words=f"by {goal.label}")
    if entry.hold:
        found = sites_of(battle, goal, side)
        held = [site for site in found if holder(battle, goal, site) == side]
        words = f"holding {listed([_as_held(battle, goal, site, side) for site in held])}"
        return Progress(len(held), number_of(entry.count, len(found)), words)
    if entry.reach:
        found = sites_of(battle, goal, side)
        there = {model.id for site in found for model in models_at(battle, goal, site, side)}
        who = count(len(there), " ".join((*entry.only, "model")))
        where = listed([site.name for site in found], "or")
        words = f"with {who} {'inside' if entry.inside else 'at'} {where}"
        return Progress(len(there), number_of(entry.count, len(force)), words)
    if entry.leave:
        gone = sum(model.where == ESCAPED for model in force)
        words = f"with {count(gone, 'model')} off the table"
        return Progress(gone, number_of(entry.count, len(force)), words)
    if entry.bring:
        have = _brought(battle, goal, side)
        whole = len(markers_of(battle, goal)) + len(battle.state(CarriedOff).taken)
        words = f"with {count(have, entry.bring)} {'brought home' if entry.to else 'in hand'}"
        return Progress(have, number_of(entry.count, whole), words)
    if entry.slay:
        enemies = quarry(battle, goal, side)
        slain = sum(enemy.where == CASUALTY for enemy in enemies)
        words = f"having felled {slain} of the enemy"
        return Progress(slain, number_of(entry.count, len(enemies)), words)
    if entry.break_:
        left, least = break_point(battle, goal, side)
        words = f"with the enemy's strength down to {left} of {least}"
        return Progress(1 if left < least else 0, words=words)
    return Progress(1, words="having held out")


def times_due(battle: Battle, goal: Stated, side: int) -> int:
    """How many times a goal would pay now, within its limits."""
    entry = goal.entry
    if not plays(battle, side, entry.for_) or not entry.counts_in(battle.clock.round):
        return 0
    times = progress(battle, goal, side).times
    if entry.once:
        return min(times, 1)
    return min(times, entry.at_most) if entry.at_most else times


def is_running(goal: Stated) -> bool:
    """Its points are read from the table as it stands, and not banked."""
    return not goal.entry.is_act and goal.entry.timing in ("at-once", "end-of-game")


def running_points(rule: Scoring, battle: Battle, query: Points) -> Iterator[Modifier]:
    lines: dict[str, Modifier] = {}
    for goal in rule.stated:
        if goal.entry.points and is_running(goal) and plays(battle, query.side, goal.entry.for_):
            value = goal.entry.points * times_due(battle, goal, query.side)
            so_far = lines[goal.label].value if goal.label in lines else 0
            lines[goal.label] = Modifier(goal.label, so_far + value, goal.clause)
    yield from lines.values()


def pay(battle: Battle, goal: Stated, side: int, times: int, words: str, model: str = "") -> None:
    """Bank a goal's points, unless it has paid all that it may."""
    entry = goal.entry
    record = battle.state(Record, goal.id)
    now = battle.clock.round
    if entry.at_most:
        so_far = sum((act.side, act.round) == (side, now) for act in record.paid)
        times = min(times, entry.at_most - so_far)
    if times <= 0 or (entry.once and record.paid):
        return
    payments = [Act(side, model, now)] * times
    parts: list[Part] = [record.but(paid=(*record.paid, *payments))]
    name = battle.scenario.side_name(side)
    text = f"{name} meet a goal, {words}."
    if gain := entry.points * times:
        text = f"{name} score {count(gain, 'point')}, {words}."
        parts.append(paid(battle, goal.label, side, gain))
    battle.record("score", text, *parts, side=side, rules=[goal.clause], key=entry.once)


def _settle_places(battle: Battle, goal: Stated) -> None:
    """Note who takes each place that stays held, and say where nobody has the better of one."""
    record = battle.state(Record, goal.id)
    keepers = dict(record.keepers)
    for site in sites_of(battle, goal, sides_in(battle, goal.entry.for_)[0]):
        now = holder_now(battle, goal, site)
        if now is not None and goal.entry.stays_held:
            keepers[site.id] = now
        elif now is None and site.id not in keepers and models_at(battle, goal, site, 0):
            battle.record("score", f"Neither side has the better of {site.name}.")
    battle.note("Places change hands.", record.but(keepers=tuple(keepers.items())))


def due_now(battle: Battle, when: When) -> list[Stated]:
    side = battle.clock.side
    return [
        goal
        for goal in all_goals(battle)
        if goal.entry.timing == when
        and goal.entry.counts_in(battle.clock.round)
        and (side is None or plays(battle, side, goal.entry.turn_of))
    ]


@dataclass(frozen=True)
class Win:
    side: int
    goal: Stated
    margin: float
    """What the side has, as a share of what the goal asks for. Merely holding out is 0."""


def winning(battle: Battle, goals: Sequence[Stated]) -> list[Win]:
    found = []
    for goal in (goal for goal in goals if goal.entry.wins):
        for side in (0, 1):
            if times_due(battle, goal, side):
                now = progress(battle, goal, side)
                margin = now.have / (now.need or 1) if goal.entry.verb else 0.0
                found.append(Win(side, goal, margin))
    return found


async def judge(battle: Battle, when: When) -> None:
    goals = due_now(battle, when)
    for goal in (goal for goal in goals if not goal.entry.is_act):
        if goal.entry.hold and when != "at-once":
            _settle_places(battle, goal)
        if is_running(goal) or goal.entry.wins:
            continue
        for side in (0, 1):
            if times := times_due(battle, goal, side):
                pay(battle, goal, side, times, progress(battle, goal, side).words)
    if won := winning(battle, goals):
        await _declare(battle, won)
    if when == "end-of-round":
        await _judge_points(battle)


async def _declare(battle: Battle, won: Sequence[Win]) -> None:
    """If both sides have won, the one that has gone further does; and else the score decides."""
    best = max(win.margin for win in won)
    leaders: dict[int, Stated] = {}
    for win in won:
        if win.margin == best:
            leaders.setdefault(win.side, win.goal)
    verdict = battle.scenario.system.verdict(battle)
    if len(leaders) == 1:
        ((side, goal),) = leaders.items()
        text = f"{battle.scenario.side_name(side)} win, {progress(battle, goal, side).words}."
        await end_game(battle, Result(side, goal.reason, text, verdict.score), [goal.clause])
    elif leaders[0].entry.break_:  # Neither can fight on.
        battle.explain("Both armies are broken, so the score decides.")
        await end_game(battle, verdict, [leaders[0].clause], on_points=True)


async def _judge_points(battle: Battle) -> None:
    for rule in battle.scenario.rules:
        if isinstance(rule, Scoring) and (need := rule.points_to_win):
            labels = {goal.label for goal in rule.stated}
            lines = [points(battle, side).modifiers for side in (0, 1)]
            have = [sum(line.value for line in each if line.name in labels) for each in lines]
            side = side_ahead(*have)
            if side is not None and have[side] >= need:
                goal = rule.stated[0]
                text = f"{battle.scenario.side_name(side)} win, with {count(max(have), 'point')}."
                own = battle.scenario.system.verdict(battle).score
                await end_game(battle, Result(side, goal.reason, text, own), [goal.clause])


@saved("mission.judge")
class Judge(Step):
    when: When

    async def run(self, battle: Battle) -> None:
        await judge(battle, self.when)
