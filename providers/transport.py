"""One HTTP request, under a deadline and a limit of size."""

import math
import os
import socket
import ssl
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from ipaddress import ip_address, ip_network
from typing import Any, TypeVar

import aiohttp
from yarl import URL

from providers.calls import CallError

MAX_REPLY_BYTES = 8 * 1024 * 1024
# With 20 alternatives, a token takes up to 7 kB of indented JSON.
MAX_LOGPROBS_REPLY_BYTES = 256 * 1024 * 1024
CONNECT_SECONDS = 20.0
# Below the five seconds after which uvicorn and llama.cpp close an idle connection: a request that met
# that close would have an unknown fate, and stay charged.
_KEEP_IDLE_SECONDS = 4.0
# Routers forget a connection that is silent for minutes, as it is while a model thinks.
_KEEP_ALIVE = {"TCP_KEEPIDLE": 60, "TCP_KEEPALIVE": 60, "TCP_KEEPINTVL": 60, "TCP_KEEPCNT": 5}

_T = TypeVar("_T")


@dataclass(frozen=True, slots=True)
class Target:
    url: URL
    timeout: aiohttp.ClientTimeout
    headers: Mapping[str, str] = field(repr=False)
    proxy: URL | None = field(repr=False)


@dataclass(slots=True, repr=False)
class Response:
    status: int
    headers: Mapping[str, str]
    body: bytes
    assembled: dict[str, Any] | None = None  # from a stream, in place of `body`
    has_output: bool = False  # whether the model had begun to write in that stream


def deadline(seconds: float, silence: float | None = None) -> aiohttp.ClientTimeout:
    """Connecting ends first, so that a request that was never sent is known as such."""
    connect = min(CONNECT_SECONDS, seconds * 0.9)
    return aiohttp.ClientTimeout(total=seconds, connect=connect, sock_read=silence, ceil_threshold=math.inf)


def proxy_for(url: URL, variable: Callable[[str], str]) -> URL | None:
    """The proxy that `https_proxy`, `http_proxy`, `all_proxy` and `no_proxy` give, in either case."""

    def setting(name: str) -> str:
        return variable(name) or variable(name.upper())

    address = setting(f"{url.scheme}_proxy") or setting("all_proxy")
    exempt = ["localhost", "127.0.0.0/8", "::1", *setting("no_proxy").lower().replace(",", " ").split()]
    if not address or any(_covers(each, url) for each in exempt):
        return None
    try:
        proxy = URL(address if "://" in address else f"http://{address}")
    except ValueError:
        proxy = URL()
    if proxy.scheme not in ("http", "https") or not proxy.host:
        raise CallError("model", f"{url.scheme}_proxy or all_proxy must be an http:// or https:// address.")
    return proxy


def _covers(entry: str, url: URL) -> bool:
    host = url.host or ""
    try:
        return ip_address(host) in ip_network(entry, strict=False)
    except ValueError:
        domain = entry.lstrip("*.")
        return entry == "*" or any(f".{each}".endswith(f".{domain}") for each in (host, f"{host}:{url.port}"))


class Transport:
    def __init__(self) -> None:
        self._session: aiohttp.ClientSession | None = None

    async def send(
        self,
        method: str,
        target: Target,
        payload: bytes | aiohttp.FormData | None,
        read: Callable[[aiohttp.ClientResponse], Awaitable[_T]],
    ) -> _T:
        if self._session is None:
            connector = aiohttp.TCPConnector(
                limit=0, keepalive_timeout=_KEEP_IDLE_SECONDS, socket_factory=_socket_kept_alive
            )
            self._session = aiohttp.ClientSession(connector=connector, cookie_jar=aiohttp.DummyCookieJar())
        try:
            async with self._session.request(
                method,
                target.url,
                data=payload,
                headers=target.headers,
                proxy=target.proxy,
                timeout=target.timeout,
                allow_redirects=False,
            ) as response:
                return await read(response)
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError, UnicodeError) as error:
            failure = _failure(error, target)
        # Raised out here so that it does not chain to aiohttp's error, which holds the request's headers.
        raise failure

    async def close(self) -> None:
        session, self._session = self._session, None
        if session is not None:
            await session.close()


def _socket_kept_alive(address: aiohttp.AddrInfoType) -> socket.socket:
    made = socket.socket(*address[:3])
    made.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name, value in _KEEP_ALIVE.items():
        if hasattr(socket, name):  # Linux and macOS name the first differently
            made.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
    return made


async def read_whole(response: aiohttp.ClientResponse, limit: int, start: bytes = b"") -> Response:
    """`start` is what has been read of it already."""
    chunks, size = [start], len(start)
    while chunk := await response.content.readany():
        size += len(chunk)
        if size > limit:
            raise too_large(response, limit)
        chunks.append(chunk)
    return Response(response.status, response.headers, b"".join(chunks))


def too_large(response: aiohttp.ClientResponse, limit: int) -> CallError:
    response.close()
    return CallError(
        "request" if response.ok else "transient",
        f"The reply was larger than the limit of {limit >> 20} MiB.",
        status=response.status,
        maybe_billed=True,
    )


def _failure(error: Exception, target: Target) -> CallError:
    """Worded here, since aiohttp's messages can quote a proxy's password or bytes that the server sent."""
    where = f"{target.url.host}:{target.url.port}{' through the proxy' if target.proxy else ''}"
    if isinstance(error, aiohttp.ClientConnectorError):
        return CallError("unreachable", f"Cannot connect to {where}: {_why_not_connected(error)}.")
    if isinstance(error, aiohttp.ConnectionTimeoutError):
        return CallError("unreachable", f"Cannot connect to {where} within {target.timeout.connect:g} s.")
    if isinstance(error, aiohttp.ClientHttpProxyError):
        return CallError("unreachable", f"Cannot connect to {where}, which answered HTTP {error.status}.")
    if isinstance(error, aiohttp.InvalidURL | UnicodeError):
        return CallError("model", f"{where} is not a valid address. Check the endpoint's base_url.")
    if isinstance(error, aiohttp.SocketTimeoutError):
        message = f"Nothing came for {target.timeout.sock_read:g} s, the endpoint's silence_seconds."
    elif isinstance(error, TimeoutError):
        message = f"No whole reply within {target.timeout.total:g} s, the endpoint's timeout_seconds."
    else:
        message = f"The connection to {where} broke before the reply was whole ({type(error).__name__})."
    return CallError("transient", message, maybe_billed=True)


def _why_not_connected(error: aiohttp.ClientConnectorError) -> str:
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        return "its certificate is not trusted. SSL_CERT_FILE can name your own authority"
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return "the name is not known. Check the endpoint's base_url, and the network"
    if isinstance(error.os_error, ssl.SSLError):
        return "TLS failed. Check whether base_url should begin with http://"
    cause = os.strerror(error.errno).lower() if error.errno else "no address answered"
    return f"{cause}. Check that the server is running, and the endpoint's base_url"
