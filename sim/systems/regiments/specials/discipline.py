"""Special rules that act in a unit's own turn: Stupidity, Rallying Cry, Impetuous, Reserve Move."""

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.dice import Roll
from sim.engine.hooks import Hooks
from sim.engine.saved import saved
from sim.engine.words import inches
from sim.systems.regiments import field
from sim.systems.regiments.charges import approaches, charge_options
from sim.systems.regiments.fights import engaged
from sim.systems.regiments.flight import Rally
from sim.systems.regiments.hooks import ChargesDeclared, Refreshed, ShootingEnded, StartOfTurn
from sim.systems.regiments.movement import move_again
from sim.systems.regiments.nerve import command_range, passes, why_occupied, within_reach
from sim.systems.regiments.options import edition
from sim.systems.regiments.rows import BATTLE_STANDARD, STUPIDITY
from sim.systems.regiments.specials.procedure import Procedure
from sim.systems.regiments.travel import relocate
from sim.systems.regiments.troops import Troop
from sim.systems.regiments.units import Mark, dressed, regiment, regiments


class Stupidity(Procedure):
    name = STUPIDITY

    def install(self, hooks: Hooks) -> None:
        hooks.on(Refreshed, self.test)

    async def test(self, battle: Battle, moment: Refreshed) -> None:
        stupid = filter(self.had_by, regiments(battle, moment.side))
        battle.then(*(TestStupidity(unit.id) for unit in stupid))


@saved("regiments.stupidity")
class TestStupidity(Step):
    unit: str

    async def run(self, battle: Battle) -> None:
        unit = regiment(battle, self.unit)
        if not unit.on_table or unit.fleeing or engaged(battle, unit):
            return
        if await passes(battle, unit, "Stupidity"):
            battle.record("stupidity", f"{unit.does('pass')} a Stupidity test.", side=unit.side)
            return
        unit = unit.marked(Mark.STUPID)
        text = f"{unit.does('succumb')} to Stupidity"
        battle.explain("A stupid unit takes no orders in this turn.")
        if unit.building or not edition(battle).stupid_stumble:
            battle.record("stupidity", f"{text}.", *dressed(battle, unit), side=unit.side)
            return
        rolled = await Roll("stumble", side=unit.side)
        far, cause = field.advance_until_blocked(battle, unit, unit.block, unit.facing, rolled)
        far = max(0.0, far)
        battle.explain(f'It stumbles {rolled}" ahead' + (f", but {cause}." if cause else "."))
        text += f" and {unit.verb('stumble')} {inches(far)}."
        route = [unit.block, unit.block.slid(unit.facing, far)]
        await relocate(battle, unit, route, "move", text, pace="walk")


class RallyingCry(Procedure):
    """Each cry goes to the costliest fleeing friend in range."""

    name = "rallying cry"

    def install(self, hooks: Hooks) -> None:
        hooks.on(StartOfTurn, self.cry)

    async def cry(self, battle: Battle, moment: StartOfTurn) -> None:
        units = regiments(battle, moment.side)
        fleeing = [unit for unit in units if unit.fleeing]
        if not fleeing:
            return
        free = [unit for unit in units if not why_occupied(battle, unit)]
        for troop in (troop for unit in free for troop in unit.troops):
            if not (troop.notable and troop.has(self.name)):
                continue
            model = battle.models[troop.model]
            limit = _command_range(battle, troop)
            near = [unit for unit in fleeing if within_reach(battle, model, limit, unit)]
            if unit := max(near, key=lambda unit: unit.points, default=None):
                battle.record("rally", f"{troop.name} cries out to {unit.name}.", side=unit.side)
                battle.then(Rally(unit.id))


def _command_range(battle: Battle, troop: Troop) -> float:
    if battle.models[troop.model].leader or troop.has(BATTLE_STANDARD):
        return command_range(battle, troop)
    return troop.stats.ld


class Impetuous(Procedure):
    """It serves any row that sets `impetuous` or `must-charge`."""

    name = "impetuous"
    in_both_editions = True

    def install(self, hooks: Hooks) -> None:
        hooks.on(ChargesDeclared, self.urge)

    async def urge(self, battle: Battle, moment: ChargesDeclared) -> None:
        for id in moment.idle:
            effects = regiment(battle, id).effects(edition(battle))
            if effects.impetuous or effects.must_charge:
                battle.then(Restrain(id))


@saved("regiments.restrain")
class Restrain(Step):
    """A unit that could charge must, unless it may test and passes."""

    unit: str

    async def run(self, battle: Battle) -> None:
        unit = regiment(battle, self.unit)
        ways = list(approaches(battle, unit)) if unit.on_table else []
        if not ways:
            return
        effects = unit.effects(edition(battle))
        rule = effects.source("must_charge") or effects.source("impetuous")
        if not effects.must_charge:
            battle.explain(f"{rule}: a unit that could charge must, unless it passes a test.")
            if await passes(battle, unit, "Impetuous"):
                battle.record("restrain", f"{unit.does('are held')} in check.", side=unit.side)
                return
        cause = "are Impetuous" if rule == "Impetuous" else f"have {rule}"
        battle.record("restrain", f"{unit.does(cause)}, and must charge.", side=unit.side)
        prompt = f"{unit.name} must charge"
        offers = charge_options(battle, ways)
        if step := await Decision(unit.side, "must-charge", prompt, offers, about=unit.id):
            battle.then(step)


class ReserveMove(Procedure):
    name = "reserve move"

    def install(self, hooks: Hooks) -> None:
        hooks.on(ShootingEnded, self.offer)

    async def offer(self, battle: Battle, moment: ShootingEnded) -> None:
        able = []
        for unit in filter(self.had_by, regiments(battle, moment.side)):
            fled_this_turn = unit.fled.startswith(f"{battle.clock.turn} ")
            hurried = fled_this_turn or unit.has(Mark.DECLARED, Mark.MARCHED)
            if not hurried and not why_occupied(battle, unit):
                able.append(unit.marked(Mark.CANNOT_MARCH))
        move_again(battle, able, "Reserve Move: drag a unit to move it, without marching")
