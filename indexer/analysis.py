"""The one analyser, for entries and queries alike: text to search terms."""

import re
import unicodedata
from _thread import allocate_lock
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

import Stemmer

MAX_TERM_LENGTH = 64
_MAX_REMEMBERED_WORDS = 400_000
_LONGEST_WORD = 2000  # Longer than any passage, so only titles and queries meet it.

STOP_WORDS = frozenset(
    """a about above after again against all also am an and any are aren't as at be because been before being
    below between both but by can can't cannot could couldn't did didn't do does doesn't doing don't during
    each few for from further had hadn't has hasn't have haven't having he her here hers herself him himself
    his how i if in into is isn't it its itself just me more most my myself no nor not of on once or other
    our ours ourselves own same she should shouldn't so some such than that the their theirs them themselves
    then there these they this those through to too until us very was wasn't we were weren't what when where
    which while who whom whose why will with won't would wouldn't you your yours yourself""".split()  # noqa: SIM905
)

# Forms that a stemmer cannot trace. Those with another common sense (left, bit, bound, led) are left out.
_IRREGULAR = """become:became begin:began,begun break:broke,broken bring:brought build:built
    buy:bought catch:caught child:children choose:chose,chosen come:came criterion:criteria deal:dealt
    draw:drew,drawn drive:drove,driven eat:ate,eaten fall:fell,fallen feel:felt fight:fought find:found
    fly:flew,flown forbid:forbade,forbidden forget:forgot,forgotten freeze:froze,frozen get:got,gotten
    give:gave,given go:goes,went,gone grow:grew,grown hang:hung hear:heard hide:hid,hidden hold:held
    index:indices keep:kept know:knew,known learn:learnt lose:lost make:made matrix:matrices mean:meant meet:met
    override:overrode,overridden overwrite:overwrote,overwritten pay:paid rebuild:rebuilt rerun:reran
    resend:resent rewrite:rewrote,rewritten run:ran say:said see:saw,seen seek:sought sell:sold send:sent
    show:shown sleep:slept speak:spoke,spoken spend:spent spin:spun stand:stood steal:stole,stolen stick:stuck
    take:took,taken teach:taught tear:tore,torn tell:told think:thought,thoughts throw:threw,thrown
    understand:understood undo:undid,undone vertex:vertices wake:woke,woken win:won withhold:withheld
    write:wrote,written"""
_BASE_FORMS = {
    form: base for base, forms in (row.split(":") for row in _IRREGULAR.split()) for form in forms.split(",")
}

# Letters that Unicode does not decompose, and accents once it has.
_FOLDED: dict[int, str | None] = {
    **dict.fromkeys(range(0x300, 0x370)),
    **{ord(old): new for old, new in zip("đĐðøØłŁı’‐‑", "dDdoOlLi'--", strict=True)},
    ord("æ"): "ae",
    ord("Æ"): "AE",
    ord("œ"): "oe",
    ord("Œ"): "OE",
}
# Patterns take up to milliseconds to compile, so each waits for a word that needs it.
_compiled = cache(re.compile)
_ASCII_WORD = r"([A-Za-z0-9]++(?:(?:[-.']|_++)[A-Za-z0-9]++)*+)(\+\+|#(?![A-Za-z0-9]))?"
_LETTER = r"(?:[^\W_]|[\u0900-\u0963\u0966-\u0dff])"
_ANY_WORD = rf"({_LETTER}++(?:(?:[-.']|_++){_LETTER}++)*+)(\+\+|#(?!\w))?"
_UNSPACED = r"([\u0e00-\u0eff\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af\U00020000-\U0002ffff]+)"
_PART = r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![^A-Z0-9._-])|[A-Z]?[^A-Z0-9._-]+|[0-9]+"
_JOINER = r"(?<![0-9])[._-]+|[._-]+(?![0-9])"
_BEFORE_NUMBER = r"([A-Za-z]++(?:\.[A-Za-z]++)?)[-_]?[0-9]"
_BEFORE_LAST_NUMBER = r"([A-Za-z]++[0-9]{1,2}[A-Za-z]++)[-_]?[0-9][0-9.]*+"
_CLITICS = ("'s", "'re", "'ve", "'ll", "'d", "'m")

_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = allocate_lock()  # A stemmer keeps state between calls.


class _TermsByWord(dict[str, str]):
    """Texts repeat their words, so each is analysed once."""

    def __missing__(self, word: str) -> str:
        with _stemmer_lock:
            terms = _terms_of(word)
        if len(self) > _MAX_REMEMBERED_WORDS:
            self.clear()
        if len(word) <= MAX_TERM_LENGTH:
            self[word] = terms
        return terms


_terms_by_word = _TermsByWord()


def analyse(text: str) -> str:
    """The terms of `text` in order, separated by single spaces."""
    return " ".join(filter(None, map(_terms_by_word.__getitem__, text.split())))


def stems(words: list[str]) -> list[str]:
    """The terms of plain lower-case words in their base form. For a long list, it is far quicker than `analyse`."""
    with _stemmer_lock:
        return list(_stemmer.stemWords(words))


def word_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where the words are. In a script without spaces, each character is one."""
    character = _UNSPACED[1:-2]
    word = r"\w(?:\S*[\w+#])?"
    if not text.isascii():
        word = rf"{character}|\w(?:(?:(?!{character})\S)*(?!{character})[\w+#])?"
    return (match.span() for match in re.finditer(word, text))


def _terms_of(word: str) -> str:
    plain = word.rstrip(".,")
    if plain.isascii() and plain.isalpha() and plain.islower() and len(plain) <= MAX_TERM_LENGTH:  # Most words.
        return "" if plain in STOP_WORDS else _stemmer.stemWord(_BASE_FORMS.get(plain, plain))
    return " ".join([term[:MAX_TERM_LENGTH] for term in _analyse_word(word)])


def _analyse_word(word: str) -> Iterator[str]:
    if len(word) > _LONGEST_WORD:  # Normalising and stemming take more than linear time on some runs.
        for piece in re.findall(rf".{{1,{_LONGEST_WORD}}}(?:$|(?<=\W))|.{{{_LONGEST_WORD}}}", word):
            yield from _analyse_word(piece)
        return
    if word.isascii() and (plain := word.rstrip(".,:;!?")).isalnum():
        yield from _word_terms(plain, "")
        return
    if word.isascii():
        for match in _compiled(_ASCII_WORD).finditer(word):
            yield from _word_terms(*match.groups(""))
        return
    if word == "—":  # Every dated title has one, and the patterns below are slow to compile.
        return
    for position, run in enumerate(re.split(_UNSPACED, unicodedata.normalize("NFKC", word))):
        if position % 2:  # No spaces mark these words, so characters and their pairs stand in.
            yield from run
            yield from map("".join, pairwise(run))
        else:
            for match in re.finditer(_ANY_WORD, unicodedata.normalize("NFD", run).translate(_FOLDED)):
                yield from _word_terms(*match.groups(""))


def _word_terms(word: str, suffix: str) -> Iterator[str]:
    """An identifier whole, then in parts. `max_retries` and `maxRetries` are the same whole."""
    if suffix and len(word) == 1:  # C++, C#
        yield word.lower() + suffix
        return
    if "'" in word:
        if word.lower() in STOP_WORDS:
            return
        word = word.rpartition("'")[0] if word.lower().endswith(_CLITICS) else word
        word = word.replace("'", "-")
    folded = word.casefold()
    parts = [folded] if word.isalpha() and word[1:].islower() else _compiled(_PART).findall(word)
    if len(parts) > 1:
        yield _stemmer.stemWord(_compiled(_JOINER).sub("", folded))
    if len(parts) > 2 and not word.isalpha():
        yield from _names_without_version(word)
    for part in parts:
        if (lower := part.casefold()) not in STOP_WORDS:
            yield _stemmer.stemWord(_BASE_FORMS.get(lower, lower))
        elif len(part) > 1 and part.isupper():  # US, HAVING. It keeps its capitals, so it meets no other word's stem.
            yield part


def _names_without_version(word: str) -> Iterator[str]:
    """`oauth` for `OAuth2` and `OAuth2Client`, `log4j` for `log4j2`. A name of one part is a term already."""
    matches = (_compiled(_BEFORE_NUMBER).match(word), _compiled(_BEFORE_LAST_NUMBER).fullmatch(word))
    for name in dict.fromkeys(match[1] for match in matches if match):
        if len(_compiled(_PART).findall(name)) > 1:
            yield _stemmer.stemWord(_compiled(_JOINER).sub("", name.casefold()))
