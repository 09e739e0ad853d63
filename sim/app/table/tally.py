"""How each side's D6 have fallen, for the player who distrusts the dice."""

from collections import Counter

from pygame import Rect

from sim.app.ui import Column
from sim.engine.battle import Battle
from sim.render import paint, theme
from sim.render.art.dice import die


class Tally:
    def __init__(self) -> None:
        self._stamp: object = None
        self._counts: Counter[tuple[int | None, float]] = Counter()

    def draw(self, column: Column, battle: Battle) -> None:
        ui = column.ui
        if self._stamp != (stamp := (len(battle.events), id(battle.events[-1]))):
            rolls = (r for e in battle.events for r in e.dice if (r.face, r.sides) == ("die", 6))
            self._stamp = stamp
            self._counts = Counter((r.side, v) for r in rolls for v in r.values)
        for side in (*range(len(battle.scenario.forces)), None):
            counts = [self._counts[side, face] for face in range(1, 7)]
            total = sum(counts)
            mean = sum(face * n for face, n in enumerate(counts, 1)) / max(1, total)
            column.take(8)
            column.text(
                "The table" if side is None else battle.scenario.side_name(side), 14, bold=True
            )
            column.text(
                f"{total} D6, averaging {mean:.2f} (3.5 is even)" if total else "No D6 yet",
                12,
                theme.MUTED,
            )
            bars = column.cells(6, 58, 8)
            faces = column.cells(6, 22, 8)
            for face, (n, bar, foot) in enumerate(zip(counts, bars, faces, strict=True), 1):
                tall = round((bar.h - ui.px(20)) * n / max(1, *counts))
                ui.box(
                    Rect(bar.x, bar.bottom - tall, bar.w, tall),
                    theme.FAINT if side is None else theme.side_colour(side),
                    3,
                )
                ui.line(
                    str(n),
                    Rect(bar.x, bar.bottom - tall - ui.px(17), bar.w, ui.px(16)),
                    11,
                    align=0.5,
                )
                paint.centred(ui.surface, die("die", 6, face, ui.px(16)), foot.center)
