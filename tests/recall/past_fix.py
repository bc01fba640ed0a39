"""A repository with one fix in its history, and no memory."""

PATH = "src/db.py"
GUARD = "tests/test_db.py::test_quotes"
SUBJECT = "Fix the quoting of the tokenizer"
LINE = '    tokenize = quote(tokenize, style="double")\n'
BEFORE = """\
def create(tokenize):
    log(tokenize)
    return f"CREATE {tokenize}"


def rebuild(tokenize):
    tokenize = quote(tokenize, style="double")
    return f"REBUILD {tokenize}"
"""
EMPTY = "    if not tokenize:\n        return None\n"
UNDO = (PATH, f"{EMPTY}{LINE}", EMPTY)


def commit_a_fix(project, subject=SUBJECT):
    project.write(PATH, BEFORE)
    project.write("tests/test_db.py", "def test_create():\n    assert create('a')\n")
    project.commit("Start")
    project.replace(PATH, "    log(tokenize)\n", f"    log(tokenize)\n{EMPTY}{LINE}")
    project.write("tests/test_db.py", project.read("tests/test_db.py") + "\n\ndef test_quotes():\n    assert 1\n")
    project.commit(subject)
    return project.git("rev-parse", "HEAD").strip()
