"""Drifting, turning and swapping a piece of terrain, for any rule that moves it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from sim.engine.battle import Battle
from sim.engine.dice import Pick
from sim.engine.events import Cue, Drift, Exchange, Headline, Spotlight, Swing
from sim.engine.moments import Displaced
from sim.engine.parts import Model, Terrain
from sim.engine.table.riding import Displacement, Sweep, displace
from sim.engine.words import capital, count, inches, listed
from sim.geometry import exchanges
from sim.geometry.contact import Stop, slide, swing
from sim.geometry.plane import EPS, along
from sim.geometry.sweeps import lands_on, slides_over, swings_over

TIE = 0.001
"""Degrees within which both ways round get equally far."""
BARELY_SLID = 0.05
BARELY_TURNED = 0.5
"""A move of fewer inches, or degrees, than these is told as none."""


@dataclass
class Stirring:
    """One piece's move. `card` is the heading of the card that announces it.

    Its event names the clause `rule`, with `carry` if models ride and `engulf` if any are taken in.
    """

    battle: Battle
    piece: Terrain
    card: str
    rule: str
    carry: str = ""
    engulf: str = ""

    async def drift(self, bearing: float, wanted: float) -> None:
        """Slide until it meets other terrain or the table edge."""
        piece = self.piece
        others = self._others()
        shapes = [other.shape for other in others]
        stop = slide(piece.shape, bearing, wanted, shapes, self.battle.scenario.table)
        after = piece.moved(along(piece.at, bearing, stop.amount))
        sweep = Sweep(piece, after, partial(slides_over, piece.shape, bearing, stop.amount))
        moved = displace(self.battle, sweep) if stop.amount > EPS else self._nothing_moved()
        far = inches(stop.amount)
        blocker = _blocker(stop, others)
        if not blocker:
            deed = f"drifts {far}"
            story = f"It slides the whole {far}."
            caption = far
        elif stop.amount < BARELY_SLID:
            deed = f"strains against {blocker}"
            story = f"It is held where it stands by {blocker}."
            caption = f"Held by {blocker}"
        else:
            deed = f"drifts {far}, up to {blocker}"
            story = f"It touches {blocker} after {far} and stops there."
            caption = f"{far} of {inches(wanted)}: stopped by {blocker}"
        path = piece.at, after.at
        cue = Drift(piece.id, path, bearing, wanted, moved.aboard(piece), stop.point, caption)
        await self._record("drift", [after], moved, cue, "drifts", deed, story)

    async def turn(self, angle: float, lift: bool = False) -> None:
        """Swing by `angle` or, if that is blocked, whichever way round gets further."""
        piece = self.piece
        others = self._others()
        shapes = [other.shape for other in others]
        table = self.battle.scenario.table
        stop = swing(piece.shape, piece.at, angle, shapes, table)
        sign = -1 if angle < 0 else 1
        degrees = sign * stop.amount
        if stop.point:
            back = swing(piece.shape, piece.at, -angle, shapes, table)
            if back.amount > stop.amount + TIE:
                stop = back
                degrees = -sign * back.amount
        turned = piece.but(pose=piece.pose.turned(angle))
        lifted = lift and turned.shape.on_table(table)
        lifted = lifted and not any(turned.shape.overlaps(shape) for shape in shapes)
        if lifted:
            stop = Stop(abs(angle))
            degrees = angle
            sweep = Sweep(piece, turned, partial(lands_on, piece.shape, turned.shape))
        else:
            turned = piece.but(pose=piece.pose.turned(degrees))
            sweep = Sweep(piece, turned, partial(swings_over, piece.shape, piece.at, degrees))
        moved = displace(self.battle, sweep) if stop.amount > EPS else self._nothing_moved()
        far = f"{stop.amount:.0f}°"
        blocker = _blocker(stop, others)
        way = "clockwise" if degrees >= 0 else "anticlockwise"
        if not blocker:
            deed = f"turns {far}"
            caption = far
            story = f"It is lifted and turned {far}." if lifted else f"It swings the whole {far}."
        elif stop.amount < BARELY_TURNED:
            deed = f"cannot turn past {blocker}"
            caption = f"Held by {blocker}"
            story = "It is wedged, and cannot turn either way."
        else:
            deed = f"turns {far}, then meets {blocker}"
            caption = f"{far}: stopped by {blocker}"
            story = f"It gets furthest {way}, and touches {blocker} after {far}."
        cue = Swing(piece.id, degrees, moved.aboard(piece), stop.point, caption, lifted)
        await self._record("turn", [turned], moved, cue, "turns", deed, story)

    async def swap(self) -> None:
        """Trade places with a random piece of its kind, among those for which both fit."""
        piece = self.piece
        partners = self._partners()
        if not partners:
            noun = "section" if piece.kind == "forest" else piece.kind
            deed = f"finds no {noun} to swap with, and stays"
            story = f"No other {noun} could trade places with it, so it stays."
            stay = Spotlight(piece.id, f"No {noun} fits")
            await self._record("swap", [], self._nothing_moved(), stay, "stays", deed, story)
            return
        partner = await Pick("partner", partners)
        here, there = partner.moved(piece.at), piece.moved(partner.at)
        moved = displace(
            self.battle,
            Sweep(piece, there, partial(lands_on, piece.shape, there.shape), lifted=True),
            Sweep(partner, here, partial(lands_on, partner.shape, here.shape), lifted=True),
        )
        deed = f"swaps places with {partner.name}"
        story = f"It trades places with {partner.name}"
        story += f", one of {len(partners)} that fit." if len(partners) > 1 else ", the only fit."
        caption = f"Swaps with {partner.name}"
        cue = Exchange(piece.id, partner.id, moved.aboard(piece), moved.aboard(partner), caption)
        await self._record("swap", [there, here], moved, cue, "swaps", deed, story)

    async def _record(
        self,
        kind: str,
        pieces: Sequence[Terrain],
        moved: Displacement,
        cue: Cue,
        verb: str,
        deed: str,
        story: str,
    ) -> None:
        """Record the move. `verb` and `story` are for its card, and `deed` is for the log."""
        name = capital(self.piece.name)
        rules = [self.rule]
        carried = moved.carried
        if carried:
            rules.append(self.carry)
            deed += f", carrying {who(carried)}"
            story += f" It carries {who(carried)}."
        if moved.taken:
            rules.append(self.engulf)
            taken = who(moved.taken)
            if self.piece.traits.impassable:
                deed += f", pushing aside {taken}"
                story += f" It pushes aside {taken}."
            else:
                has_trees = self.piece.kind in ("forest", "jungle")
                deed += f", taking in {taken}"
                story += f" {'The trees close' if has_trees else 'It closes'} round {taken}."
        models = [*carried, *moved.taken]
        self.battle.record(
            kind,
            f"{name} {deed}.",
            *pieces,
            *models,
            *moved.markers,
            rules=rules,
            cues=[cue],
            headline=Headline(self.card, f"{name} {verb}", story),
        )
        if models or (pieces and self.piece.traits.impassable):  # It may have left a climber.
            ids = tuple(model.id for model in models)
            await self.battle.fire(Displaced(ids, self.carry or self.rule))

    def _others(self) -> list[Terrain]:
        return [other for other in self.battle.terrain.values() if other.id != self.piece.id]

    def _nothing_moved(self) -> Displacement:
        return Displacement({self.piece.id: []})

    def _partners(self) -> list[Terrain]:
        pieces = list(self.battle.terrain.values())
        table = self.battle.scenario.table
        own = list(self.battle.terrain).index(self.piece.id)
        alike = [n for n, piece in enumerate(pieces) if piece.kind == self.piece.kind and n != own]
        shapes = [piece.shape for piece in pieces]
        return [pieces[n] for n in exchanges.partners(shapes, own, alike, table)]


def _blocker(stop: Stop, others: Sequence[Terrain]) -> str | None:
    if stop.point is None:
        return None
    return "the table edge" if stop.obstacle is None else others[stop.obstacle].name


def who(models: Sequence[Model]) -> str:
    names = list(dict.fromkeys(model.name for model in models))
    return listed(names) if len(names) <= 2 else count(len(models), "model")
