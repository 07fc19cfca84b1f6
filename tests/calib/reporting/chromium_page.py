"""Opens a file in headless Chromium, over the DevTools protocol on a pipe."""

import json
import os
import subprocess
import threading
from contextlib import contextmanager

_FLAGS = (
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND"),
    *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
)
_PATIENCE = 180


class Page:
    def __init__(self, process):
        self._process, self._unread, self._sent, self._session, self._events = process, b"", 0, {}, []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Network", "Log", "Runtime"):
            self.call(f"{domain}.enable")

    def call(self, method, **params):
        self._sent += 1
        message = {"id": self._sent, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        self._process.stdin.flush()
        while (answer := self._receive()).get("id") != self._sent:
            pass
        return answer["result"]

    def open(self, path):
        self._events.clear()
        self.call("Page.navigate", url=path.as_uri())
        while self.value("document.readyState == 'complete' && location.href") != path.as_uri():
            pass

    def value(self, expression):
        return self.call("Runtime.evaluate", expression=expression, returnByValue=True)["result"].get("value")

    def requests(self):
        sent = (event["params"] for event in self._events if event["method"] == "Network.requestWillBeSent")
        return [params["request"]["url"] for params in sent if not params["request"]["url"].startswith("data:")]

    def console(self):
        kinds = "Log.entryAdded", "Runtime.consoleAPICalled", "Runtime.exceptionThrown"
        return [event["params"] for event in self._events if event["method"] in kinds]

    def _receive(self):
        while b"\0" not in self._unread:
            more = self._process.stdout.read1(1 << 20)
            assert more, "Chromium stopped"
            self._unread += more
        text, _, self._unread = self._unread.partition(b"\0")
        message = json.loads(text)
        self._events += [message] if "method" in message else []
        return message


@contextmanager
def opened(program, profile):
    # Chromium wants the pipe on descriptors 3 and 4.
    shell = "sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh"
    command = [*shell, program, *_FLAGS, "--remote-debugging-pipe", f"--user-data-dir={profile}"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        watchdog = threading.Timer(_PATIENCE, process.kill)
        watchdog.start()
        try:
            yield Page(process)
        finally:
            watchdog.cancel()
            process.terminate()
