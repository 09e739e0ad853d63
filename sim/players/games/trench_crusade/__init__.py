"""How the computer plays Trench Crusade.

`tactics.py` routes each question. For an activation, `choosing.py` picks the model, `scene.py`
values every model on the table, `ends.py` lists the spots that the chosen one could reach,
`survey.py` scores those, and `activation.py` puts its moves and attacks in order.

These words recur, here and in `assets/plans/weights/trench-crusade.toml`. Worths are in average
models.

    stake   What Out of Action, Down or Blood on a model would cost its side
    errand  What its side would lose if it could not move a marker
    ward    What its side would lose if it no longer guarded or carried a marker
    role    What its side would lose if it no longer held a place
    pull    What it may gain by moving one marker
    end     A spot where its move could end
    team    0 for the side that is thinking, and 1 for its enemy
"""

from sim.players.games.trench_crusade.tactics import TrenchCrusade

TACTICS = TrenchCrusade()
