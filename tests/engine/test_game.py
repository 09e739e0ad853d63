from sim.engine.decisions import Able, Decision
from sim.engine.game import Game
from sim.engine.offers import Answer, Option
from sim.engine.parts import Part, Terrain
from sim.files.opening import open_game
from sim.files.scenarios import load_scenario
from sim.lab.games import pass_turns


def test_the_reason_for_passing_does_not_stick_to_a_later_event():
    game = open_game("tainted-copse", 1).game
    game.advance()
    game.answer(Answer(game.pending.passing.key), why="content")
    game.advance()
    assert not any(event.why for event in game.battle.events)


class Secret(Part):
    def as_seen_by(self, side):
        return Secret()


def test_what_is_cached_for_now_goes_when_any_part_changes_and_gives_no_secret_away():
    battle = Game.start(load_scenario("living-forest"), 1).battle
    model = battle.on_table()[0]
    assert battle.about(model, "x", lambda: 1) == battle.about(model, "x", lambda: 2) == 1
    assert battle.about(model.marked("imagined"), "x", lambda: 3) == 3
    twin = battle.copy()
    twin.record("test", "", Secret())
    assert twin.about(model, "x", lambda: 4) == 4
    assert twin.seen_by(0).about(model, "x", lambda: 6) == 6
    assert battle.about(model, "x", lambda: 7) == 1
    assert model in battle.side(model.side)
    battle.record("test", "", battle.clock.but(round=9))
    assert battle.about(model, "x", lambda: 5) == 5
    battle.record("test", "", model.but(where="casualty"))
    assert model.id not in [m.id for m in battle.side(model.side)]
    battle.revert()
    assert model in battle.side(model.side)


def test_what_is_cached_of_a_side_lasts_until_one_of_its_models_changes():
    battle = Game.start(load_scenario("living-forest"), 1).battle
    ours, theirs = battle.side(0)[0], battle.side(1)[0]
    assert battle.of_side(0, "x", lambda: 1) == 1
    battle.record("test", "", theirs.marked("weary"), battle.clock.but(round=9))
    twin = battle.copy()
    twin.record("test", "", ours.but(side=1))
    assert (battle.of_side(0, "x", lambda: 2), twin.of_side(0, "x", lambda: 3)) == (1, 3)
    assert ours.id in [model.id for model in twin.enemies(0)]
    twin.revert()
    assert (twin.side(0), twin.enemies(0)) == (battle.side(0), battle.enemies(0))


def test_a_menu_is_built_once_and_only_as_far_as_it_is_read():
    built = []

    def menu(model):
        for key in ("move", "run", "hide"):
            built.append(key)
            yield Option(key, key, key, barred="too near" * (key == "run"))

    decision = Decision(0, "move", "", models=["a1"], menu=menu)
    assert decision.offer("run", "a1") is None
    assert decision.accept(Answer("move", "a1")) == "move"
    assert built == ["move", "run"]
    assert [offer.key for offer in decision.open("a1")] == ["move", "hide"]
    assert [offer.key for offer in decision.shown("a1")] == built == ["move", "run", "hide"]


def test_only_the_models_asked_about_are_tested():
    models, tested = Game.start(load_scenario("living-forest"), 1).battle.on_table(), []
    able = Able(models, lambda model: tested.append(model.id) or model is not models[0])
    assert able and models[1].id in able and "nobody" not in able
    assert tested == [models[0].id, models[1].id]
    assert list(able) == [model.id for model in models[1:]] and len(tested) == len(models)


def test_terrain_of_long_ago_keeps_no_shapes_and_undo_still_finds_them():
    game = Game.start(load_scenario("living-forest"), 1)
    shapes = [piece.shape for piece in game.battle.terrain.values()]
    battle = pass_turns(game, 45).battle
    early = [c.before for e in battle.events[:50] for c in e.changes if c.before]
    assert [part for part in early if isinstance(part, Terrain)]
    assert not [part for part in early if "shape" in vars(part)]
    game.go_back(1)
    assert [piece.shape for piece in battle.terrain.values()] == shapes
