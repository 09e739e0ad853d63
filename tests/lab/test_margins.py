from random import Random

import pytest

from sim.lab.margins import Share, Shift
from sim.lab.verdict import judge


def share(count, of):
    return Share.among((seed, seed < count) for seed in range(of))


@pytest.mark.parametrize(
    ("count", "of", "low", "high"),
    [(50, 100, 0.4038, 0.5962), (0, 10, 0, 0.2775), (10, 10, 0.7225, 1), (0, 0, 0, 1)],
)
def test_a_share_has_wilsons_interval(count, of, low, high):
    found = share(count, of)
    assert (found.low, found.high) == pytest.approx((low, high), abs=1e-4)


def test_a_rare_thing_keeps_its_margin():
    assert str(share(1, 400)) == "0.25% (0.04% to 1.40%)"
    assert str(share(399, 400)) == "99.75% (98.60% to 99.96%)"


def test_two_games_that_always_end_alike_count_as_one():
    twice = Share.among((seed, seed < 30) for seed in range(50) for _ in range(2))
    assert (twice.count, twice.of, twice.interval) == (60, 100, share(30, 50).interval)


def test_intervals_hold_the_truth_about_nineteen_times_in_twenty():
    rng, shares, shifts = Random(1), 0, 0
    for _ in range(1000):
        luck = [(seed, rng.random()) for seed in range(40)]
        echoed = [(seed, n if rng.random() < 0.6 else rng.random()) for seed, n in luck]
        found = Share.among((seed, n < 0.6) for seed, n in luck + echoed)
        shift = Shift.of(
            [(b < 0.6) - (a < 0.5) for (_, a), (_, b) in zip(luck, echoed, strict=True)]
        )
        shares += found.low <= 0.6 <= found.high
        shifts += shift.low <= 0.1 <= shift.high
    assert 925 <= shares <= 980
    assert 925 <= shifts <= 980


def test_a_few_games_prove_no_change_either_way():
    assert not Shift.of([1, 1]).clear
    assert Shift.of([0, 0, 0]).high > 0.3
    assert Shift.of([1] * 8).clear


@pytest.mark.parametrize(
    ("wins", "of", "word"),
    [(80, 100, "unfair"), (20, 100, "unfair"), (58, 100, "unclear"), (600, 1000, "leaning"),
     (52, 100, "fair"), (3, 3, "unclear"), (0, 0, "unclear")],
)  # fmt: skip
def test_the_verdict_says_no_more_than_the_games_show(wins, of, word):
    assert judge("AB", ["quick"] * 2, [share(wins, of), share(of - wins, of)], {}).word == word


def test_the_verdict_names_unlike_players_and_a_lopsided_first_turn():
    wins = [share(50, 100)] * 2
    assert judge("AB", ["quick", "random"], wins, {}).word == "players"
    text = judge("AB", ["quick"] * 2, wins, {"going first": share(90, 100)}, errors=2).text
    assert "going first takes 90%" in text
    assert "2 games that crashed" in text
