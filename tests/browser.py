"""Debian's Chromium, and the two servers that carry the page."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.dsh_probe import MockModel, offline_env, offline_patch, say
from tests.tools import MEMREPO

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# DSH 0.2.1rc2's wheel nests one package where its web profile can't import it.
_NESTED = "file:///snapshot/node/node_modules/@deepseek-ai/dsh/node_modules/@deepseek-ai/dsh-host-directory-picker-browse/lib/index.js"
_WEB_WORKAROUND = f"""
- id: workspace-controller
  disabled: !!js >-
    (globalThis.pickerHook ??= process.getBuiltinModule('node:module').registerHooks({{
    resolve: (name, context, next) => next(name, name !== '@deepseek-ai/dsh-host-directory-picker' ? context
    : {{ ...context, parentURL: {json.dumps(_NESTED)} }}) }}), false)
"""


@contextmanager
def chromium(**options):
    """A tab. A script error, or a request to any other host, fails the test."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_QUIET)
        tab, faults = browser.new_page(**options), []
        tab.on("pageerror", faults.append)
        tab.on("dialog", faults.append)
        tab.route(
            re.compile(r"^https?://(?!127\.0\.0\.1)"), lambda route: (faults.append(route.request.url), route.abort())
        )
        yield tab
        browser.close()
        assert not faults


@contextmanager
def _serving(command, variables=()):
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env={**os.environ, **dict(variables)}) as process:
        try:
            yield next(found[0] for line in process.stdout if (found := re.search(r"http://\S+token=\S+", line)))
        finally:
            process.terminate()


def memrepo_ui(*arguments):
    return _serving([*MEMREPO, "ui", "--no-open", *arguments])


@contextmanager
def dsh_web(home):
    (workaround := home / "workaround.yml").write_text(_WEB_WORKAROUND)
    command = [Path(sys.executable).with_name("dsh"), "web", "--patch", offline_patch(home), "--patch", workaround]
    with (
        MockModel(lambda request: say("{}")) as mock,
        _serving([*command, "--port", "0", "--no-open"], offline_env(home, mock.url)) as url,
    ):
        yield url
