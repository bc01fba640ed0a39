"""Whether an entry says of itself that it no longer holds. The spellings are listed in docs/keeping.md."""

import re
from collections.abc import Iterator, Mapping

from indexer.entries import Ending

from .blocks import BLANK, CODE, COMMENT, H6, ROW, UNDERLINE, heading_text, scan
from .fields import DATE_LABELS, STATUS_LABELS, fields

# These are compiled on first use, since most entries have no status.
_REPLACED_BY = (
    r"(?:super[sc]eded|replaced|obsoleted)[ _-]?by|remplacée?s? par|(?:reemplazad|sustituid|substitu[ií]d)[oa] por"
    r"|(?:ersetzt|abgelöst) durch|vervangen door|sostituit[oa] da"
)
_SUPERSEDED = (
    rf"(?:{_REPLACED_BY}|super[sc]eded|replaced|remplacée?|supplantée?|(?:reemplazad|sustituid|substitu[ií]d|superad)[oa]"
    r"|ersetzt|abgelöst|vervangen|sostituit[oa]|замен[её]н[аоы]?|замещ[её]н[аоы]?)(?![^\W_])"
    r"|已?(?:被|由)[^，。,]{0,40}?(?:取代|替代|替换|替換)|已(?:取代|替代|替换|替換)\W*$"
    r"|(?:[^、。]{0,40}?(?:に|で|により|によって))?(?:置き?換え?(?:済|られ|\W*$))"
    r"|(?:[^.,]{0,40}?로 )?대체(?:됨|되었|\W*$)"
)
_RETIRED = (
    r"(?:rejected|declined|deprecated|obsoleted?|stale|retired|withdrawn|abandoned|outdated|revoked|reverted"
    r"|no longer (?:valid|applies|applicable)|rejetée?|refusée?|obsolète|dépréciée?|abandonnée?"
    r"|(?:rechazad|obsolet|deprecad|descartad|retirad|rejeitad|descontinuad)[oa]|abgelehnt|verworfen|veraltet"
    r"|отклон[её]н[ао]?|отмен[её]н[ао]?|устарел[ао]?|устаревш\w+)(?![^\W_])"
    r"|已?被?(?:拒绝|拒絕|否决|否決|弃用|棄用|废弃|廢棄|废止|过时|過時)|却下|廃止|非推奨|棄却|거부|거절|기각|폐기"
)
_IN_PART = r"(?i)\bin part\b|\bpart(?:ial)?ly\b|partiellement|parcialmente|teilweise|частично|部分|一部"
_ENDINGS = {
    Ending.SUPERSEDED: rf"(?i)[\W_]*+(?:{_SUPERSEDED})",
    Ending.RETIRED: rf"(?i)[\W_]*+(?:{_RETIRED})",
}
_SUCCESSOR_LABEL = rf"(?i){_REPLACED_BY}"
_NOTICE = r"(?i)[\W_]*+super[sc]eded by\W++(?:adr|rfc|\d)"
_NOTHING = r"(?i)[\W_]*+(?:(?:none|null|nil|n/?a|no|false|nothing|not|tbd|aucune?|ninguno)\b.*)?$"
_PLACEHOLDER = r"(?i)\{.*\}|<[^>/]*>$|\bx{3,}\b|\bn{3,}\b"
_STRUCK = r"~~.*?~~|<(s|del|strike)>.*?</\1>"
_LATER_STEP = r"→|->|=>|[,;.] (?:now |then |later )?(?=(?i:super[sc]eded by))|\((?=(?i:super[sc]eded by))"
# A tag opens or ends the title. In "Replace the (deprecated) linker" the word is about something else.
_TITLE_TAG = (
    r"(?:\[?[A-Z]{0,5}[\d\W]*?)[\[(【]([^\[\]()【】]{2,70})[\])】](?!\()|.*[\[(【]([^\[\]()【】]{2,70})[\])】]\W*$"
)
_SHOUTED = r"[\d\W]*+([A-Z]{5,12})\** ?[:—–]"
_TITLE_SIGN = re.compile(r"[\[(【]|[A-Z]{5}")
_SIGNS = (*STATUS_LABELS, "eded", "replaced", "obsoleted", " par", " por", "durch", " door", "sostitu")


def own_status(title: str, body: str, found: str, front: Mapping[str, str]) -> tuple[str, Ending | None]:
    """The status to show, and the ending that it means. `found` is the first status that cutting came upon."""
    if not (found or front or _TITLE_SIGN.search(title) or _may_state(body)):
        return "", None
    is_tag = bool(found) and found in title and found not in body and found not in front.values()
    stated = [*_in_frontmatter(front), *_in_title(title), *_in_body(body)]
    if found and (not is_tag or ending_of(found) is Ending.SUPERSEDED):
        stated.insert(0, found)
    for ending in Ending:
        for status in stated:
            if ending_of(status) is ending:
                return " ".join(re.sub(_STRUCK, "", status).replace("**", "").split()), ending
    return found, None


def ending_of(status: str) -> Ending | None:
    latest = re.split(_LATER_STEP, re.sub(_STRUCK, "", status[:300]))[-1]
    if re.search(_IN_PART, latest[:40]):
        return None
    return next((ending for ending, words in _ENDINGS.items() if re.match(words, latest)), None)


def _in_frontmatter(front: Mapping[str, str]) -> Iterator[str]:
    for key, value in front.items():
        label, value = key.lower(), re.sub(r"(?:^| )# .*", "", value)
        if label in STATUS_LABELS:
            yield value
        elif value.lower() in ("true", "yes") and label in ("deprecated", "obsolete", "superseded", "retired"):
            yield label
        else:
            yield from _successor(label, value)


def _in_title(title: str) -> Iterator[str]:
    if tag := re.match(_TITLE_TAG, title[:300]) or re.match(_SHOUTED, title):
        words = tag[tag.lastindex or 0]
        if " " not in words or re.match(_SUCCESSOR_LABEL, words):  # "(stale reads)" is a subject.
            yield words


def _may_state(body: str) -> bool:
    """Most bodies are ruled out here: a status takes a field, a row, a heading or a notice, and one of its words."""
    lowered = body.lower()
    has_form = ":" in body or "：" in body or "|" in body or "#" in body or "\n--" in body or "\n==" in body
    return (has_form or "eded" in lowered) and any(map(lowered.__contains__, _SIGNS))


def _in_body(body: str) -> Iterator[str]:
    """Its first status, as a field, a table's row or a section, and whatever names a successor."""
    if not _may_state(body):
        return
    lines = body.split("\n")
    section, has_status, is_opening = "", False, True
    for index, (line, kind) in enumerate(zip(lines, scan(lines), strict=True)):
        if kind in (BLANK, CODE, COMMENT, UNDERLINE):
            continue
        if kind <= H6:
            line = heading_text(line)
            section, is_opening = _label(line), False
            if section in STATUS_LABELS and has_status:
                section = ""
        elif section in STATUS_LABELS:
            # Below the status itself, a sentence such as "Rejected options are listed below" is only prose.
            if not has_status or (
                re.search(_SUCCESSOR_LABEL, line) and not re.match(_NOTHING, line.rpartition(":")[2])
            ):
                yield re.sub(r"^\W*\d{4}-\d\d-\d\d", "", line) if "[ ]" not in line else ""
            elif len(line.split()) <= 3 and ":" not in line and not line.startswith(("- ", "* ", "|")):
                yield line
            has_status = True
        elif re.fullmatch(_SUCCESSOR_LABEL, section):
            yield from _successor(section, line)
        elif is_opening and re.match(_NOTICE, line) and not re.search(_PLACEHOLDER, line):
            yield line
        for label, value in _cells(lines, index) if kind == ROW else fields(line.replace(" :", ":")):
            if label in STATUS_LABELS and not has_status:
                has_status = True
                yield value
            elif is_opening or section in STATUS_LABELS or label.startswith("super"):
                yield from _successor(label, value)


def _cells(lines: list[str], index: int) -> list[tuple[str, str]]:
    """A table of fields has a label and a value in each row, or else one row of labels over one of values."""
    rows = [line.strip().strip("|").split("|") for line in lines[index : index + 4] if line.lstrip().startswith("|")]
    is_header = len(rows) > 1 and not "".join(rows[1]).strip(" :-")
    pairs = [(rows[0][0], rows[0][1])] if len(rows[0]) == 2 else []
    # A table of options may have a Status column too.
    is_about_entry = _label(rows[0][0]) in STATUS_LABELS or any(_label(cell) in DATE_LABELS for cell in rows[0])
    if is_header and is_about_entry and len(rows) == 3 and not (pairs and ending_of(pairs[0][1])):
        pairs = list(zip(rows[0], rows[2], strict=False))
    elif is_header:
        pairs = [pair for pair in pairs if _label(pair[0]) in STATUS_LABELS]
    return [(_label(label), value.strip()) for label, value in pairs]


def _successor(label: str, value: str) -> Iterator[str]:
    if re.fullmatch(_SUCCESSOR_LABEL, label) and not re.match(_NOTHING, value) and not re.search(_PLACEHOLDER, value):
        yield f"Superseded by {value}"


def _label(text: str) -> str:
    return text.strip(" \t*_`:：").lower()
