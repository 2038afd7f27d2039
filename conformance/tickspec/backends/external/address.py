"""The URL of `--listen`."""

import socket
from dataclasses import dataclass, replace
from ipaddress import ip_address
from urllib.parse import urlsplit

from tickspec.errors import BackendError


@dataclass(frozen=True)
class Address:
    scheme: str
    host: str
    port: int

    @classmethod
    def parse(cls, url: str) -> "Address":
        try:
            parts = urlsplit(url.strip())
            has_more = parts.path.strip("/") or parts.query or parts.fragment or "@" in parts.netloc
            if parts.scheme in ("tcp", "ws") and parts.hostname and parts.port is not None and not has_more:
                return cls(parts.scheme, parts.hostname.encode("idna").decode(), parts.port)
        except ValueError:
            pass
        raise BackendError(
            f"{url!r} is no address to listen on. Give tcp://127.0.0.1:PORT or ws://127.0.0.1:PORT, "
            "with a port up to 65535, or 0 for any free one."
        )

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.scheme}://{host}:{self.port}"

    def bind(self) -> tuple[socket.socket, "Address"]:
        """A listening socket, and the address at which a program on this machine reaches it."""
        is_version_6 = ":" in self.host
        try:
            server = socket.create_server(
                (self.host, self.port), family=socket.AF_INET6 if is_version_6 else socket.AF_INET
            )
        except OSError as error:
            reason = str(error.strerror).partition(" (while")[0]
            raise BackendError(
                f"Cannot listen on {self}: {reason}. Give an address of this machine, and a port that no "
                "other program or run is using, or 0 for any free one."
            ) from None
        host, port = server.getsockname()[:2]
        if ip_address(host).is_unspecified:
            host = "::1" if is_version_6 else "127.0.0.1"
        return server, replace(self, host=host, port=port)


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
