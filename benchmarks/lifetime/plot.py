"""The share of receipts that still count, against the commits since their fix."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from benchmarks.lifetime.replay import History, distances_up_to


def draw(histories: Sequence[History], horizon: int, file: Path) -> None:
    fixes = [fix for history in histories for fix in history.fixes]
    distances = distances_up_to(horizon)
    figure = Figure(figsize=(8, 4.2), dpi=120, layout="constrained")
    axes = figure.subplots()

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

    names = " and ".join(history.name for history in histories)
    axes.set_title(f"Receipts of {len(fixes)} fixes in {names}", loc="left", pad=12)
    axes.set(xlabel="Commits since the fix", ylabel="Still eligible", xlim=(0, horizon), ylim=(0, 1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.25)
    figure.savefig(file)
