"""Mordheim's warriors as a plan sees them, and the answer to each of its questions."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from sim.engine.battle import Battle
from sim.engine.parts import RESERVE, Model
from sim.geometry.gaits import Gait
from sim.players.choice import Choice, best_first
from sim.players.forecast import OUTRANGE
from sim.players.games.mordheim import assault, shots, spells
from sim.players.games.mordheim.enemies import enemies_of
from sim.players.games.mordheim.fighters import longest, rated
from sim.players.games.mordheim.infiltrating import infiltrations
from sim.players.games.mordheim.moving import hiding, moves
from sim.players.placing import redeployments
from sim.players.units import Unit
from sim.players.view import Tactics, View
from sim.systems.mordheim.falls import gait_of
from sim.systems.mordheim.fights import Fights
from sim.systems.mordheim.movement import why_not_move
from sim.systems.mordheim.specials import Trait
from sim.systems.mordheim.warriors import DOWN, Mark, standing, warrior

JUST = 0.1
"""Inches inside a range."""
LEADER = 0.3
"""What a leader is worth on top, in average models."""
STAND_OFF = 0.6
"""The share of its range at which a shooter stands, where short range is too near."""
RUNNING = 1.6
"""A model that runs when it can covers about this many times its Movement in a turn."""


class Mordheim(Tactics):
    weights = "mordheim"
    deploying = ("deploy",)
    acting = ("charge", "move")

    def strength(self, model: Model) -> float:
        """A leader's Leadership stands between the warband and a rout."""
        strength = rated(warrior(model)).strength
        return strength + LEADER if model.leader else strength

    def units(self, battle: Battle, side: int) -> Sequence[Unit]:
        found = []
        for model in battle.force(side):
            if model.on_table or model.where == RESERVE:
                profile = warrior(model)
                pace = profile.stats.m * (1 if profile.has(Trait.NO_RUNNING) else RUNNING)
                _, dealt, fire = rated(profile)
                reach = longest(profile).range if profile.missiles else 0.0
                down = not standing(model)
                found.append(Unit(model, 1, self.strength(model), pace, dealt, fire, reach, down))
        return found

    def stand_off(self, battle: Battle, model: Model) -> float:
        """Beyond the enemy's range if it can, or else at short range if no charge reaches it."""
        profile = warrior(model)
        if not profile.missiles or model.side is None:
            return 0.0
        own = longest(profile).range
        enemies = enemies_of(battle, model.side)
        if own > enemies.longest + OUTRANGE:
            return max(STAND_OFF * own, enemies.longest + OUTRANGE)
        short = own / 2 - JUST
        return short if short > enemies.charges.max(initial=0.0) else STAND_OFF * own

    def gait(self, model: Model) -> Gait:
        return gait_of(model.without(*DOWN))

    def gun(self, model: Model) -> float:
        return longest(warrior(model)).range if warrior(model).missiles else 0.0

    def quarries(self, battle: Battle, side: int) -> Sequence[Model]:
        """One that is outnumbered already will most likely have fallen before more arrive."""
        enemies = battle.side(1 - side)
        fights = battle.state(Fights).foes
        return [enemy for enemy in enemies if len(fights.get(enemy.id, ())) < 2] or enemies

    def health(self, battle: Battle, model: Model) -> float:
        if model.has(Mark.STUNNED, Mark.FLEEING, Mark.STUCK):
            return 0.5
        return 0.75 if model.has(*DOWN) else 1.0

    def choices(self, view: View) -> Iterable[Choice]:
        return self._choices(view, thorough=False)

    def candidates(self, view: View) -> Iterable[Choice]:
        return self._choices(view, thorough=True)

    def effort(self, view: View) -> float:
        """One move is worth less than its playouts could tell. A turn's charges are worth more."""
        if view.decision.key not in self.acting or not view.decision.about:
            return 0.0
        begun = any(model.has(Mark.MOVED) for model in view.battle.side(view.side))
        return 0.0 if begun else view.weights.answer_effort

    def _choices(self, view: View, thorough: bool) -> Iterable[Choice]:
        match view.decision.key:
            case "deploy":
                return redeployments(view)
            case "charge":
                return assault.charges(view, thorough, ())
            case "move" if view.decision.about:
                return assault.charges(view, thorough, _movement(view, thorough))
            case "move":
                return _movement(view, thorough)
            case "shoot":
                return shots.shots(view)
            case "spell-move":
                return best_first(spells.spell_moves(view))
            case "gift":
                return best_first(spells.gifts(view))
            case "infiltrate":
                return infiltrations(view)
            case "second-target":
                return best_first(shots.second_targets(view))
            case "strike":
                return best_first(shots.strikes(view))
            case "intercept":
                return best_first(shots.interceptions(view))
        return ()


def _movement(view: View, thorough: bool) -> Iterator[Choice]:
    """Models move in turn. Those who stay put bear no mark, so it goes on from the last to move."""
    battle = view.battle
    models = battle.side(view.side)
    last = next((n for n in reversed(range(len(models))) if _has_walked(models[n])), 0)
    for model in models[last:]:
        if not why_not_move(battle, model):
            yield from islice(moves(view, model, thorough), 6)
        yield from hiding(view, model)


def _has_walked(model: Model) -> bool:
    charged = model.has(Mark.CHARGED, Mark.FAILED_CHARGE)
    return Mark.MOVED in model.marks and not charged
