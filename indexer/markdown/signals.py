"""What a title or a line says about its role. Every word list that cutting relies on is here."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from .dates import find_date, without_date
from .fields import field


def _sign(pattern: str, reach: int = 400) -> Callable[[str], bool]:
    """Look for `pattern` near the start of a text. It is compiled on first use, since most runs need few signs."""
    compiled = cache(lambda: re.compile(pattern, re.IGNORECASE).search)
    return lambda text: compiled()(text, 0, reach) is not None


def _heading(pattern: str) -> Callable[[str], bool]:
    """Compare a whole title with `pattern`, leaving aside its decoration."""
    compiled = cache(lambda: re.compile(pattern).fullmatch)
    return lambda title: compiled()(bare(title)) is not None


# A name like Context or Rationale, which any record could use.
is_part = _heading(
    r"(?:the |proposed |possible |potential |key |other |open |detailed |considered |rejected |dismissed |root )?"
    r"(?:abstract|alternatives?|background|backwards? compatibility|cause|changelog|consequences?|context"
    r"|copyright|date|decisions?|decision (?:drivers|outcome)|details|drawbacks|fix|impact|implications?"
    r"|implementation|introduction|issues?|lesson|mistake|motivation|options|outcome|prevention|problem"
    r"|proposal|pros|rationale|reason(?:ing)?|references|result|rule|security considerations|solutions?"
    r"|specification|status|summary|symptoms?|trade-?offs?|unstable prefix|what happened|why|ideas|takeaway"
    r"|how to apply|correction|contexte|décisions?|conséquences|statut|leçon|problème|pourquoi|contexto|decisión"
    r"|decisão|estado|consecuencias|consequências|kontext|entscheidung|контекст|решение|статус"
    r"|(?:[❌✅] )?(?:wrong|correct)|背景|决策|决定|決定|理由|原因|影响|状态|问题|教训|결정|배경)"
    r"(?: (?:considered|details|statement|learned|made|solutions)|(?: and | & |/| / )[\w ]{1,30})?"
)
is_decision = _heading("decision(?: outcome)?|décision|decisión|decisão|entscheidung|решение|决策|決定")
tells_a_story = _heading("(?:what |why |when to |how |timeline|action items).*")  # It needs the document's subject.
has_id = _sign(
    r"^[\W_]{0,4}(?:(?-i:[A-Z]{1,5}[-_ ]?\d{2,}|[A-Z]{1,5}-\d|[A-Z]\d+[.: ])"
    r"|(?:lesson|decision|pattern|entry|adr|bug|issue|rule|learning) #?\d)"
)
_has_a_number = _sign(r"^[\W_]{0,4}(?:\d{1,3}[.)] |\w+ #\d+:)")
names_an_adr = _sign(r"^adr[-_ :#]{0,2}\d")
names_a_record = _sign(
    r"^(?:(?:adr|rfc|msc|eip|erc|pep|kep|bip|proposal)[-_ :#]{0,2}\d|\d{3,5}[-_. ](?!\d)"
    r"|(?:post-?mortem|incident(?: report)?) ?[:—–])"
)
# The last word of a name such as "Build gotchas", or the word before "from" in "Lessons from shipping".
_names_a_log = _sign(
    r"^\W*+(?:[\w'’&/.-]++ ){0,3}?(?:lessons|learnings|learned|decisions|adrs|patterns|notes|entries|memory|memories"
    r"|mistakes|rules|gotchas|pitfalls|quirks|tips|tricks|things|errors|bugs|issues|fixes|requests|incidents|insights"
    r"|findings|facts|ideas|conventions|preferences|practices|postmortems|faq|til|todo|glossary|troubleshooting"
    r"|knowledge|(?:change|dev|work|mem|decision)?log|journal|diary|standup|(?:active|product|tech|project)?context"
    r"|progress|systempatterns|instructions|agents|claude|gemini|leçons|décisions|lecciones|decisiones|notas|lições"
    r"|decisões|aprendizados|entscheidungen|notizen|уроки|решения|заметки)"
    r"(?:\W*+$|,| [—–(&-]| (?:from|learn\w+|made|about|for|of|on|that|we|i|and|in|to|de|du|apprises|aprendidas)\b)"
    r"|^.{0,12}(?:教训|教訓|经验|笔记|日志|记录|メモ|ログ|学び|교훈|메모)$"
)
_names_steps = _sign(r"\b(?:how to|steps|set ?up|install\w*|guide|runbook|procedure|checklist|deploy\w*|releas\w+)\b")
names_a_guide = _heading(
    r"(?:(?:entry|log|decision|lesson|pattern|adr) )?(?:format|template|skeleton|example|usage|instructions|rules)"
    r"(?: for .{1,30})?|how to (?:use|add|write|update|record)\b.{0,30}|about(?: this \w+)?|purpose"
    r"|how (?:this|it|these)(?: \w+)? (?:works?|is used|is kept)|(?:using|maintaining|updating) this \w+"
    r"|read ?me(?: first)?|adding (?:an? |new )?(?:entr|lesson|note|decision)\w*"
)
names_contents = _heading(
    r"(?:table of )?contents|toc|sommaire|目录|目次|legend|(?:status|priority) (?:definitions|legend)"
    r"|(?:条目|记录)格式|(?:状态|优先级)定义"
)
names_a_legend = _heading(
    r"(?:(?:valid|entry|error|learning) )?(?:status(?:es)?|priorit(?:y|ies)|severit(?:y|ies)|categor(?:y|ies)|areas?"
    r"|types?|tags?)(?: (?:definitions|levels|values|key|guide|tags))?|(?:分类|类别|状态|优先级)(?:说明)?"
)

# Blank forms, and lines such as a lone bullet, `(none yet)` or a link in a table of contents.
_SLOT = (
    r"[\W_]{0,4}(?:yyyy-mm-dd|aaaa-mm-(?:jj|dd)|\[date\]|<date>|\{\{?date\}|[a-z]{1,5}-(?:xxx\b|nnn\b|yyyymmdd))"
    r"|[<\[{](?:short|brief) (?:title|summary)[^\]>}]*+[\]>}]$"
    r"|(?:<[\w ]{1,40}>|\{\{[^{}]{1,40}\}\}|\[[\w ]{0,20}(?:title|name|description|here)\])$"
    r"|(?=.*+(?<=[>\]}])).*[—:–-] ?[<\[{]{1,2}(?:short |decision |lesson )?title[>\]}]{1,2}$"
)
is_placeholder = _sign(rf"^(?!.{{200}})(?:{_SLOT})")
says_nothing = _sign(
    rf"^(?!.{{200}})(?:{_SLOT}|\[[^\]]*+\]\(#[^)]*+\)$|[*_]\((?:to be )?(?:filled in|populated)\b[^()]*\)[*_]$"
    r"|[^a-z]*+Log of updates made(?: will be appended [\w ]+)?\.?$"
    r"|[\W_]*+(?:(?:none|nothing|empty|tb[acd]|todo|n/a|aucune?|暂无|なし|no \w+(?: \w+)?(?= yet))"
    r"(?: (?:here|recorded|so far|yet))*[\W_]*+)?$)"
)
names_a_template = _sign(
    r"^[\W\dx]*+(?:(?:m?adr|decision|record|lesson|post[ -]?mortem|incident|rfc)[\W\dx]*+)*"
    r"(?:template|plantilla|mod[eè]l[eo]|vorlage|шаблон|テンプレート|模板|템플릿)\W*$"
)
_TITLE = r"(?:title|titre|título|titel|タイトル|标题|제목)"
_is_untitled = _sign(rf"[<\[{{][^\]>}}]*\b{_TITLE}[^\]>}}]*+[\]>}}]+$|(?:^|[:.—–-] )(?:short |decision )?{_TITLE}$")
_has_unfilled_line = _sign(
    r"(?m)(?:^|[:*-] )[<\[{][^\n\]>}]{4,200}+[\]>}]+$|^(?:describe|explain|what is)\b|yyyy-mm-dd|proposed ?[|/]", 5000
)

# Prose that may explain a file. The later ones are weaker signs: a cache has entries too.
_REPORTS = r"\b(?:records|documents) that\b|(?<!format): +\w+ \w"  # As in "This file records that nginx hangs."
is_about_the_file = _sign(
    rf"^(?!.*(?:{_REPORTS}))(?:.*\bthis (?:file|log|document|page) (?:\w+ )?(?:records|tracks|contains|holds|lists"
    r"|documents|provides|captures|stores|logs)|.*\bentries (?:go|below)|format ?:|.*newest (?:first|at|on)"
    r"|(?:add|append) (?:\w+ ){0,2}entr(?:y|ies)\b|\W*+(?:an? )?(?:append-only|running) (?:log|list|record) of "
    r"|\W*+(?:[\w-]++ ){0,3}?(?:lessons|gotchas|sharp edges|things)(?: (?:of|from|that) [^.]*+)?\."
    r" (?:read|skim) this (?:once|first|before)|\W*+_?the following is a list)"
)
_points_at_entries = _sign(
    rf"(?s)^(?!.*(?:{_REPORTS})).*\b(?:this (?:file|log|page|document|section|paragraph)|of entries|ce fichier"
    r"|ci-dessous|(?:listed|recorded|kept|logged|go|goes|are) (?:here|below)|captured during|below\W*$"
    r"|format for entries|(?:review|check|read)(?: this| these)? before (?:\w+ ){0,2}(?:tasks|work|failures))(?!\w)"
)
_lists_choices = _sign(r"^[*\w ]{1,30}:\** [\w-]++(?: \| [\w-]++){2,}$")
_names_a_collection = _sign(
    r"^\W*+(?:[\w'-]++ ){0,4}(?:lessons|learnings|decisions|patterns|notes|entries|memory|memories|mistakes|rules"
    r"|leçons|décisions)(?:\W*+$|,| (?:from|learn\w+|made|about|for|of|on|that|we|and|in|worth|to|log|de|du)\b)"
)
_mentions_a_kind = _sign(
    r"\b(?:log|capabilities|(?:lesson|learning|error|failure|correction|insight|mistake|decision|request|feature)s)\b"
    r"|^\W*+(?:记录|記錄|格式|暂无)"
)
is_about_entries = _sign(r"\b(?:each|every|new|an|one|per|old) entr(?:y|ies)\b|yyyy-mm-dd|this file|newest first")
is_about_notes = _sign(r"\b(?:each|every|new|one|per|old|add an?|keep) (?:bullet|lesson|learning|note|decision|head)")
defines_a_term = _sign(r"^[|\s]*+(?:`[^`]{1,30}`|\*\*[\w -]{1,30}\*\*|[\w-]{1,30}+)\s*+[:：|—–-]|^\*\*[\w-]+:\*\*")

# Prose that says something of its own.
_advises = _sign(r"\b(?:always|never|must|should|don['’]t|do not|avoid|because|jamais|toujours)\b", 1000)
_asserts = _sign(r"\b(?:is|are|was|were|has|have|needs?|can|cannot|will|won['’]t)\b|^\W*+(?:no|use|run|keep|put)\b|`")

_WORD = re.compile(r"[぀-ヿ一-鿿]{1,2}|[^\W\d_][\w'’./-]*+")
_TIME_WORDS = frozenset({"session", "week", "of", "on", "am", "pm", "utc", "t", "z", "day", "update", "log"})


def words(text: str) -> list[str]:
    """Return the first words of a text. Two Chinese or Japanese characters count as one."""
    return _WORD.findall(text[:200])


@lru_cache(maxsize=8)  # Several rules ask about the same title in turn.
def bare(title: str) -> str:
    """Return a title without its numbering, emphasis and remark in brackets."""
    return title[:100].partition(" (")[0].strip(" \t*_`:：.#0123456789)").lower()


def is_stamped(title: str) -> bool:
    """Does the title carry a date or a serial number, as the entries of a log do?"""
    return has_id(title) or bool(find_date(title))


def names_an_entry(title: str) -> bool:
    """Is the title stamped or labelled (`Decision: ...`), and more than the date of a group?"""
    if is_stamped(title):
        return not is_only_a_date(title)
    labelled = field(title)
    return bool(labelled and labelled[1] and is_part(labelled[0]))


def is_numbered(title: str) -> bool:
    """Is this a title such as "2. Pin the compiler"? A shorter one, such as "2. Backend", is a category's."""
    return _has_a_number(title) and len(words(title)) >= 3


def is_only_a_date(title: str) -> bool:
    rest = without_date(title)
    found = _WORD.finditer(rest[:200])
    return rest != title and all(word[0].lower().rstrip("0123456789") in _TIME_WORDS for word in found)


def is_statement(title: str) -> bool:
    """Is the title long enough to say something, where a short one only names a category?"""
    return len(words(title.partition("(")[0])) >= 5 and not title.istitle()


def is_claim(title: str) -> bool:
    """Could the title be a lesson by itself? "What we chose instead" only announces one."""
    return len(words(title.partition("(")[0])) >= 4 and not title.istitle() and not tells_a_story(title)


def stem(name: str) -> str:
    """Return the words of a file's name. A date keeps its hyphens."""
    return re.sub(r"_|(?<!\d)-|-(?!\d)", " ", name.rpartition(".")[0])


def names_a_log(name: str) -> bool:
    """Is this the name of a collection or of a day, as opposed to the name of a subject?"""
    return _names_a_log(name.replace(".md", "")) or is_only_a_date(name)


def names_a_task(title: str) -> bool:
    """Would a list under this title be the steps or the reasons of one thing?"""
    return not names_a_log(title) and (is_statement(title) or _names_steps(title))


def is_template(name: str, title: str, body: str) -> bool:
    """Is this document a blank form? It takes two signs, of its name, its title and its lines."""
    if names_a_template(title) or _is_untitled(title):
        return names_a_template(stem(name)) or _has_unfilled_line(body)
    return names_a_template(stem(name)) and not is_claim(title) and _has_unfilled_line(body)


def stands_alone(item: str) -> bool:
    """Would this list item mean something without its heading?"""
    return len(words(item)) >= 5 or "](" in item or item.rstrip("*").endswith((".", "。", "!"))


def announces(text: str, *, above_room: bool = False) -> bool:
    """Does this sentence only describe the file? Above room for entries, it is enough to name their kind."""
    if is_about_the_file(text) or _points_at_entries(text) or says_nothing(text) or _lists_choices(text):
        return True
    if above_room:  # Neither a format nor a relative clause states anything.
        text = re.sub(r"`[^`]*[\[<][^`]*`| that .*", "", text)
    is_named = _names_a_collection(text) or (above_room and _mentions_a_kind(text))
    return is_named and not _advises(text) and not _asserts(text)


def advises(text: str) -> bool:
    """Does this sentence lay down a rule, about something other than the file's entries?"""
    return _advises(text) and not announces(text) and not re.search(r"(?i)\bentr(?:y|ies)\b", text)


def is_caption(text: str) -> bool:
    """Is this a line such as `**Backend**` or `Version: 2`, too slight to be an entry?"""
    return not stands_alone(text) and (text.startswith("**") or len(words(text)) < 2 or field(text) is not None)
