"""One attempt at one delivery, signed as https://www.standardwebhooks.com lays down."""

import base64
import hmac
import math
import os
import ssl
import time
from dataclasses import dataclass

import aiohttp

from worker.webhooks.receivers import Receiver

DEADLINE_SECONDS = 15.0
_LONGEST_RETRY_AFTER = 3600


@dataclass(frozen=True, slots=True)
class Attempt:
    status: int | None = None
    error: str | None = None
    retry_after: float = 0


def signed_headers(receiver: Receiver, message_id: str, body: bytes) -> dict[str, str]:
    timestamp = str(int(time.time()))
    headers = {"webhook-id": message_id, "webhook-timestamp": timestamp}
    content = f"{message_id}.{timestamp}.".encode() + body
    digests = [hmac.digest(secret, content, "sha256") for secret in receiver.secrets]
    if digests:
        headers["webhook-signature"] = " ".join(f"v1,{base64.b64encode(each).decode()}" for each in digests)
    return headers


async def send(
    receiver: Receiver, message_id: str, body: bytes, seconds: float = DEADLINE_SECONDS
) -> Attempt:
    """The answer's body is never read, and no error quotes the address."""
    headers = {"Content-Type": "application/json", "User-Agent": "metacog"}
    try:
        async with (
            aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(seconds, ceil_threshold=math.inf)) as session,
            session.post(
                receiver.url,
                data=body,
                headers=headers | signed_headers(receiver, message_id, body),
                proxy=receiver.proxy,
                allow_redirects=False,
            ) as response,
        ):
            return _answered(response.status, response.headers.get("Retry-After", ""))
    except TimeoutError:
        return Attempt(error=f"No answer within {seconds:g} s.")
    except aiohttp.ClientConnectorError as error:
        return Attempt(error=f"Cannot connect: {_why_not_connected(error)}.")
    except Exception as error:  # a traceback would put the address into the log
        return Attempt(error=f"The request broke off ({type(error).__name__}).")


def _answered(status: int, retry_after: str) -> Attempt:
    if 200 <= status < 300:
        return Attempt(status)
    advice = " Redirects are not followed: configure the final address." if 300 <= status < 400 else ""
    wait = min(float(retry_after), _LONGEST_RETRY_AFTER) if retry_after.isdecimal() else 0
    return Attempt(status, f"The receiver answered HTTP {status}.{advice}", wait)


def _why_not_connected(error: aiohttp.ClientConnectorError) -> str:
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return "the host's name is not known"
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        return "its certificate is not trusted (SSL_CERT_FILE can name your own authority)"
    if isinstance(error.os_error, ssl.SSLError):
        return "TLS failed"
    return os.strerror(error.errno).lower() if error.errno else "no address answered"
