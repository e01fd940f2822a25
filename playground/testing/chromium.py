"""Finds a Chromium for the browser tests. Run as a module, it installs one if there is none."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import Browser, Playwright, sync_playwright

from ..model.problems import SetupError

SETTING = "PLAYGROUND_CHROMIUM"
NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
HOW_TO_INSTALL = (
    "The browser tests need Chromium. Run `python -m playwright install chromium`, or install your system's "
    f"`chromium` package (`sudo apt-get install chromium`), or set {SETTING} to a Chrome or Chromium executable."
)


def find_chromium(playwright: Playwright) -> str | None:
    """The browser that PLAYGROUND_CHROMIUM names, or else one on PATH, or else Playwright's own."""
    if setting := os.environ.get(SETTING):
        if found := shutil.which(setting):
            return found
        raise SetupError(f"{SETTING} is {setting!r}, which is not an executable. Correct it, or unset it.")
    downloaded = playwright.chromium.executable_path
    return next(filter(None, map(shutil.which, NAMES)), downloaded if Path(downloaded).is_file() else None)


def launch(playwright: Playwright) -> Browser:
    """Start that browser, headless. Raises SetupError if there is none."""
    executable = find_chromium(playwright)
    if executable is None:
        raise SetupError(HOW_TO_INSTALL)
    return playwright.chromium.launch(executable_path=executable)


def require_chromium() -> None:
    """Raise SetupError, which says how to install one, if there is no Chromium."""
    if SETTING not in os.environ and any(map(shutil.which, NAMES)):
        return  # without the wait for Playwright to start
    with sync_playwright() as playwright:
        if find_chromium(playwright) is None:
            raise SetupError(HOW_TO_INSTALL)


def ensure_chromium() -> str:
    """Find a Chromium or install one, and return its path."""
    installers = [[[sys.executable, "-m", "playwright", "install", "chromium"]]]
    if shutil.which("apt-get") and os.geteuid() == 0:
        installers.append([["apt-get", "update", "-qq"], ["apt-get", "install", "-y", "-qq", "chromium"]])
    with sync_playwright() as playwright:
        while not (executable := find_chromium(playwright)):
            if not installers:
                raise SetupError(HOW_TO_INSTALL)
            for command in installers.pop(0):
                subprocess.run(command, check=False, env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"})
    return executable


if __name__ == "__main__":
    try:
        print(f"Browser tests will use {ensure_chromium()}")
    except SetupError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
