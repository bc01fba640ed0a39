"""What a title or a line says about its role. Every word list that cutting relies on is here."""

import re
from functools import lru_cache

from .dates import find_date, without_date
from .fields import field

# Fields that describe a file when they stand above its entries.
FILE_LABELS = frozenset({"date", "status", "updated", "last updated", "created"})

# Names of the parts of one record, as opposed to names of subjects.
_PART = re.compile(
    r"(?:the |proposed |possible |potential |key |other |open |detailed |considered |rejected "
    r"|dismissed |root )?"
    r"(?:abstract|alternatives?|background|backwards? compatibility|cause|changelog|consequences?|context"
    r"|copyright|date|decisions?|decision (?:drivers|outcome)|details|drawbacks|fix|impact|implications?"
    r"|implementation|introduction|issues?|lesson|mistake|motivation|options|outcome|prevention|problem"
    r"|proposal|pros|rationale|reason(?:ing)?|references|result|rule|security considerations|solutions?"
    r"|specification|status|summary|symptoms?|trade-?offs?|unstable prefix|what happened|why|ideas"
    r"|how to apply|contexte|décisions?|conséquences|statut|leçon|problème|pourquoi|contexto|decisión"
    r"|decisão|estado|consecuencias|consequências|kontext|entscheidung|контекст|решение|статус"
    r"|[❌✅] (?:wrong|correct)|背景|决策|决定|決定|理由|原因|影响|状态|问题|教训|결정|배경)"
    r"(?: (?:considered|details|statement|learned|made|solutions)|(?: and | & |/| / )[\w ]{1,30})?"
)
_DECISION = re.compile(r"(?:decision(?: outcome)?|décision|decisión|decisão|entscheidung|решение|决策|決定)")
_IDENTIFIER = re.compile(
    r"[\W_]{0,4}(?:[A-Z]{1,5}[-_ ]?\d{2,}|[A-Z]{1,5}-\d|[A-Z]\d+[.: ]"
    r"|(?i:lesson|decision|pattern|entry|adr|bug|issue|rule|learning) #?\d)"
)
_RECORD_NAME = re.compile(
    r"(?i)(?:adr|rfc|msc|eip|erc|pep|kep|bip|proposal)[-_ :#]{0,2}\d|\d{3,5}[-_. ](?!\d)"
    r"|(?:post-?mortem|incident(?: report)?) ?[:—–]"
)
# The last word of a name such as "Build gotchas", or the word before "from" in "Lessons from shipping".
_LOG_NAME = re.compile(
    r"(?i)\W*+(?:[\w'’&/.-]++ ){0,3}?(?:lessons|learnings|learned|decisions|adrs|patterns|notes|entries|memory|memories"
    r"|mistakes|rules|gotchas|pitfalls|quirks|tips|tricks|things|errors|bugs|issues|fixes|requests|incidents|insights"
    r"|findings|facts|ideas|conventions|preferences|practices|postmortems|faq|til|todo|glossary|troubleshooting|knowledge"
    r"|(?:change|dev|work|mem|decision)?log|journal|diary|standup|(?:active|product|tech|project)?context|progress"
    r"|systempatterns|instructions|agents|claude|gemini|leçons|décisions|lecciones|decisiones|notas|lições|decisões"
    r"|aprendizados|entscheidungen|notizen|уроки|решения|заметки)"
    r"(?:\W*+$|,| [—–(&-]| (?:from|learn\w+|made|about|for|of|on|that|we|i|and|in|to|de|du|apprises|aprendidas)\b)"
    r"|.{0,12}(?:教训|教訓|经验|笔记|日志|记录|メモ|ログ|学び|교훈|메모)$"
)
_ADR_NAME = re.compile(r"(?i)adr[-_ :#]{0,2}\d")
_PLACEHOLDER = re.compile(
    r"(?i)[\W_]{0,4}(?:yyyy-mm-dd|aaaa-mm-(?:jj|dd)|\[date\]|<date>|\{\{?date\}|[a-z]{1,5}-(?:xxx|nnn)\b)"
    r"|[\W_]{0,4}[a-z]{1,5}-yyyymmdd|[<\[{](?:short|brief) (?:title|summary)[^\]>}]*+[\]>}]$"
    r"|(?:<[\w ]{1,40}>|\{\{[^{}]{1,40}\}\}|\[[\w ]{0,20}(?:title|name|description|here)\])$"
)
_TITLE_SLOT = re.compile(r"(?i)[—:–-] ?[<\[{]{1,2}(?:short |decision |lesson )?title[>\]}]{1,2}$")
_NOTHING = re.compile(
    r"(?i)[\W_]*+(?:(?:none|nothing|empty|tb[acd]|todo|n/a|aucune?|暂无|なし|no \w+(?: \w+)?(?= yet))"
    r"(?: (?:here|recorded|so far|yet))*[\W_]*+)?"
)
_GUIDE_TITLE = re.compile(
    r"(?i)(?:(?:entry|log|decision|lesson|pattern|adr) )?(?:format|template|example|usage|instructions|rules)"
    r"(?: for .{1,30})?|how to (?:use|add|write|update|record)\b.{0,30}|about(?: this \w+)?|purpose"
    r"|how (?:this|it|these)(?: \w+)? (?:works?|is used|is kept)|(?:using|maintaining|updating) this \w+"
    r"|read ?me(?: first)?|adding (?:an? |new )?(?:entr|lesson|note|decision)\w*"
)
_CONTENTS_TITLE = re.compile(
    r"(?i)(?:table of )?contents|toc|sommaire|目录|目次|legend|(?:status|priority) (?:definitions|legend)"
    r"|(?:条目|记录)格式|(?:状态|优先级)定义"
)
_ABOUT_THE_FILE = re.compile(
    r"(?i)\bthis (?:file|log|document|page) (?:\w+ )?(?:records|tracks|contains|holds|lists|documents"
    r"|provides|captures|stores|logs)|\bentries (?:go|below)|^format ?:|newest (?:first|at|on)"
    r"|^(?:add|append) (?:\w+ ){0,2}entr(?:y|ies)\b"
)
_ABOUT_ENTRIES = re.compile(r"(?i)\b(?:each|every|new|an|one|per|old) entr(?:y|ies)\b|yyyy-mm-dd|this file")
# These wait for prose that needs them, to spare most runs their compiling.
_POINTS_AT_ENTRIES = (
    r"(?i)\b(?:this (?:file|log|page|document|section|paragraph)|of entries|ce fichier|ci-dessous"
    r"|(?:listed|recorded|kept|logged|go|goes|are) (?:here|below)"
    r"|captured during|requested by (?:the )?user)\b|\bbelow\W*$"
)
_NAMES_A_COLLECTION = (
    r"(?i)\W*+(?:[\w'-]++ ){0,4}(?:lessons|learnings|decisions|patterns|notes|entries|memory|memories|mistakes|rules"
    r"|leçons|décisions)(?:\W*+$|,| (?:from|learn\w+|made|about|for|of|on|that|we|and|in|worth|to|log|de|du)\b)"
)
_ABOUT_NOTES = r"(?i)\b(?:each|every|new|one|per|old|add an?|keep) (?:bullet|lesson|learning|note|decision|heading)s?\b"
_PROCEDURE = r"(?i)\b(?:how to|steps|set ?up|install\w*|guide|runbook|procedure|checklist|deploy\w*|releas\w+)\b"
_TEMPLATE_WORD = r"(?:template|plantilla|mod[eè]l[eo]|vorlage|шаблон|テンプレート|模板|템플릿)"
_FORM = r"(?:m?adr|decision|record|lesson|post[ -]?mortem|incident|rfc)"
_TEMPLATE_NAME = rf"(?i)[\W\dx]*+(?:{_FORM}[\W\dx]*+)*{_TEMPLATE_WORD}\W*"
_TITLE_WORD = r"(?:title|titre|título|titel|タイトル|标题|제목)"
_UNFILLED_TITLE = (
    rf"(?i)[<\[{{][^\]>}}]*\b{_TITLE_WORD}[^\]>}}]*+[\]>}}]+$|(?:^|[:.—–-] )(?:short |decision )?{_TITLE_WORD}$"
)
_UNFILLED_LINE = (
    r"(?im)(?:^|[:*-] )[<\[{][^\n\]>}]{4,200}+[\]>}]+$|^(?:describe|explain|what is)\b|yyyy-mm-dd|proposed ?[|/]"
)
_CHOICES = r"[*\w ]{1,30}:\** [\w-]++(?: \| [\w-]++){2,}"
_ADVISES = r"(?i)\b(?:always|never|must|should|don['’]t|do not|avoid|because|jamais|toujours)\b"
_ASSERTS = r"(?i)\b(?:is|are|was|were|has|have|needs?|can|cannot|will|won['’]t)\b|^\W*+(?:no|use|run|keep|put)\b|`"
_REPORTS = r"(?i)\b(?:records|documents) that\b|(?<!format): +\w+ \w"
_SENTENCE_END = r"(?<=[.!?])\s+|(?<=。)|\n(?![a-z])"
_TEMPLATE_STAMP = re.compile(r"[^A-Za-z]*+Log of updates made(?: will be appended [\w ]+)?\.?")
_ANCHOR_LINK = re.compile(r"\[[^\]]*+\]\(#[^)]*+\)")
_WORD = re.compile(r"[぀-ヿ一-鿿]{1,2}|[^\W\d_][\w'’./-]*+")
_TIME_WORDS = frozenset({"session", "week", "of", "on", "am", "pm", "utc", "t", "z", "day", "update", "log"})
_DECORATION = " \t*_`:：.#0123456789)"


def words(text: str) -> list[str]:
    """Return the first words of a text. Two Chinese or Japanese characters count as one."""
    return _WORD.findall(text[:200])


@lru_cache(maxsize=8)  # Several rules ask about the same title in turn.
def bare(title: str) -> str:
    """Return a title without its numbering, emphasis and remark in brackets."""
    return title[:100].partition(" (")[0].strip(_DECORATION).lower()


def is_part(title: str) -> bool:
    """Is this a name like Context or Rationale, which any record could use?"""
    return bool(_PART.fullmatch(bare(title)))


def is_decision(title: str) -> bool:
    return bool(_DECISION.fullmatch(bare(title)))


def has_id(title: str) -> bool:
    return bool(_IDENTIFIER.match(title))


def is_stamped(title: str) -> bool:
    """Does the title carry a date or a serial number, as the entries of a log do?"""
    return has_id(title) or bool(find_date(title))


def names_an_entry(title: str) -> bool:
    """Is the title stamped or labelled (`Decision: ...`), and more than the date of a group?"""
    if is_stamped(title):
        return not is_only_a_date(title)
    labelled = field(title)
    return bool(labelled and labelled[1] and is_part(labelled[0]))


def is_only_a_date(title: str) -> bool:
    rest = without_date(title)
    found = _WORD.finditer(rest[:200])
    return rest != title and all(word[0].lower().rstrip("0123456789") in _TIME_WORDS for word in found)


def is_statement(title: str) -> bool:
    """Is the title long enough to say something, where a short one only names a category?"""
    return len(words(title.partition("(")[0])) >= 5 and not title.istitle()


def is_claim(title: str) -> bool:
    """Could the title be a lesson by itself? "What we chose instead" only announces one."""
    found = words(title.partition("(")[0])
    return len(found) >= 4 and not title.istitle() and not tells_a_story(title)


def tells_a_story(title: str) -> bool:
    """Is this a heading such as "What went well", which needs the document's subject?"""
    return bare(title).startswith(("what ", "why ", "when to ", "how ", "timeline", "action items"))


def stem(name: str) -> str:
    """Return the words of a file's name. A date keeps its hyphens."""
    return re.sub(r"_|(?<!\d)-|-(?!\d)", " ", name.rpartition(".")[0])


def names_a_log(name: str) -> bool:
    """Is this the name of a collection or of a day, as opposed to the name of a subject?"""
    return bool(_LOG_NAME.match(name[:200])) or is_only_a_date(name)


def names_one_subject(title: str) -> bool:
    """Would a list under this title be the steps or the reasons of one thing?"""
    return not names_a_log(title) and (is_statement(title) or bool(re.search(_PROCEDURE, title[:200])))


def is_template(name: str, title: str, body: str) -> bool:
    """Is this document a blank form? It takes two signs, of its name, its title and its lines."""
    is_named = bool(re.fullmatch(_TEMPLATE_NAME, stem(name)))
    is_untitled = bool(re.fullmatch(_TEMPLATE_NAME, title[:200]) or re.search(_UNFILLED_TITLE, title[:200]))
    if is_named and is_untitled:
        return True
    return (is_untitled or (is_named and not is_claim(title))) and bool(re.search(_UNFILLED_LINE, body[:5000]))


def stands_alone(item: str) -> bool:
    """Would this list item mean something without its heading?"""
    return len(words(item)) >= 5 or "](" in item or item.rstrip("*").endswith((".", "。", "!"))


def names_a_record(name: str) -> bool:
    return bool(_RECORD_NAME.match(name))


def names_an_adr(name: str) -> bool:
    return bool(_ADR_NAME.match(name))


def is_placeholder(text: str) -> bool:
    if len(text) >= 200:
        return False
    return bool(_PLACEHOLDER.match(text) or (text.endswith((">", "]", "}")) and _TITLE_SLOT.search(text)))


def says_nothing(text: str) -> bool:
    """Is this a lone bullet, `(none yet)`, an unfilled slot or a line of a table of contents?"""
    if len(text) >= 200:
        return False
    slots = (_NOTHING, _ANCHOR_LINK, _TEMPLATE_STAMP)
    return any(slot.fullmatch(text) for slot in slots) or is_placeholder(text)


def is_about_the_file(text: str) -> bool:
    return bool(_ABOUT_THE_FILE.search(text[:400]))


def is_about_entries(text: str) -> bool:
    """A weaker sign than `is_about_the_file`: a cache has entries too."""
    return is_about_the_file(text) or bool(_ABOUT_ENTRIES.search(text[:400]))


def announces(text: str) -> bool:
    """Does this sentence only describe the file or the collection that it stands in?"""
    text = text[:400]
    if is_about_the_file(text) or re.search(_POINTS_AT_ENTRIES, text):
        return not re.search(_REPORTS, text)
    if _TEMPLATE_STAMP.match(text) or says_nothing(text) or re.fullmatch(_CHOICES, text):
        return True
    return bool(re.match(_NAMES_A_COLLECTION, text)) and not re.search(_ADVISES, text) and not re.search(_ASSERTS, text)


def advises(text: str) -> bool:
    """Does this sentence lay down a rule, about something other than the file's entries?"""
    return bool(re.search(_ADVISES, text)) and not announces(text) and not re.search(r"(?i)\bentr(?:y|ies)\b", text)


def is_caption(text: str) -> bool:
    """Is this a line such as `**Backend**` or `Version: 2`, too slight to be an entry?"""
    return not stands_alone(text) and (text.startswith("**") or len(words(text)) < 2 or field(text) is not None)


def sentences(text: str) -> list[str]:
    return [sentence for piece in re.split(_SENTENCE_END, text) if (sentence := piece.strip())]


def leads_in(line: str) -> bool:
    return line.rstrip("* ").endswith((":", "："))


def is_example_line(line: str) -> bool:
    """Does this fenced line show how an entry is written?"""
    return line.startswith(("## ", "### ")) or is_placeholder(line)


def is_guide(title: str, lines: list[str], start: int, stop: int) -> bool:
    """Does this section explain or list the file's entries? `## Format` may also be a real subject."""
    name = bare(title)
    if _CONTENTS_TITLE.fullmatch(name):
        return True
    if not _GUIDE_TITLE.fullmatch(name):
        return False
    body = [line for line in lines[start + 1 : stop] if line]
    if name.endswith("template") or any(line.startswith("##") or is_about_entries(line) for line in body):
        return True
    return 2 * sum(bool(re.search(_ABOUT_NOTES, line[:400])) for line in body) >= max(len(body), 1)
