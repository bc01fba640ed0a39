"""Which entries a later entry, or their own status, has replaced or retired."""

from collections.abc import Collection, Sequence

from indexer.corpus import Corpus
from indexer.entries import Ending, Entry, former_ids

UPKEEP = "upkeep"  # The type of the notes that `consolidate` appends.


def link_to(entry: Entry) -> str:
    return f"{entry.id}:{entry.body_hash}" if entry.body_hash else entry.id


def links_to(later: Entry, ids: Collection[str]) -> bool:
    """Whether it names one of these ids itself, and does not only reach that entry by its body."""
    return any(link.partition(":")[0] in ids for link in later.supersedes)


def is_retired(entry: Entry, replaced_by: Sequence[str]) -> bool:
    """For an entry that `successors` lists: whether it ended with nothing in its place."""
    return not replaced_by and entry.ending != Ending.SUPERSEDED


def successors(corpus: Corpus, entries: Sequence[Entry]) -> dict[str, list[str]]:
    """For each replaced or retired entry's id, the ids of what replaced it: none, if only its status says so."""
    replaced: dict[str, list[str]] = {entry.id: [] for entry in entries if entry.ending}
    by_id = {old: entry for entry in entries for old in former_ids(entry)} | {entry.id: entry for entry in entries}
    by_body: dict[str, list[Entry]] = {}
    for entry in entries:
        by_body.setdefault(entry.body_hash, []).append(entry)
    later = corpus.find("supersedes", [*by_id, *filter(None, by_body)])
    linked = {link.partition(":")[0] for successor in later for link in successor.supersedes}
    elsewhere = {entry.id for entry in corpus.find("id", linked - by_id.keys())}
    for successor in later:
        if successor.type == UPKEEP and corpus.find("supersedes", [successor.id]):
            continue  # It was undone.
        for link in successor.supersedes:
            old_id, _, body_hash = link.partition(":")
            if old_id in by_id:
                old = [by_id[old_id]]
            elif body_hash and old_id not in elsewhere:  # Its heading, and so its id, has changed.
                old = by_body.get(body_hash, [])
            else:
                continue
            for entry in old:
                if entry.id != successor.id:
                    replaced.setdefault(entry.id, []).append(successor.id)
    return replaced
