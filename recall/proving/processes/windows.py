"""On Windows a check is a job object. The system ends it when the last handle to it closes, and only `mem` has one."""

import ctypes
import os
import sys
from collections.abc import Mapping, Sequence
from ctypes import wintypes
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT, Popen

from indexer.base.programs import find_program
from recall.proving.processes.batch import batch_line, is_batch_file

assert sys.platform == "win32"

_CREATE_NO_WINDOW = 0x8000000
_CREATE_SUSPENDED = 0x4
_EXTENDED_LIMITS = 9
_KILL_ON_JOB_CLOSE = 0x2000

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = wintypes.HANDLE


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are set."""

    _fields_ = (
        ("times", ctypes.c_int64 * 2),
        ("flags", wintypes.DWORD),
        ("working_set", ctypes.c_size_t * 2),
        ("processes", wintypes.DWORD),
        ("affinity", ctypes.c_size_t),
        ("classes", wintypes.DWORD * 2),
        ("counters", ctypes.c_uint64 * 6),
        ("memory", ctypes.c_size_t * 4),
    )


class ProcessTree:
    def __init__(self) -> None:
        self._job = wintypes.HANDLE(_checked(_kernel.CreateJobObjectW(None, None)))
        limits = _Limits(flags=_KILL_ON_JOB_CLOSE)
        size = ctypes.sizeof(limits)
        _checked(_kernel.SetInformationJobObject(self._job, _EXTENDED_LIMITS, ctypes.byref(limits), size))

    def start(self, command: Sequence[str], folder: Path, environment: Mapping[str, str]) -> "Popen[bytes]":
        program = _program(command[0], folder)
        line: str | list[str] = [program, *command[1:]]
        if is_batch_file(program):
            shell = os.path.join(os.environ.get("SYSTEMROOT", r"C:\Windows"), "System32", "cmd.exe")
            program, line = shell, batch_line(program, command[1:])
            # Or the `node` that `npm.cmd` calls could be a file of the project.
            environment = {**environment, "NODEFAULTCURRENTDIRECTORYINEXEPATH": "1"}
        process = Popen(
            line,
            executable=program,
            cwd=folder,
            env=environment,
            stdin=DEVNULL,
            stdout=PIPE,
            stderr=STDOUT,
            bufsize=0,
            creationflags=_CREATE_SUSPENDED | _CREATE_NO_WINDOW,  # It must have no child before it is in the job.
        )
        try:
            handle = wintypes.HANDLE(int(process._handle))  # type: ignore[attr-defined]
            _checked(_kernel.AssignProcessToJobObject(self._job, handle))
            if ctypes.WinDLL("ntdll").NtResumeProcess(handle):  # Popen has closed the handle of its thread.
                raise OSError("It could not be resumed.")
        except BaseException:
            with process:
                process.kill()
            raise
        return process

    def end(self) -> None:
        _kernel.TerminateJobObject(self._job, 1)

    def close(self) -> None:
        job, self._job = self._job, wintypes.HANDLE()
        _kernel.CloseHandle(job)


def _program(name: str, folder: Path) -> str:
    place = os.path.abspath(folder / name)
    has_folder = bool(os.path.dirname(name))
    found = find_program(os.path.basename(place), [os.path.dirname(place)]) if has_folder else find_program(name)
    if found is None:
        raise FileNotFoundError("There is no such program." if has_folder else "There is no such program on PATH.")
    return os.path.normpath(found)


def _checked(result: int | None) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result
