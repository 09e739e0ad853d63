"""What the palette offers, and a picture of each."""

import math
from dataclasses import dataclass
from functools import cache, lru_cache

from pygame import Rect, Surface

from sim.app.editor.survey import Standing, Thing
from sim.engine.battle import Battle
from sim.engine.dice import Dice, chance
from sim.engine.parts import KINDS, Terrain
from sim.engine.rule import Scenario
from sim.engine.words import capital
from sim.files import catalogue
from sim.files.rewriting import Data
from sim.files.rosters import read_roster
from sim.files.scenarios import read_scenario
from sim.files.shapes import corners
from sim.geometry.outline import Outline
from sim.geometry.plane import along
from sim.home import FEATURES
from sim.render import theme
from sim.render.camera import Camera
from sim.render.pen import Pen
from sim.render.scene import Scene
from sim.render.table import TableView

_BOXES = {
    "road": (7, 7),
    "wall": (6, 0.6),
    "trench": (9, 2),
    "wire": (6, 1),
    "ruin": (4, 3),
    "building": (6, 5),
}
_RADII = {"rock": (1.6, 1.2), "crater": (1.8, 1.8), "feature": (2.2, 2.2)}


@dataclass(frozen=True)
class Stamp:
    """`key` is the list of the file that it joins."""

    name: str
    key: str
    kind: str = ""
    feature: str = ""

    @property
    def drawable(self) -> bool:
        return self.key == "terrain" and not self.feature

    def entry(self, number: int = 0) -> Data:
        """About (0, 0). Each number gives a wood or a pool a shape of its own."""
        if self.feature:
            return {"feature": self.feature, "at": [0, 0]}
        if self.key == "markers":
            return {"kind": self.kind, "at": [0, 0]}
        if self.key != "terrain":
            return {"at": [0, 0]}
        if box := _BOXES.get(self.kind):
            shape = Outline.box(-box[0] / 2, -box[1] / 2, box[0] / 2, box[1] / 2)
            return {"kind": self.kind, "outline": corners(shape.points)}
        wide, deep = _RADII.get(self.kind, (3.4, 2.5))
        lean, twist = (chance(self.kind, number, n) * math.tau for n in (0, 1))
        rough = 0.09 * (wide != deep)
        rim = []
        for turn in (n * math.tau / 20 for n in range(20)):
            reach = 1 + rough * (math.cos(3 * turn + lean) + math.cos(2 * turn + twist))
            x, y = along((0, 0), math.degrees(turn), reach)
            rim.append((x * wide, y * deep))
        return {"kind": self.kind, "outline": corners(rim)}


@cache
def stamps() -> list[Stamp]:
    """Plain kinds first. A kind that only makes sense built from parts comes as its features."""
    built = {stem: read_roster(path) for stem, path in catalogue.bundled(FEATURES).items()}
    only_built = {each["kind"] for each in built.values()} - {*_BOXES, *_RADII}
    return [
        *(Stamp(capital(kind), "terrain", kind) for kind in KINDS if kind not in only_built),
        Stamp("Objective", "markers", "objective"),
        Stamp("Marker", "markers", "marker"),
        Stamp("Model", "pieces", "model"),
        *(Stamp(each["name"], "terrain", each["kind"], stem) for stem, each in built.items()),
    ]


@lru_cache(maxsize=64)
def sample(stamp: Stamp, number: int = 0) -> Thing:
    data = {"table": [48, 48], stamp.key: [stamp.entry(number) | {"id": f"new {stamp.kind}"}]}
    alone = read_scenario(data, check=False)
    pieces: tuple[Standing, ...] = *alone.terrain, *alone.markers, *alone.pieces
    return Thing(stamp.name, ((stamp.key,),), pieces)


@lru_cache(maxsize=96)
def picture(stamp: Stamp, size: tuple[int, int]) -> Surface:
    thing = sample(stamp)
    west, south, east, north = thing.region.bounds
    middle = (
        24 + thing.pieces[0].at[0] - (west + east) / 2,
        24 + thing.pieces[0].at[1] - (south + north) / 2,
    )
    battle = Battle(_meadow(), Dice(0))
    battle.record("set-up", "", thing.pieces[0].moved(middle).but(name=""))
    surface = Surface(size)
    surface.fill(theme.CARD)
    room = 1.25 if isinstance(thing.pieces[0], Terrain) else 1.9
    scale = min(size[0] / (east - west), size[1] / (north - south)) / room
    whole = Camera.fitting((48, 48), Rect((0, 0), size))
    TableView().draw(
        Pen(surface, Camera(whole.table, whole.box, (24, 24), scale / whole.scale), 0.6),
        Scene(battle),
    )
    return surface


@cache
def _meadow() -> Scenario:
    return read_scenario({"table": [48, 48]})
