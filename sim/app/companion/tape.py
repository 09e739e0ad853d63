"""Moves in the words of someone holding a tape measure. 12 o'clock is the far edge."""

import math
import re

from sim.app.keyboard import with_decimal_points
from sim.engine.battle import Battle
from sim.engine.errors import Refused
from sim.engine.events import Drift, Event, Exchange, Spotlight, Swing
from sim.engine.parts import Terrain
from sim.files.values import length
from sim.geometry.plane import Point, bearing_to, length_of

_QUARTERS = "", "¼", "½", "¾"
TOUCHING = 0.01


def tape(inches: float) -> str:
    """To the nearest quarter of an inch."""
    whole, quarters = divmod(round(inches * 4), 4)
    return f'{whole if whole or not quarters else ""}{_QUARTERS[quarters]}"'


def oclock(bearing: float) -> str:
    """To the nearest half hour."""
    hour, half = divmod(round(bearing / 15) % 24, 2)
    return f"half past {hour or 12}" if half else f"{hour or 12} o'clock"


def whereabouts(piece: Terrain) -> str:
    return f"{tape(piece.at[0])} from the left edge and {tape(piece.at[1])} from the near edge"


def instruction(battle: Battle, event: Event) -> tuple[str, str]:
    """What to do on the real table, and a way to check it. `battle` stands just after the event."""
    for cue in event.cues:
        if not isinstance(cue, Drift | Swing | Exchange | Spotlight):
            continue
        if not (piece := battle.terrain.get(cue.terrain)):
            break
        if isinstance(cue, Exchange):
            partner = battle.terrain[cue.partner].name
            return f"{piece.name}: swap with {partner}", "Centre for centre. Neither one turns."
        if isinstance(cue, Spotlight):
            if not event.changes:
                return f"{piece.name}: stays", event.headline.story if event.headline else ""
            break
        blocker = _touched(battle, piece, cue.contact) if cue.contact else ""
        move, check = _drift(battle, cue, piece) if isinstance(cue, Drift) else _swing(cue)
        if not move:
            return f"{piece.name}: stays" + f", held by {blocker}" * bool(blocker), ""
        return f"{piece.name}: {move}" + f", until it touches {blocker}" * bool(blocker), check
    return event.text.removesuffix("."), ""


def _drift(battle: Battle, cue: Drift, piece: Terrain) -> tuple[str, str]:
    start = cue.path[0]
    end = cue.path[-1]
    if (far := math.dist(start, end)) < 0.125:
        return "", ""
    move = f"{tape(far)} towards {oclock(bearing_to(start, end))}"
    check = f"Its centre ends {whereabouts(piece)}."
    if (way := length_of(cue.path)) > far + TOUCHING:
        blocker = cue.blocked and battle.terrain.get(cue.blocked.by)
        move += f", going round {blocker.name if blocker else 'what is in its way'}"
        check = f"The way round is {tape(way)}. " * (tape(way) != tape(far)) + check
    return move, check


def _swing(cue: Swing) -> tuple[str, str]:
    degrees = abs(cue.degrees)
    way = "clockwise" if cue.degrees > 0 else "anticlockwise"
    if degrees < 1:
        return "", ""
    far = {180: "half a turn", 90: "a quarter turn"}.get(round(degrees), f"turn {degrees:.0f}°")
    check = f"About its centre: what faced 12 o'clock ends facing {oclock(cue.degrees)}."
    return f"lift it and give it {far}" if cue.lifted else f"{far} {way}", check


def _touched(battle: Battle, piece: Terrain, contact: Point) -> str:
    for other in battle.terrain.values():
        if other.id != piece.id and math.dist(other.shape.nearest(contact), contact) < TOUCHING:
            return other.name
    return "the table edge"


def read_pair(text: str, example: str) -> tuple[float, float]:
    """Two lengths, as `8 x 5½`, `7 1/2 by 5` or `20x12cm`. One length stands for both."""
    plain = text.lower().strip()
    if "," not in example and re.fullmatch(r"\d+,\d+[^\d,]*", plain):
        raise Refused(f"{text.strip()} may be one length or two. Write them as {example}.")
    if re.search(
        r"[x×*;]|by|,\s|\d\s+\d+,\d|,\d+\s+\d+(?![\d/])", plain
    ):  # Something else parts the two.
        plain = with_decimal_points(plain)
    for n, sign in enumerate(_QUARTERS[1:], 1):
        plain = re.sub(
            rf"\s*(?:{sign}|(?<!\d){('1/4', '1/2', '3/4')[n - 1]})", f"{n / 4}"[1:], plain
        )
    sides = [side.strip() for side in re.split(r"[x×*,;]|by", plain)]
    if len(sides) == 1 and re.fullmatch(r'[\d."]+\s+[\d."]+', sides[0]):
        sides = sides[0].split()
    if len(sides) == 2 and re.fullmatch(r"[\d.]+", sides[0]):
        sides[0] += sides[1].lstrip("0123456789.")
    try:
        lengths = [length(side) for side in sides]
    except ValueError:
        lengths = []
    if len(lengths) not in (1, 2):
        raise Refused(f"{text.strip() or 'Nothing'} is not two lengths. Write them as {example}.")
    return lengths[0], lengths[-1]
