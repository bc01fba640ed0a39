from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.speed.measures import Row, Scale


def draw(rows: Sequence[Row], scales: Sequence[Scale], file: Path) -> None:
    figure = Figure(figsize=(12, 4), layout="constrained")
    targets, growth = figure.subplots(1, 2)
    judged = [(row, row.target) for row in reversed(rows) if row.target]
    bars = targets.barh(
        [row.measure.replace("`", "") for row, _ in judged],
        [row.ratio / target for row, target in judged],
        color=["#2a7f62" if row.ratio <= target else "#c0392b" for row, target in judged],
    )
    labels = [f"{row.ratio:.2f}× of {target:g}×" for row, target in judged]
    targets.bar_label(bars, labels, label_type="center", color="white", fontsize=9)
    targets.axvline(1, color="black", linewidth=1)
    targets.set(title="Share of the target used", xlim=(0, 1.25))
    series = [scale for scale in scales if scale.entries == scale.files * 500]
    for measure, label in (("build", "Full build"), ("edit", "Recall after an append"), ("cold", "Cold recall")):
        seconds = [getattr(scale, measure).seconds for scale in series]
        growth.loglog([scale.entries for scale in series], seconds, "o-", label=label)
    growth.set(title="Growth, at 500 entries a file", xlabel="entries", ylabel="seconds")
    growth.legend()
    figure.savefig(file, dpi=100)
