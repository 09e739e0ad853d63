"""The questions that the dialog can put to a scenario, a tab each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from sim.app.lab.keys import KeyForm, to_balance, to_vary
from sim.app.lab.results import Results
from sim.engine.errors import BadInput
from sim.engine.rule import Scenario
from sim.lab.balance import Balance, most_games_for
from sim.lab.experiment import Batch, Experiment, Terms, budget_for
from sim.lab.plan_test import PlanTest
from sim.lab.playtest import Playtest
from sim.lab.variants import varied, without_each_rule

EACH_VARIANT = 400
"""The most games."""


@dataclass
class Tab:
    title: str
    about: str
    make: Callable[[Terms, Sequence[str], int], Experiment]
    """From what its form holds, and its games."""
    games: int
    swap: bool
    form: KeyForm | None = None
    results: Results | None = None


def _fairness(scenario: Scenario, terms: Terms, _: Sequence[str], games: int) -> Playtest:
    return Playtest([Batch(scenario)], games, terms, until_sure=True)


def _vary(scenario: Scenario, terms: Terms, typed: Sequence[str], games: int) -> Playtest:
    if not typed:
        raise BadInput("There is nothing to vary. Pick a key, or type one.")
    return Playtest(varied(scenario, typed), games, terms, until_sure=True)


def _each_rule(scenario: Scenario, terms: Terms, _: Sequence[str], games: int) -> Playtest:
    return Playtest(without_each_rule(scenario), games, terms, until_sure=True)


def _plans(scenario: Scenario, terms: Terms, _: Sequence[str], games: int) -> PlanTest:
    return PlanTest(scenario, games, terms)


def _balance(scenario: Scenario, terms: Terms, typed: Sequence[str], games: int) -> Balance:
    return Balance(scenario, games, terms, *typed)


def tabs_for(scenario: Scenario, games: int) -> list[Tab]:
    swap = not scenario.placed
    each_variant = min(games, EACH_VARIANT)
    return [
        Tab(
            "Is it fair?",
            "Plays until it is sure whether force, seat or first turn decides the game.",
            partial(_fairness, scenario),
            games,
            swap,
        ),
        Tab(
            "Vary",
            "Plays the same seeds with each value of a key, and says what changes.",
            partial(_vary, scenario),
            each_variant,
            swap,
            KeyForm(list(to_vary(scenario)), 2, "Its values, such as 2,3,4"),
        ),
        Tab(
            "Each rule",
            "Plays the same seeds without each scenario rule, and says whom that rule favours.",
            partial(_each_rule, scenario),
            each_variant,
            swap,
        ),
        Tab(
            "Plans",
            "Plays plan against plan, and finds who wins when both sides choose well. It names a "
            "plan that beats all others, and a stand-off that neither side should break.",
            partial(_plans, scenario),
            min(games, budget_for(scenario)),
            swap,
        ),
        Tab(
            "Balance",
            "Searches one number for its fairest value, and confirms that on fresh seeds. You can "
            "then save the scenario with it.",
            partial(_balance, scenario),
            min(games, most_games_for(scenario)),
            False,  # It is the scenario as written that will be played.
            KeyForm(list(to_balance(scenario)), 1, "Its range, such as 2..6"),
        ),
    ]
