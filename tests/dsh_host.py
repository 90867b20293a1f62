"""Real DSH with the plugin installed, kept running while a test takes turns in it."""

import json
import threading
import uuid
from contextlib import contextmanager
from itertools import chain, repeat

from deepseek_harness import DeepSeekHarness

from tests.dsh_probe import MockModel, offline_env, offline_patch, say, scripted


class Dsh:
    """`own` answers the plugin's own model calls, which belong to no session, and `other` those of subagents."""

    def __init__(self, home):
        self.home, self.own, self.other, self.stderr = home, lambda request: say("{}"), lambda request: say("ok"), ""
        self.requests, self._scripts, self._sessions = [], {}, {}

    @contextmanager
    def running(self, cwd, *patches, env=None):
        with MockModel(self._respond) as mock:
            self._harness = harness = DeepSeekHarness(
                dsh_home=str(self.home),
                cwd=str(cwd),
                model="deepseek-flash",
                patches=tuple(map(str, (offline_patch(self.home), *patches))),
                env={**(env or {}), **offline_env(self.home, mock.url)},
                initialize_timeout_seconds=120,
                shutdown_timeout_seconds=10,
            )
            (watchdog := threading.Timer(240, harness.close)).start()  # the SDK never times a turn out
            harness.start()
            process, self._sessions = harness.client._proc, {}
            try:
                yield self
            finally:
                watchdog.cancel()
                harness.close()
                process.stdout.close()
                process.stderr.close()
                self.stderr = "\n".join(harness.client._stderr_lines)

    def turn(self, prompt, *steps, session="one"):
        """The requests that the model got in this turn. A session from an earlier start is resumed."""
        if session not in self._sessions:
            opened = self._harness.resume_session if session in self._scripts else self._harness.start_session
            self._sessions[session] = opened(session)
        # A subagent that ends wakes its parent once more.
        self._scripts[session], before = scripted(chain(steps, repeat(say("Done."), 3))), len(self.of(session))
        assert self._sessions[session].run(prompt).final_response == "Done."
        return self.of(session)[before:]

    def of(self, session):
        return [each for each in self.requests if each.session_id == session and not _compacts(each)]

    def plugin(self, source):
        """A patch that mounts a test's own plugin, given the body of its `apply(ctx)`."""
        path = self.home / f"{uuid.uuid4().hex}.mjs"
        path.write_text(f"export const name = '{path.stem}'\nexport async function apply(ctx) {{\n{source}\n}}\n")
        patch = path.with_suffix(".yml")
        patch.write_text(json.dumps([{"insert": [{"id": path.stem, "name": str(path)}]}]))
        return patch

    def _respond(self, request):
        self.requests.append(request)
        if _compacts(request):
            return say("The user works on the shop.")
        return self._scripts.get(request.session_id, self.other if request.session_id else self.own)(request)


def _compacts(request):
    return "x-deepseek-harness-compact" in request.headers
