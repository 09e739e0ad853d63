"""Small Warcry tables, with fighters where a test wants them and the combat phase under way."""

from sim.engine.game import Game
from sim.engine.offers import Answer
from sim.engine.parts import Clock
from sim.geometry.plane import MM
from sim.systems.warcry.activation import Activate
from sim.systems.warcry.state import Hand
from tests.tables import piece, rectangle, rolling, running, scenario_of

R = 0.5
"""Every base here is an inch across."""
BASE = f"{2 * R / MM}mm"


def weapon(attacks=2, strength=3, damage=1, critical=3, **more):
    return {
        "attacks": attacks,
        "strength": strength,
        "damage": damage,
        "critical": critical,
        **more,
    }


def man(at, z=0, weapons=None, **more):
    entry = {"move": 4, "toughness": 3, "wounds": 20, "points": 100, "base": BASE, **more}
    return at, z, {"weapons": weapons or [weapon()], **entry}


def part(box, top, *types, bottom=0):
    return {"outline": rectangle(*box), "top": top, "bottom": bottom, "types": list(types)}


def block(id, box, top, *types, bottom=0):
    types = types or ("obstacle", "platform")
    return {"id": id, "kind": "ruin", "parts": [part(box, top, *types, bottom=bottom)]}


def feature(id, name, at, facing=0):
    return {"id": id, "feature": name, "at": list(at), "facing": facing}


HIT = "attack b1 1"
TOWER = block("tower", (10, 8, 14, 12), 2)
PYLON = feature("pylon", "starfire-pylon", (10, 10))
POOL = piece("pool", "swamp", [12.6, 5, 18, 13])
WEST, EAST = block("west", (4, 8, 8, 12), 2.5), block("east", (12, 8, 16, 12), 2.5)
SPAN = [WEST, feature("ropes", "rope-bridge", (10, 10), 90), EAST]


def scenario(ours=None, theirs=None, terrain=(), warcry=None, scales=None, **more):
    forces = [
        {
            "roster": {
                "name": name,
                "fighters": [
                    {"name": f"{name}{n}", **m[2]} for n, m in enumerate(men or [man(None)], 1)
                ],
            }
        }
        for name, men in (("A", ours), ("B", theirs))
    ]
    rules = {"warcry": warcry or {}, "sundered-scales": scales or {}, **more.pop("rules", {})}
    return scenario_of(
        system="warcry", table=[30, 22], rules=rules, forces=forces, terrain=list(terrain), **more
    )


def table(ours, theirs=None, terrain=(), sets=(), round=1, alert=False, **more):
    """Side 0 is about to activate. Unless `alert`, the enemy has activated, and cannot react."""
    theirs = theirs or [man((29, 21))]
    battle = Game.start(scenario(ours, theirs, terrain, **more), 0).battle
    for side, men in enumerate((ours, theirs)):
        for model, (at, z, _) in zip(battle.force(side), men, strict=True):
            placed = model.moved(at).but(z=float(z))
            battle.note("", placed.marked("activated", side and not alert))
    battle.note("", Clock(round=round), Hand(tuple(sets), id="0"))
    return play(battle, Activate(0))


def play(battle, *steps, dice=()):
    game = running(battle, *steps)
    with rolling(game, *dice):
        game.advance()
    return game


def do(game, offer, *dice, model="a1", **more):
    """Take up an offer, which with all that follows must use exactly these dice."""
    with rolling(game, *dice):
        game.answer(Answer(offer, None if game.pending.offer(offer) else model, **more))
        game.advance()
    return game.battle


def go(game, to, *dice, z=0, model="a1", key="move"):
    """Move by the route that a drag would find."""
    offer = game.pending.offer(key, model)
    answer = offer.answer(offer.ways.to((*to, z)))
    return do(game, key, *dice, model=model, path=answer.path, heights=answer.heights)


def reaches(game, to, z=0, model="a1"):
    return game.pending.offer("move", model).ways.to((*to, z)) is not None


def offered(game, model="a1"):
    return [offer.key for offer in game.pending.open(model)]


def lost(battle, id):
    model = battle.models[id]
    return model.profile.wounds - model.wounds
