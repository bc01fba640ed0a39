from importlib.util import find_spec

import pytest

needs_transformers = pytest.mark.skipif(not find_spec("sentence_transformers"), reason="needs the extra `transformers`")
