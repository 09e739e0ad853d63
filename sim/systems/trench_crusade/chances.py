"""The odds between two models, and the ground that one threatens."""

from collections.abc import Iterator

from sim.engine.battle import Battle
from sim.engine.parts import Model
from sim.engine.queries.chances import Exchange, Exchanges, Odds, Threat, Threats
from sim.engine.ranges import Range
from sim.engine.table.heights import spot_of, stood
from sim.engine.table.walking import course_for
from sim.engine.table.wayfinding import in_reach
from sim.engine.words import capital, inches, percent
from sim.systems.trench_crusade import charges
from sim.systems.trench_crusade.activation import readied
from sim.systems.trench_crusade.attacks import Attack
from sim.systems.trench_crusade.falls import gait_of
from sim.systems.trench_crusade.field import MELEE, foes_of, sight
from sim.systems.trench_crusade.options import options
from sim.systems.trench_crusade.shooting import shots
from sim.systems.trench_crusade.troops import Mark, soldier


def exchanges(battle: Battle, query: Exchanges) -> Iterator[Exchange]:
    model = query.model
    enemy = query.enemy
    fighting = enemy in foes_of(battle, model)
    if not fighting and (soldier(model).guns or soldier(enemy).guns):
        ours = _shot(battle, model, enemy)
        yield Exchange("One shot, with no markers spent", ours, _shot(battle, enemy, model))
    title = "One blow, with no markers spent" if fighting else "One blow, after a charge"
    ours = _blow(battle, model, enemy, fighting)
    yield Exchange(title, ours, _blow(battle, enemy, model, fighting))


def _odds(battle: Battle, attack: Attack) -> Odds:
    injuries = attack.injury_odds(attack.dice(battle).total)
    return Odds(
        attack.weapon.name,
        capital(attack.hint(battle)),
        injuries.out + injuries.down,
        "to fell",
        f"{percent(injuries.out)} Out of Action",
    )


def _shot(battle: Battle, model: Model, target: Model) -> Odds | str:
    guns = soldier(model).guns
    if not guns:
        return "No ranged weapon"
    if foes_of(battle, model):
        return "In melee"
    attacks = [shot for gun in guns for shot in shots(battle, readied(model), gun, target.id)]
    if not attacks:
        return "Out of range" if sight(battle, model, target).seen else "Not in sight"
    return max((_odds(battle, attack) for attack in attacks), key=lambda odds: odds.chance)


def _blow(battle: Battle, model: Model, target: Model, fighting: bool) -> Odds | str:
    hands = soldier(model).hands
    if not hands:
        return "No melee weapon"
    model = readied(model)
    if not fighting:
        ways = charges.routes(battle, model, target) if _may_charge(battle, model, target) else []
        model = model.marked(Mark.CHARGED)
        if ways:
            model = stood(model, ways[0].route[-1])
    return _odds(battle, Attack(model, target, hands[0], melee=True))


def _may_charge(battle: Battle, model: Model, target: Model) -> bool:
    return bool(charges.targets(battle, model, target.id))


def threats(battle: Battle, query: Threats) -> Iterator[Threat]:
    model = query.piece
    if not isinstance(model, Model) or foes_of(battle, model):
        return
    if far := charges.reach(battle, model, 6 if charges.bonus_dice(model) else 0):
        centres = in_reach(course_for(battle, model, gait_of(model), far), spot_of(model), far)
        engaged = centres.buffer(model.footprint.half_width + MELEE, 4)
        region = engaged & model.footprint.offset(options(battle).charge_range)
        yield Threat("charge", model.name, f"Charges up to {inches(far)}", region.simplify(0.02))
    if guns := soldier(model).guns:
        fire = Range("Shoots", model.footprint, max(gun.range for gun in guns))
        yield Threat("shot", model.name, fire.label, fire.region)
