"""What a title or a line says about its role. Every word list that cutting relies on is here."""

import re

from .dates import find_date, without_date

# Names of the parts of one record, as opposed to names of subjects.
_PART = re.compile(
    r"(?:the |proposed |possible |potential |key |other |open |detailed |considered |rejected |root )?"
    r"(?:abstract|alternatives?|background|backwards? compatibility|cause|changelog|consequences?|context"
    r"|copyright|date|decisions?|decision (?:drivers|outcome)|details|drawbacks|fix|impact|implications?"
    r"|implementation|introduction|issues?|lesson|mistake|motivation|options|outcome|prevention|problem"
    r"|proposal|pros|rationale|reason(?:ing)?|references|result|rule|security considerations|solutions?"
    r"|specification|status|summary|symptoms?|trade-?offs?|unstable prefix|what happened|why|ideas"
    r"|how to apply|contexte|décisions?|conséquences|statut|leçon|problème|pourquoi|contexto|decisión"
    r"|decisão|estado|consecuencias|consequências|kontext|entscheidung|контекст|решение|статус"
    r"|背景|决策|决定|決定|理由|原因|影响|状态|问题|教训|결정|배경)"
    r"(?: (?:considered|details|statement|learned|made)|(?: and | & |/| / )[\w ]{1,30})?"
)
_DECISION = re.compile(r"(?:decision(?: outcome)?|décision|decisión|decisão|entscheidung|решение|决策|決定)")
_IDENTIFIER = re.compile(
    r"[\W_]{0,4}(?:[A-Z]{1,5}[-_ ]?\d{2,}|[A-Z]{1,5}-\d|[A-Z]\d+[.: ]"
    r"|(?i:lesson|decision|pattern|entry|adr|bug|issue|rule|learning) #?\d)"
)
_RECORD_NAME = re.compile(
    r"(?i)(?:adr|rfc|msc|eip|erc|pep|kep|bip|proposal)[-_ :#]{0,2}\d|\d{3,5}[-_. ](?!\d)"
)
_ADR_NAME = re.compile(r"(?i)adr[-_ :#]{0,2}\d")
_PLACEHOLDER = re.compile(
    r"(?i)^[\W_]{0,4}(?:yyyy-mm-dd|aaaa-mm-(?:jj|dd)|\[date\]|<date>|\{\{?date\}|[a-z]{1,5}-(?:xxx|nnn)\b)"
    r"|[—:–-] ?[<\[{]{1,2}(?:short |decision |lesson )?title[>\]}]{1,2}$"
    r"|^(?:<[\w ]{1,40}>|\{\{[^{}]{1,40}\}\}|\[[\w ]{0,20}(?:title|name|description|here)\])$"
)
_NOTHING = re.compile(
    r"(?i)[\W_]*+(?:(?:none|nothing|empty|tb[acd]|todo|n/a|aucune?|暂无|なし|no \w+(?: \w+)?(?= yet))"
    r"(?: (?:here|recorded|so far|yet))*[\W_]*+)?"
)
_GUIDE_TITLE = re.compile(
    r"(?i)(?:(?:entry|log|decision|lesson|pattern|adr) )?(?:format|template|example|usage|instructions|rules)"
    r"(?: for .{1,30})?|how to (?:use|add|write|update|record)\b.{0,30}|about(?: this \w+)?|purpose"
)
_CONTENTS_TITLE = re.compile(r"(?i)(?:table of )?contents|toc|sommaire|目录|目次")
_ABOUT_THE_FILE = re.compile(
    r"(?i)\bthis (?:file|log|document|page) (?:\w+ )?(?:is|records|tracks|contains|holds|lists|documents"
    r"|provides|captures|stores|logs)|\b(?:each|every|new|an|one|per|add|append) entr(?:y|ies)\b"
    r"|\bentries (?:go|below)|log of updates made|^format ?:|yyyy-mm-dd|newest (?:first|at|on)"
)
_ANCHOR_LINK = re.compile(r"\[[^\]]*+\]\(#[^)]*+\)")
_WORD = re.compile(r"[぀-ヿ一-鿿]{1,2}|[^\W\d_][\w'’./-]*+")
_TIME_WORDS = frozenset({"session", "week", "of", "on", "am", "pm", "utc", "t", "z", "day", "update", "log"})
_DECORATION = " \t*_`:：.#0123456789)"


def words(text: str) -> list[str]:
    """Return the first words of a text. Two Chinese or Japanese characters count as one."""
    return _WORD.findall(text[:200])


def bare(title: str) -> str:
    return title[:100].strip(_DECORATION).lower()


def is_part(title: str) -> bool:
    """Is this a name like Context or Rationale, which any record could use?"""
    return bool(_PART.fullmatch(bare(title)))


def is_decision(title: str) -> bool:
    return bool(_DECISION.fullmatch(bare(title)))


def is_stamped(title: str) -> bool:
    """Does the title carry a date or a serial number, as the entries of a log do?"""
    return bool(_IDENTIFIER.match(title) or find_date(title))


def is_only_a_date(title: str) -> bool:
    rest = without_date(title)
    return rest != title and all(word.lower().rstrip("0123456789") in _TIME_WORDS for word in words(rest))


def is_statement(title: str) -> bool:
    """Is the title long enough to say something, where a short one only names a category?"""
    return len(words(title.partition("(")[0])) >= 5 and not title.istitle()


def stands_alone(item: str) -> bool:
    """Would this list item mean something without its heading?"""
    return len(words(item)) >= 5 or "](" in item or item.rstrip("*").endswith((".", "。", "!"))


def names_a_record(name: str) -> bool:
    return bool(_RECORD_NAME.match(name))


def names_an_adr(name: str) -> bool:
    return bool(_ADR_NAME.match(name))


def is_placeholder(text: str) -> bool:
    return len(text) < 200 and bool(_PLACEHOLDER.search(text))


def says_nothing(text: str) -> bool:
    """Is this a lone bullet, `(none yet)`, an unfilled slot or a line of a table of contents?"""
    if len(text) >= 200:
        return False
    return bool(_NOTHING.fullmatch(text) or _ANCHOR_LINK.fullmatch(text)) or is_placeholder(text)


def is_about_the_file(text: str) -> bool:
    return bool(_ABOUT_THE_FILE.search(text[:400]))


def is_guide(title: str, lines: list[str], start: int, stop: int) -> bool:
    """Does this section explain or list the file's entries? `## Format` may also be a real subject."""
    name = bare(title)
    if _CONTENTS_TITLE.fullmatch(name):
        return True
    if not _GUIDE_TITLE.fullmatch(name):
        return False
    body = lines[start + 1 : stop]
    return name.endswith("template") or any(line.startswith("##") or is_about_the_file(line) for line in body)
