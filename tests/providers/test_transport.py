import asyncio
import gzip
import socket

import pytest
from yarl import URL

from providers.calls import CallError
from providers.transport import MAX_REPLY_BYTES, proxy_for


async def test_blank_lines_do_not_stretch_the_deadline(rig):
    rig.endpoint("lab", timeout_seconds=0.5)
    await rig.reply("lab/x")  # so that the connection is already made
    rig.double.configure(always="hang")
    error = await rig.error("lab/x")
    assert (error.kind, error.maybe_billed, "timeout_seconds" in str(error)) == ("transient", True, True)


async def test_a_closed_port_is_unreachable_and_not_billed(rig):
    with socket.socket() as ours:  # bound but not listening, so that nothing else can be there
        ours.bind(("127.0.0.1", 0))
        rig.endpoint("lab", base_url=f"http://127.0.0.1:{ours.getsockname()[1]}/v1")
        error = await rig.error("lab/x")
    assert (error.kind, error.maybe_billed, "connection refused" in str(error)) == (
        "unreachable",
        False,
        True,
    )


async def test_https_to_a_plain_server_says_so(rig):
    rig.endpoint("lab", base_url=rig.double.base_url().replace("http:", "https:"))
    error = await rig.error("lab/x")
    assert (error.kind, "http://" in str(error)) == ("unreachable", True)


async def test_a_redirect_is_not_followed(rig):
    elsewhere = {"location": f"{rig.double.base_url('vllm')}/chat/completions"}
    rig.double.configure(raw_status=307, raw_body="", headers=elsewhere)
    error = await rig.error("lab/x")
    assert (error.kind, "not followed" in str(error), len(rig.double.requests())) == ("model", True, 1)


async def test_cookies_are_not_kept(rig):
    # By name: a jar ignores the cookies of a bare address anyway.
    rig.endpoint("lab", base_url=rig.double.base_url().replace("127.0.0.1", "model.invalid"))
    rig.environ["http_proxy"] = f"127.0.0.1:{rig.double.port}"
    rig.double.configure(headers={"set-cookie": "session=1"})
    await rig.reply("lab/x")
    await rig.reply("lab/x")
    assert "cookie" not in rig.last["headers"]


async def test_a_reply_past_the_limit_is_refused_even_if_compressed(rig):
    packed = gzip.compress(b" " * (MAX_REPLY_BYTES + 1), 1).decode("latin-1")
    rig.double.configure(raw_body=packed, headers={"content-encoding": "gzip"})
    error = await rig.error("lab/x")
    assert (error.kind, error.maybe_billed, "8 MiB" in str(error)) == ("request", True, True)


async def test_a_body_that_cannot_be_unpacked_is_transient(rig):
    rig.double.configure(raw_body="not gzip", headers={"content-encoding": "gzip"})
    assert (await rig.error("lab/x")).kind == "transient"


async def test_connections_are_not_limited_and_a_call_can_be_cancelled(rig):
    rig.double.configure(latency=60)
    calls = [asyncio.create_task(rig.reply("lab/x")) for _ in range(150)]
    while rig.double.ledger()["in_flight"] < 150:  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    for call in calls:
        call.cancel()
    ended = await asyncio.gather(*calls, return_exceptions=True)
    assert all(isinstance(each, asyncio.CancelledError) for each in ended)


async def test_a_call_goes_through_the_proxy(rig):
    rig.endpoint("lab", base_url="http://model.invalid/v1")
    rig.environ["HTTP_PROXY"] = f"http://me:word@127.0.0.1:{rig.double.port}"
    await rig.reply("lab/x")
    assert rig.last["headers"]["host"] == "model.invalid"
    assert rig.last["headers"]["proxy-authorization"] == "Basic bWU6d29yZA=="


@pytest.mark.parametrize(
    ("url", "no_proxy", "proxied"),
    [
        ("https://api.lab.invalid", "", True),
        ("http://api.lab.invalid", "", False),
        ("https://api.lab.invalid", "other.invalid, .lab.invalid", False),
        ("https://api.collab.invalid", "lab.invalid", True),
        ("https://lab.invalid:8443", "lab.invalid:8443", False),
        ("https://lab.invalid", "*", False),
        ("https://192.0.2.7", "192.0.2.0/24", False),
        ("https://localhost:8000", "", False),
        ("https://[::1]:8000", "", False),
    ],
)
def test_which_addresses_are_proxied(url, no_proxy, proxied):
    variables = {"https_proxy": "proxy.invalid:3128", "NO_PROXY": no_proxy}
    expected = URL("http://proxy.invalid:3128") if proxied else None
    assert proxy_for(URL(url), lambda name: variables.get(name, "")) == expected


def test_a_socks_proxy_is_refused_and_not_bypassed():
    with pytest.raises(CallError, match="must be an http"):
        proxy_for(URL("https://lab.invalid"), lambda name: "socks5://p.invalid" * (name == "ALL_PROXY"))
