"""Where the targets of a past commit are today."""

from collections.abc import Iterable

from recall.code.checkout import Checkout
from recall.code.targets import join_target, split_target
from recall.project.git import git_paths

_RENAMES = ("diff-tree", "-r", "-z", "-M", "--name-status", "--diff-filter=R", "--relative")


def places_today(checkout: Checkout, commit: str, targets: Iterable[str]) -> dict[str, str]:
    """Those that are gone are left out."""
    places = {target: target for target in targets}
    missing = [target for target in places if not checkout.hashes([target])]
    words = (git_paths(checkout.project.root, *_RENAMES, commit, "HEAD") or []) if missing else []
    renamed = dict(zip(words[1::3], words[2::3], strict=True))
    for target in missing:
        path, symbol = split_target(target)
        followed = join_target(renamed.get(path, path), symbol)
        candidates = [followed] if checkout.hashes([followed]) else checkout.namesakes(target)
        if len(candidates) == 1:
            places[target] = candidates[0]
        else:
            del places[target]
    return places
