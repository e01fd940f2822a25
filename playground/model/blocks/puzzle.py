"""What Parsons problems and blanks share: each is an exercise whose one editor allows only some texts."""

from ..problems import Mistake
from .exercise import Exercise


class Puzzle(Exercise):
    """`editor` is the name of that editor."""

    def read_task(self, starts_from_fence: bool) -> None:
        for option in ("after", "pause_at"):
            if getattr(self.options, option):
                raise Mistake(f"`{self.kind}` has no option `{option}`", "remove it, or make this an `exercise`")
        if self.options.edit is not None and len(self.options.edit) != 1:
            raise Mistake(f"{self} can have only one name or file in `edit`", "split it into several blocks")
        super().read_task(starts_from_fence)
        [self.editor] = self.untouched
        if not self.is_python(self.editor):
            raise Mistake(f"{self.editor} is not Python", "name a definition or a .py file in `edit`")

    def why_not_allowed(self, text: str) -> str:
        """Why a learner could not make this text, if they could not."""
        raise NotImplementedError

    def refuse_impossible_trials(self) -> None:
        for trial in (*self.right, *self.wrong):
            if reason := self.why_not_allowed(trial.changes[self.editor]):
                raise Mistake(f"no learner could give {trial} to {self}", reason, trial.part.line)
