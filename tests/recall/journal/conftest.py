from tests.recall.stores.conftest import shop  # noqa: F401  BMAD+'s project, in place of ours.
