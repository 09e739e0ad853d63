"""The four victory conditions: setting each up, and scoring it."""

import math
from collections.abc import Iterator
from functools import partial

import shapely

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.offers import Offer, Option
from sim.engine.parts import Marker, Model, Result
from sim.engine.queries.display import Zone, Zones
from sim.engine.saved import saved
from sim.engine.scoring import own_score, side_ahead, with_more
from sim.engine.words import count, inches, listed
from sim.geometry.bases import Base
from sim.geometry.outline import Outline
from sim.geometry.plane import EPS, Point
from sim.systems.warcry.hooks import RoundClosing
from sim.systems.warcry.measuring import from_point
from sim.systems.warcry.options import options
from sim.systems.warcry.state import (
    OBJECTIVE,
    TREASURE,
    Standings,
    carried,
    tokens,
    victory_of,
)
from sim.systems.warcry.tokens import disc, first_legal, laid, place_token, spiral

DORMANT = "dormant"
HELD = "held-by-0", "held-by-1"
TOKEN = Base.round_mm(20)
DORMANT_RING = 0.62
"""The radius of the ring that is drawn round an objective which is not active."""

# Warcry, "Victory"
LEEWAY = 1.0
"""How far from its mark an objective, or the first treasure, may be placed."""
TREASURES = 5
TREASURE_WITHIN = 5.0
"""How far from the centre the other treasures may be."""
TREASURE_GAP = 3.0
FALLBACK = 6.0
"""Our own: how far off an objective goes if there is no room by its mark."""
# The marks of the five objectives, as shares of the table's width and depth.
PLACES = {
    "Middle": (0.5, 0.5),
    "North-west": (0.25, 0.75),
    "North-east": (0.75, 0.75),
    "South-west": (0.25, 0.25),
    "South-east": (0.75, 0.25),
}
NAMES = {
    "ley-lines": "Ley Lines",
    "reaper": "Reaper",
    "no-quarter": "No Quarter",
    "treasure-hunters": "Treasure Hunters",
}
_REASONS = {
    "ley-lines": "objectives",
    "reaper": "kills",
    "no-quarter": "quarters",
    "treasure-hunters": "treasure",
}


def mark_of(battle: Battle, place: str) -> Point:
    width, depth = battle.scenario.table
    x, y = PLACES[place]
    return width * x, depth * y


def on_its_mark(battle: Battle, place: str) -> Marker:
    token = Marker(f"{place} objective", OBJECTIVE, TOKEN, id=f"objective-{place.lower()}")
    return laid(battle, token.marked(DORMANT, place != "Middle"), mark_of(battle, place))


def holder(objective: Marker) -> int | None:
    return next((side for side, mark in enumerate(HELD) if objective.has(mark)), None)


def contesting(battle: Battle, objective: Marker, side: int) -> list[Model]:
    reach = options(battle).control_within + EPS
    return [m for m in battle.side(side) if from_point(m, objective.at, objective.z) <= reach]


def quarters(battle: Battle) -> list[Outline]:
    x, y = mark_of(battle, "Middle")
    return [Outline.box(w, s, w + x, s + y) for s in (y, 0) for w in (0, x)]


def _inside(battle: Battle, quarter: Outline, side: int) -> list[Model]:
    return [model for model in battle.side(side) if model.footprint.wholly_in(quarter)]


def score(battle: Battle, side: int) -> int:
    match victory_of(battle):
        case "no-quarter":
            entered = [quarter for quarter in quarters(battle) if _inside(battle, quarter, side)]
            return sum(not _inside(battle, quarter, 1 - side) for quarter in entered)
        case "treasure-hunters":
            return sum(bool(carried(battle, model)) for model in battle.side(side))
    return battle.state(Standings).points[side]


def score_lines(battle: Battle, side: int) -> Iterator[tuple[str, int]]:
    if victory := victory_of(battle):
        yield _REASONS[victory].capitalize(), score(battle, side)


def verdict(battle: Battle) -> Result:
    scores = own_score(battle)
    victory = victory_of(battle)
    if not victory:
        return Result(None, "draw", "Time runs out, and the game is a draw.")
    winner = side_ahead(*scores)
    if winner is None:
        return Result(None, "draw", f"{NAMES[victory]} ends in a draw, {scores[0]} each.", scores)
    name = battle.scenario.side_name(winner)
    text = f"{name} win {NAMES[victory]}, {max(scores)} to {min(scores)}."
    return Result(winner, _REASONS[victory], text, scores)


@saved("warcry.lay-tokens")
class LayTokens(Step):
    """Tokens that the scenario file gives stand in for those that the players would place."""

    async def run(self, battle: Battle) -> None:
        victory = victory_of(battle)
        attacker = battle.state(Standings).attacker
        if victory == "ley-lines" and (given := tokens(battle, OBJECTIVE)):
            middle = min(given, key=lambda token: math.dist(token.at, mark_of(battle, "Middle")))
            others = [token.marked(DORMANT) for token in given if token is not middle]
            battle.note("Only one is active.", *others)
        elif victory == "ley-lines":
            battle.then(*(LayObjective(1 - attacker, place) for place in PLACES))
        elif victory == "treasure-hunters" and not tokens(battle, TREASURE):
            battle.then(*(LayTreasure((attacker + n) % 2, n) for n in range(1, TREASURES + 1)))


def _beyond(centre: Point, reach: float, token: Marker) -> str | None:
    far = math.dist(centre, token.at) > reach + EPS
    return f"It must be within {inches(reach)} of its mark" if far else None


@saved("warcry.lay-objective")
class LayObjective(Step):
    side: int
    place: str

    async def run(self, battle: Battle) -> None:
        centre = mark_of(battle, self.place)
        token = on_its_mark(battle, self.place)
        judge = partial(_beyond, centre, LEEWAY)
        put = await place_token(
            battle,
            self.side,
            "place-objective",
            token,
            disc(centre, LEEWAY),
            judge,
            spiral(centre, LEEWAY),
        )
        put = put or first_legal(battle, token, spiral(centre, FALLBACK))
        if put:
            height = f", {inches(put.z)} up" if put.z else ""
            battle.record("token", f"{put.name} is placed{height}.", put, side=self.side)


@saved("warcry.lay-treasure")
class LayTreasure(Step):
    side: int
    number: int

    async def run(self, battle: Battle) -> None:
        centre = mark_of(battle, "Middle")
        reach = LEEWAY if self.number == 1 else TREASURE_WITHIN
        others = tokens(battle, TREASURE)

        def judge(token: Marker) -> str | None:
            if any(math.dist(token.at, other.at) <= TREASURE_GAP + EPS for other in others):
                return f"It must be over {inches(TREASURE_GAP)} from other treasure"
            return _beyond(centre, reach, token)

        spots = spiral(centre, reach)
        too_near = [disc(other.at, TREASURE_GAP + 0.02) for other in others]
        region = disc(centre, reach) - shapely.union_all(too_near)
        token = Marker(f"Treasure {self.number}", TREASURE, TOKEN, id=f"treasure-{self.number}")
        put = await place_token(battle, self.side, "place-treasure", token, region, judge, spots)
        if put:
            battle.record("token", f"{put.name} is placed.", put, side=self.side)


@saved("warcry.wake-objective")
class WakeObjective(Step):
    async def run(self, battle: Battle) -> None:
        side = 1 - battle.state(Standings).initiative
        offers: list[Offer[Marker | None]] = [
            Option(token.id, f"Activate {token.name}", token, target=token.id)
            for token in tokens(battle, OBJECTIVE)
            if token.has(DORMANT)
        ]
        offers.append(Option("none", "Activate none", None, passes=True))
        prompt = "You may activate an objective, which then scores every round"
        if token := await Decision(side, "wake-objective", prompt, offers):
            text = f"{battle.scenario.side_name(side)} activate {token.name}."
            battle.record("objective", text, token.without(DORMANT), side=side)
        elif len(offers) > 1:
            text = f"{battle.scenario.side_name(side)} activate no objective."
            battle.record("objective", text, side=side)


@saved("warcry.close-round")
class CloseRound(Step):
    async def run(self, battle: Battle) -> None:
        await battle.fire(RoundClosing())
        battle.then(ScoreRound())


@saved("warcry.score-round")
class ScoreRound(Step):
    async def run(self, battle: Battle) -> None:
        for objective in tokens(battle, OBJECTIVE):
            _settle_control(battle, objective)
        for side in (0, 1):
            if victory_of(battle) == "ley-lines":
                _score_ley_lines(battle, side)
            elif victory_of(battle) == "reaper":
                _score_reaper(battle, side)


def _settle_control(battle: Battle, objective: Marker) -> None:
    """On a tie it stays with whoever held it."""
    heads = [len(contesting(battle, objective, side)) for side in (0, 1)]
    side = side_ahead(*heads)
    if side is None or side == holder(objective):
        return
    reach = inches(options(battle).control_within)
    battle.explain(f"It goes to the side with more fighters within {reach}.")
    if objective.has(DORMANT):
        battle.explain("It scores nothing until it is activated.")
    name = battle.scenario.side_name(side)
    text = f"{name} take {objective.name}, {max(heads)} to {min(heads)}."
    battle.record("objective", text, objective.without(*HELD).marked(HELD[side]), side=side)


def _score_ley_lines(battle: Battle, side: int) -> None:
    active = [token for token in tokens(battle, OBJECTIVE) if not token.has(DORMANT)]
    if held := [token.name for token in active if holder(token) == side]:
        _add_points(battle, side, len(held), f"holding {listed(held)}")


def _score_reaper(battle: Battle, side: int) -> None:
    lost = battle.state(Standings).lost
    ours, theirs = lost[side], lost[1 - side]
    if theirs > ours:
        reason = f"taking down {theirs} points of fighters in this round, against {ours}"
        _add_points(battle, side, 1, reason)


def _add_points(battle: Battle, side: int, gain: int, reason: str) -> None:
    standings = battle.state(Standings)
    points = with_more(standings.points, side, gain)
    name = battle.scenario.side_name(side)
    battle.explain(f"For {reason}.")
    text = f"{name} score {count(gain, 'point')}, and have {points[side]}."
    battle.record("score", text, standings.but(points=points), side=side)


def zones(battle: Battle, _: Zones) -> Iterator[Zone]:
    if victory_of(battle) == "no-quarter":
        yield from (Zone(quarter.polygon, "") for quarter in quarters(battle))
    for token in tokens(battle, OBJECTIVE):
        reach = options(battle).control_within
        side = holder(token)
        if token.has(DORMANT):
            yield Zone(disc(token.at, DORMANT_RING), "Inactive", side=side, follows=token.id)
            continue
        yield Zone(disc(token.at, reach), "", side=side, follows=token.id)
        if reach / 2 < token.z < reach - 0.4:  # The inner ring is its reach from the floor.
            below = math.sqrt(reach**2 - token.z**2)
            yield Zone(disc(token.at, below), "", side=side, follows=token.id)
