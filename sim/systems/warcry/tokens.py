"""Putting objectives and treasure down, and dropping treasure."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import ClassVar

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from sim.engine.battle import Battle
from sim.engine.decisions import Decision
from sim.engine.offers import Offer, Option, Place, Preview
from sim.engine.parts import Marker, Terrain
from sim.engine.saved import saved
from sim.engine.table.carrying import drop
from sim.engine.table.heights import bearer, surfaces
from sim.engine.words import inches
from sim.geometry.plane import EPS, Point, along, tidy
from sim.geometry.prisms import STATURE
from sim.systems.warcry.fighters import side_of
from sim.systems.warcry.hooks import Action, Citation
from sim.systems.warcry.measuring import parts

DROP_WITHIN = 1.0

TUMBLES_WITHIN = 8.0
"""How far treasure may end from a fighter who has nowhere to drop it."""
TOKEN_HEIGHT = 0.1


def on_bridge(pieces: Iterable[Terrain], token: Marker) -> Terrain | None:
    piece = bearer(pieces, token.at, token.z)
    return piece if piece and piece.kind == "bridge" else None


def laid(battle: Battle, token: Marker, at: Point, highest: float = math.inf) -> Marker:
    """A token on the highest floor or platform at a spot."""
    heights = [z for z in surfaces(battle.terrain.values(), at) if z <= highest + EPS]
    return token.but(at=tidy(at), z=heights[-1], carrier=None)


def why_not_lie(battle: Battle, token: Marker) -> str | None:
    if not token.footprint.on_table(battle.scenario.table):
        return f"{token.name} would be off the table"
    if battle.gather(Citation("tokens")) and on_bridge(battle.terrain.values(), token):
        return "No token may lie on a rope bridge"
    for piece, part in parts(battle):
        if part.stops(token.z) and part.outline.holds(token.at):
            return f"{token.name} would be inside {piece.name}"
    return None


def first_legal(
    battle: Battle, token: Marker, spots: Iterable[Point], highest: float = math.inf
) -> Marker | None:
    """The token on the first of these spots where it may lie."""
    for at in spots:
        lying = laid(battle, token, at, highest)
        if not why_not_lie(battle, lying):
            return lying
    return None


def spiral(centre: Point, radius: float, rings: int = 5, spokes: int = 16) -> Iterator[Point]:
    """The centre, then rings round it."""
    yield centre
    for ring in range(1, rings + 1):
        far = (radius - 1e-4) * ring / rings
        yield from (tidy(along(centre, 360 / spokes * n, far)) for n in range(spokes))


async def place_token(
    battle: Battle,
    side: int,
    key: str,
    token: Marker,
    region: BaseGeometry,
    judge: Callable[[Marker], str | None],
    suggested: Iterable[Point],
    highest: float = math.inf,
    prompt: str = "",
    about: object = None,
    explain: Callable[[Marker], Preview] | None = None,
) -> Marker | None:
    """Let a side put a token down, or take the first legal suggestion. None if none is legal."""

    def put(at: Point, _: float | None = None) -> Marker:
        return laid(battle, token, at, highest)

    def objection(at: Point, _: float | None = None) -> str | None:
        return judge(put(at)) or why_not_lie(battle, put(at))

    first = next((at for at in suggested if not objection(at)), None)
    if first is None:
        return None
    label = f"Place {token.name}"
    shown = (lambda at: explain(put(at))) if explain else None
    offers: list[Offer[Marker]] = [
        Place("place", label, put(first), lambda: region, objection, put, explain=shown),
        Option("suggested", "Put it where suggested", put(first), passes=True),
    ]
    return await Decision(side, key, prompt or label, offers, about=about)


@saved("warcry.drop")
class Drop(Action):
    kind: ClassVar[str] = "drop"

    token: str
    model: str

    async def run(self, battle: Battle) -> None:
        model = battle.models[self.model]
        if not (token := battle.markers.get(self.token)):
            return
        eye = (*model.at, model.z + STATURE)
        prisms = [part for _, part in parts(battle)]

        def judge(put: Marker) -> str | None:
            if model.footprint.gaps_to(np.array([put.at]))[0] > DROP_WITHIN + EPS:
                return f"It must land within {inches(DROP_WITHIN)} of {model.name}"
            top = (*put.at, put.z + TOKEN_HEIGHT)
            hidden = any(prism.inches_through(eye, top) > EPS for prism in prisms)
            return f"{model.name} cannot see that spot" if hidden else None

        region = model.footprint.offset(DROP_WITHIN - 1e-3)
        outermost_first = list(spiral(model.at, model.footprint.radius + DROP_WITHIN))[::-1]
        put = await place_token(
            battle, side_of(model), "drop-treasure", token, region, judge, outermost_first, model.z
        )
        if not put:  # From the middle of a bridge, say: it tumbles to the nearest floor.
            put = first_legal(battle, token, spiral(model.at, TUMBLES_WITHIN), highest=0)
        rules = []
        if on_bridge(battle.terrain.values(), token):
            rules = battle.gather(Citation("tokens"))
        drop(battle, model, put or token.but(z=0.0), rules)


def disc(centre: Point, radius: float) -> BaseGeometry:
    return shapely.Point(centre).buffer(radius - 1e-4, 4 + round(3 * radius))
