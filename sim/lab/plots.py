"""The report's plots, as images inside the page. Users' words stay out of them, in the HTML."""

from base64 import b64encode
from io import BytesIO

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, PowerNorm
from matplotlib.figure import Figure
from matplotlib.patches import Polygon
from matplotlib.ticker import MaxNLocator, PercentFormatter

from sim.lab.accounts import Account
from sim.lab.findings import Findings
from sim.lab.objectives import Objective
from sim.lab.played import Heat
from sim.render import theme


def colour_of(side: int | None) -> str:
    return "#8a919c" if side is None else "#" + bytes(theme.side_colour(side)).hex()


def shade_of(share: float | None) -> str:
    """For a cell of a grid: the colour of the force that leads, as deep as its lead."""
    if share is None:
        return "#ffffff"
    colour = theme.mix((255, 255, 255), theme.side_colour(int(share < 0.5)), 1.7 * abs(share - 0.5))
    return "#" + bytes(colour).hex()


def _axes(width: float, height: float) -> tuple[Figure, Axes]:
    figure = Figure((width, height), layout="constrained")
    return figure, figure.add_subplot()


def _image(figure: Figure) -> str:
    file = BytesIO()
    figure.savefig(file, format="png", dpi=130, metadata={"Software": None})
    return "data:image/png;base64," + b64encode(file.getvalue()).decode()


def lengths(found: Findings) -> str:
    """How many games ended in each round, by who won."""
    figure, axes = _axes(8, 2.4)
    rounds = list(found.lengths)
    below = np.zeros(len(found.lengths))
    for winner in (0, 1, None):
        games = [
            sum(o.rounds == n and o.winner == winner for _, o in found.finished) for n in rounds
        ]
        axes.bar(rounds, games, 0.8, below, color=colour_of(winner))
        below += games
    axes.set(xlabel="Last round", ylabel="Games", xlim=(0.4, max(rounds) + 0.6))
    axes.set_ylim(0, below.max() * 1.05)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.spines[["top", "right"]].set_visible(False)
    return _image(figure)


def settling(found: Findings) -> str:
    """The first force's share of the decided games, as they mount up."""
    figure, axes = _axes(8, 2.2)
    won = np.array([o.winner == 0 for _, o in found.finished if o.winner is not None])
    games = np.arange(1, len(won) + 1)
    axes.axhspan(0.35, 0.65, color="#e7f1e8")
    axes.axhline(0.5, color=colour_of(None), linewidth=0.8)
    axes.plot(games, won.cumsum() / games, color=colour_of(0))
    axes.set(xlabel="Decided games", ylim=(-0.02, 1.02))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.spines[["top", "right"]].set_visible(False)
    return _image(figure)


def curve(account: Account) -> str:
    """The first force's share at each value of a key, with its interval."""
    figure, axes = _axes(8, 2.8)
    axes.axhspan(0.35, 0.65, color="#e7f1e8")
    axes.axhline(0.5, color=colour_of(None), linewidth=0.8)
    for row in account.compared:
        if row.at is not None and row.share.of:
            colour = "#1c2026" if row.chosen else colour_of(0)
            width = 3 if row.chosen else 1.2
            axes.plot([row.at] * 2, [row.share.low, row.share.high], color=colour, linewidth=width)
            axes.plot(row.at, row.share.share, "D" if row.chosen else "o", color=colour)
    axes.set(ylim=(-0.03, 1.03))
    if all(row.at is None or row.at % 1 == 0 for row in account.compared):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    return _image(figure)


def holding(found: Findings, objective: Objective) -> str:
    """How often each force meets an objective as each round ends."""
    figure, axes = _axes(2.8, 1.6)
    rounds = np.arange(1, found.causes.usual_rounds + 1)
    for side in (0, 1):
        held = found.causes.held(objective, side)[: len(rounds)]
        axes.bar(rounds + 0.4 * side - 0.2, held, 0.4, color=colour_of(side))
    axes.set(ylim=(0, 1), xlim=(0.4, len(rounds) + 0.6), yticks=(0, 0.5, 1))
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.tick_params(labelsize=8)
    axes.spines[["top", "right"]].set_visible(False)
    return _image(figure)


def heat_map(found: Findings, heat: Heat, side: int) -> str:
    """Per game, on one scale for both forces, under the terrain as the file lays it."""
    width, depth = found.scenario.table
    games = len(found.finished)
    figure, axes = _axes(4.8, min(7.0, 3.8 * depth / width + 0.4))
    shades = LinearSegmentedColormap.from_list("", ["#ffffff", colour_of(side), "#1c1410"])
    image = axes.imshow(
        heat[side] / games,
        shades,
        PowerNorm(0.7, 0, max(1, heat.max()) / games),
        origin="lower",
        extent=(0, heat.shape[2], 0, heat.shape[1]),
    )
    for piece in found.scenario.terrain:
        if found.scenario.layout == "file" or piece.traits.fixed:
            axes.add_patch(Polygon(piece.shape.points, fill=False, color="#4b5560", linewidth=0.6))
    axes.set(xlim=(0, width), ylim=(0, depth))
    axes.tick_params(labelsize=8)
    figure.colorbar(image, shrink=0.8).ax.tick_params(labelsize=8)
    return _image(figure)
