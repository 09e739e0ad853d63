"""Charging, and what can go wrong with it: fear, unseen targets, distance and interception."""

from collections.abc import Iterator, Sequence
from math import dist

from sim.engine.battle import Battle, Step
from sim.engine.decisions import Decision
from sim.engine.events import Walk
from sim.engine.offers import Option, Preview
from sim.engine.parts import Model
from sim.engine.queries.rulings import Bars
from sim.engine.saved import saved
from sim.engine.table.arriving import settle
from sim.engine.table.heights import spot_of, stood
from sim.engine.table.moving import feats_in
from sim.engine.table.walking import standing_in
from sim.engine.words import inches, inches_over, listed, percent
from sim.geometry.legs import Route, from_above, level_length
from sim.systems.mordheim import falls
from sim.systems.mordheim.approach import Approach, Interception, approach, interceptions, into_both
from sim.systems.mordheim.blows import to_hit
from sim.systems.mordheim.charts import AUTOMATIC
from sim.systems.mordheim.checks import chance_to_pass, full_tilt, pace, passes
from sim.systems.mordheim.fights import Fights
from sim.systems.mordheim.odds import in_melee
from sim.systems.mordheim.options import options
from sim.systems.mordheim.psychology import fears, flee, is_running_away, towards_nearest_edge
from sim.systems.mordheim.sight import sight
from sim.systems.mordheim.specials import ReRoll
from sim.systems.mordheim.travel import Stop, arrive, course, travel
from sim.systems.mordheim.warriors import DOWN, Mark, standing

BLIND_CHARGE = "forest.blind-charge"


def why_not_charge(battle: Battle, model: Model) -> str:
    """For a model that is free to move."""
    if model.has(*DOWN, Mark.STOOD):
        return "not on its feet in time"
    if model.has(Mark.LOST_TARGET):
        return "lost its target"
    if swamp := standing_in(battle.pieces("swamp"), model):
        return f"in {swamp.name}"
    return next(iter(battle.gather(Bars(model, "charge"))), "")


def targets(battle: Battle, model: Model) -> Iterator[Model]:
    """Those that it may charge, nearest first."""
    near = model.near(full_tilt(battle, model), battle.enemies(model.side))
    near.sort(key=lambda enemy: round(dist(model.at, enemy.at), 9))
    return (enemy for enemy in near if may_charge(battle, model, enemy))


def may_charge(battle: Battle, model: Model, enemy: Model) -> bool:
    """It is within a charge across open ground, and seen or close enough to hear."""
    reach = full_tilt(battle, model)
    if not reach or not model.within(reach, enemy) or enemy.has(Mark.HIDDEN, Mark.TRAPPED):
        return False
    if enemy.id in battle.state(Fights).foes.get(model.id, ()):
        return False
    return model.within(options(battle).blind_charge, enemy) or sight(battle, model, enemy).seen


def may_also_dive(battle: Battle, model: Model, target: Model) -> bool:
    """Whether it has a diving charge, beside a safe way down."""
    if model.z <= target.z:
        return False
    reach = full_tilt(battle, model)
    usual = approach(battle, model, target, reach)
    if not usual or usual.dives:
        return False
    dive = approach(battle, model, target, reach, diving=True)
    return dive is not None and dive.dives and dive.is_within(reach)


def explain(battle: Battle, model: Model, target: Model, diving: bool = False) -> Preview:
    reach = full_tilt(battle, model)
    way = approach(battle, model, target, reach, diving)
    if not way:
        return Preview("No way into contact: the charge would fail", verdict="risky")
    path = from_above(way.route)
    if not way.is_within(reach):
        label = f"{inches_over(way.cost, reach)} of {inches(reach)}: the charge would fail"
        return Preview(label, ["It would go half as far, and not shoot"], path, verdict="risky")
    lines = [*feats_in(way.route, way.trip), *falls.warnings(battle, model, way.trip, way.dives)]
    if way.dives:
        model = model.marked(Mark.DIVED)
    if not sight(battle, model, target).seen:
        lines.append(f"Unseen: Initiative test, {percent(chance_to_pass(battle, model, 'i'))}")
    if fears(battle, model, target):
        lines.append(f"Fear test, {percent(chance_to_pass(battle, model, 'ld', ReRoll.FEAR))}")
    if blockers := [i.blocker.name for i in interceptions(battle, model, target, way.route)]:
        lines.append(f"{listed(blockers, 'or')} may intercept")
    need, tally = to_hit(battle, model, target, charging=True)
    odds = in_melee(battle, model, target, charging=True)
    if target.has(Mark.STUNNED):
        lines.append("Stunned: one blow finishes it")
    else:
        lines.append("Hits automatically" if need == AUTOMATIC else f"Hits on {need}+")
        lines += tally.reasons
        lines.append(f"{percent(odds.hurt)} to wound it")
    kind = "Diving charge" if way.dives else "Charge"
    label = f"{kind}: {inches(way.cost)} of {inches(reach)}"
    return Preview(label, lines, path, [stood(model, way.route[-1])])


@saved("mordheim.charge")
class Charge(Step):
    model: str
    target: str
    diving: bool = False

    async def run(self, battle: Battle) -> None:
        model = battle.models[self.model]
        target = battle.models[self.target]
        if not standing(model) or not target.on_table:
            return
        if not await _finds(battle, model, target):
            text = f"{model.name} cannot find {target.name} to charge."
            battle.record("lost-charge", text, model.marked(Mark.LOST_TARGET), side=model.side)
            return
        model = model.marked(Mark.MOVED).without(Mark.HIDDEN)
        failed = model.marked(Mark.FAILED_CHARGE)
        if await _is_frightened(battle, model, target):
            text = f"{model.name} is too afraid to charge {target.name}."
            battle.record("fear", text, failed, side=model.side)
            return
        reach = full_tilt(battle, model)
        way = approach(battle, model, target, reach, self.diving)
        if not way or not way.is_within(reach):
            await _fall_short(battle, failed, target, way)
            return
        foes = [target]
        if not way.dives and (both := await _choose_second(battle, model, target, reach)):
            second, way = both
            foes.append(second)
        battle.explain(_cost_words(way, reach))
        stop = await travel(battle, model, way.route, way.dives)
        if stop.halt:
            stop.model = stop.model.marked(Mark.FAILED_CHARGE)
            await arrive(battle, "failed-charge", f"{model.name} charges at {target.name}", stop)
        else:
            await close_with(battle, model, foes, way)


async def _finds(battle: Battle, model: Model, target: Model) -> bool:
    """A target that it cannot see takes an Initiative test."""
    if sight(battle, model, target).seen:
        return True
    battle.explain(f"{target.name} is out of sight, so the charge takes an Initiative test.")
    return await passes(battle, model, "i", "unseen target", [BLIND_CHARGE])


async def _fall_short(battle: Battle, model: Model, target: Model, way: Approach | None) -> None:
    walk = pace(battle, model)
    reach = full_tilt(battle, model)
    battle.explain(_cost_words(way, reach) if way else "There is no way into contact.")
    battle.explain(f"A failed charge goes at a walk: {inches(walk)}.")
    line = way.route if way else (spot_of(model), (*target.at, model.z))
    on_foot = course(battle, model, walk, hurried=True)
    route = on_foot.clip(line, walk)
    if jumps := list(filter(on_foot.is_long, on_foot.follow(route).feats)):
        brink = jumps[0].leg  # It stops before the first jump that would take a test.
        route = (*route[: brink + 1], route[brink])
    stop = await travel(battle, model, settle(battle, model, route))
    text = f"{model.name} fails to reach {target.name}, and goes {inches(level_length(stop.route))}"
    await arrive(battle, "failed-charge", text, stop)


async def _choose_second(
    battle: Battle, model: Model, target: Model, reach: float
) -> tuple[Model, Approach] | None:
    """Another enemy to engage with the same charge. It dares none that it fears."""
    reached = into_both(battle, model, target, reach)
    ways = [(other, way) for other, way in reached if not fears(battle, model, other)]
    if not ways or model.side is None:
        return None
    offers: list[Option[tuple[Model, Approach] | None]] = [
        Option(f"also {other.id}", f"Also charge {other.name}", (other, way), target=other.id)
        for other, way in ways
    ]
    offers.append(Option("only", f"Only {target.name}", None, passes=True))
    prompt = f"{model.name} could reach a second enemy beside {target.name}. Charge both?"
    about = model.id, target.id
    return await Decision(
        model.side, "second-target", prompt, offers, about=about, standing="Charging two at once"
    )


def _cost_words(way: Approach, reach: float) -> str:
    far = inches(way.cost) if way.is_within(reach) else inches_over(way.cost, reach)
    length = level_length(way.route)
    if way.cost > length + 0.05:
        cause = "with the climb" if way.trip.climbed else "over slow ground"
        far = f"{inches(length)}, or {far} {cause}"
    return f"The way is {far}, and it can charge {inches(reach)}."


async def _is_frightened(battle: Battle, model: Model, enemy: Model) -> bool:
    if not fears(battle, model, enemy):
        return False
    battle.explain(f"{enemy.name} causes Fear, so {model.name} tests Leadership.")
    return not await passes(battle, model, "ld", "fear", kind=ReRoll.FEAR)


async def close_with(
    battle: Battle, model: Model, foes: list[Model], way: Approach, in_the_air: bool = False
) -> None:
    """End a charge that has come within reach: against its `foes`, or against an interceptor."""
    verb = "dives on" if way.dives else "charges"
    text = f"{model.name} {verb} {listed([foe.name for foe in foes])}"
    blockers = () if in_the_air else interceptions(battle, model, foes[0], way.route)
    if interception := await _intercept(battle, model, foes[0], blockers):
        blocker = interception.blocker.without(Mark.HIDDEN)
        text += f", but {blocker.name} intercepts"
        if await _is_frightened(battle, model, blocker):
            model = model.marked(Mark.AFRAID)
            text += " and frightens it"
        stepping_in = Walk(blocker.id, (battle.models[blocker.id].at, blocker.at))
        await _engage(battle, model, [blocker], interception.route, text, [stepping_in])
        return
    model = model.marked(Mark.DIVED, way.dives)
    charged = []
    for foe in foes:
        if standing(foe) and await _is_frightened(battle, foe, model):
            foe = foe.marked(Mark.AFRAID)
            text += f", and {foe.name} is afraid" if len(foes) > 1 else ", who is afraid"
        charged.append(foe)
    await _engage(battle, model, charged, way.route, text)


async def _engage(
    battle: Battle,
    model: Model,
    foes: Sequence[Model],
    route: Route,
    text: str,
    cues: Sequence[Walk] = (),
) -> None:
    """Record the charge and its fights. A foe who was already fleeing then flees again."""
    fights = battle.state(Fights).left_by(model.id)
    for foe in foes:
        fights = fights.joined(model.id, foe.id)
    stop = Stop(stood(model, route[-1]).marked(Mark.CHARGED), route)
    await arrive(battle, "charge", text, stop, *foes, fights, cues=cues)
    for foe in foes:
        foe = battle.models[foe.id]
        if is_running_away(foe):
            await flee(battle, foe, towards_nearest_edge(battle, foe))


async def _intercept(
    battle: Battle, model: Model, target: Model, ways: Sequence[Interception]
) -> Interception | None:
    if not ways or target.side is None:
        return None
    offers: list[Option[Interception | None]] = []
    for each in ways:
        label = f"Intercept with {each.blocker.name}"
        offers.append(Option(f"intercept {each.blocker.id}", label, each, target=each.blocker.id))
    offers.append(Option("decline", "Let it through", None, passes=True))
    way = await Decision(
        target.side,
        "intercept",
        f"{model.name} charges {target.name}. Step in?",
        offers,
        about=(model.id, target.id),
        standing="Intercepting",
    )
    if way:
        blocker = battle.models[way.blocker.id]
        if await _is_frightened(battle, blocker, model):
            battle.record("fear", f"{blocker.name} is too afraid to intercept.", side=blocker.side)
            return None
    return way
