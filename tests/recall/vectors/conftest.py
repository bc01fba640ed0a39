import pytest

from recall import Memory

LESSONS = """\
### Retry failed webhooks
Use exponential backoff with jitter.

### Store money as integer cents
Floats lose precision.

### Lock an account after five wrong passwords
"""


@pytest.fixture
def written(project):
    project.write_lessons(LESSONS)
    project.write(".agents/memory/decisions.md", "### Releases ship on Tuesdays\n")
    return project


@pytest.fixture
def embedded(written):
    assert Memory(written.root).index(vectors=True).embedded == 4
    return written
