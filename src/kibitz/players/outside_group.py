"""Starting a program so that neither it nor its children outlive this process, however this process ends.

Closed input is not enough, since a hung engine never reads it. Being in a group of its own also spares the program
the Ctrl-C that is meant for us.
"""

import ctypes
import os
import shlex
import signal
import subprocess
import sys
from contextlib import suppress
from subprocess import DEVNULL, PIPE, Popen


def _environment() -> dict[str, str]:
    """Ours, without the user's key to their Lichess account, under our name for it or lichess-bot's."""
    return {name: value for name, value in os.environ.items() if name not in ("LICHESS_TOKEN", "LICHESS_BOT_TOKEN")}


if sys.platform == "win32":

    class Group:
        """A job object: Windows kills its members when the last handle to it closes, which our death does too."""

        def __init__(self, path: str, arguments: str, directory: str | None) -> None:
            command, flags = f'"{path}" {arguments}', subprocess.CREATE_NEW_PROCESS_GROUP
            self.child = Popen(
                command, 0, stdin=PIPE, stdout=PIPE, stderr=PIPE, cwd=directory, env=_environment(), creationflags=flags
            )
            self._system = system = ctypes.WinDLL("kernel32")
            system.CreateJobObjectW.restype = ctypes.c_void_p
            self._job = ctypes.c_void_p(system.CreateJobObjectW(None, None))
            limits = (ctypes.c_uint32 * 36)()  # JOBOBJECT_EXTENDED_LIMIT_INFORMATION on a 64-bit system
            limits[4] = 0x2000  # LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            system.SetInformationJobObject(self._job, 9, limits, ctypes.sizeof(limits))
            system.AssignProcessToJobObject(self._job, ctypes.c_void_p(int(vars(self.child)["_handle"])))

        def kill(self) -> None:
            self._system.CloseHandle(self._job)
            self.child.kill()
            self.child.wait()

else:

    class Group:
        """A process group. Its leader is a shell that waits on a pipe from us, and kills the group when that ends."""

        def __init__(self, path: str, arguments: str, directory: str | None) -> None:
            words, watch = [path, *shlex.split(arguments)], ["/bin/sh", "-c", "trap '' HUP; read _; kill -s KILL 0"]
            self._leader = Popen(watch, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, env={}, process_group=0)
            group = self._leader.pid
            try:
                self.child = Popen(
                    words,
                    0,
                    stdin=PIPE,
                    stdout=PIPE,
                    stderr=PIPE,
                    cwd=directory,
                    env=_environment(),
                    process_group=group,
                )
            except BaseException:
                self._kill_group()
                raise

        def kill(self) -> None:
            self._kill_group()
            self.child.kill()
            self.child.wait()

        def _kill_group(self) -> None:
            with self._leader, suppress(ProcessLookupError, PermissionError):
                os.killpg(self._leader.pid, signal.SIGKILL)
