"""One player's turn, phase by phase."""

from collections.abc import Sequence

from sim.engine.battle import Battle, Step
from sim.engine.moments import Displaced, Moved, TurnBegan
from sim.engine.parts import Model
from sim.engine.saved import saved
from sim.engine.turns import BeginPhase
from sim.engine.words import listed
from sim.systems.mordheim.endings import RoutTest, check_wipeout
from sim.systems.mordheim.fights import Fights, engaged, parted
from sim.systems.mordheim.hooks import MovementBegan, RecoveryBegan, ShootingBegan
from sim.systems.mordheim.melee import Brawl
from sim.systems.mordheim.movement import DeclareCharges
from sim.systems.mordheim.options import options
from sim.systems.mordheim.psychology import AllAlone, Rally
from sim.systems.mordheim.shooting import ChooseShots
from sim.systems.mordheim.sight import reveal
from sim.systems.mordheim.warriors import FOR_ONE_TURN, OUT_OF_IT, Mark
from sim.systems.mordheim.wilderness import Rescue, sink

PHASES = RECOVERY, MOVEMENT, SHOOTING, COMBAT = "Recovery", "Movement", "Shooting", "Combat"


def steps(side: int) -> Sequence[Step]:
    return (
        BeginPhase(RECOVERY),
        RoutTest(side),
        BeginRecovery(side),
        Recover(side),
        BeginPhase(MOVEMENT),
        BeginMovement(side),
        DeclareCharges(side),
        BeginPhase(SHOOTING),
        BeginShooting(side),
        BeginPhase(COMBAT),
        BeginCombat(side),
        ForgetTurn(),
    )


def pin(battle: Battle, models: Sequence[Model]) -> None:
    """Mark those of one side that begin their turn too near an enemy to run."""
    reach = options(battle).no_running_within
    enemies = battle.enemies(models[0].side) if models else []
    alert = [enemy for enemy in enemies if not enemy.has(*OUT_OF_IT, Mark.HIDDEN)]
    pinned = [model for model in models if model.near(reach, alert)]
    battle.note("Some are too near the enemy to run.", *(m.marked(Mark.PINNED) for m in pinned))


@saved("mordheim.begin-recovery")
class BeginRecovery(Step):
    side: int

    async def run(self, battle: Battle) -> None:
        pin(battle, battle.side(self.side))
        await battle.fire(RecoveryBegan(self.side))


async def recover(battle: Battle, model: Model) -> None:
    """Standing up is never worse than lying down, so nobody is asked."""
    if model.has(Mark.RELOADING):
        model = model.marked(Mark.RELOADING, model.count(Mark.RELOADING) - 1)
        battle.note(f"{model.name} reloads.", model)
    if model.has(Mark.STUNNED):
        woken = model.without(Mark.STUNNED).marked(Mark.KNOCKED_DOWN)
        battle.record("recover", f"{model.name} comes round.", woken, side=model.side)
    elif model.has(Mark.KNOCKED_DOWN):
        risen = model.without(Mark.KNOCKED_DOWN).marked(Mark.STOOD)
        battle.record("recover", f"{model.name} stands up.", risen, side=model.side)
    if model.has(Mark.STUCK):
        await sink(battle, battle.models[model.id])
    if model.has(Mark.FLEEING):
        battle.then(Rally(model.id))


@saved("mordheim.recover")
class Recover(Step):
    side: int

    async def run(self, battle: Battle) -> None:
        for model in battle.side(self.side):
            await recover(battle, model)
        reveal(battle)


@saved("mordheim.begin-movement")
class BeginMovement(Step):
    side: int

    async def run(self, battle: Battle) -> None:
        await battle.fire(MovementBegan(self.side))


@saved("mordheim.begin-shooting")
class BeginShooting(Step):
    side: int

    async def run(self, battle: Battle) -> None:
        await battle.fire(ShootingBegan(self.side))
        battle.then(ChooseShots(self.side))


@saved("mordheim.begin-combat")
class BeginCombat(Step):
    side: int

    async def run(self, battle: Battle) -> None:
        ours = battle.side(self.side)
        battle.then(*map(Brawl, battle.state(Fights).brawls()))
        battle.then(*(Rescue(model.id) for model in ours if model.has(Mark.STUCK)))
        battle.then(*(AllAlone(model.id) for model in ours if engaged(battle, model)))


@saved("mordheim.forget-turn")
class ForgetTurn(Step):
    async def run(self, battle: Battle) -> None:
        marked = [model for model in battle.models.values() if model.has(*FOR_ONE_TURN)]
        battle.note("The turn's actions are over.", *(m.without(*FOR_ONE_TURN) for m in marked))


async def reveal_hidden(battle: Battle, _: Moved | TurnBegan) -> None:
    """A move can bring the hidden into view, and so can trees that have left between turns."""
    reveal(battle)


async def after_displacement(battle: Battle, moment: Displaced) -> None:
    """Fights end where their models are parted, and a model dragged from a bog is free of it."""
    if broken := parted(battle):
        pairs = tuple(fight for fight in battle.state(Fights).pairs if fight not in broken)
        names = [f"{battle.models[f.a].name} from {battle.models[f.b].name}" for f in broken]
        ended = "those fights are" if len(names) > 1 else "their fight is"
        text = f"That parts {listed(names)}: {ended} over."
        battle.record("parted", text, Fights(pairs), rules=[moment.rule])
    shifted = [battle.models[id] for id in moment.models]
    if moment.rule and (freed := [model for model in shifted if model.has(Mark.STUCK)]):
        text = f"The moving ground drags {listed([model.name for model in freed])} out of the bog."
        battle.record("rescue", text, *(m.without(Mark.STUCK) for m in freed), rules=[moment.rule])
    reveal(battle)
    await check_wipeout(battle)
