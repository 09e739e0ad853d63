"""What the ground means here: going, danger, sight and cover."""

from collections.abc import Iterator

from sim.engine.battle import Battle
from sim.engine.parts import Model, Terrain
from sim.engine.queries.display import Sight
from sim.engine.queries.rulings import Going, PathCost
from sim.engine.table.places import is_screen, screens_between
from sim.engine.table.sightlines import past_buildings
from sim.geometry.bases import Footprint
from sim.geometry.sight import view
from sim.systems.trench_crusade.options import options

MELEE = 1.0
"""A model this near an enemy is in melee."""

AGAINST = 0.1
"""A base this near a building is against it."""

Heights = tuple[float, float]
"""Of a viewer and of its target."""

WOODS = "forest", "jungle"
DIFFICULT = *WOODS, "swamp", "mud", "crater", "wire"
DANGEROUS = ("wire",)
SHELTER = *WOODS, "trench", "crater"
"""Cover that a model can stand in. Whatever blocks sight is cover to stand behind."""


def slow_ground(battle: Battle, query: PathCost) -> Iterator[Going]:
    if query.terrain.kind in DIFFICULT:
        yield Going(options(battle).difficult_cost)


def foes_of(battle: Battle, model: Model) -> list[Model]:
    """The enemies that a model is in melee with, Down or not."""

    def find() -> list[Model]:
        near = model.near(MELEE, battle.enemies(model.side))
        return [enemy for enemy in near if not is_walled_off(battle, model, enemy)]

    return battle.about(model, "foes", find)


def is_walled_off(battle: Battle, a: Model, b: Model) -> bool:
    return not past_buildings(battle, a.footprint, a.z, b.footprint, b.z).clear


def touched(battle: Battle, base: Footprint) -> list[Terrain]:
    """The pieces that could give a base cover: those that it is on or touches."""

    def find() -> list[Terrain]:
        near = battle.pieces_near(base.at, base.radius + 1e-3)
        pieces = (piece for piece in near if piece.kind in SHELTER or is_screen(battle, piece))
        return [piece for piece in pieces if base.touches(piece.shape, 1e-3)]

    return battle.remember(("touched", base.at, base.radius, base.corners), find)


def sight(battle: Battle, viewer: Model, target: Model) -> Sight:
    return look(battle, viewer.footprint, target.footprint, (viewer.z, target.z))


def look(battle: Battle, viewer: Footprint, target: Footprint, heights: Heights = (0, 0)) -> Sight:
    key = viewer.at, viewer.radius, viewer.corners, target.at, target.radius, target.corners
    return battle.remember(("look", *key, heights), lambda: _look(battle, viewer, target, heights))


def _look(battle: Battle, viewer: Footprint, target: Footprint, heights: Heights) -> Sight:
    viewers_height, targets_height = heights
    beside = [] if targets_height else touched(battle, target)
    # One sees into a wood and out of it, but not through it.
    among = [piece.id for piece in (*beside, *touched(battle, viewer)) if piece.kind in WOODS]
    blockers = [p for p in screens_between(battle, viewer, target) if p.id not in among]
    seen = view(viewer, target, [piece.shape for piece in blockers])
    if seen.blocker is not None and not seen.clear:
        blocker = blockers[seen.blocker]
        return Sight(False, seen.line, f"behind {blocker.name}", True, blocker.id)
    glimpse = past_buildings(battle, viewer, viewers_height, target, targets_height)
    if building := glimpse.blocker:
        if not glimpse.clear:
            return Sight(False, seen.line, f"behind {building.name}", True, building.id)
        if target.touches(building.shape, AGAINST):
            return Sight(True, seen.line, f"in the cover of {building.name}", True)
    for piece in beside:
        if _shelters(piece, viewer, target):
            return Sight(True, seen.line, f"in the cover of {piece.name}", True)
    return Sight(True, seen.line)


def _shelters(piece: Terrain, viewer: Footprint, target: Footprint) -> bool:
    shape = piece.shape
    if piece.kind not in WOODS and shape.holds(viewer.at) and shape.holds(target.at):
        return False  # They share a trench or a crater.
    return shape.holds(target.at) or view(viewer, target, [shape]).clear < 1
