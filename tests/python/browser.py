"""Headless Chromium, driven through a pipe by its DevTools protocol.

To take a picture of a report: browser.py PAGE PICTURE.png [WIDTH [SELECTOR]]
With a selector, the picture ends below that element.
"""

import base64
import json
import os
import select
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

FLAGS = (
    *("--headless", "--remote-debugging-pipe", "--no-first-run", "--hide-scrollbars"),
    *("--no-sandbox", "--disable-dev-shm-usage"),  # For root, and for containers.
    *("--use-angle=swiftshader", "--enable-unsafe-swiftshader"),  # WebGL without a GPU.
    *("--disable-background-networking", "--disable-component-update"),
    "--host-resolver-rules=MAP * ~NOTFOUND",
)
UNTIL_SHOWN = """new Promise(function poll(resolve) {
  const state = document.getElementById('viewer')?.dataset.state;
  state ? resolve(state) : setTimeout(poll, 20, resolve);
})"""
UNTIL_PAINTED = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


class Tab:
    def __init__(self, process):
        self._process = process
        self._unread = b""
        self._session = {}
        self._calls = 0
        self.events = []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def call(self, method, **params):
        self._calls += 1
        message = {"id": self._calls, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        self._process.stdin.flush()
        while (reply := self._next()).get("id") != self._calls:
            self.events.append(reply)
        assert "error" not in reply, reply
        return reply["result"]

    def _next(self):
        while b"\0" not in self._unread:
            assert select.select([self._process.stdout], [], [], 300)[0], "Chromium is silent"
            chunk = os.read(self._process.stdout.fileno(), 1 << 20)
            assert chunk, "Chromium has ended"
            self._unread += chunk
        message, self._unread = self._unread.split(b"\0", 1)
        return json.loads(message)

    def evaluate(self, script):
        reply = self.call(
            "Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True
        )
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def open(self, path, width=1160, height=900):
        """Returns the state of the 3-D view: ready or missing."""
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        self.events.clear()
        self.call("Page.navigate", url=Path(path).resolve().as_uri())
        while not self.seen("Page.loadEventFired"):
            self.events.append(self._next())
        state = self.evaluate(UNTIL_SHOWN)
        self.evaluate(UNTIL_PAINTED)
        return state

    def seen(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def requests(self):
        return [one["request"]["url"] for one in self.seen("Network.requestWillBeSent")]

    def errors(self):
        logged = [one for one in self.seen("Log.entryAdded") if is_fault(one["entry"])]
        return self.seen("Runtime.exceptionThrown") + self.seen("Runtime.consoleAPICalled") + logged

    def press(self, key):
        for kind in ("keyDown", "keyUp"):
            code = {"End": 35, "Home": 36, "ArrowLeft": 37}[key]
            self.call("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=code)
        self.evaluate(UNTIL_PAINTED)

    def picture(self, height=None):
        """As a PNG, by default of the whole page."""
        width, whole = self.evaluate("[innerWidth, document.documentElement.scrollHeight]")
        clip = {"x": 0, "y": 0, "width": width, "height": height or whole, "scale": 1}
        reply = self.call("Page.captureScreenshot", clip=clip, captureBeyondViewport=True)
        return base64.b64decode(reply["data"])


def is_fault(entry):
    """WebGL reports its misuse as warnings."""
    return entry["level"] == "error" or "INVALID_" in entry["text"]


@contextmanager
def chromium(*flags):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        # Chromium takes commands on descriptor 3, and answers on 4.
        launch = ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh"]
        words = [*launch, *FLAGS, *flags, f"--user-data-dir={profile}"]
        with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            try:
                yield Tab(process)
            finally:
                process.terminate()


if __name__ == "__main__":
    page, picture, *rest = sys.argv[1:]
    with chromium() as tab:
        tab.open(page, *map(int, rest[:1]))
        bottom = "Math.floor(document.querySelector('{}').getBoundingClientRect().bottom)"
        height = tab.evaluate(bottom.format(rest[1])) if rest[1:] else None
        Path(picture).write_bytes(tab.picture(height))
