"""Goals that one model meets at one moment: slaying, claiming a marker, and a game's own deeds."""

from collections.abc import Iterator, Sequence

from sim.engine.battle import Battle, Step
from sim.engine.events import Blow, Event
from sim.engine.offers import Offer, Option, barred
from sim.engine.parts import CASUALTY, Model
from sim.engine.queries.rulings import Actions, Deeds
from sim.engine.saved import saved
from sim.engine.table.places import same_name
from sim.rules.missions.format import number_of
from sim.rules.missions.judging import judge, pay, quarry
from sim.rules.missions.plan import Stated, all_goals, plays, qualifies
from sim.rules.missions.sites import Site, area_for, sites_of
from sim.rules.missions.state import Act, ClaimAttempts, Record
from sim.rules.missions.words import deed_words


def open_to(battle: Battle, side: int | None) -> Iterator[Stated]:
    """The goals that one of a side's models could meet by an act in this round."""
    if side is None:
        return
    for goal in all_goals(battle):
        entry = goal.entry
        if entry.is_act and plays(battle, side, entry.for_) and entry.counts_in(battle.clock.round):
            yield goal


def slayings(events: Sequence[Event]) -> Iterator[tuple[str, Model]]:
    """The id of each model that has put another out of action, with that one as it stood."""
    striker = ""
    for event in events:
        for cue in event.cues:
            if isinstance(cue, Blow) and cue.source:
                striker = cue.source
        for change in event.changes:
            before, after = change.before, change.after
            if not (isinstance(before, Model) and isinstance(after, Model)):
                continue
            if striker and before.on_table and after.where == CASUALTY:
                yield striker, before


def acts_in(battle: Battle, events: Sequence[Event]) -> Iterator[Step]:
    """The credit that is due for what has just happened."""
    now = battle.clock.round
    for id, victim in slayings(events):
        slayer = battle.models[id]
        if slayer.side is None:
            continue
        for goal in open_to(battle, slayer.side):
            if goal.entry.slay and _counts(battle, goal, slayer, victim):
                yield Credit(goal.id, Act(slayer.side, id, now, victim.id))
    if any(goal.entry.deed for goal in all_goals(battle)):
        for deed in battle.gather(Deeds(events)):
            for goal in open_to(battle, deed.side):
                if same_name(goal.entry.deed, deed.id):
                    yield Credit(goal.id, Act(deed.side, deed.model, now))


def _counts(battle: Battle, goal: Stated, slayer: Model, victim: Model) -> bool:
    assert slayer.side is not None
    if victim.id not in [enemy.id for enemy in quarry(battle, goal, slayer.side)]:
        return False
    areas = [area_for(goal, site) for site in sites_of(battle, goal, slayer.side)]
    needed = [victim, slayer] if goal.entry.contesting else [victim]
    return not goal.entry.near or any(all(map(area.holds, needed)) for area in areas)


@saved("mission.credit")
class Credit(Step):
    goal: str
    act: Act

    async def run(self, battle: Battle) -> None:
        if goal := next((goal for goal in all_goals(battle) if goal.id == self.goal), None):
            await credit(battle, goal, self.act)


async def credit(battle: Battle, goal: Stated, act: Act) -> None:
    """A goal with a `count` pays on reaching it, and each victim or marker counts only once."""
    entry = goal.entry
    record = battle.state(Record, goal.id)
    if act.model and not qualifies(battle, battle.models[act.model], entry.only):
        return
    if need := number_of(entry.count, len(battle.force(1 - act.side))):
        earlier = [
            other
            for other in record.acts
            if other.side == act.side
            and (other.model == act.model or not entry.by_one)
            and (other.round == act.round or not entry.in_one_round)
        ]
        if act.what and act.what in [other.what for other in earlier]:
            return
        battle.note("A goal is nearer.", record.but(acts=(*record.acts, act)))
        if len(earlier) + 1 != need:
            return
    if entry.claim and not need:
        words = f"for {battle.markers[act.what].name}"
    else:
        whose = f"{battle.models[act.model].name}'s" if act.model else "a"
        words = f"for {whose} feat: {deed_words(battle, entry)}"
    pay(battle, goal, act.side, 1, words, act.model)
    await judge(battle, "at-once")


def is_closed(battle: Battle, marker: str) -> bool:
    """Whether it has been claimed in this round."""
    return _has_tried(battle, "", marker)


def _has_tried(battle: Battle, model: str, marker: str) -> bool:
    wanted = model, marker, battle.clock.round
    return any(
        (act.model, act.what, act.round) == wanted for act in battle.state(ClaimAttempts).tries
    )


def _claimable(battle: Battle, model: Model) -> dict[str, tuple[Stated, Site]]:
    """By id, each site that a model or its regiment is near enough to claim."""
    if model.side is None:
        return {}
    unit = [m for m in battle.side(model.side) if m.unit == model.unit] if model.unit else [model]
    found = {}
    for goal in open_to(battle, model.side):
        if goal.entry.claim and qualifies(battle, model, goal.entry.only):
            for site in sites_of(battle, goal, model.side):
                if any(map(area_for(goal, site).holds, unit)):
                    found[site.id] = goal, site
    return found


def claim_offers(battle: Battle, query: Actions) -> Iterator[Offer[Step]]:
    model = query.model
    for id, (goal, site) in _claimable(battle, model).items():
        key = f"claim {id}"
        label = f"Claim {site.name}"
        if is_closed(battle, id):
            yield barred(key, label, "claimed this round")
        elif _has_tried(battle, model.id, id):
            yield barred(key, label, "has tried")
        else:
            step, hint = battle.scenario.system.action(
                battle,
                model,
                ClaimMarker(model.id, id),
                FailToClaim(model.id, id),
                goal.entry.tested,
            )
            yield Option(key, label, step, hint=hint, target=id if id in battle.markers else None)


def _with_try(battle: Battle, act: Act) -> ClaimAttempts:
    """Those of earlier rounds are forgotten."""
    tries = [it for it in battle.state(ClaimAttempts).tries if it.round == act.round]
    return ClaimAttempts((*tries, act))


@saved("mission.claim")
class ClaimMarker(Step):
    model: str
    marker: str

    async def run(self, battle: Battle) -> None:
        model = battle.models[self.model]
        marker = battle.markers.get(self.marker)
        if not marker or model.side is None:
            return
        now = battle.clock.round
        closed = _with_try(battle, Act(model.side, "", now, marker.id))
        text = f"{model.name} claims {marker.name}, which is closed for this round."
        battle.record("claim", text, closed, side=model.side)
        for goal in open_to(battle, model.side):
            if goal.entry.claim and marker.id in [s.id for s in sites_of(battle, goal, model.side)]:
                await credit(battle, goal, Act(model.side, model.id, now, marker.id))


@saved("mission.miss")
class FailToClaim(Step):
    """A model has one try a round at each marker."""

    model: str
    marker: str

    async def run(self, battle: Battle) -> None:
        act = Act(battle.models[self.model].side or 0, self.model, battle.clock.round, self.marker)
        battle.note("The claim has failed.", _with_try(battle, act))
