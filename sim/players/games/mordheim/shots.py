"""Whom to shoot, whom to strike, and whether to step into a charge."""

from collections.abc import Iterable, Iterator
from itertools import islice

from sim.engine.offers import Answer, Option
from sim.engine.parts import Model
from sim.players.choice import Choice, best_first
from sim.players.games.mordheim.fighters import at_range, blows, clash, fighter, in_melee
from sim.players.games.mordheim.spells import casts
from sim.players.view import View
from sim.systems.mordheim import odds
from sim.systems.mordheim.aiming import Aim
from sim.systems.mordheim.fights import opponents
from sim.systems.mordheim.shooting import aims, key_of, why_not_shoot
from sim.systems.mordheim.warriors import DOWN, Mark, warrior

TARGETS = 3
"""How many of the shots that a model may take are compared, nearest first."""


def shot_worth(view: View, shot: Aim) -> float:
    if shot.missile.entangles:  # A lost turn is about what being knocked down costs.
        held = shot.target.has(*DOWN, Mark.NETTED)
        share = 0.0 if held else shot.chance(view.battle) * view.weights.shot_knock_down
        return share * view.worth(shot.target)
    injuries = shot.injuries(view.battle)
    share = at_range(injuries, view.weights)
    if shot.target.has(*DOWN):  # Only putting it out of action adds much.
        share = injuries.out * (1 - view.weights.shot_stun)
    worth = share * view.worth(shot.target)
    if shield := shot.shield:
        stray = at_range(shot.stray_injuries(view.battle), view.weights) * view.worth(shield)
        worth += -stray if shield.side == view.side else stray
    for other in shot.others_on_line(view.battle):
        blast = at_range(shot.injuries(view.battle, other), view.weights) * view.worth(other)
        worth += -blast if other.side == view.side else blast
    return worth


def best_shot(view: View, model: Model) -> float:
    """The nearest target must mostly be taken, so the rest are not looked at."""
    return sum(max(0.0, shot_worth(view, shot)) for shot in islice(aims(view.battle, model), 1))


def shots(view: View) -> Iterator[Choice]:
    """A model holds its fire if it would more likely hurt a friend."""
    for id in view.decision.models:
        model = view.battle.models[id]
        found = list(casts(view, model))
        if not why_not_shoot(view.battle, model):
            found += [
                Choice(Answer(key_of(shot), id), shot_worth(view, shot), "its best target")
                for shot in _compared(view, model)
            ]
        yield from (choice for choice in best_first(found) if choice.score > 0)


def _compared(view: View, model: Model) -> Iterable[Aim]:
    """The shots of a weapon that is good only once come last, so one who has any looks at all."""
    shots = aims(view.battle, model)
    choosy = any(missile.once or missile.any_target for missile in warrior(model).missiles)
    return shots if choosy else islice(shots, TARGETS)


def second_targets(view: View) -> Iterator[Choice]:
    """One that is engaged cannot charge or shoot, but strikes back a turn sooner."""
    battle = view.battle
    weights = view.weights
    assert isinstance(view.decision.about, tuple)
    charger = battle.models[view.decision.about[0]]
    yield Choice(Answer("only"), weights.inertia)
    for offer in view.decision.open():
        if isinstance(offer, Option) and offer.target:
            other = battle.models[offer.target]
            if other.has(*DOWN):
                yield Choice(Answer(offer.key), 2 * weights.inertia, "to keep it from crawling off")
            elif not opponents(battle, other):
                theirs = in_melee(blows(fighter(other), fighter(charger)), weights)
                charging = in_melee(blows(fighter(other), fighter(charger), True), weights)
                spared = (weights.pre_empting * charging - theirs) * view.worth(charger)
                yield Choice(Answer(offer.key), spared, "to keep it busy")


def strikes(view: View) -> Iterator[Choice]:
    battle = view.battle
    model = battle.models[str(view.decision.about)]
    for offer in view.decision.open():
        assert isinstance(offer, Option)
        worth = 0.0
        for foe in (battle.models[id] for id in dict.fromkeys(offer.value)):
            share = in_melee(odds.in_melee(battle, model, foe), view.weights)
            if not foe.has(Mark.STUNNED):  # One blow is enough for the stunned.
                share *= offer.value.count(foe.id) / len(offer.value)
            worth += share * view.worth(foe)
        yield Choice(Answer(offer.key), worth, "its best target")


def interceptions(view: View) -> Iterator[Choice]:
    battle = view.battle
    assert isinstance(view.decision.about, tuple)
    charger, target = (battle.models[id] for id in view.decision.about)

    def loss(friend: Model) -> float:
        dealt, taken = clash(fighter(charger), fighter(friend), view.weights)
        outnumbered = 1 + view.weights.outnumbered * len(opponents(battle, friend))
        return outnumbered * dealt * view.worth(friend) - taken * view.worth(charger)

    yield Choice(Answer("decline"), view.weights.inertia)
    for offer in view.decision.open():
        if isinstance(offer, Option) and offer.target:
            spared = loss(target) - loss(battle.models[offer.target])
            yield Choice(Answer(offer.key), spared, f"to shield {target.name}")
