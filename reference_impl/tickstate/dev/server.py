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
from tickstate.dev.wire import DevError, PausedError, Request, encode


class Mailbox:
    def __init__(self, inspector: Inspector) -> None:
        self._inspector = inspector
        self._waiting: deque[tuple[Request, Future[bytes]]] = deque()

    async def ask(self, request: Request) -> bytes:
        """On the listener's thread."""
        reply: Future[bytes] = Future()
        self._waiting.append((request, reply))
        try:
            return await asyncio.wait_for(asyncio.wrap_future(reply), request.deadline - time.time())
        except TimeoutError:
            if reply.cancel():
                raise PausedError from None
            raise DevError(
                "still-running", "The code has begun and not ended. Ctrl-C in the game's terminal stops it."
            ) from None

    def answer_one(self) -> None:
        """On the game's thread. One a frame, so that a crowd of clients cannot stop the game."""
        while self._waiting:
            request, reply = self._waiting.popleft()
            if reply.set_running_or_notify_cancel():
                # A debugger stops both threads, so the listener may not have seen the deadline pass.
                in_time = time.time() < request.deadline
                reply.set_result(self._inspector.answer(request) if in_time else encode(PausedError().reply))
                return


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
        app.on_frame_start.append(mailbox.answer_one)

        def dispose() -> None:
            withdraw(folder, listener.address)
            listener.close()
            app.on_frame_start.remove(mailbox.answer_one)

        return dispose

    return install
