"""A process in a Windows job object, which holds all its descendants, whatever their environment."""

import ctypes
import subprocess
import sys
from collections.abc import Sequence
from ctypes import wintypes
from typing import Any

import psutil

assert sys.platform == "win32"

_CREATE_SUSPENDED = 0x4
_EXTENDED_LIMIT_INFORMATION = 9
_KILL_ON_JOB_CLOSE = 0x2000
# Without this, a crash may open a dialog and wait there, which would look like a hang.
_DIE_ON_UNHANDLED_EXCEPTION = 0x400


class _BasicLimits(ctypes.Structure):
    _fields_ = (
        ("time_limits", ctypes.c_int64 * 2),
        ("flags", wintypes.DWORD),
        ("working_set_sizes", ctypes.c_size_t * 2),
        ("process_limit", wintypes.DWORD),
        ("affinity", ctypes.c_size_t),
        ("priority_and_scheduling_classes", wintypes.DWORD * 2),
    )


class _ExtendedLimits(ctypes.Structure):
    _fields_ = (("basic", _BasicLimits), ("io", ctypes.c_uint64 * 6), ("memory", ctypes.c_size_t * 4))


_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = wintypes.HANDLE


def _checked(result: int) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result


class JobProcess(subprocess.Popen[bytes]):
    """The job ends with its handle, and so also where the kit itself is killed."""

    def __init__(self, command: Sequence[str], **options: Any) -> None:
        # Suspended, it can start nothing before it is in the job.
        super().__init__(command, creationflags=_CREATE_SUSPENDED, **options)
        try:
            self._job = wintypes.HANDLE(_checked(_kernel.CreateJobObjectW(None, None)))
            limits = _ExtendedLimits(_BasicLimits(flags=_KILL_ON_JOB_CLOSE | _DIE_ON_UNHANDLED_EXCEPTION))
            _checked(
                _kernel.SetInformationJobObject(
                    self._job, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
                )
            )
            process = wintypes.HANDLE(self._handle)  # type: ignore[attr-defined]
            _checked(_kernel.AssignProcessToJobObject(self._job, process))
            psutil.Process(self.pid).resume()
        except BaseException:
            self.kill()
            raise

    def kill_group(self) -> None:
        _kernel.TerminateJobObject(self._job, 1)
        _kernel.CloseHandle(self._job)
