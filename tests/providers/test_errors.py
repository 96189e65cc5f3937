import json
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from providers.calls import RateHints
from tests.providers.rig import every_dialect, every_provider

SERVER_TIME = datetime(2020, 1, 1, tzinfo=UTC)  # far from ours, as on a machine with a wrong clock
DATE = {"date": format_datetime(SERVER_TIME, usegmt=True)}
LATER = SERVER_TIME + timedelta(seconds=30)


@every_provider
async def test_each_providers_errors_are_classified(rig, provider):
    expected = {
        "bad_key": "model",
        "unknown_model": "model",
        "empty_account": "quota",
        "spend_limit": "quota",
        "402": "quota",
        "429": "throttled",
        "500": "transient",
        "503": "transient",
        "529": "transient",
        "bad_request": "request",
        "too_long": "request",
    }
    if provider in ("openrouter", "vllm", "llamacpp"):  # their envelopes have no room for the code
        del expected["spend_limit"]
    rig.double.configure(script=list(expected))
    errors = {event: await rig.error(f"{provider}/x") for event in expected}
    assert {event: error.kind for event, error in errors.items()} == expected
    assert not any(error.maybe_billed for error in errors.values())
    assert "Check the key in KEY" in str(errors["bad_key"])
    assert rig.double.ledger()["requests"] == len(expected)  # none was sent again


@pytest.mark.parametrize(
    ("provider", "status", "error", "kind"),
    [
        ("openai", 429, {"code": "insufficient_quota"}, "quota"),
        ("lab", 429, {"type": "insufficient_quota"}, "quota"),
        ("alibaba", 429, {"code": "insufficient_quota"}, "throttled"),
        ("openai", 429, {"code": "slow_down"}, "throttled"),
        ("openai", 429, {"code": "credit_balance_exhausted"}, "quota"),
        ("openai", 429, {"code": "organization_spend_limit_exceeded"}, "quota"),
        ("openai", 429, {"code": "organization_usage_limit_exceeded"}, "quota"),
        ("openai", 429, {"message": "Request too large for x: Limit 30000, Requested 31000."}, "request"),
        ("openai", 429, {"message": "Request too large for x: Limit 10000, Requested 16400."}, "model"),
        ("anthropic", 429, {"details": {"error_code": "contract_spend_limit_reached"}}, "quota"),
        ("anthropic", 400, {"message": "You have reached your specified API usage limits."}, "quota"),
        ("zhipu", 429, {"code": "1305"}, "throttled"),
        ("zhipu", 429, {"code": 1310}, "quota"),
        ("openrouter", 403, {"code": 403, "message": "Forbidden"}, "model"),
        ("openrouter", 200, {"code": 429, "message": "Slow down"}, "throttled"),
        ("openrouter", 200, {"code": 402, "message": "No credit"}, "quota"),
        ("openrouter", 200, {"code": 400, "message": "Bad"}, "request"),
        ("llamacpp", 400, {"code": 400, "type": "exceed_context_size_error"}, "request"),
        ("ollama", 404, "model 'x' not found", "model"),
        *(("lab", status, {}, "transient") for status in (408, 409, 502, 504)),
        *(("lab", status, {}, "request") for status in (413, 422)),
        *(("lab", status, {}, "model") for status in (401, 404, 405)),
    ],
)
async def test_the_provider_and_the_code_decide(rig, provider, status, error, kind):
    rig.double.configure(raw_status=status, raw_body=json.dumps({"error": error}))
    assert (await rig.error(f"{provider}/x")).kind == kind


async def test_a_flat_envelope_is_read(rig):
    for status in (200, 429):
        rig.double.configure(raw_status=status, raw_body='{"code": 1113, "message": "Please recharge"}')
        error = await rig.error("zhipu/x")
        assert (error.kind, "Please recharge" in str(error)) == ("quota", True)


async def test_a_402_with_a_delay_is_a_throttle_only_at_openrouter(rig):
    rig.double.configure(always="credit_in_flight", retry_after=3)
    error = await rig.error("openrouter/x")
    assert (error.kind, error.retry_after) == ("throttled", 3)
    assert (await rig.error("deepseek/x")).kind == "quota"


async def test_the_server_can_say_whether_to_retry(rig):
    rig.double.configure(always="bad_request", headers={"x-should-retry": "true"})
    assert (await rig.error("openai/x")).kind == "transient"
    rig.double.configure(always="500", headers={"x-should-retry": "false"})
    assert (await rig.error("openai/x")).kind == "request"


@every_dialect
async def test_a_call_of_unknown_fate_may_have_been_billed(rig, model):
    events = ["cut", "drop", "blank_lines_then_close", "html_502", "error_in_200"]
    rig.double.configure(script=[*events, "blank_lines"])
    for event in events:
        error = await rig.error(model)
        assert (event, error.kind, error.maybe_billed) == (event, "transient", True)
        assert "<" not in str(error)
    assert (await rig.reply(model)).finish == "done"


@pytest.mark.parametrize(
    ("provider", "stated", "read"),
    [("openai", 1.25, 1.25), ("anthropic", 7, 7), ("google", 45.837906, 45.837906), ("zhipu", None, None)],
)
async def test_each_providers_delay_is_read(rig, provider, stated, read):
    rig.double.configure(always="429", retry_after=stated)
    assert (await rig.error(f"{provider}/x")).retry_after == read


@pytest.mark.parametrize(
    ("headers", "message", "delay"),
    [
        ({"retry-after": "2.5"}, "", 2.5),
        ({"retry-after": format_datetime(LATER, usegmt=True)} | DATE, "", 30),
        ({"retry-after": DATE["date"]}, "", 0),
        ({"retry-after": "9999999"}, "", 3600),
        ({"retry-after-ms": "soon", "retry-after": "4"}, "", 4),
        *(({"retry-after": bad}, "", None) for bad in ("-1", "nan", "inf", "soon", "")),
        ({}, "Please try again in 1m2.5s.", 62.5),
        ({}, "Please try again in 20ms.", 0.02),
        ({}, "Please retry after 6 seconds.", 6),
    ],
)
async def test_delays_in_every_format(rig, headers, message, delay):
    rig.double.configure(
        raw_status=429, raw_body=json.dumps({"error": {"message": message}}), headers=headers
    )
    assert (await rig.error("lab/x")).retry_after == delay


@pytest.mark.parametrize(
    ("headers", "hints"),
    [
        ({}, RateHints()),
        (
            {
                "x-ratelimit-limit-requests": "500",
                "x-ratelimit-remaining-requests": "3",
                "x-ratelimit-reset-requests": "1s",
            },
            RateHints(500),
        ),
        ({"x-ratelimit-remaining-tokens": "0", "x-ratelimit-reset-tokens": "6m0s"}, RateHints(None, 360)),
        (
            {
                "x-ratelimit-limit-requests": "-1",
                "x-ratelimit-remaining-tokens": "-1",
                "x-ratelimit-reset-tokens": "9",
            },
            RateHints(),
        ),
        (
            {
                "anthropic-ratelimit-output-tokens-remaining": "0",
                "anthropic-ratelimit-output-tokens-reset": LATER.isoformat(),
            }
            | DATE,
            RateHints(None, 30),
        ),
        (
            {"x-ratelimit-remaining": "0", "x-ratelimit-reset": f"{LATER.timestamp() * 1000:.0f}"} | DATE,
            RateHints(None, 30),
        ),
    ],
)
async def test_rate_headers(rig, headers, hints):
    rig.double.configure(headers=headers)
    assert (await rig.reply("lab/x")).hints == hints


@pytest.mark.parametrize("provider", ["openai", "azure", "anthropic"])
async def test_the_last_allowed_call_says_so(rig, provider):
    rig.double.limit(requests_per_minute=1)
    hints = (await rig.reply(f"{provider}/x")).hints
    assert (hints.requests_per_minute, hints.exhausted_for) == (1, pytest.approx(60, abs=10))
    assert (await rig.error(f"{provider}/x")).hints.requests_per_minute == 1


async def test_a_message_is_one_short_printable_line(rig):
    rig.double.configure(
        raw_status=400, raw_body=json.dumps({"error": {"message": "a\0\x1b[2J\n\ud800b" * 9000}})
    )
    message = str(await rig.error("lab/x"))
    assert message.isprintable()
    assert len(message) < 700


async def test_a_model_that_the_worker_cannot_resolve_is_a_model_failure(rig):
    assert (await rig.error("nowhere/x")).kind == "model"
