"""The odds between two warriors, and the ground that one threatens."""

from collections.abc import Iterator

from sim.engine.battle import Battle
from sim.engine.parts import Model
from sim.engine.queries.chances import Exchange, Exchanges, Odds, Threat, Threats
from sim.engine.ranges import Range
from sim.engine.table.heights import spot_of
from sim.engine.table.wayfinding import in_reach
from sim.engine.words import inches, listed, percent
from sim.systems.mordheim.aiming import aim, range_of
from sim.systems.mordheim.blows import bout_of
from sim.systems.mordheim.charges import why_not_charge
from sim.systems.mordheim.charts import AUTOMATIC, NO_ROLL
from sim.systems.mordheim.checks import full_tilt
from sim.systems.mordheim.fights import engaged, opponents
from sim.systems.mordheim.hitting import Attack
from sim.systems.mordheim.odds import Injuries, Victim, in_melee, victim_of
from sim.systems.mordheim.sight import sight
from sim.systems.mordheim.situations import in_shooting
from sim.systems.mordheim.travel import course
from sim.systems.mordheim.warriors import DOWN, FOR_ONE_TURN, Mark, standing, warrior
from sim.systems.mordheim.wounding import Wounding


def exchanges(battle: Battle, query: Exchanges) -> Iterator[Exchange]:
    model = query.model
    enemy = query.enemy
    fighting = enemy in opponents(battle, model)
    title = "In this fight" if fighting else "Close combat, each as the charger"
    ours = _blows(battle, model, enemy, charging=not fighting)
    theirs = _blows(battle, enemy, model, charging=not fighting)
    yield Exchange(title, ours, theirs)
    if not fighting and (warrior(model).missiles or warrior(enemy).missiles):
        yield Exchange("Shooting", _shot(battle, model, enemy), _shot(battle, enemy, model))


def _odds(weapon: str, attack: Attack, target: Victim, injuries: Injuries) -> Odds:
    wound = Wounding(target.defence, target.toughness, target.luck).need(attack.hit)
    rolls = "Hits" if attack.need == AUTOMATIC else f"Hit {attack.need}+"
    rolls += ", cannot wound" if wound == NO_ROLL else f", wound {wound}+"
    if target.wounds > 1:
        return Odds(weapon, rolls, injuries.hurt, "to wound", f"{percent(injuries.felled)} to fell")
    return Odds(weapon, rolls, injuries.felled, "to fell", f"{percent(injuries.out)} out of action")


def _blows(battle: Battle, attacker: Model, target: Model, charging: bool) -> Odds | str:
    if attacker.has(*DOWN):
        return "It is down"
    if attacker.has(Mark.STUPID):
        return "It is in a stupor"
    bout = bout_of(battle, attacker, target, charging)
    weapons = bout.weapons
    if not weapons:
        return "No attacks"
    names = listed(list(dict.fromkeys(weapon.name for weapon in weapons)))
    injuries = in_melee(battle, attacker, target, charging)
    if target.has(Mark.STUNNED):
        return Odds(names, "No roll", injuries.out, "to finish")
    victim = victim_of(battle, target, bout.theirs, attacker)
    return _odds(names, bout.attack(weapons[0]), victim, injuries)


def _shot(battle: Battle, shooter: Model, target: Model) -> Odds | str:
    missiles = warrior(shooter).missiles
    if not missiles:
        return "No missile weapon"
    if not standing(shooter):
        return "In no state to shoot"
    if engaged(battle, shooter) or engaged(battle, target):
        return "No shots in or out of a fight"
    if target.has(Mark.HIDDEN, Mark.TRAPPED) or not sight(battle, shooter, target).seen:
        return "Not in sight"
    shots = [shot for missile in missiles if (shot := aim(battle, shooter, target, missile))]
    if not shots:
        return "Out of range"
    shot = max(shots, key=lambda shot: shot.chance(battle))
    if shot.need > 6:
        return f"It would need {shot.need} to hit"
    if shot.missile.entangles:
        return Odds(shot.missile.name, f"Hit {shot.need}+", shot.chance(battle), "to catch")
    victim = victim_of(battle, target, in_shooting(battle, target), shooter)
    return _odds(shot.missile.name, shot.attack, victim, shot.injuries(battle))


def threats(battle: Battle, query: Threats) -> Iterator[Threat]:
    if not isinstance(query.piece, Model):
        return
    model = query.piece.without(*FOR_ONE_TURN)
    if model.has(Mark.STUNNED, Mark.FLEEING, Mark.TRAPPED) or engaged(battle, model):
        return
    far = full_tilt(battle, model)
    if far and not model.has(Mark.STUCK) and not why_not_charge(battle, model):
        centres = in_reach(course(battle, model, far, hurried=True), spot_of(model), far)
        region = centres.buffer(model.footprint.half_width, 4)
        yield Threat("charge", model.name, f"Charges {inches(far)}", region)
    if ranges := [range_of(battle, model, missile) for missile in warrior(model).missiles]:
        shots = Range("Shoots", model.footprint, max(ranges))
        yield Threat("shot", model.name, shots.label, shots.region)
    if ranges := [spell.range for spell in warrior(model).magic if spell.harms and spell.range]:
        spells = Range("Casts", model.footprint, max(ranges))
        yield Threat("shot", model.name, spells.label, spells.region)
