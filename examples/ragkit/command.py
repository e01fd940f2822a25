"""The command line of a lesson whose agent can also run on a live model."""

import sys
from collections.abc import Callable, Mapping

from . import steps as plain
from .side_by_side import Agent


def main(steps: Mapping[str, Callable[[], None]], agent: Agent) -> int:
    """Run a step or, with --live, put the agent's questions to a real model. Returns the exit status."""
    if not any(arg.partition("=")[0] == "--live" for arg in sys.argv[1:]):
        return plain.main(steps, footer="With a real model: python3 agent.py --live --model NAME (add --help for more)")

    from . import live_command  # slow to import, and of no use in a browser

    plain.use_utf8()
    return live_command.main(agent, sys.argv[1:])
