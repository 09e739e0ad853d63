"""The injury roll and its results."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from sim.engine.battle import Battle
from sim.engine.events import Blow
from sim.engine.hooks import Modifier, Tally
from sim.engine.parts import CASUALTY, Model
from sim.engine.words import capital, percent, signed
from sim.systems.trench_crusade.armoury import BEST_ARMOUR
from sim.systems.trench_crusade.hooks import Felled
from sim.systems.trench_crusade.morale import check_wipeout
from sim.systems.trench_crusade.odds import DOWN, MINOR, OUT, InjuryOdds, injuries
from sim.systems.trench_crusade.rolls import MarkerChoice, Spending, spend, throw, ways_to_spend
from sim.systems.trench_crusade.troops import Mark, side_of, soldier, with_markers

# Trench Crusade, "Injury": the Blood that a Bloodbath costs
BLOODBATH = 6
BLOODBATH_IF_DOWN = 3
_KEPT = {2: "two", 3: "three", 4: "four"}


@dataclass(frozen=True)
class Hit:
    """Each keyword in `draws_blood` adds a Blood marker, whatever the roll."""

    dice: tuple[Modifier, ...] = ()
    ignores_armour: bool = False
    draws_blood: tuple[str, ...] = ()
    piercing: int = 0
    bonus: int = 0
    keep: int = 2
    """How many dice are added up, without a Bloodbath."""

    def against(self, armour: int, impervious: int = 0) -> int:
        """What is added to the dice: the weapon's modifier, and what is left of the armour."""
        left = 0 if self.ignores_armour else min(0, armour + self.piercing)
        return max(BEST_ARMOUR, min(left, impervious) + self.bonus)

    def modifier(self, victim: Model) -> int:
        return self.against(soldier(victim).armour, soldier(victim).impervious)

    def extra_blood(self, victim: Model) -> int:
        return len([it for it in self.draws_blood if not soldier(victim).negates(it)])

    def dice_kept(self, bloodbath: bool) -> int:
        return self.keep + 1 if bloodbath else self.keep

    def injury_odds(
        self, victim: Model, net: int | None = None, bloodbath: bool = False
    ) -> InjuryOdds:
        net = Tally(self.dice).total if net is None else net
        spared = is_tough(victim, bloodbath)
        return injuries(net, self.modifier(victim), self.dice_kept(bloodbath), spared)


def is_tough(model: Model, bloodbath: bool = False) -> bool:
    """Whether Out of Action would be only Down."""
    flags = soldier(model).flags
    if flags.golem and not bloodbath:
        return True
    return flags.tough and not model.has(Mark.TOUGH_SPENT)


async def injure(battle: Battle, id: str, hit: Hit) -> None:
    """Make an injury roll, and record what it does."""
    dice, bloodbath = await _spend_markers(battle, id, hit)
    victim = battle.models[id]
    total = await _roll(battle, victim, hit, dice, bloodbath)
    extra_blood = hit.extra_blood(victim)
    battle.explain(_chart_row(total))
    if extra_blood and (total < OUT or is_tough(victim, bloodbath)):
        battle.explain(f"The weapon adds {extra_blood} Blood, whatever the roll.")
    if DOWN <= total < OUT and victim.has(Mark.DOWN):
        battle.explain("One that is Down already takes 1 more Blood.")
    hurt, words, label = _result(victim, total, extra_blood, bloodbath)
    text = f"{victim.name} {words}."
    blow = Blow(None, id, label, harmed=hurt != victim)
    if total < DOWN:
        battle.record("injury", text, hurt, side=victim.side, cues=[blow])
        return
    await fell(battle, hurt, text, blow, was_down=victim.has(Mark.DOWN))
    await check_wipeout(battle)


async def _roll(battle: Battle, victim: Model, hit: Hit, dice: Tally, bloodbath: bool) -> int:
    """The total, with the victim's armour and the weapon's modifier."""
    keep = hit.dice_kept(bloodbath)
    modifier = hit.modifier(victim)
    cause = "armour and weapon" if hit.bonus else "armour"
    notes = []
    if keep > 2:
        notes.append(f"{'Bloodbath' if bloodbath else 'Deadly'}: {_KEPT[keep]} dice count")
    if modifier:
        notes.append(f"{signed(modifier)} to the total for {cause}")
    odds = injuries(dice.total, modifier, keep)
    label = f"out on {OUT - modifier}+ ({percent(odds.out)})"
    total = await throw(battle, label, dice, 1 - side_of(victim), keep, *notes) + modifier
    if modifier:
        battle.explain(f"{capital(cause)} {'make' if hit.bonus else 'makes'} that {total}.")
    return total


async def fell(
    battle: Battle, model: Model, text: str, blow: Blow, was_down: bool, rules: Sequence[str] = ()
) -> None:
    """Record a model that is now Down or Out of Action. It drops what it carries."""
    held = [marker for marker in battle.markers.values() if marker.carrier == model.id]
    dropped = [marker.but(carrier=None) for marker in held]
    battle.record("injury", text, model, *dropped, side=model.side, rules=rules, cues=[blow])
    await battle.fire(Felled(model.id, tuple(marker.id for marker in held), was_down))


async def knock_down(battle: Battle, id: str) -> None:
    """With no roll, and no Blood."""
    model = battle.models[id]
    down = model.marked(Mark.DOWN).without(Mark.ACTIVE)
    blow = Blow(None, id, "Down", harmed=True)
    await fell(battle, down, f"{model.name} goes Down.", blow, was_down=model.has(Mark.DOWN))


def _chart_row(total: int) -> str:
    if total >= OUT:
        return f"It is Out of Action on {OUT} or more."
    if total >= DOWN:
        return f"It goes Down, with 1 Blood, on {DOWN} or {OUT - 1}."
    if total >= MINOR:
        return f"It takes 1 Blood on {MINOR} to {DOWN - 1}."
    return f"Under {MINOR} has no effect."


async def _spend_markers(battle: Battle, id: str, hit: Hit) -> tuple[Tally, bool]:
    """The enemy spends its Blood, then its owner its Blessings. The dice, and any Bloodbath."""
    dice = Tally(hit.dice)
    bloodbath = False
    if battle.models[id].has(Mark.BLOOD):
        more_dice, bloodbath = await _spend_blood(battle, battle.models[id], hit)
        if more_dice:
            dice += [Modifier("Blood", more_dice)]
    victim = battle.models[id]
    if blessings := victim.count(Mark.BLESSING):
        odds = partial(hit.injury_odds, victim, bloodbath=bloodbath)
        ways = ways_to_spend(blessings, dice.total, -1, odds)
        way = await spend(battle, MarkerChoice(victim, Mark.BLESSING, "injury", ways), "injury")
        if way.count:
            dice += [Modifier("Blessing", -way.count)]
    return dice, bloodbath


async def _spend_blood(battle: Battle, victim: Model, hit: Hit) -> tuple[int, bool]:
    """The dice that it buys, and whether it buys a Bloodbath."""
    blood = victim.count(Mark.BLOOD)
    net = Tally(hit.dice).total
    price = BLOODBATH_IF_DOWN if victim.has(Mark.DOWN) else BLOODBATH
    ways = ways_to_spend(blood, net, 1, partial(hit.injury_odds, victim))
    for more in range(blood - price + 1):
        key = f"bloodbath +{more}" if more else "bloodbath"
        odds = hit.injury_odds(victim, net + more, bloodbath=True)
        ways[key] = Spending(price + more, odds, bloodbath=True)
    way = await spend(battle, MarkerChoice(victim, Mark.BLOOD, "injury", ways), "injury")
    if way.bloodbath:
        return way.count - price, True
    return way.count, False


def _result(victim: Model, total: int, blood: int, bloodbath: bool) -> tuple[Model, str, str]:
    """The victim afterwards, and what happened in a sentence and in a word.

    `blood` is what the weapon adds, whatever the total.
    """
    if total >= OUT and not is_tough(victim, bloodbath):
        return victim.but(where=CASUALTY, marks={}), "is Out of Action", "Out of Action"
    was_down = victim.has(Mark.DOWN)
    if total >= DOWN and was_down:
        blood += 2
    elif total >= MINOR:
        blood += 1
    hurt = with_markers(victim, Mark.BLOOD, blood)
    if not blood:
        return hurt, "is unharmed", "No effect"
    gained = hurt.count(Mark.BLOOD) - victim.count(Mark.BLOOD)
    bleeds = f"takes {gained} Blood" if gained else "can take no more Blood"
    if total < DOWN:
        return hurt, bleeds, f"+{gained} Blood"
    words = f"{'stays' if was_down else 'goes'} Down and {bleeds}"
    if total >= OUT and soldier(victim).flags.golem and not bloodbath:
        words = f"is a Golem, which only a Bloodbath destroys: it {words}"
    elif total >= OUT:
        hurt = hurt.marked(Mark.TOUGH_SPENT)
        words = f"is too Tough to die just yet: it {words}"
    return hurt.marked(Mark.DOWN).without(Mark.ACTIVE), words, "Down"
