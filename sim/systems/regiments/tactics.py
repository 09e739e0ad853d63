"""How the computer answers each question of a battle of regiments."""

from collections.abc import Iterator
from typing import Any

from sim.engine.battle import Battle
from sim.engine.decisions import Decision
from sim.engine.dice import chance
from sim.engine.offers import Answer, Option
from sim.engine.queries.advice import Advice, Candidate, Prospects
from sim.engine.turns import last_round
from sim.geometry.blocks import Face, swerve
from sim.geometry.plane import bearing_to
from sim.systems.regiments import field
from sim.systems.regiments.approach import approach
from sim.systems.regiments.charges import Declared, approaches
from sim.systems.regiments.deploy import post, waiting
from sim.systems.regiments.fights import engaged
from sim.systems.regiments.flight import nearest_enemy
from sim.systems.regiments.generalship import apart, best_moves, goal_gap, goals_of, marching_order
from sim.systems.regiments.harm import Hit
from sim.systems.regiments.hooks import Bonus, Pace
from sim.systems.regiments.magic import BLESSINGS, Cast
from sim.systems.regiments.nerve import chance_of
from sim.systems.regiments.odds import chance_of_total, chance_to_fell
from sim.systems.regiments.options import edition
from sim.systems.regiments.shooting import aims
from sim.systems.regiments.travel import dangerous, peril
from sim.systems.regiments.units import Regiment, regiment, regiments
from sim.systems.regiments.victory import LONGEST, points
from sim.systems.regiments.weighing import AVERAGE, clash, worth, wound_worth


def advise(battle: Battle, query: Advice) -> Iterator[Candidate]:
    decision = query.decision
    about: Any = decision.about
    match decision.key:
        case "deploy-unit":
            yield from _deployment(battle, decision.side)
        case "manoeuvre":
            if unit := marching_order([regiment(battle, id) for id in about]):
                yield from best_moves(battle, decision, unit)
        case "declare":
            for unit in (regiment(battle, id) for id in about):
                yield from (c for c in _charges(battle, unit, unit.ensign) if c.score > 0)
        case "must-charge" | "redirect":
            found = _charges(battle, regiment(battle, about), None)
            yield from (c for c in found if c.score > 0 or decision.key == "must-charge")
        case "react":
            yield from _reactions(battle, regiment(battle, about[0]), regiment(battle, about[1]))
        case "volley" | "spell":
            yield from _shots(battle, decision, regiment(battle, about[0]))
        case "power-dice" | "dispel":
            yield from _dice(decision, about)
        case "stubborn":
            yield Candidate(Answer("stubborn"), 0.6, "no risk of a rout")
            yield Candidate(Answer("test"), chance_of(about[0] - about[1]), "it will likely stand")
        case "pursue":
            yield from _pursuit(battle, regiment(battle, about[0]), regiment(battle, about[1]))
        case "overrun":
            yield from _overrun(battle, regiment(battle, about))
        case "free-reform":
            yield from _face_about(battle, regiment(battle, about))


def prospects(battle: Battle, query: Prospects) -> Iterator[float]:
    # What is held early in the battle can still be lost.
    kept = 1.0 if battle.result else battle.clock.round / (last_round(battle) or LONGEST)
    for side, sign in ((query.side, 1), (1 - query.side, -1)):
        standing = sum(
            unit.points * (0.5 if unit.fleeing else 1) for unit in regiments(battle, side)
        )
        unsure = (1 - kept**3) * battle.tally(Bonus(side)).total
        yield sign * (points(battle, side).total - unsure + standing) / 2 / AVERAGE


def _deployment(battle: Battle, side: int) -> Iterator[Candidate]:
    unit = waiting(battle, side)[0]
    if placed := post(battle, unit, chance(battle.dice.seed) - 0.5):
        answer = Answer(f"deploy {unit.id}", None, (placed.block.centre,))
        yield Candidate(answer, 1, "on the wing" if unit.troop.mounted else "in the battle line")


def _toll(battle: Battle, unit: Regiment, route: field.Route, pace: Pace) -> float:
    """The share of a unit that dangerous terrain would take."""
    flying = bool(unit.troop.fly) and pace == "charge"
    return sum(
        len(peril(battle, unit, piece).fails(battle.models[unit.ensign])) / 6 / unit.troop.stats.w
        for piece in field.trodden(battle, unit, route, flying)
        if dangerous(battle, unit, piece, pace, flying)
    )


def _charges(battle: Battle, unit: Regiment, model: str | None) -> Iterator[Candidate]:
    goals, declared = goals_of(battle, unit), battle.state(Declared).charges
    for way in approaches(battle, unit):
        target = regiment(battle, way.target.id)
        allies = engaged(battle, target) or any(id == target.id for _, id, _ in declared)
        if target.fleeing:
            odds, gain = way.reach.chance(way.distance + 7), worth(battle, target)
            gain, why = gain + 10, "to run them down or off"
            odds = max(odds, 0.2 * way.chance)
        else:
            odds, gain = way.chance, clash(battle, unit, target, way.face, 2.5 * allies)
            why = (
                f"into their {way.face.word}"
                if way.face
                else "to help a friend"
                if allies
                else "the odds are good"
            )
            if not allies:  # Better than being charged.
                gain += 0.5 * max(0.0, clash(battle, target, unit, Face.FRONT)) * (gain > -25)
        gain -= 1.5 * _toll(battle, unit, way.route, "charge") * worth(battle, unit)
        for goal in goals:
            lost = min(6.0, goal_gap(goal, way.route[-1])) - min(6.0, goal_gap(goal, unit.block))
            gain -= goal.worth * AVERAGE / 10 * lost
        stumble = 8 + 0.06 * worth(battle, unit) + 10 * bool(unit.troop.missile)
        score = odds * gain - (1 - odds) * stumble - 5 * bool(unit.troop.missile)
        yield Candidate(Answer(f"charge {target.id}", model), score / AVERAGE, why)


def _reactions(battle: Battle, unit: Regiment, charger: Regiment) -> Iterator[Candidate]:
    way = approach(battle, charger, unit)
    loss = way.chance * clash(battle, charger, unit, way.face) if way else 0.0
    yield Candidate(Answer("hold"), -loss / AVERAGE, "to meet the charge")
    yield Candidate(Answer("shoot"), (5 - loss) / AVERAGE, "a free volley")
    caught = way.reach.chance(way.distance + 6) if way else 0.0
    rallies = chance_of(max(troop.stats.ld for troop in unit.troops))
    edge = unit.block.margin(battle.scenario.table) < 9
    risk = min(1.0, caught + 0.8 * (1 - rallies) + 0.1 + 0.5 * edge)
    yield Candidate(
        Answer("flee"), -risk * worth(battle, unit) / AVERAGE, "it cannot win that fight"
    )


def _shots(battle: Battle, decision: Decision[Any], unit: Regiment) -> Iterator[Candidate]:
    for aim in aims(battle, unit) if decision.key == "volley" else ():
        value = aim.wounds(battle) * wound_worth(battle, aim.target) / AVERAGE
        yield Candidate(Answer(f"shoot {aim.target.id}", unit.ensign), value, "the best target")
    for offer in decision.open(unit.ensign):
        if isinstance(offer, Option) and isinstance(cast := offer.value, Cast):
            target = regiment(battle, cast.target)
            if cast.spell in BLESSINGS:
                enemy = nearest_enemy(battle, target)
                far = apart(target.block, enemy.block) if enemy else 99
                value, why = worth(battle, target) / (4 + far), "the unit most in danger"
            else:
                fell = chance_to_fell(edition(battle), Hit(4, flaming=True), target.troop)
                value, why = 5 * fell * wound_worth(battle, target), "the best target"
            yield Candidate(Answer(offer.key, unit.ensign), value / AVERAGE, why)


def _dice(decision: Decision[Any], needed: int) -> Iterator[Candidate]:
    casting = decision.key == "power-dice"
    for offer in decision.open():
        if isinstance(offer, Option) and (dice := offer.value):
            miscast = 1 - (5 / 6) ** dice - dice / 6 * (5 / 6) ** (dice - 1)
            score = chance_of_total(dice, max(3, needed)) - 2 * miscast * casting
            yield Candidate(Answer(offer.key), score, "enough dice, and no more" if casting else "")


def _pursuit(battle: Battle, unit: Regiment, foe: Regiment) -> Iterator[Candidate]:
    posts = [goal for goal in goals_of(battle, unit) if goal_gap(goal, unit.block) < 5]
    bearing = bearing_to(unit.block.centre, foe.block.centre)
    toll = _toll(battle, unit, [unit.block, unit.block.slid(bearing, 7)], "pursue")
    yield Candidate(Answer("chase"), 0.4 * worth(battle, foe) / AVERAGE, "to give them no respite")
    yield Candidate(Answer("stay"), toll * worth(battle, unit) / AVERAGE, "the ground is dangerous")
    for goal in posts:
        yield Candidate(Answer("stay"), goal.worth / 2, goal.reason)


def _overrun(battle: Battle, unit: Regiment) -> Iterator[Candidate]:
    met = field.run(battle, unit.block, unit.facing, 8, field.others(battle, unit.id))[1]
    if isinstance(met, Regiment) and met.side != unit.side:
        gain = clash(battle, unit, met, met.block.face_to(unit.front))
        yield Candidate(Answer("chase"), gain / AVERAGE, f"on into {met.name}")
    yield Candidate(Answer("stay"), 0, "to face the next threat")


def _face_about(battle: Battle, unit: Regiment) -> Iterator[Candidate]:
    enemy = nearest_enemy(battle, unit)
    turn = swerve(unit.facing, bearing_to(unit.block.centre, enemy.block.centre)) if enemy else 0
    for share in (1, 0.7, 0.4) if enemy and abs(turn) > 10 else ():
        answer = Answer("reform", None, (), round(unit.facing + turn * share, 3), unit.abreast)
        yield Candidate(answer, share, "to face the nearest enemy")
