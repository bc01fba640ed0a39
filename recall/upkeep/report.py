"""The health report as one HTML page, with no script and nothing to fetch."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from indexer.base.text import clip
from recall.project.times import today
from recall.theme import themed_environment
from recall.upkeep.health import Health, Judged
from scanner.cards import Card
from scanner.portfolio import standing as card_standing


def render_report(name: str, health: Health, judged: Judged, cards: Sequence[Card]) -> str:
    return (
        themed_environment("recall.upkeep", ".")
        .get_template("report.html")
        .render(
            name=name,
            today=today(),
            by_size=_by_size,
            counts=health.counts,
            findings=_grouped((finding.kind, (finding.message, finding.remedy)) for finding in health.findings),
            entries=_grouped(
                (standing.label, (clip(entry.title, 200), entry.id, f"{entry.file}:{entry.line}"))
                for entry, standing in judged
            ),
            stacks=_grouped(
                (stack, (card.name,)) for card in cards for stack in _stack(card) or [card.stack or "Unknown"]
            ),
            projects=_grouped((card_standing(card), (card.name, ", ".join(_stack(card)), card.path)) for card in cards),
        )
    )


def _by_size(groups: dict[str, list[Sequence[str]]]) -> list[tuple[str, int]]:
    return sorted(((label, len(rows)) for label, rows in groups.items()), key=lambda pair: -pair[1])


def _stack(card: Card) -> list[str]:
    return list(dict.fromkeys([*card.languages, *card.frameworks]))


def _grouped(pairs: Iterable[tuple[str, Sequence[str]]]) -> dict[str, list[Sequence[str]]]:
    groups = defaultdict(list)
    for key, row in pairs:
        groups[key].append(row)
    return groups
