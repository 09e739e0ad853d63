"""What pays under each of Warcry's victory conditions."""

from collections.abc import Iterator
from functools import lru_cache

from sim.engine.battle import Battle
from sim.engine.goals import Area, Bring, Goal, Goals, Hold, Slay
from sim.geometry.bases import Footprint
from sim.geometry.legs import Spot
from sim.systems.warcry.fighters import Runemark, fighter
from sim.systems.warcry.moves import PICK_UP
from sim.systems.warcry.options import options
from sim.systems.warcry.state import OBJECTIVE, TREASURE, tokens, victory_of
from sim.systems.warcry.victory import DORMANT, PLACES, holder, on_its_mark, quarters


def goals(battle: Battle, query: Goals) -> Iterator[Goal]:
    match victory_of(battle):
        case "ley-lines":
            yield from _ley_lines(battle)
        case "reaper":
            yield _reaper(battle, query.side)
        case "no-quarter":
            yield from battle.remember("quarters", lambda: _quarters(battle))
        case "treasure-hunters":
            yield _treasure(battle, query.side)


def _ley_lines(battle: Battle) -> Iterator[Hold]:
    """The sides deploy before the objectives are laid, but know where to within an inch."""
    objectives = tokens(battle, OBJECTIVE)
    if not battle.clock.round and not objectives:
        objectives = [on_its_mark(battle, place) for place in PLACES]
    within = options(battle).control_within
    for token in objectives:
        spot = *token.at, token.z
        yield _ley_line(token.id, token.name, spot, within, holder(token), token.has(DORMANT))


@lru_cache(maxsize=256)
def _ley_line(
    id: str, name: str, spot: Spot, within: float, keeper: int | None, dormant: bool
) -> Hold:
    return Hold(
        id=id,
        name=name,
        points=1,
        when="end-of-round",
        own_score=True,
        area=Area(Footprint(spot[:2], 0), within, spot[2]),
        keeper=keeper,
        dormant=dormant,
        stays_held=True,
    )


def _reaper(battle: Battle, side: int) -> Slay:
    """A round's one point goes to whoever took down more points. Each enemy has its share."""
    enemies = battle.force(1 - side)
    whole = sum(fighter(model).points for model in enemies) or 1
    rounds = options(battle).rounds
    bounties = {model.id: rounds * fighter(model).points / whole for model in enemies}
    return Slay(id="reaper", name="kills", bounties=bounties, own_score=True)


def _quarters(battle: Battle) -> list[Hold]:
    names = "north-west", "north-east", "south-west", "south-east"
    return [
        Hold(
            id=name,
            name=f"the {name} quarter",
            points=1,
            own_score=True,
            area=Area(Footprint.of(quarter)),
            by="alone",
            wholly=True,
        )
        for name, quarter in zip(names, quarters(battle), strict=True)
    ]


def _treasure(battle: Battle, side: int) -> Bring:
    bearers = frozenset(
        model.id
        for model in battle.force(side)
        if not fighter(model).has(Runemark.BEAST, Runemark.MONSTER)
    )
    treasure = tokens(battle, TREASURE)
    widest = max((token.footprint.radius for token in treasure), default=0)
    return Bring(
        id="treasure",
        name="the treasure",
        points=1,
        able=bearers,
        own_score=True,
        markers=tuple(token.id for token in treasure),
        in_hand=True,
        pick_up_within=max(0, PICK_UP - widest),  # The rule measures to a token's centre.
    )
