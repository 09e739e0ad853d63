"""Spells that last: putting one on a warrior, and each way in which it can end."""

from dataclasses import replace

from sim.engine.battle import Battle
from sim.engine.dice import Roll
from sim.engine.hooks import Hooks
from sim.engine.moments import TurnBegan, TurnEnded
from sim.engine.parts import Model
from sim.systems.mordheim.checks import passes
from sim.systems.mordheim.hooks import Floored, RecoveryBegan, ShootingBegan
from sim.systems.mordheim.spells import Enchantment, Lasts, title_of
from sim.systems.mordheim.warriors import warrior

HOLDS_ON = 3
"""The least D6 on which a spell that fades lasts for another turn."""


def install(hooks: Hooks) -> None:
    hooks.on(TurnEnded, _turn_ended)
    hooks.on(TurnBegan, _turn_began)
    hooks.on(RecoveryBegan, _recovery_began)
    hooks.on(ShootingBegan, _shooting_began)
    hooks.on(Floored, _floored)


def enchanted(model: Model, enchantment: Enchantment) -> Model:
    """A spell that is cast again takes its own place."""
    profile = warrior(model)
    others = [each for each in profile.enchantments if each.name != enchantment.name]
    return model.but(profile=replace(profile, enchantments=(*others, enchantment)))


def is_under(model: Model, spell: str) -> bool:
    return any(each.name == spell for each in warrior(model).enchantments)


def _in_force(battle: Battle, lasts: Lasts, side: int | None) -> list[tuple[str, Enchantment]]:
    """A side's spells that last in one way, each with the id of the model that it is on."""
    return [
        (model.id, each)
        for model in battle.on_table()
        for each in warrior(model).enchantments
        if each.lasts == lasts and each.side == side
    ]


def _end(battle: Battle, id: str, enchantment: Enchantment) -> None:
    model = battle.models[id]
    left = tuple(each for each in warrior(model).enchantments if each != enchantment)
    plain = model.but(profile=replace(warrior(model), enchantments=left))
    text = f"{title_of(enchantment.name)} leaves {model.name}."
    battle.record("spell-ends", text, plain, side=model.side)


def _end_all(battle: Battle, lasts: Lasts, side: int | None) -> None:
    for id, enchantment in _in_force(battle, lasts, side):
        _end(battle, id, enchantment)


async def _turn_ended(battle: Battle, moment: TurnEnded) -> None:
    _end_all(battle, Lasts.TURN, moment.side)


async def _turn_began(battle: Battle, moment: TurnBegan) -> None:
    _end_all(battle, Lasts.NEXT_TURN, moment.side)


async def _recovery_began(battle: Battle, moment: RecoveryBegan) -> None:
    for id, it in _in_force(battle, Lasts.FADING, moment.side):
        if await Roll(it.name, side=moment.side, need=HOLDS_ON) < HOLDS_ON:
            _end(battle, id, it)


async def _shooting_began(battle: Battle, moment: ShootingBegan) -> None:
    _end_all(battle, Lasts.NEXT_SHOOTING, moment.side)
    for id, it in _in_force(battle, Lasts.WILLED, moment.side):
        model = battle.models[id]
        if await passes(battle, model, "ld", it.name):
            battle.record("spell", f"{model.name} keeps {title_of(it.name)}.", side=model.side)
        else:
            _end(battle, id, it)


async def _floored(battle: Battle, moment: Floored) -> None:
    for enchantment in warrior(battle.models[moment.model]).enchantments:
        if enchantment.lasts == Lasts.STANDING:
            _end(battle, moment.model, enchantment)
