"""How many entries wait for a recheck, whether or not today's change touches them."""

from collections.abc import Sequence

from indexer.base.storage import is_settled, load_cached, save_cached, signature_at
from recall.entries.view import View
from recall.evidence import has_receipts
from recall.evidence.advice import is_cautioned
from recall.evidence.ledger import Ledger
from recall.project.root import EVIDENCE, OUTCOMES

_CACHE_VERSION = 1
_MOST_IN_A_HURRY = 1500  # Judging more receipts than this would use up much of a hook's time.


def count_stale(view: View, ledger: Ledger, commit: str, changed: Sequence[str]) -> int:
    """The answer is kept for as long as the commit, the changed files, the memory and its records stay as they are."""
    if not has_receipts(view.project):
        return 0
    signatures = [signature_at(f"{view.project.root}/{path}") for path in (EVIDENCE, OUTCOMES, *changed)]
    signatures += [file.signature for file in view.files]
    state, cache = (_CACHE_VERSION, commit, list(changed), signatures), view.project.cache / "stale"
    count: int | None = load_cached(cache, state) if commit else None
    if count is None:
        if view.hurried and len(ledger.local.ids()) > _MOST_IN_A_HURRY:
            return 0
        proved = list(dict.fromkeys(ledger.entries_of(list(ledger.receipts.values()))))
        count = sum(map(is_cautioned, ledger.standings(proved)))
        if commit and all(is_settled(signed) for signed in signatures if signed):
            save_cached(cache, state, count)
    return count
