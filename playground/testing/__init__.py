"""Browser tests, generated from a course. Needs the `test` extra."""

from importlib.util import find_spec

from ..model.problems import SetupError


def require_test_extra() -> None:
    """Raise SetupError, with the command to run, unless pytest and Playwright are installed."""
    if not all(map(find_spec, ("playwright", "pytest"))):
        raise SetupError(
            "Browser tests need the `test` extra. Run `pip install -r requirements.txt` in a course made by "
            "`playground new`, or install the engine again with `[test]` after its path."
        )
