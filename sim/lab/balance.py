"""Searches one numeric key for its fairest value, and confirms that on fresh seeds."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sim.engine.errors import BadInput
from sim.engine.rule import Scenario
from sim.engine.words import listed
from sim.files.scenarios import changed_scenario
from sim.lab.curves import Fit, Record
from sim.lab.dials import Dial, read_dial, size_dial, spelt
from sim.lab.experiment import Batch, Experiment, Stage, Terms, budget_for
from sim.lab.factors import Factors
from sim.lab.margins import Confidence, Share
from sim.lab.played import Fixture, Played
from sim.lab.verdict import LOPSIDED

AS_WRITTEN = 40
SCANNED = 5
"""Values that are spread over the range, before any is chosen."""
GAMES_A_TRY = 12
PARTS = 3
"""The games go to the search, to confirming its value, and to a second try if that fails."""
AMPLE_GAMES = 330
"""What the search did not need goes to confirming too, up to so many."""
HOPELESS_GAMES = 60
"""Enough to show how far off the closest value is."""
NEAR_ENOUGH = 0.04
CERTAIN = 0.95
FEW_STEPS = 8


def most_games_for(scenario: Scenario) -> int:
    """The second try is seldom needed, so it comes on top of the usual budget."""
    return budget_for(scenario) * PARTS // (PARTS - 1)


class Balance(Experiment):
    """Every game has a seed of its own, or a pair has, so that their errors are separate."""

    def __init__(
        self, scenario: Scenario, games: int, terms: Terms, vary: str | None = None
    ) -> None:
        super().__init__([Batch(scenario, title="As written")], games, terms)
        self.dial = read_dial(scenario, vary) if vary is not None else None
        """With no key, it is known once the weaker force is."""
        self.tried: dict[float, Batch] = {}
        self.best: float | None = None
        self.confirming: Batch | None = None
        self.given_up: dict[float, Batch] = {}
        """A value that the search chose, and that fresh seeds did not bear out."""
        self.likeliest: float | None = None
        """The fairest value by all the games, once they are played. None if none can be fair."""
        self._unplayable: set[float] = set()
        self._part = games // PARTS

    def stages(self) -> Iterator[Stage]:
        written = self.batches[0]
        self.doing = "Playing it as written"
        yield self._fixtures(written, min(AS_WRITTEN, self._part // 4))
        first, second = self.factors(written).force.shares
        self.dial = dial = self.dial or size_dial(
            written.scenario, int(first.count >= second.count)
        )
        if dial.present is not None and dial.low <= dial.present <= dial.high:
            self.tried[dial.present] = written
        values = dial.values
        scanned = [values[round(n * (len(values) - 1) / (SCANNED - 1))] for n in range(SCANNED)]
        stage = self._trying(list(dict.fromkeys(scanned)))
        while True:
            yield stage
            fit = self._fit(dial)
            self.best = fit.best
            if narrower := self._narrower(dial, fit):
                dial = narrower
                fit = self._fit(dial)
            elif fit.hopeless or fit.error < NEAR_ENOUGH or fit.certainty > CERTAIN:
                break
            if not (stage := self._trying([fit.quantile(0.2), fit.best, fit.quantile(0.8)])):
                break
        yield from self._confirmation(dial, fit)
        fit = self._fit(dial)
        self.likeliest = None if fit.hopeless else fit.best

    def _confirmation(self, dial: Dial, fit: Fit) -> Iterator[Stage]:
        """Luck may mislead the search, so a value that fails has one successor, or more games."""
        games = max(self._part, min(AMPLE_GAMES, 2 * self._part - self.played))
        value, batch = self._choose(dial, fit)
        if fit.hopeless:
            yield self._fixtures(batch, min(games, HOPELESS_GAMES))
            return
        yield self._fixtures(batch, games)
        fit = self._fit(dial)
        if self._is_shown_fair(batch) or fit.hopeless:
            return
        if fit.best != value:
            self.given_up[value] = batch
            self.confirming = None
            _, batch = self._choose(dial, fit)
        yield self._fixtures(batch, min(games, self.planned - self.played))

    def _choose(self, dial: Dial, fit: Fit) -> tuple[float, Batch]:
        while not (batch := self._batch_for(fit.best)):
            fit = self._fit(dial)
        self.best = fit.best
        self.confirming = batch
        self.doing = f"Confirming {dial.key} = {spelt(fit.best)} on fresh seeds"
        return fit.best, batch

    def _fit(self, dial: Dial) -> Fit:
        batches = [*self.tried.items(), *self.given_up.items()]
        if self.confirming and self.best is not None:
            batches.append((self.best, self.confirming))
        games_at: dict[float, list[Played]] = defaultdict(list)
        for value, batch in batches:
            if dial.low <= value <= dial.high:
                games_at[value] += batch.games
        records = {}
        for value, games in games_at.items():
            winners = [game.outcome.winner for game in games if game.outcome]
            decided = len(winners) - winners.count(None)
            records[value] = Record(winners.count(0), decided, len(games))
        return Fit(sorted({*dial.values, *records} - self._unplayable), records, dial.present)

    def _narrower(self, dial: Dial, fit: Fit) -> Dial | None:
        """A part of the range, in finer steps, if the share leaps from one step to the next."""
        if not dial.can_narrow or fit.error < NEAR_ENOUGH or fit.hopeless:
            return None
        low = max((value for value in self.tried if value < fit.quantile(0.02)), default=dial.low)
        high = min((value for value in self.tried if value > fit.quantile(0.98)), default=dial.high)
        narrower = dial.between(max(low, dial.low), min(high, dial.high))
        if (
            narrower.step < dial.step
            and fit.quantile(0.9) - fit.quantile(0.1) < FEW_STEPS * dial.step
        ):
            return narrower
        return None

    def _trying(self, values: Sequence[float]) -> list[Fixture]:
        """Nothing, once the search has spent its games."""
        assert self.dial
        games = min(GAMES_A_TRY, (self._part - self.played) // len(values))
        words = listed([spelt(value) for value in sorted(set(values))])
        self.doing = f"Trying {self.dial.key} = {words}"
        fixtures = []
        for value in values if games else ():
            if batch := self.tried.get(value) or self._batch_for(value):
                self.tried[value] = batch
                fixtures += self._fixtures(batch, games)
        return fixtures

    def _batch_for(self, value: float) -> Batch | None:
        """None if the scenario cannot be played so, as when two pieces would overlap."""
        assert self.dial
        try:
            scenario = changed_scenario(self.batches[0].scenario, [self.dial.setting(value)])
        except BadInput:
            self._unplayable.add(value)
            return None
        self.batches.append(batch := Batch(scenario, {self.dial.key: spelt(value)}))
        return batch

    def _fixtures(self, batch: Batch, games: int) -> list[Fixture]:
        variant = self.batches.index(batch)
        seeds = range(games // len(self.terms.seats))
        return [fixture for _ in seeds for fixture in self.on_fresh_seed(variant)]

    def confidence(self, batch: Batch) -> Confidence:
        """Fresh seeds are judged only at set numbers of games, unless it is stopped short."""
        if batch is not self.confirming:
            return Confidence()  # These only describe the search. No verdict rests on them.
        return self._at_the_end(batch) if self.finished else super().confidence(batch)

    def _at_the_end(self, batch: Batch) -> Confidence:
        return replace(super().confidence(batch), any_time=False)

    def share(self, batch: Batch) -> Share:
        return self.factors(batch).force.shares[0]

    @property
    def before(self) -> Batch:
        """The scenario as written. If that was chosen first, its fresh seeds say more of it."""
        present = self.dial.present if self.dial else None
        return self.batches[0] if present is None else self.given_up.get(present, self.batches[0])

    def _is_shown_fair(self, batch: Batch) -> bool:
        share = Factors(batch.scenario, batch.games, self._at_the_end(batch)).force.shares[0]
        return share.low >= 1 - LOPSIDED and share.high <= LOPSIDED

    @property
    def found(self) -> bool:
        """The fresh seeds show that neither force takes over 65% of the decided games."""
        return bool(self.finished and self.confirming and self._is_shown_fair(self.confirming))
