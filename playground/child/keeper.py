"""Outlives a build, to end the processes and remove the folders that it had no chance to.

The build writes a line of JSON whenever what it holds changes. However the build ends, its pipe closes.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress


def end_process_tree(pid: int) -> None:
    """Kill a process that leads its own group, and all that it started."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True, check=False)
        return
    descendants = _descendants(pid)  # those that began a group of their own are found only this way
    for kill, target in [(os.killpg, pid), *((os.kill, descendant) for descendant in descendants)]:
        with suppress(ProcessLookupError, PermissionError):  # macOS raises the second for a group that has ended
            kill(target, signal.SIGKILL)


def _descendants(pid: int) -> list[int]:
    """As far as /proc tells, so only on Linux."""
    children: list[int] = []
    with suppress(OSError):
        for thread in os.listdir(f"/proc/{pid}/task"):
            with open(f"/proc/{pid}/task/{thread}/children", encoding="ascii") as listing:
                children += map(int, listing.read().split())
    return [process for child in children for process in (child, *_descendants(child))]


def main() -> None:
    held: dict[str, int | None] = {}  # each folder, and the process at work in it
    for line in sys.stdin:
        held = json.loads(line)
    for folder, pid in held.items():
        if pid:
            end_process_tree(pid)
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    main()
