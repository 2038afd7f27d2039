"""An adapter that dials in, over TCP or a WebSocket. The kit may start it, or wait for someone else to."""

import sys
import time
from collections.abc import Callable, Sequence
from typing import BinaryIO

from tickspec.backends.conversation import HELLO, NoReplyError
from tickspec.backends.external.address import Address, is_loopback
from tickspec.backends.external.base import DEFAULT_TIMEOUT, START_UP_TIMEOUTS, ExternalSession, Peer
from tickspec.backends.external.channel import Channel, ChannelEndedError
from tickspec.backends.external.child import URL_VARIABLE, Child
from tickspec.backends.external.listener import Listener
from tickspec.backends.external.log import Log
from tickspec.backends.wire.greeting import read_greeting
from tickspec.backends.wire.replies import ProtocolError, read_reply
from tickspec.errors import BackendError

# How many timeouts a person gets to press Play: at first, and after a connection has ended.
_FIRST_DIAL_TIMEOUTS = 120
_REDIAL_TIMEOUTS = 12
_QUIET_SECONDS = 2.0
# The kit may see an adapter's new connection a moment before it sees the end of the old one.
_OVERLAP_SECONDS = 0.2
_POLL_SECONDS = 0.002
_MOST_GREETED = 16
_MOST_REFUSALS = 5


def _print_notice(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


class ListeningSession(ExternalSession):
    """Each new connection is sent `hello`, and the first to answer is the adapter.

    A connection that came while the adapter had one is never used. It is another program, or an older tab.
    """

    _HOW_TO_REPLY = (
        'Flush the socket after each reply, which is one line or message with the key "outcomes". '
        "Keep the engine running when its window is in the background."
    )
    _CHANNEL_ENDED = "closed the connection"

    def __init__(
        self,
        address: Address,
        command: Sequence[str] = (),
        timeout: float = DEFAULT_TIMEOUT,
        wire: BinaryIO | None = None,
        fail_on_log: str | None = None,
        notify: Callable[[str], None] | None = None,
    ) -> None:
        super().__init__(tuple(command), timeout, wire, fail_on_log)
        self._wanted, self.address = address, str(address)
        self._notify = notify or _print_notice
        self._listener: Listener | None = None
        self._free_since = 0.0
        """When the adapter's last connection ended."""
        self._has_given_up = False
        self._unused: list[Channel] = []
        self._refusals: list[str] = []

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._close_unused(keep=0)
            if self._listener:
                self._listener.close()
                self._listener = None

    def _open(self) -> None:
        if not self._listener:
            self._listener = Listener(self._wanted, self._note_refusal)
            if not is_loopback(self._wanted.host):
                self._notify(f"Note: anyone who can reach {self._wanted.host} can answer as the adapter.")
        child = None
        if self.command:
            self._free_since = time.monotonic()
            child = Child(self.command, Log(self.fail_on_log), str(self._listener.address))
        self._change_peer(Peer(child))

    def _end(self, *, gently: bool) -> None:
        if channel := self._peer.channel:
            ended_at = channel.ended_at
            self._free_since = time.monotonic() if ended_at is None else ended_at - _OVERLAP_SECONDS
        super()._end(gently=gently)

    def _exchange(self, request: bytes, *, is_first: bool) -> bytes:
        if not is_first:
            return super()._exchange(request, is_first=False)
        greeted: dict[Channel, float] = {}
        try:
            reply = self._await_adapter(request, greeted)
        except BackendError:
            self._has_given_up = True
            raise
        finally:
            self._unused += [channel for channel in greeted if channel is not self._peer.channel]
            self._close_unused(keep=_MOST_GREETED)
        self._has_given_up = False
        return reply

    def _await_adapter(self, hello: bytes, greeted: dict[Channel, float]) -> bytes:
        """`greeted` gets each open connection that has not answered, and the time by which it must."""
        assert self._listener
        peer, url, began = self._peer, self._listener.address, time.monotonic()
        start_up, patience = self._timeout * START_UP_TIMEOUTS, self._patience()
        notice = "" if self.command else f"Waiting up to {patience:g} s for the adapter to dial {url}"
        dropped: Channel | None = None
        while True:
            now, status = time.monotonic(), peer.status
            for stream in self._listener.take(self._free_since):
                channel = Channel(stream, Log(self.fail_on_log))
                channel.send(hello)
                greeted[channel] = now + start_up
            for channel in list(greeted):
                try:
                    if reply := self._adapters_answer(channel):
                        peer.channel = channel
                        return reply
                    if len(greeted) > _MOST_GREETED:
                        raise ChannelEndedError
                except ChannelEndedError:
                    # A program that only looks whether the port is open does this too, so the wait goes on.
                    dropped = channel
                    del greeted[channel]
                    channel.close()
                    if not self.command and not self._greeting:
                        self._note_refusal("A connection ended before it answered `hello`.")
            # A launcher may exit with 0, and leave the dialling to a program that is already running.
            if status or (status == 0 and dropped and not greeted):
                peer.channel = dropped
                raise self._ended_early()
            silent = [channel for channel, due in greeted.items() if now > due and not self._greeting]
            if silent or now > began + patience:
                peer.channel = next(iter(silent or greeted), dropped)
                if greeted:
                    raise self._timed_out(start_up, 0)
                raise self._ended_early() if dropped and self.command else self._nobody_dialled(url, patience)
            if notice and (not self._greeting or now > began + _QUIET_SECONDS):
                self._notify(f"{notice} again" if self._greeting else notice)
                notice = ""
            time.sleep(_POLL_SECONDS if now < began + _QUIET_SECONDS else 10 * _POLL_SECONDS)

    def _patience(self) -> float:
        if self.command:
            return self._timeout * START_UP_TIMEOUTS
        if self._has_given_up:
            # Under pytest, every later test asks again.
            return min(self._timeout, _QUIET_SECONDS / 4)
        return self._timeout * (_REDIAL_TIMEOUTS if self._greeting else _FIRST_DIAL_TIMEOUTS)

    def _adapters_answer(self, channel: Channel) -> bytes | None:
        """Once a run has an adapter, only the same answer to `hello` will do."""
        if not self._greeting:
            return channel.receive(0)
        try:
            reply = channel.receive(0)
            if not reply or read_greeting(read_reply(reply, 1, [HELLO])[0]) == self._greeting:
                return reply
        except ProtocolError:
            pass
        self._note_refusal("A connection was refused, since it did not answer `hello` as the adapter had.")
        raise ChannelEndedError

    def _nobody_dialled(self, url: Address, seconds: float) -> NoReplyError | BackendError:
        kind = "a WebSocket" if url.scheme == "ws" else "a plain TCP connection"
        refusals = "".join(f" {refusal}" for refusal in self._refusals)
        if self.command:
            ended = "" if self._peer.status is None else "exited with status 0, and "
            return NoReplyError(
                f"{ended}did not dial {url} within {seconds:g} s.{refusals} It must open {kind} to the "
                f"address in the variable {URL_VARIABLE}. If it is slow to start, raise --timeout.",
                hung=True,
            )
        if self._greeting:
            return BackendError(
                f"The adapter did not dial {url} again within {seconds:g} s, and the kit cannot start it, so "
                f"the run could not go on.{refusals} Have it dial again whenever its connection ends, or "
                "give the command that starts it after `--`."
            )
        return BackendError(
            f"No adapter dialled {url} and answered within {seconds:g} s.{refusals} Start it while the kit "
            f"waits, and have it open {kind} to that address."
        )

    def _note_refusal(self, reason: str) -> None:
        if reason not in self._refusals and len(self._refusals) < _MOST_REFUSALS:
            self._refusals.append(reason)
            self._notify(reason)

    def _close_unused(self, keep: int) -> None:
        while len(self._unused) > keep:
            self._unused.pop(0).close()
