"""`python3 agent.py --live`: a lesson's questions, put to the fake model and to a real one."""

import argparse
import os
import re
import sys
from collections.abc import Sequence
from textwrap import indent

from .live import LiveModel
from .loop import ModelError, run
from .providers import PROVIDERS, SettingError, from_environment
from .side_by_side import Agent
from .transcript import report


def main(agent: Agent, args: Sequence[str]) -> int:
    """Print each question's outcome with the fake model and with the real one. Returns the exit status."""
    parser = argparse.ArgumentParser(
        prog="python3 agent.py",
        description="Ask the lesson's questions of the fake model and a real one. This takes no step.",
        epilog="Set ANTHROPIC_API_KEY or OPENAI_API_KEY. ANTHROPIC_BASE_URL or OPENAI_BASE_URL changes the address.",
    )
    parser.add_argument("--live", nargs="?", choices=PROVIDERS, help="default: the provider whose variables are set")
    parser.add_argument("--model", help="default: ANTHROPIC_MODEL or OPENAI_MODEL")
    parser.add_argument("--question", action="append", help="ask this in place of the lesson's questions")
    parser.add_argument("--max-calls", type=int, default=20, help="the most requests to make (default: 20)")
    parser.add_argument("--max-tokens", type=int, help="the most tokens in a reply (default: the agent's own limit)")
    parser.add_argument("--timeout", type=float, default=120, help="seconds to wait for a reply (default: 120)")
    options = parser.parse_args(args)
    questions = options.question or agent.questions
    if options.max_calls < 1 or not 0 < options.timeout <= 3600:
        parser.error("--max-calls must be at least 1, and --timeout above 0 and at most 3600")
    if options.max_tokens is not None and options.max_tokens < 1:
        parser.error("--max-tokens must be at least 1")
    if not all(question.strip() for question in questions):
        parser.error("--question is empty")
    try:
        endpoint = from_environment(os.environ, options.live, options.model)
    except SettingError as error:
        _say(str(error))
        return 2

    wire = endpoint.provider.wire
    model = LiveModel(endpoint, options.max_calls, options.timeout, _say, options.max_tokens)
    print(f"Live: {endpoint.model} at {endpoint.url}, with at most {model.max_calls} model calls.")
    try:
        for question in questions:
            print(f"\n{question}\n  Fake\n{_indented(report(agent.ask_fake(question, wire)))}", flush=True)
            outcome = run(agent.conversation(question, wire), model)
            print(f"  Live, unverified\n{_indented(report(outcome))}")
            if outcome.stop == "cut_off":
                print("    The option --max-tokens raises it.")
    except ModelError as error:
        _say(str(error))
        return 1
    except KeyboardInterrupt:
        _say("Stopped.")
        return 130
    finally:
        print(f"\nmodel calls: {model.calls}")
    return 0


def _say(message: str) -> None:
    print(_printable(message), file=sys.stderr)


def _indented(text: str) -> str:
    return indent(_printable(text), "    ")


def _printable(text: str) -> str:
    """Replace control characters, which a terminal would obey, and lone surrogates, which it cannot encode."""
    return re.sub("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", text)
