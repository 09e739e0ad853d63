"""The Threats overlay: the ground that the enemy can charge, and what else can strike there."""

from collections.abc import Iterator, Sequence

import shapely
from shapely.geometry.base import BaseGeometry

from sim.app.table.hand import Hand
from sim.app.table.picking import piece_at
from sim.engine.parts import Model, Terrain
from sim.engine.queries.chances import Threat, Threats
from sim.engine.words import listed
from sim.render import paint, theme
from sim.render.pen import Pen

MOST_NAMED = 3
_REACHES = {"charge": "In reach of", "shot": "In range and sight of", "terrain": "In reach of"}


class ThreatMap:
    """It asks about one enemy a frame, so that no frame is late."""

    def __init__(self, hand: Hand) -> None:
        self.hand = hand
        self.on = False
        self.found: dict[str, tuple[Model | Terrain, list[Threat]]] = {}
        self._stamp: object = None
        self._to_ask: list[Model | Terrain] = []
        self._charges: BaseGeometry = shapely.Polygon()
        self._whole = True
        self._warned: tuple[object, list[str]] = None, []

    def toggle(self) -> None:
        self.on = not self.on

    @property
    def side(self) -> int:
        """Who is threatened: whoever has the mouse, or else the selected model's side."""
        session = self.hand.session
        model = self.hand.model
        sides = session.viewer, model and model.side, self.hand.battle.clock.side
        return next((side for side in sides if isinstance(side, int)), 0)

    @property
    def showing(self) -> bool:
        return self.on and not self.hand.session.playback.busy

    @property
    def working(self) -> bool:
        return self.showing and not self._whole

    def update(self) -> None:
        if not self.showing:
            return
        battle = self.hand.battle
        if self._stamp != (stamp := (self.hand.stamp, self.side)):
            self._stamp = stamp
            self.found = {}
            self._whole = False
            enemies = [unit[0] for unit in battle.units() if unit[0].side != self.side]
            self._to_ask = [*enemies, *battle.terrain.values()]
        elif self._to_ask:
            while self._to_ask and not self._ask(self._to_ask.pop()):
                pass
        elif not self._whole:
            regions = [threat.region for _, threat in self._each() if threat.kind == "charge"]
            self._charges = self._on_table(shapely.union_all(regions).simplify(0.03))
            self._whole = True

    def _ask(self, piece: Model | Terrain) -> list[Threat]:
        threats = self.hand.battle.gather(Threats(piece))
        self.found[_name(piece)] = piece, threats
        return threats

    def _each(self) -> Iterator[tuple[Model | Terrain, Threat]]:
        return ((piece, threat) for piece, threats in self.found.values() for threat in threats)

    def _on_table(self, region: BaseGeometry) -> BaseGeometry:
        return shapely.clip_by_rect(region, 0, 0, *self.hand.battle.scenario.table)

    def warnings(self, ghosts: Sequence[Model]) -> list[str]:
        """What could strike a model, or a unit, that stood there."""
        if not self.showing or not self._whole or not ghosts or ghosts[0].side != self.side:
            return []
        stamp = self._stamp, [(ghost.at, ghost.z) for ghost in ghosts]
        if self._warned[0] != stamp:
            self._warned = stamp, self._warnings(ghosts)
        return self._warned[1]

    def _warnings(self, ghosts: Sequence[Model]) -> list[str]:
        battle = self.hand.battle
        bases = shapely.multipoints([ghost.at for ghost in ghosts])
        radius = ghosts[0].footprint.half_width
        names: dict[str, list[str]] = {}
        for piece, threat in self._each():
            if threat.region.is_empty or threat.region.distance(bases) > radius:
                continue
            words = _REACHES[threat.kind]
            if threat.kind == "shot" and isinstance(piece, Model):
                if ghosts[0].unit:  # A unit's sight is judged only where it really stands.
                    words = "In range of"
                elif not battle.scenario.system.sight(battle, piece, ghosts[0]).seen:
                    continue
            names.setdefault(words, []).append(threat.name)
        return [f"{words} {_some(those)}" for words, those in names.items()]

    def _singled_out(self) -> list[Threat]:
        """Those of the pointed enemy. A selected piece of terrain shows its own at any time."""
        hand = self.hand
        if isinstance(piece := hand.selected, Terrain):
            key = "threats", piece.id
            return hand.battle.for_now(key, lambda: hand.battle.gather(Threats(piece)))
        pointed = piece_at(hand.battle, hand.pointer, hand.slack) if self.showing else None
        if isinstance(pointed, Model | Terrain) and not hand.carrying:
            return self.found.get(_name(pointed), (pointed, []))[1]
        return []

    def under(self, pen: Pen) -> None:
        colour = theme.mix(theme.side_colour(1 - self.side), theme.CHALK, 0.25)
        singled_out = self._singled_out()
        if self.showing and not singled_out:
            pen.region(self._charges, colour, 1.6, 0.24)
        lashes = [threat for _, threat in self._each() if threat.kind == "terrain"]
        for threat in singled_out or (lashes if self.showing else ()):
            ink = theme.DANGER if threat.kind == "terrain" else colour
            fill = 0.0 if not singled_out else 0.1 if threat.kind == "shot" else 0.24
            pen.region(self._on_table(threat.region), ink, 1.6, fill, threat.kind != "charge")

    def over(self, pen: Pen) -> None:
        if self.hand.carrying:
            return
        if threats := self._singled_out():
            words = f"{threats[0].name}: {' · '.join(threat.label for threat in threats)}"
        elif self.showing:
            words = "Shaded: in the enemy's reach next turn. Point at one for its own"
        else:
            return
        view = pen.camera.view
        at = view.centerx, view.top + 6 * pen.weight
        paint.label(pen.surface, words, at, pen.type_size(12.5), below=True)


def _name(piece: Model | Terrain) -> str:
    return f"piece {piece.id}" if isinstance(piece, Terrain) else piece.unit or piece.id


def _some(names: list[str]) -> str:
    if len(names) > MOST_NAMED:
        names = [*names[: MOST_NAMED - 1], f"{len(names) - MOST_NAMED + 1} more"]
    return listed(names)
