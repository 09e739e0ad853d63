"""A building from above: its floors, and walls that show each way in."""

from collections.abc import Collection

from sim.geometry.buildings import LINTEL_NAME, SILL_NAME
from sim.geometry.prisms import LADDER, Prism
from sim.render.art.canvas import Canvas
from sim.render.art.stone import frame_of, pave, stone_of
from sim.render.art.works import blocks, boards
from sim.render.studio import Job

FAINT = 0.16
"""How much is left of a floor that is seen through."""


def house(canvas: Canvas, clear: Collection[int]) -> Job[None]:
    """The floors whose numbers are in `clear` are seen through. Lintels would hide the doors."""
    piece = canvas.piece
    canvas.edge = None
    canvas.drop_shadow(0.45)
    with canvas.inside():
        canvas.cover("earth")
        pave(canvas, "flagstone", 0.75, (150, 150, 144))
    in_order = sorted(enumerate(piece.parts), key=lambda pair: (not pair[1].platform, pair[1].top))
    for n, part in in_order:
        if part.name == LINTEL_NAME:
            continue
        inlaid = Canvas(piece, canvas.ground, part.outline, margin=0.5)
        yield
        _paint(inlaid, part)
        canvas.inlay(inlaid, FAINT if n in clear else 1)
        if inlaid.edge:
            canvas.stroke([*part.outline.points, part.outline.points[0]], inlaid.edge, 0.03)


def _paint(canvas: Canvas, part: Prism) -> None:
    if part.platform:
        with canvas.inside():
            canvas.cover("litter")
            boards(canvas, 0.36, 0, (240, 232, 220))
        canvas.edge = 226, 196, 140
    elif part.has(LADDER):
        _ladder(canvas)
    elif part.name == SILL_NAME:
        with canvas.inside():
            pave(canvas, "flagstone", 0.4, stone_of(canvas))
        canvas.edge = 150, 200, 230
    else:
        blocks(canvas)


def _ladder(canvas: Canvas) -> None:
    """Drawn wider than it is, so that its rungs can be seen."""
    pose, _, length = frame_of(canvas)
    for n in range(5):
        at = pose.place((0, (n - 2) * length / 5))
        canvas.stamp("pole", at, (0.3, 0.26), pose.turn + 90)
    for aside in (-0.22, 0.22):
        canvas.stamp("pole", pose.place((aside, 0)), (0.4, length / 2), pose.turn)
    canvas.edge = None
