"""One request: a run for each check that wants its own, then the run that is shown, then a clean interpreter."""

import sys

from .execution import VIEWS, Execution
from .guard import Guard
from .protocol import Files, Given, Platform, Request, Started, Verdict
from .workspace import Workspace

__all__ = ["VIEWS", "Kernel"]


class Kernel:
    """Runs one request after another in this interpreter. The examples' files go in the folder `root`."""

    def __init__(self, platform: Platform, root: str) -> None:
        sys.dont_write_bytecode = True
        self.platform = platform
        self.workspace = Workspace(root)
        self.guard = Guard(self.workspace)
        self.files: Files = {}

    async def run(self, request: Request) -> bool:
        """Emit the run's events. Returns whether this interpreter is fit for another run."""
        if not request.get("sameFiles"):
            self.files = request.get("files", {})
        if packages := request.get("packages"):
            self.guard.add_packages(packages["path"], packages["imports"])
        checks = request.get("checks", [])
        verdicts: dict[int, Verdict] = {}
        for number, check in enumerate(checks):
            if "given" in check:
                own = self._begin(request | {"view": None, "checks": [check]}, check["given"], is_shown=False)
                await own.perform()
                verdicts[number] = await own.check(check)
                self._clean_up()

        shown = self._begin(request, request.get("given"), is_shown=True)
        await shown.perform()
        if request.get("listFiles") and self.workspace.dirty:
            self.platform.emit(shown.written())
        failure = shown.failure
        in_order = [] if failure else [verdicts.get(n) or await shown.check(check) for n, check in enumerate(checks)]
        self.platform.emit({"type": "result", "failure": failure, "verdicts": in_order, "exited": shown.exited})
        if request.get("view") and not failure:
            self.platform.emit(shown.pictures())
        self._clean_up()
        return self.guard.reusable

    def _begin(self, request: Request, given: Given | None, is_shown: bool) -> Execution:
        execution = Execution(self.platform, self.workspace, self.guard, request, given, is_shown)
        execution.lay_out(self.files)
        started = Started(type="started")
        if given and given["stdin"]:
            started["stdin"] = given["stdin"]
        self.platform.emit(started)
        return execution

    def _clean_up(self) -> None:
        self.guard.armed = False
        self.guard.restore()
