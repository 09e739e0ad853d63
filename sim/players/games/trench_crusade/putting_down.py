"""Where to put a marker down, and whether to."""

from collections.abc import Iterator

import numpy as np

from sim.engine.offers import Answer, Place
from sim.engine.parts import Model
from sim.geometry.plane import EPS
from sim.geometry.room import centres_between
from sim.players.choice import Choice
from sim.players.games.trench_crusade.charts import FELLING
from sim.players.games.trench_crusade.ground import Spots, as_point
from sim.players.games.trench_crusade.prices import IN_CONTACT
from sim.players.games.trench_crusade.scene import Scene
from sim.systems.trench_crusade.hooks import PuttingDown
from sim.systems.trench_crusade.troops import standing

RING = np.exp(2j * np.pi * np.arange(24) / 24)
"""The directions from its carrier in which a marker may be put."""
TRIED = 6


def put_downs(scene: Scene, about: PuttingDown) -> Iterator[Choice]:
    """Best first, down to keeping it."""
    contest = scene.contest
    warbands = scene.warbands
    decision = scene.view.decision
    place = decision.offers[0]
    assert isinstance(place, Place)
    ids = [marker.id for marker in contest.markers]
    if about.marker.id not in ids or not warbands.models:
        yield Choice(place.nearest(None, about.carrier.at))
        return
    row = ids.index(about.marker.id)
    here = complex(*about.carrier.at)
    heading = contest.prices.headings[row, 0] or 1j
    spots = _spots_round(scene, about.carrier, heading)
    carrier = scene.view.battle.models[about.carrier.id]
    if decision.passing and standing(carrier):
        mover = warbands.index[carrier.id]
        safety = _safety(scene, mover, here)
        worths = contest.gain_at(mover, row, spots, safety, 0)
        to_beat = _worth_of_keeping(scene, mover, row, here, safety)
    else:
        worths = contest.gain_at(None, row, spots, 0.0)
        to_beat = -np.inf
    worths = worths + 1e-4 * ((spots - here) / heading).real  # Of equal spots, the furthest on.
    free = warbands.gaps_from(spots).min(axis=1) > contest.radius - 1e-3
    best = [n for n in (-worths).round(9).argsort(kind="stable").tolist() if free[n]]
    for n in best[:TRIED]:
        if worths[n] > to_beat:
            answer = Answer(place.key, None, (as_point(spots[n]),))
            yield Choice(answer, worths[n], _why(scene, spots[n]))
    if not decision.passing:
        yield Choice(place.nearest(None, as_point(spots[worths.argmax()])))


def _spots_round(scene: Scene, carrier: Model, heading: complex) -> Spots:
    """Those that touch its base, with the ones that touch a friend's too."""
    radius = scene.contest.radius
    base = carrier.footprint
    spots: Spots = complex(*carrier.at) + RING * heading * (base.radius + radius - 1e-5)
    for friend in carrier.near(2 * radius, scene.warbands.models[scene.warbands.ours]):
        against = centres_between(radius, base, friend.footprint)
        spots = np.append(spots, [complex(*point) for point in against])
    return spots


def _safety(scene: Scene, mover: int, here: complex) -> float:
    """The chance that it stays on its feet."""
    lines = scene.lines(mover, np.array([here]), scene.warbands.heights[[mover]])
    felled = scene.incoming(lines)[:, :, FELLING].sum()
    return float(np.exp(-scene.weights.focus * felled))


def _worth_of_keeping(scene: Scene, mover: int, row: int, here: complex, safety: float) -> float:
    contest = scene.contest
    at = np.array([here])
    worth = contest.gain_at(mover, row, at, safety, None)[0]
    worth += safety * contest.prices.held_at(at, row)[0]
    # Nobody can walk up and guard a marker that is in hand, but its carrier cannot attack.
    unguarded = scene.weights.keeping * contest.prices.gains[row, 0, IN_CONTACT]
    disarmed = scene.weights.free_hands * scene.warbands.strengths[mover]
    return float(worth + scene.warbands.next_round * (unguarded - disarmed))


def _why(scene: Scene, spot: complex) -> str:
    warbands = scene.warbands
    contest = scene.contest
    gaps = warbands.gaps_from(np.array([spot]))[0]
    for n, friend in enumerate(warbands.models[warbands.ours]):
        if warbands.waiting[n] and gaps[n] <= contest.reach + EPS and n not in contest.carriers:
            return f"for {friend.name} to carry on"
    return "where it is worth most"
