"""The share of receipts that still count, against the commits since their fix."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from benchmarks.lifetime.measures import TITLES, UNITS, distances_up_to
from benchmarks.lifetime.results import Fix, History


def draw(histories: Sequence[History], horizon: int, file: Path) -> None:
    figure = Figure(figsize=(11, 4.2), dpi=110, layout="constrained")
    names = " and ".join(dict.fromkeys(history.name for history in histories))
    figure.suptitle(f"Receipts in {names}", x=0.01, ha="left")
    for axes, measure in zip(figure.subplots(1, len(TITLES)), TITLES, strict=True):
        fixes = [fix for history in histories if history.measure == measure for fix in history.fixes]
        axes.set_title(f"{TITLES[measure]} ({len(fixes)})", loc="left", pad=12)
        axes.set(xlabel=f"{UNITS[measure].capitalize()} since", ylabel="Still eligible", xlim=(0, horizon), ylim=(0, 1))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", alpha=0.25)
        if fixes:
            _draw_lives(axes, fixes, horizon)
    figure.savefig(file)


def _draw_lives(axes: Axes, fixes: Sequence[Fix], horizon: int) -> None:
    distances = distances_up_to(horizon)

    def label(text: str, share: float, colour: str) -> None:
        place = {"xytext": (9, 0), "textcoords": "offset points", "va": "center"}
        axes.annotate(f"{share:.0%}  {text}", (horizon, share), color=colour, **place)  # type: ignore[arg-type]

    for text, colour, lives in (
        ("symbols, unaided", "#0072b2", [fix.eligible for fix in fixes]),
        ("whole files", "#666666", [fix.files_unchanged for fix in fixes]),
    ):
        shares = [sum(life[distance] for life in lives) / len(fixes) for distance in distances]
        axes.plot([0, *distances], [1, *shares], "o-", color=colour, markersize=4, clip_on=False)
        label(text, shares[-1], colour)
    unaided = sum(fix.eligible[horizon] for fix in fixes) / len(fixes)
    renewed = sum(fix.eligible_after_recheck for fix in fixes) / len(fixes)
    axes.plot([horizon, horizon], [unaided, renewed], ":D", color="#007a58", markevery=[1], clip_on=False)
    label("after mem recheck", renewed, "#007a58")
