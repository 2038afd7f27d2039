"""The plugin that hands requests from the listener's thread to the game's."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path

from tickstate.dev.address import publish, withdraw
from tickstate.dev.inspector import InspectedApp, Inspector
from tickstate.dev.listener import Listener
from tickstate.dev.wire import BusyError, DevError, PausedError, Request, encode

SECONDS_PER_FRAME = 0.004
"""After this long a frame begins no further request, so that a crowd of clients cannot stop the game."""


class Mailbox:
    def __init__(self, inspector: Inspector) -> None:
        self._inspector = inspector
        self._waiting: deque[tuple[Request, Future[bytes], int]] = deque()
        self._full_frames = 0  # How many frames have left a request waiting.

    async def ask(self, request: Request) -> bytes:
        """On the listener's thread."""
        reply: Future[bytes] = Future()
        full_frames = self._full_frames
        self._waiting.append((request, reply, full_frames))
        try:
            return await asyncio.wait_for(asyncio.wrap_future(reply), request.deadline - time.time())
        except TimeoutError:
            if reply.cancel():
                return self._too_late(full_frames)
            raise DevError(
                "still-running", "The code has begun and not ended. Ctrl-C in the game's terminal stops it."
            ) from None

    def answer_waiting(self) -> None:
        """On the game's thread. A request that comes meanwhile waits, and so sees this frame's effects."""
        until = time.monotonic() + SECONDS_PER_FRAME
        for _ in range(len(self._waiting)):
            # The queue can be empty by now, where a request's code has called `app.update`.
            if not self._waiting or time.monotonic() >= until:
                self._full_frames += 1
                return
            request, reply, full_frames = self._waiting.popleft()
            if reply.set_running_or_notify_cancel():
                # A debugger stops both threads, so the listener may not have seen the deadline pass.
                in_time = time.time() < request.deadline
                reply.set_result(self._inspector.answer(request) if in_time else self._too_late(full_frames))

    def _too_late(self, full_frames_at_arrival: int) -> bytes:
        error = BusyError() if self._full_frames > full_frames_at_arrival else PausedError()
        return encode(error.reply)


def dev_plugin(root: Path) -> Callable[[InspectedApp], Callable[[], None]]:
    """Open the app to `python -m tickstate.dev --root ROOT`, until the plugin is disposed of."""
    folder = root.absolute()  # The game may change its working folder later.

    def install(app: InspectedApp) -> Callable[[], None]:
        if not folder.is_dir():
            raise NotADirectoryError(f"dev_root must be a folder that exists, and {folder} is not.")
        mailbox = Mailbox(Inspector(app))
        listener = Listener(mailbox.ask)
        try:
            publish(folder, listener.address)
        except OSError:
            listener.close()
            raise
        app.on_frame_start.append(mailbox.answer_waiting)

        def dispose() -> None:
            withdraw(folder, listener.address)
            listener.close()
            app.on_frame_start.remove(mailbox.answer_waiting)

        return dispose

    return install
