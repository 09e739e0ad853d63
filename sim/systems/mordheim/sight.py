"""Who sees whom, in and around the trees, and who can hide."""

from collections.abc import Hashable
from typing import NamedTuple

from sim.engine.battle import Battle, Step
from sim.engine.parts import Model, Terrain
from sim.engine.queries.display import Sight
from sim.engine.saved import saved
from sim.engine.table.places import screens_between
from sim.engine.table.sightlines import past_buildings
from sim.engine.words import inches
from sim.geometry.sight import view
from sim.systems.mordheim.checks import stat
from sim.systems.mordheim.fights import engaged
from sim.systems.mordheim.options import options
from sim.systems.mordheim.warriors import DOWN, HELD, Mark

WOODS = "forest", "jungle"
SIGHT = "forest.sight"
MOST_INITIATIVE = 10
"""So nobody further off than this can spot a hidden model by being near."""
HIDING_REACH = 1.0
"""A model hides within so many inches of something that blocks sight."""


class Woods(NamedTuple):
    within: Terrain | None
    """The section that a model stands within, if any."""
    touched: tuple[Terrain, ...]
    """All that its base touches."""


def woods_at(battle: Battle, model: Model) -> Woods:
    if model.z:
        return Woods(None, ())

    def look() -> Woods:
        base = model.footprint
        near = battle.pieces_near(base.at, base.radius)
        touched = tuple([p for p in near if p.kind in WOODS and base.touches(p.shape)])
        within = next((piece for piece in touched if base.deep_in(piece.shape)), None)
        return Woods(within, touched)

    return battle.remember(("woods", model.base, model.at, model.facing), look)


def sight(battle: Battle, viewer: Model, target: Model) -> Sight:
    key = "sight", _stance(viewer), _stance(target)
    return battle.remember(key, lambda: _sight(battle, viewer, target))


def _stance(model: Model) -> Hashable:
    """All that sight reads of a model. An id will not do: after an undo, another may have it."""
    return model.name, model.base, model.at, model.z, model.facing


def _sight(battle: Battle, viewer: Model, target: Model) -> Sight:
    limit = options(battle).forest_sight
    mine, beside_me = woods_at(battle, viewer)
    theirs, beside_them = woods_at(battle, target)
    close = viewer.within(limit, target)
    if not close and (wood := theirs or mine):
        inside = target if theirs else viewer
        why = f"{inside.name} is inside {wood.name}, where sight reaches only {inches(limit)}"
        return Sight(False, (viewer.at, target.at), why, True, wood.id, SIGHT)
    # At close range the trees that either stands among give cover, and hide nobody.
    among = [piece.id for piece in (*beside_me, *beside_them)] if close else []
    between = screens_between(battle, viewer.footprint, target.footprint)
    pieces = [piece for piece in between if piece.id not in among]
    seen = view(viewer.footprint, target.footprint, [piece.shape for piece in pieces])
    if seen.blocker is not None and not seen.clear:
        blocker = pieces[seen.blocker]
        rule = SIGHT if blocker.kind in WOODS else ""
        return Sight(False, seen.line, f"behind {blocker.name}", True, blocker.id, rule)
    glimpse = past_buildings(battle, viewer.footprint, viewer.z, target.footprint, target.z)
    if building := glimpse.blocker:
        why = f"{'partly ' if glimpse.clear else ''}behind the walls of {building.name}"
        return Sight(glimpse.clear > 0, seen.line, why, True, building.id)
    if beside_them:
        return Sight(True, seen.line, f"in the cover of {beside_them[0].name}", True, None, SIGHT)
    # The edge that a model looks out from is no cover for what it looks at.
    if seen.blocker is not None and pieces[seen.blocker] not in beside_me:
        blocker = pieces[seen.blocker]
        return Sight(True, seen.line, f"partly behind {blocker.name}", True, blocker.id)
    return Sight(True, seen.line)


def spotter(battle: Battle, model: Model) -> Model | None:
    """An enemy who has a clear view of a model, or is within his own Initiative of it."""
    enemies = battle.enemies(model.side)
    among_trees = bool(woods_at(battle, model).touched)
    if among_trees:  # It has cover from everyone, so only those who are near can spot it.
        enemies = model.near(MOST_INITIATIVE, enemies)
    for enemy in enemies:
        if enemy.marks and enemy.has(Mark.STUNNED, Mark.TRAPPED):
            continue
        if enemy.within(MOST_INITIATIVE, model) and enemy.within(stat(battle, enemy, "i"), model):
            return enemy
        if not among_trees and not sight(battle, enemy, model).cover:
            return enemy
    return None


def why_not_hide(battle: Battle, model: Model) -> str:
    if model.has(Mark.HIDDEN):
        return "already hidden"
    if model.has(Mark.CHARGED, Mark.FAILED_CHARGE):
        return "not after a charge"
    if model.has(Mark.FELL):
        return "not after a fall"
    if model.has(Mark.RAN, Mark.FLEEING, Mark.RALLIED):
        return "not after running"
    if model.has(*DOWN, *HELD, Mark.TRAPPED, Mark.SQUABBLING) or engaged(battle, model):
        return "not now"
    base = model.footprint
    near = battle.pieces_near(base.at, base.radius + HIDING_REACH)
    if not any(p.traits.blocks_sight and base.touches(p.shape, HIDING_REACH) for p in near):
        return "needs cover"
    enemy = spotter(battle, model)
    return f"{enemy.name} would spot it" if enemy else ""


def reveal(battle: Battle) -> None:
    """After anything has moved: whoever is spotted is hidden no longer."""
    hidden = Mark.HIDDEN  # Looked up once, since this runs after every move.
    for model in [model for model in battle.models.values() if hidden in model.marks]:
        if model.on_table and (enemy := spotter(battle, model)):
            text = f"{enemy.name} spots {model.name}."
            battle.record("spotted", text, model.without(Mark.HIDDEN), side=enemy.side)


@saved("mordheim.hide")
class Hide(Step):
    model: str

    async def run(self, battle: Battle) -> None:
        model = battle.models[self.model]
        hidden = model.marked(Mark.HIDDEN).marked(Mark.MOVED)
        battle.record("hide", f"{model.name} hides.", hidden, side=model.side)
