"""The hooks through which goals are judged, and a mission is played."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import ClassVar

from sim.engine.battle import Battle, Step
from sim.engine.dice import Roll
from sim.engine.events import Change
from sim.engine.goals import Goals
from sim.engine.hooks import Hooks
from sim.engine.moments import GameEnded, RoundBegan, RoundEnded, TimeUp, TurnBegan, TurnEnded
from sim.engine.parts import Marker, Model
from sim.engine.queries.chances import HeadCounts
from sim.engine.queries.display import Debrief, MissionWords, Standing, Zone, Zones
from sim.engine.queries.rulings import (
    Actions,
    Aftermath,
    Bars,
    DeployZone,
    NoRoutTests,
    Opening,
    Rounds,
    Ruled,
    SeatsExchanged,
)
from sim.engine.rule import Scenario, System
from sim.engine.saved import saved
from sim.engine.scoring import Points, Replaces, SetsTheGoals, show_points
from sim.engine.table.places import one_a_unit
from sim.engine.turns import TimeRunsOut, last_round
from sim.engine.words import capital
from sim.rules.missions import acts, checks, deployment, facts, judging, reserves, tokens, words
from sim.rules.missions.format import GoalEntry
from sim.rules.missions.judging import Judge
from sim.rules.missions.plan import Layout, Scoring, Stated, all_goals, layout, seat_of
from sim.rules.missions.sites import fronts_as_deployed
from sim.rules.missions.state import Arrangement, Fronts

ENDING = "mission.ending"
_LABELS = {
    "hold": "Objectives",
    "reach": "Arrivals",
    "leave": "Escapes",
    "bring": "Tokens",
    "slay": "Casualties",
    "break": "Breaking",
    "claim": "Claims",
    "deed": "Deeds",
    "": "Holding out",
}


def install_goals(rule: Scoring, hooks: Hooks) -> None:
    """Each rule shows its own goals. The goals of all rules are judged together."""
    hooks.answer(Goals, partial(facts.typed, rule))
    hooks.answer(Points, partial(judging.running_points, rule))
    hooks.answer(Zones, partial(facts.zones, rule))
    hooks.answer(HeadCounts, partial(facts.head_counts, rule))
    if any(goal.entry.points for goal in rule.stated):
        show_points(hooks)
    hooks.answer(Standing, partial(facts.standing, rule))
    if _round_ended not in hooks.by_type.get(RoundEnded, ()):
        hooks.on(RoundBegan, _settle_fronts)
        hooks.on(TurnBegan, _turn_began)
        hooks.on(TurnEnded, _turn_ended)
        hooks.on(RoundEnded, _round_ended)
        hooks.on(TimeUp, _time_up)
        hooks.on(GameEnded, _name_goals_met)


async def _settle_fronts(battle: Battle, moment: RoundBegan) -> None:
    """Some games choose their edges in play, so go by where the sides have deployed."""
    if (Fronts, "") not in battle.states and (fronts := fronts_as_deployed(battle)):
        battle.record("note", "The far edges are known.", fronts, quiet=True)


async def _turn_began(battle: Battle, _: TurnBegan) -> None:
    if judging.due_now(battle, "start-of-turn"):
        battle.then(Judge("start-of-turn"))


async def _turn_ended(battle: Battle, _: TurnEnded) -> None:
    if judging.due_now(battle, "end-of-turn"):
        battle.then(Judge("end-of-turn"))


async def _round_ended(battle: Battle, _: RoundEnded) -> None:
    battle.then(Judge("end-of-round"))


async def _time_up(battle: Battle, _: TimeUp) -> None:
    await judging.judge(battle, "end-of-game")


async def _name_goals_met(battle: Battle, _: GameEnded) -> None:
    """Those that are read from the table have had no line in the log so far."""
    for goal in all_goals(battle):
        if goal.entry.wins or not judging.is_running(goal):
            continue
        for side in (0, 1):
            if judging.times_due(battle, goal, side):
                how = judging.progress(battle, goal, side).words
                text = f"{battle.scenario.side_name(side)} end the game {how}."
                battle.record("score", text, side=side, rules=[goal.clause])


@dataclass(frozen=True)
class Mission(Layout):
    id: ClassVar[str] = "mission"

    game: System | None = None

    @cached_property
    def stated(self) -> tuple[Stated, ...]:
        return tuple(
            Stated(f"goal-{n}", entry, f"goal.{n}", entry.name or _LABELS[entry.verb])
            for n, entry in enumerate(self.goals, 1)
        )

    @property
    def points_to_win(self) -> int:
        return self.ending.to_win

    def _sentence(self, entry: GoalEntry) -> str:
        assert self.game
        return words.goal_sentence(self.game, self.names, entry)

    @cached_property
    def clauses(self) -> Mapping[str, str]:  # type: ignore[override]
        sections = {
            deployment.SET_UP: words.set_up_sentences(self),
            tokens.TOKENS: words.token_sentences(self),
            reserves.RESERVES: (words.reserve_sentence(self.names, e) for e in self.reserves),
            ENDING: words.ending_sentences(self),
        }
        found = {goal.clause: self._sentence(goal.entry) for goal in self.stated}
        found |= {id: " ".join(lines) for id, lines in sections.items()}
        found[deployment.SET_UP] = found[deployment.SET_UP] or "The sides deploy as usual."
        return {id: text for id, text in found.items() if text}

    def idle_clauses(self, scenario: Scenario) -> Iterator[str]:
        if not self.ending.roll_from:
            yield ENDING
        if not deployment.leads_deployment(scenario):
            yield deployment.SET_UP

    def install(self, hooks: Hooks) -> None:
        hooks.answer(Standing, _role)
        install_goals(self, hooks)
        decisive = any(goal.points or goal.wins for goal in self.goals)
        scored = any(goal.points for goal in self.goals) and not self.ending.own_score
        hooks.answer(Replaces, lambda *_: [scored])
        hooks.answer(SetsTheGoals, lambda *_: [decisive and not self.ending.own_score])
        hooks.answer(NoRoutTests, lambda *_: [not self.ending.rout_tests])
        hooks.answer(Rounds, self._rounds)
        hooks.answer(SeatsExchanged, lambda battle, _: [battle.state(Arrangement).exchanged])
        hooks.answer(MissionWords, self._words)
        hooks.answer(Debrief, partial(facts.rewards, self))
        hooks.answer(Opening, self._opening)
        hooks.answer(DeployZone, self._zone)
        hooks.answer(Zones, self._zones)
        hooks.answer(Aftermath, _aftermath)
        hooks.on(RoundBegan, self._begin_round)
        hooks.on(TurnBegan, self._begin_turn)
        hooks.on(RoundEnded, self._end_round)
        if any(goal.claim for goal in self.goals):
            hooks.answer(Actions, acts.claim_offers)
        if self.reserves:
            hooks.answer(Bars, reserves.bars)

    def check(self, scenario: Scenario) -> None:
        checks.check(scenario, self)

    def _words(self, battle: Battle, query: MissionWords) -> Iterator[str]:
        if query.topic == "victory":
            ids = [*(goal.clause for goal in self.stated), ENDING]
            yield from (self.clauses[id] for id in ids if id in self.clauses)
        elif deployment.leads_deployment(battle.scenario):
            yield self.clauses[deployment.SET_UP]

    def _rounds(self, battle: Battle, _: Rounds) -> Iterator[int]:
        if self.ending.rounds:
            yield self.ending.rounds
        elif self.ending.roll_from:
            yield max(self.ending.roll_from, self.ending.ends_on - 1)

    def _opening(self, battle: Battle, _: Opening) -> Iterator[Sequence[Step]]:
        laying = *map(tokens.LayTokens, range(len(self.tokens))), deployment.ChoosePlaces()
        if deployment.leads_deployment(battle.scenario):
            yield *laying, *deployment.opening(battle, [reserves.HoldBack(0), reserves.HoldBack(1)])
        else:
            yield *laying, deployment.TakeSeats(), *battle.scenario.system.opening(battle)

    def _zone(self, battle: Battle, query: DeployZone) -> Iterator[Ruled]:
        if deployment.leads_deployment(battle.scenario):
            yield from deployment.zone(battle, query)
            yield from reserves.arrival_zone(battle, query)

    def _zones(self, battle: Battle, query: Zones) -> Iterator[Zone]:
        if deployment.leads_deployment(battle.scenario):
            yield from deployment.zones(battle, query)

    async def _begin_round(self, battle: Battle, moment: RoundBegan) -> None:
        if moment.round == 1:
            tokens.begin_searches(battle)

    async def _begin_turn(self, battle: Battle, moment: TurnBegan) -> None:
        if any(each.heavy for each in (*self.tokens, *self.markers.values())):
            tokens.weigh_loads(battle)
        if self.reserves:
            reserves.forget_arrivals(battle)
            battle.then(*reserves.arrivals(battle, moment.side))

    async def _end_round(self, battle: Battle, _: RoundEnded) -> None:
        battle.then(CloseRound())


def _role(battle: Battle, query: Standing) -> Iterator[str]:
    if role := seat_of(battle, query.side).role:
        yield capital(role)


def _aftermath(battle: Battle, query: Aftermath) -> Iterator[Step]:
    if not battle.clock.round:
        return
    changes = [change for event in query.events for change in event.changes]
    yield from acts.acts_in(battle, query.events)
    if not any(isinstance(change.after or change.before, Model | Marker) for change in changes):
        return
    moved = _moved(battle, changes)
    yield from tokens.searches(battle, moved)
    yield from tokens.handlings(battle)
    if judging.winning(battle, judging.due_now(battle, "at-once")):
        yield Judge("at-once")
    leaving = one_a_unit(model for model in moved if tokens.way_out(battle, model))
    yield from (tokens.Exit(model.id) for model in leaving)


def _moved(battle: Battle, changes: Sequence[Change]) -> list[Model]:
    """The players' models that have moved or arrived, and are still on the table."""
    found = {}
    for change in changes:
        before, after = change.before, change.after
        if not (isinstance(before, Model) and isinstance(after, Model)) or after.side is None:
            continue
        if (before.at, before.z, before.where) != (after.at, after.z, after.where):
            found[after.id] = battle.models[after.id]
    return [model for model in found.values() if model.on_table]


@saved("mission.close-round")
class CloseRound(Step):
    """Spent tokens go, and a roll may end the game."""

    async def run(self, battle: Battle) -> None:
        tokens.remove_spent(battle)
        ending = layout(battle.scenario).ending
        now = battle.clock.round
        last = last_round(battle)
        if not ending.roll_from or now < ending.roll_from or (last and now >= last):
            return
        need = ending.ends_on - now
        reasons = [f"with {now} for the round, {ending.ends_on} ends the game"]
        if await Roll("game length", need=need, reasons=reasons) >= need:
            battle.record("length", "The game ends here.", rules=[ENDING], key=True)
            battle.then(TimeRunsOut())
        else:
            battle.record("length", "The game goes on for another round.", rules=[ENDING])
