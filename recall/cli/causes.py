"""What lies behind an error."""

import errno

# Cython says this in place of whatever stopped its import of zlib. Where mem runs at all, only Ctrl-C can do that.
_CYTHON_INTERRUPTED = "Failed to import 'zlib.decompress'"


def _with_causes(error: BaseException) -> list[BaseException]:
    chain = [error]
    while (cause := chain[-1].__context__ or chain[-1].__cause__) and cause not in chain:  # It can be a loop.
        chain.append(cause)
    return chain


def was_interrupted(error: BaseException) -> bool:
    """Libraries wrap Ctrl-C in errors of their own, above all while they are imported."""
    return any(
        isinstance(cause, KeyboardInterrupt) or (isinstance(cause, ImportError) and _CYTHON_INTERRUPTED in str(cause))
        for cause in _with_causes(error)
    )


def met_read_only_folder(error: BaseException) -> bool:
    """These are what the sandboxes of Linux and of macOS answer to a write."""
    refusals = (errno.EROFS, errno.EPERM)
    return any(isinstance(cause, OSError) and cause.errno in refusals for cause in _with_causes(error))
