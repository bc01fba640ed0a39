"""Starting a check so that it and all its children can be ended, and do end when `mem` is killed outright."""

import sys

if sys.platform == "win32":
    from recall.proving.processes.windows import ProcessTree
else:
    from recall.proving.processes.posix import ProcessTree

__all__ = ["ProcessTree"]
