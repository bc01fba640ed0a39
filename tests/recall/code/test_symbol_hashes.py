"""What a symbol is, which edits change its hash, and which don't."""

import ast
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recall.code.symbols.languages import language_of
from recall.code.symbols.outline import outline


def hashes(suffix, source):
    return {name: found[0] for name, found in outline(source.encode(), language_of(f"a.{suffix}")).items() if name}


SAMPLES = {
    "py": (
        "MAX = 3\nA, B = C = 1, 2\n@dataclass\nclass Lru:\n    size = 1\n"
        "    async def get(self, k='a'):\n        return k\n",
        "MAX A B C Lru Lru.get",
    ),
    "js": (
        "export const MAX = 3, f = () => 1;\nclass Lru { #n = 1; get(k) { return 'a' } }\nfunction* g() {}\n"
        "describe('Lru', () => { it('copies', () => {}) })",
        "MAX f Lru Lru.#n Lru.get Lru.copies g",
    ),
    "jsx": ("export default function App() { return <b>hi</b> }", "App"),
    "ts": (
        "enum E { A }\ninterface I { a: string }\ntype T = 1\nexport abstract class Lru<K> { @log get(k: K) {} }",
        "E I T Lru Lru.get",
    ),
    "tsx": ("export const App = (p: P) => <b>{p.a}</b>", "App"),
    "go": (
        "package a\nconst (\nA = iota\nB\n)\nvar V = 1\ntype Lru[K any] struct{}\n"
        "func (l *Lru[K]) Get() {}\nfunc F() {}\n",
        "A B V Lru Lru.Get F",
    ),
    "rs": (
        "const MAX: u8 = 3;\nstruct Lru<K>(K);\nimpl<K> Lru<K> { fn get(&self) {} }\nmod tests { #[test] fn t() {} }",
        "MAX Lru Lru.get tests tests.t",
    ),
    "java": (
        "class Lru { static final int MAX = 3; Lru() {} @Override int get() { return 1; } enum E { A; void f() {} } }",
        "Lru Lru.MAX Lru.Lru Lru.get Lru.E Lru.E.f",
    ),
}


@pytest.mark.parametrize("suffix", SAMPLES)
def test_what_counts_as_a_symbol(suffix):
    source, names = SAMPLES[suffix]
    assert set(hashes(suffix, source)) == set(names.split())


def test_hashes_never_change_because_stored_receipts_rest_on_them():
    found = {suffix: hashes(suffix, source) for suffix, (source, _) in SAMPLES.items()}
    assert {suffix: (named.get("Lru") or named["App"])[:16] for suffix, named in found.items()} == {
        "py": "5eb26da5996ffa12",
        "js": "27794bebc22667a1",
        "jsx": "0a5ab0394961efa6",
        "ts": "22fa890a471175fb",
        "tsx": "8beb6f6e4ba16e54",
        "go": "ea4490f947e481f1",
        "rs": "b71a74a8e5f14484",
        "java": "9eb5e16af3c13593",
    }


# The suffix, the symbol, its source, and the text that is replaced in it.
SAME_MEANING = [
    ("py", "f", "def f(a):\n    return a\n", "    return a", "\t# why\n\treturn (\n a  # so\n);"),
    ("py", "f", "def f(a, b): pass", "a, b", "\n  a,\n  b,\n"),
    ("py", "f", "def f(): pass", "def", "import os\ndef g(): pass\n\ndef"),
    ("py", "X", "X = 'it\\'s'", "'it\\'s'", '"it\'s"'),
    ("py", "X", "X = 'a' f'b{c}'", "'a' f'b{c}'", 'f"ab{c}"'),
    ("py", "X", "X = [0XFF, 1., .5, 1E+5]", "0XFF, 1., .5, 1E+5", "0xff, 1.0, 0.5, 1e5"),
    ("py", "X", "X = a + \\\n b", "\\\n", ""),
    ("py", "A", "class A(): pass", "()", ""),
    (
        "py",
        "f",
        "def f():\n  ''' Doc.\n\n  More. \n  '''",
        "  ''' Doc.\n\n  More. \n  '''",
        '    """Doc.\n\n    More."""',
    ),
    ("py", "f", "def f():\n  with a as b, c as d: pass", "a as b, c as d", "(\n a as b,\n c as d,\n)"),
    ("py", "f", "def f():\n  for a, b in c: pass", "a, b", "(a, b)"),
    ("py", "A", "class A:\n def f(): 1\n def g(): 2", "def f(): 1\n def g(): 2", "def g(): 2\n def f(): 1"),
    (
        "js",
        "f",
        "const f = a_b => g('it\\'s', {'k': 1})",
        "a_b => g('it\\'s', {'k': 1})",
        '(a_b) =>\n g("it\'s", { k: 1, },);',
    ),
    ("js", "f", "function f() { if (a) { b() } [c].d(); }", "[c].d();", "/* c */ ;[c].d()"),
    ("jsx", "f", "const f = () => <p>a b <i/></p>", "<p>a b <i/></p>", '(\n<p>\n  a\n  b{" "}\n  <i />\n</p>\n)'),
    ("ts", "T", "type T = 'a' | 'b'", "'a' | 'b'", '\n | "a"\n | "b";'),
    ("ts", "I", "interface I { a: string, b(): void }", ", b(): void", ";\n b(): void;"),
    ("go", "F", "package a\nfunc F() { g(a, b); h() }", " g(a, b); h() ", "\n// why\ng(a,\nb,\n)\nh()\n"),
    ("go", "A", "package a\nconst A = 1\n", "A = 1", "(\nZ = 2\nA = 1\n)"),
    (
        "rs",
        "f",
        "fn f(a: u8) { assert!(g(a)); }",
        "(a: u8) { assert!(g(a)); }",
        "(a: u8,) {\n/* c */ assert!(g(a,),); }",
    ),
    ("rs", "f", "fn f() { match a { A => g(|x| x), B => 1 } }", "g(|x| x),", "{ g(|x| { x }) }"),
    ("rs", "f", "#[inline]\nfn f() {}", "fn", "/// Docs.\nfn"),
    ("java", "A.f", "class A { int f() { return 1; } }", "int f() {", "void g() {} /** Docs. */ int f()\n{ // c\n"),
]
OTHER_MEANING = [
    ("py", "f", "@cache(1)\ndef f(): pass", "1", "2"),
    ("py", "f", "def f():\n  if a:\n    b()\n    c()", "    c()", "  c()"),
    ("py", "X", "X = 'a b'", "a b", "a  b"),
    ("py", "X", "X = '# a'", "# a", "# b"),
    ("py", "X", "X = '''a\n b'''", "\n b", "\n  b"),
    ("py", "X", "X = '\\n'", "= ", "= r"),
    ("py", "X", "X = r'a\\\\'", "a\\\\", "a"),
    ("py", "X", "X = 'a'", "= ", "= b"),
    ("py", "X", "X = '{a}'", "= ", "= f"),
    ("py", "X", "X = f'{a} {b}'", "} {", "}  {"),
    ("py", "X", "X = f'{a=}'", "a=", "a = "),
    ("py", "X", "X = f'{a: >3}'", ": >", ":>"),
    ("py", "X", "X = '\\1' '2'", "' '", ""),
    ("py", "X", "X = ['a', 'b']", ",", ""),
    ("py", "X", "X = (1,)", ",", ""),
    ("py", "X", "X = a[1,]", ",", ""),
    ("py", "X", "X = 1.", ".", ""),
    ("py", "X", "X = (a + b) * c", "(a + b)", "a + b"),
    ("py", "X", "X = f((a, b))", "(a, b)", "a, b"),
    ("py", "X", "X = [1]\nX += [2]", "2", "3"),
    ("py", "f", "def f():\n  '''>>> g('a b')\n  1'''", "a b", "a  b"),
    ("py", "f", "def f(): 1\ndef f(): 2", "1\ndef f(): 2", "2\ndef f(): 1"),
    ("py", "X", "if a:\n  X = 1\nelse:\n  X = 2", "if a", "if not a"),
    ("py", "X", "if a:\n  pass\nelif b:\n  pass\nelse:\n  X = 2", "elif b", "elif c"),
    ("py", "f", "def f():\n  a()\n  $ ?\n  b(1)\n", "1", "2"),
    ("js", "f", "function f() { return a }", "return ", "return\n"),
    ("js", "f", "function f() { a; (b) }", ";", ""),
    ("js", "f", "function f() { if (a); b() }", ";", ""),
    ("js", "f", "function f() {1}\nfunction f() {2}", "1}\nfunction f() {2", "2}\nfunction f() {1"),
    ("js", "f", "const f = () => ({})", "({})", "{}"),
    ("js", "X", "const X = `${a} ${b}`", "} $", "}  $"),
    ("js", "X", "const X = `a\\ b`", "\\ ", "\\\n"),
    ("js", "X", "const X = /a b/", "a b", "a  b"),
    ("js", "X", "const X = [a,,]", ",,", ","),
    ("js", "X", "const X = 1", "const", "let"),
    ("js", "A", "class A { a = n++; b = n++ }", "a = n++; b", "b = n++; a"),
    ("js", "s.t", "describe('s', () => { it('t', () => {}) })", "describe", "describe.skip"),
    ("jsx", "X", "const X = <p>Hi {name}</p>", "Hi ", "Hi"),
    ("tsx", "X", "const X = <p><a/> <b/></p>", "> <", "><"),
    ("ts", "A.f", "class A { @log(1) f() {} }", "1", "2"),
    ("ts", "A", "@log(1)\nexport class A {}", "1", "2"),
    ("ts", "T", "type T = `${A} ${B}`", "} $", "}$"),
    ("go", "X", "package a\nconst X = `a\n b`", "\n b", "\nb"),
    ("go", "X", "package a\nconst X = 1\n", "const", "var"),
    ("go", "B", "package a\nconst (\nA = iota\nB\n)", "\nB", "\nZ\nB"),
    ("go", "I", "package a\ntype I interface { A()\nB }", "\nB", " B"),
    ("go", "X", "package a\n//go:embed a.txt\nvar X string\n", "a.txt", "b.txt"),
    ("go", "Example", "package a\nfunc Example() {\nf()\n// Output:\n// 1\n}", "1", "2"),
    ("go", "T", "package a\ntype T int\nfunc (T) Get() { f(1) }", "1", "2"),
    ("rs", "f", "#[cfg(unix)]\nfn f() {}", "unix", "windows"),
    ("rs", "f", "fn f() -> T { g() }", "g()", "g();"),
    ("rs", "X", 'const X: &str = r#"a b"#;', "a b", "a  b"),
    ("rs", "f", "fn f() { assert_eq!(a, (1,)); }", "1,", "1"),
    ("rs", "m", "macro_rules! m { ($($a:expr),*) => {} }", ",*", ";*"),
    ("rs", "m", "macro_rules! m { ($a:expr;) => {} }", ";", ""),
    ("rs", "f", "fn f() { g(|x| { x }) }", "x }", "x; }"),
    ("rs", "A.fmt", "impl Debug for A { fn fmt() {} }", "Debug", "Display"),
    ("java", "A.f", "class A { @Timeout(1) void f() {} }", "1", "2"),
    ("java", "A.X", 'class A { String X = """\n a b"""; }', "a b", "a  b"),
    ("java", "A", "class A { int a = n++; int b = n++; }", "a = n++; int b", "b = n++; int a"),
]


@pytest.mark.parametrize(("suffix", "name", "source", "old", "new"), SAME_MEANING)
def test_comments_formatting_and_place_are_ignored(suffix, name, source, old, new):
    assert old in source
    assert hashes(suffix, source)[name] == hashes(suffix, source.replace(old, new))[name]


@pytest.mark.parametrize(("suffix", "name", "source", "old", "new"), OTHER_MEANING)
def test_a_change_in_meaning_changes_the_hash(suffix, name, source, old, new):
    assert hashes(suffix, source)[name] != hashes(suffix, source.replace(old, new))[name]


def _compound(inner):
    forms = ["({})", "({},)", "{}, {}", "{} * {}", "{} - {}", "not {}", "{}[{}]", "{}({})", "[{}]", "{} if a else {}"]
    forms += ["lambda: {}", "{}.b", "*{}", "(yield {})"]
    return st.builds(
        lambda form, parts: form.format(*parts * 2), st.sampled_from(forms), st.lists(inner, min_size=1, max_size=2)
    )


EXPRESSIONS = st.recursive(
    st.sampled_from(["a", "1", "'a'", "' '", "f'{a} '", "r'\\n'", "'\\n'"]), _compound, max_leaves=8
)


def python_meaning(source):
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.dump(ast.parse(source))
    except SyntaxError:
        return None


@given(EXPRESSIONS)
@settings(max_examples=150)
def test_dropping_punctuation_keeps_the_hash_only_if_python_reads_the_same(expression):
    source = f"X = {expression}\n"
    meaning = python_meaning(source)
    marks = [at for at, mark in enumerate(source) if mark in "(), "][:14]
    for first in marks if meaning and hashes("py", source) else ():
        for second in marks:
            edited = "".join(mark for at, mark in enumerate(source) if at not in (first, second))
            if python_meaning(edited) not in (None, meaning):
                assert hashes("py", edited) != hashes("py", source), edited


@given(st.text(), st.text())
def test_a_python_string_is_hashed_by_its_value(first, second):
    assert hashes("py", f"X = {first!r}") == hashes("py", f"X = {first!a}")
    assert (hashes("py", f"X = {first!r}") == hashes("py", f"X = {second!r}")) == (first == second)


@given(
    st.sampled_from(list(SAMPLES)), st.integers(0, 150), st.integers(0, 9), st.text("(){}\"'`\\<>$@#\n é", max_size=4)
)
@settings(max_examples=400)
def test_broken_source_never_raises(suffix, at, length, noise):
    source = SAMPLES[suffix][0]
    hashes(suffix, source[:at] + noise + source[at + length :])
