"""Rolling for a wizard's spells before the battle."""

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.dice import Roll
from sim.engine.offers import Offer, Option
from sim.engine.saved import saved
from sim.engine.words import listed
from sim.systems.regiments.hooks import FormedUp
from sim.systems.regiments.rows import Spell, lores
from sim.systems.regiments.troops import Troop, troop_of
from sim.systems.regiments.wizards import KNOWS, level, spells_of

SIGNATURE = 0
"""The number of a lore's signature spell."""


async def roll_for_spells(battle: Battle, _: FormedUp) -> None:
    for model in battle.models.values():
        if isinstance(model.profile, Troop) and model.profile.lore and not spells_of(model):
            battle.then(RollSpells(model.id))


@saved("regiments.roll-spells")
class RollSpells(Step):
    """One a Level, with repeats rolled again. One of them may be swapped for the signature."""

    wizard: str

    async def run(self, battle: Battle) -> None:
        wizard = battle.models[self.wizard]
        lore = lores()[troop_of(wizard).lore]
        side = wizard.side or 0
        known: list[Spell] = []
        while len(known) < level(wizard):
            spell = lore[await Roll("spell", side=side)]
            if spell not in known:
                known.append(spell)
        signature = lore[SIGNATURE]
        offers: list[Offer[Spell | None]] = [
            Option(f"swap {each.number}", f"Give up {each.title}", each) for each in known
        ]
        offers.append(Option("keep", "Keep them", None, passes=True))
        titles = listed([each.title for each in known])
        prompt = f"{wizard.name} rolls {titles}, and may swap one for {signature.title}"
        if swapped := await Decision(side, "signature", prompt, offers, about=wizard.id):
            known[known.index(swapped)] = signature
        for spell in known:
            wizard = wizard.marked(KNOWS + spell.name)
        text = f"{wizard.name} knows {listed([each.title for each in known])}."
        battle.record("spell", text, wizard, side=side)
