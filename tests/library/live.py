"""A game on the test's own thread, which is asked from another."""

from concurrent.futures import ThreadPoolExecutor, wait

from tickstate import create_app
from tickstate.dev.client import ask

GENEROUS_SECONDS = 60


class LiveGame:
    def __init__(self, root):
        self.root = root
        self.app = create_app(dev_root=root)
        self.revision = self.status()["revision"]

    def running(self, call, *arguments, **options):
        """Run frames until the call has returned."""
        with ThreadPoolExecutor(1) as outside:
            result = outside.submit(call, *arguments, **options)
            while not wait([result], 0.002).done:
                self.app.update()
        return result.result()

    def status(self):
        return self.running(ask, self.root, timeout=GENEROUS_SECONDS)

    def evaluate(self, code, timeout=GENEROUS_SECONDS):
        return self.running(ask, self.root, code=code, revision=self.revision, timeout=timeout)


def error_of(reply):
    assert reply["ok"] is False
    return "{code}: {message}".format_map(reply["error"])
