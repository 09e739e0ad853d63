"""Recording a unit's move, and what the ground does to it on the way."""

from collections.abc import Awaitable, Callable, Sequence

from sim.engine.amounts import formula
from sim.engine.battle import Battle
from sim.engine.dice import Handful
from sim.engine.events import Cue
from sim.engine.parts import Model, Part, Terrain
from sim.engine.table.drill import Drill
from sim.engine.words import count, faces, listed
from sim.geometry.plane import Pose, tidy
from sim.systems.regiments import field
from sim.systems.regiments.field import Route
from sim.systems.regiments.harm import defence, roll_amount, suffer, unsaved, victims
from sim.systems.regiments.hits import Hit, Wounds
from sim.systems.regiments.hooks import Crossed, Entered, Pace, Peril, Perils
from sim.systems.regiments.odds import chance_unsaved
from sim.systems.regiments.options import edition
from sim.systems.regiments.units import Regiment, dressed, regiment

MISHAP = Hit(0, ignores_armour=True)
WRECKING = "D3"
"""The Wounds that a chariot loses by failing a test."""
_PACES = {
    "walk": "moves",
    "march": "marches",
    "charge": "charges",
    "flee": "flees",
    "pursue": "pursues",
}


def move_cues(unit: Regiment, route: Route) -> list[Cue]:
    spots = tuple(tidy((x, y + unit.block.depth / 2)) for x, y in unit.spots)
    poses = tuple(Pose(tidy(block.centre), round(block.facing, 6)) for block in route)
    return [Drill(unit.members, spots, poses)]


async def relocate(
    battle: Battle,
    unit: Regiment,
    route: Route,
    kind: str,
    text: str,
    *parts: Part,
    pace: Pace | None = None,
    flying: bool = False,
    rules: Sequence[str] = (),
    on_arrival: Callable[[], Awaitable[None]] | None = None,
) -> None:
    """Take a unit along a route. With no `pace` it only shuffles, and risks nothing.

    `on_arrival` comes before anything that the ground does to it.
    """
    pieces = field.terrain_crossed(battle, unit, route, flying)
    crossed = tuple(dict.fromkeys((*unit.crossed, *(piece.id for piece in pieces))))
    after = unit.at(route[-1]).but(crossed=crossed)
    vortices = [p.type for p in pieces if p.kind == field.VORTEX and p.id not in unit.crossed]
    pieces = [piece for piece in pieces if piece.kind != field.VORTEX]
    if pace == "march":  # What it crossed at a walk was part of the same march.
        pieces = [battle.terrain[id] for id in crossed if id in battle.terrain]
    if pace in ("flee", "pursue"):
        rules = [*rules, field.hindrance(battle, unit, pieces, "flight").rule]
    cues = move_cues(unit, route) if len(route) > 1 else ()
    battle.record(
        kind, text, *dressed(battle, after), *parts, side=unit.side, rules=rules, cues=cues
    )
    if on_arrival:
        await on_arrival()
    if pieces:
        await battle.fire(Entered(unit.id, tuple(piece.id for piece in pieces)))
    if not pace:
        return
    for vortex in vortices:
        await battle.fire(Crossed(unit.id, vortex))
    for piece in pieces:
        if dangerous(battle, unit, piece, pace, flying):
            legs = [route[:1], route[-1:]] if flying else [route]
            ids = [id for leg in legs for id in field.members_crossing(battle, unit, leg, piece)]
            await _test_dangerous_terrain(
                battle, unit.id, ids or unit.members, battle.terrain[piece.id], pace
            )


def dangerous(battle: Battle, unit: Regiment, piece: Terrain, pace: Pace, flying: bool) -> bool:
    """Whether a piece sets a unit a dangerous terrain test."""
    rules = edition(battle)
    if pace in ("flee", "pursue") and field.hindrance(battle, unit, [piece], "flight").binds:
        return True
    if field.strides(battle, unit) and not rules.striders_reroll:
        return False
    fast = pace != "walk"
    if unit.troop.chariot and piece.kind in (*field.WOODS, "swamp"):
        return fast or rules.always_dangerous
    if piece.kind in field.WOODS:
        return rules.woods_dangerous_to_cavalry and (flying or (fast and unit.troop.mounted))
    if piece.kind != "swamp" or (unit.skirmishing and rules.skirmishers_ignore_marsh):
        return False
    return fast or rules.always_dangerous


def failing_up_to(highest: int) -> Callable[[Model], Sequence[int]]:
    """For a test that every model fails on the same faces."""
    return lambda _: range(1, highest + 1)


def peril(battle: Battle, unit: Regiment, piece: Terrain) -> Peril:
    """The test that a dangerous piece sets."""
    if lent := battle.gather(Perils(unit, piece)):
        return lent[-1]
    fails_on = edition(battle).cavalry_fail_marsh_on
    if piece.kind == "swamp" and unit.troop.mounted and fails_on > 1:
        return Peril(f"dangerous terrain, fails on {fails_on} or less", failing_up_to(fails_on))
    return Peril("dangerous terrain", failing_up_to(1))


def share_lost(battle: Battle, unit: Regiment, piece: Terrain, pace: Pace) -> float:
    """The mean share of its Wounds that a piece takes from one of a unit's rank and file."""
    flying = bool(unit.troop.fly) and pace not in ("flee", "pursue")
    if not dangerous(battle, unit, piece, pace, flying):
        return 0.0
    rules = edition(battle)
    test = peril(battle, unit, piece)
    model = victims(battle, unit)[0]
    chance = len(test.fails(model)) / 6
    if test.slays:
        return chance
    if _tests_again(battle, unit, test):
        chance *= chance
    if rules.wards_against_terrain:
        chance *= chance_unsaved(rules, MISHAP, defence(rules, unit, model))
    cost = formula(WRECKING).mean if unit.troop.chariot else 1
    return chance * min(1.0, cost / model.wounds)


def _tests_again(battle: Battle, unit: Regiment, test: Peril) -> bool:
    striding = field.strides(battle, unit) and edition(battle).striders_reroll
    return striding and test.terrain and not test.slays


async def _test_dangerous_terrain(
    battle: Battle, id: str, ids: Sequence[str], piece: Terrain, pace: Pace
) -> None:
    unit = regiment(battle, id)
    staged = pace in ("walk", "march")  # A move made in stages is tested once.
    ids = [member for member in unit.members if member in ids]
    if staged:
        ids = [member for member in ids if (piece.id, member) not in unit.tested]
    if staged and ids:
        unit = unit.but(tested=(*unit.tested, *((piece.id, model) for model in ids)))
        battle.note(f"{unit.name}: tested for {piece.name}.", unit)
    if ids:
        battle.explain(f"{piece.name} is dangerous terrain to a unit that {_PACES[pace]} in it.")
    await take_terrain_test(battle, unit, ids, peril(battle, unit, piece), f"brave {piece.name}")


async def _unwarded(battle: Battle, unit: Regiment, model: str) -> bool:
    lost, _ = await unsaved(battle, unit, battle.models[model], Wounds(1), MISHAP)
    return bool(lost)


async def take_terrain_test(
    battle: Battle, unit: Regiment, ids: Sequence[str], test: Peril, deed: str
) -> None:
    """Each of these models rolls a die, and is hurt if it fails."""
    if not ids:
        return

    async def failures(label: str, tested: Sequence[str]) -> list[str]:
        dice = await Handful(label, len(tested), side=unit.side, rules=test.rules)
        rolled = zip(tested, dice, strict=True)
        return [id for id, die in rolled if die in test.fails(battle.models[id])]

    failing = dict.fromkeys(faces(test.fails(battle.models[id])) for id in ids)
    cost = "is lost" if test.slays else "loses a Wound"
    battle.explain(f"Each model that passes through {cost} on a {listed([*failing], 'or')}.")
    failed = await failures(test.label, ids)
    if _tests_again(battle, unit, test):
        failed = await failures("Move Through Cover", failed)
    if edition(battle).wards_against_terrain and not test.slays:
        failed = [id for id in failed if await _unwarded(battle, unit, id)]
    if unit.troop.chariot and test.terrain and not test.slays:
        costs = [await roll_amount(WRECKING, "Wounds lost", unit.side) for _ in failed]
        failed = [id for id, cost in zip(failed, costs, strict=True) for _ in range(cost)]
    text = f"{unit.does(deed)}: {count(len(ids), 'test')}"
    await suffer(battle, unit, failed, text, slays=test.slays)
