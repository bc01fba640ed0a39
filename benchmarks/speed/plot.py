from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.speed.measures import Scale


def draw(scales: Sequence[Scale], file: Path) -> None:
    figure = Figure(figsize=(7, 4), layout="constrained")
    growth = figure.subplots()
    series = [scale for scale in scales if scale.entries == scale.files * 500]
    for measure, label in (("build", "Full build"), ("edit", "Recall after an append"), ("cold", "Cold recall")):
        seconds = [getattr(scale, measure).seconds for scale in series]
        growth.loglog([scale.entries for scale in series], seconds, "o-", label=label)
    growth.set(title="Growth, at 500 entries a file", xlabel="entries", ylabel="seconds")
    growth.legend()
    figure.savefig(file, dpi=100)
