"""Where one provider, model or host differs from the rest."""

import json

import pytest

from core.endpoints import Endpoint
from core.errors import InvalidInputError
from core.params import Params
from providers.calls import Usage
from providers.catalog import Catalog
from providers.gateway import Gateway
from providers.prices import cost_of
from tests.providers.rig import CHOICE, KEY, call_to

KEYS = dict.fromkeys(
    ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY", "VERTEX_API_KEY", "AWS_BEARER_TOKEN_BEDROCK"),
    KEY,
) | {"AWS_REGION": "eu-west-1"}


def resolved(model, environ=KEYS, **endpoints):
    return Catalog({name: Endpoint(**each) for name, each in endpoints.items()}, environ).resolve(model)


def rates(price):
    return pytest.approx((price.input_usd_per_million, price.output_usd_per_million))


@pytest.mark.parametrize(
    ("model", "effort", "sent"),
    [
        ("anthropic/claude-sonnet-5-5", "none", {"thinking": {"type": "between_tools"}}),
        ("bedrock/us.anthropic.claude-sonnet-5-5", "none", {"thinking": {"type": "between_tools"}}),
        ("bedrock/openai.gpt-6-astra", "none", {"reasoning_effort": "low"}),
        ("openrouter/z-ai/glm-5.3", "none", {"reasoning": {"effort": "minimal"}}),
        ("openrouter/openai/gpt-oss-120b", "none", {"reasoning": {"effort": "minimal"}}),
        ("zhipu/glm-5.2", "medium", {"reasoning_effort": "medium"}),
        ("zhipu/glm-5.2", "none", {"thinking": {"type": "disabled"}}),
        ("vertex/gemini-4-neon", "xhigh", {"thinkingConfig": {"thinkingLevel": "XHIGH"}}),
        ("google/gemini-4-carbon", "xhigh", {"thinkingConfig": {"thinkingLevel": "HIGH"}}),
    ],
)
async def test_an_effort_is_sent_as_the_model_takes_it(rig, model, effort, sent):
    fields = (await rig.reply(model, CHOICE, Params(effort=effort))).sent
    assert sent.items() <= fields.get("generationConfig", fields).items()


@pytest.mark.parametrize("name", ["gpt-daybreak-blue-latest", "gpt-6.2-sol-healthcare", "gpt-6.3-astra-law"])
async def test_models_listed_for_responses_alone_are_sent_there(rig, name):
    await rig.reply(f"openai/{name}")
    assert rig.last["path"] == "/v1/responses"


async def test_deepseek_is_held_to_a_schema_through_its_responses_api(rig):
    reply = await rig.reply("deepseek/deepseek-flash", CHOICE, Params(effort="none"), constrained=True)
    assert (rig.last["path"], reply.sent["reasoning"]) == ("/responses", {"effort": "none"})
    await rig.reply("deepseek/deepseek-flash")
    assert rig.last["path"] == "/chat/completions"


async def test_dashscopes_fragment_is_no_reply_and_is_not_bought_again(rig):
    rig.endpoint("alibaba", stream=False)
    rig.double.configure(headers={"x-dashscope-partialresponse": "true"})
    error = await rig.error("alibaba/qwen-plus")
    assert (error.kind, error.usage is not None, "stream = true" in str(error)) == ("request", True, True)


@pytest.mark.parametrize(
    ("provider", "code", "kind"),
    [
        ("alibaba", "BudgetLimitExceeded", "quota"),
        ("alibaba", "PrepaidBillOverdue", "quota"),
        ("alibaba", "CommodityNotPurchased", "quota"),
        ("zhipu", "1312", "throttled"),
        ("zhipu", "1310", "quota"),
    ],
)
async def test_a_429_means_what_its_code_says(rig, provider, code, kind):
    rig.double.configure(raw_status=429, raw_body=json.dumps({"error": {"code": code, "message": "No."}}))
    assert (await rig.error(f"{provider}/x")).kind == kind


@pytest.mark.parametrize("error_type", ["refusal", "content_policy_violation"])
@pytest.mark.parametrize(("status", "frame"), [(400, "{}"), (200, "data: {}\n\n")])
async def test_openrouters_refusals_are_outcomes(rig, error_type, status, frame):
    error = {"error": {"code": 400, "message": "No.", "metadata": {"error_type": error_type}}}
    rig.double.configure(raw_status=status, raw_body=frame.format(json.dumps(error)))
    reply = await rig.reply("openrouter/a/b")
    assert (reply.finish, reply.raw_finish) == ("refused", error_type)


async def test_a_restricted_gemini_account_pauses_the_job(rig):
    rig.double.configure(finish_reason="PUP_LIMITED_DISABLED")
    assert (await rig.error("google/gemini-3.8-flash")).kind == "quota"


async def test_what_openrouter_charged_holds_over_the_list(rig):
    counts = {"prompt_tokens": 10, "completion_tokens": 10, "cost": 0.25}
    rig.double.configure(usage=counts)
    price = rig.catalog.resolve("openrouter/anthropic/claude-opus-5").price
    assert cost_of((await rig.reply("openrouter/a/b")).usage, price) == 0.25
    assert (await rig.reply("lab/x")).usage.usd is None
    rig.double.configure(usage=counts | {"is_byok": True, "cost_details": {"upstream_inference_cost": 1}})
    assert cost_of((await rig.reply("openrouter/a/b")).usage, None) == 1.25


def test_alibabas_workspace_hosts_follow_its_rules():
    own = {"base_url": "https://ws1.ap-southeast-1.maas.aliyuncs.com/compatible-mode/v1"}
    catalog = Catalog({"ws": Endpoint(**own)}, {})
    assert catalog.resolve("ws/qwen3-max").endpoint.provider == "alibaba"
    assert Gateway(catalog).worst_case(call_to("ws/qwen3-max")).output > 16_384


def test_vertex_keeps_the_price_of_a_model_that_the_gemini_api_has_replaced():
    replaced, original = resolved("google/gemini-2.5-pro"), resolved("vertex/gemini-2.5-pro")
    assert (rates(original.price), original.notice) == ((1.25, 10), None)
    assert original.price != replaced.price == resolved("google/gemini-3.8-flash").price
    assert "Gemini 3.8 Flash" in replaced.notice
    chat = {"base_url": "https://aiplatform.googleapis.com/v1/projects/p/locations/global/endpoints/openapi"}
    assert resolved("own/gemini-2.5-pro", own=chat).price == original.price


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("bedrock/anthropic.claude-sonnet-5-5", (2.2, 11)),
        ("bedrock/global.anthropic.claude-sonnet-5-5", (2, 10)),
        ("bedrock/anthropic.claude-haiku-4-5", (1.1, 5.5)),
        ("eu/gpt-6-luna", (0.11, 0.55)),
    ],
)
def test_a_cloud_or_a_region_has_its_own_price(model, expected):
    assert rates(resolved(model, eu={"base_url": "https://eu.api.openai.com/v1"}).price) == expected


def test_a_batch_is_half_the_price_listed_or_not():
    lab = {
        "base_url": "http://127.0.0.1:9/v1",
        "models": {"*": {"input_usd_per_million": 1, "output_usd_per_million": 2}},
    }
    for name in ("openai/gpt-6-luna", "anthropic/claude-opus-5-6", "google/gemini-3.5-flash", "lab/x"):
        model, usage = resolved(name, lab=lab), Usage(1000, 1000)
        assert model.batch_price.cost(usage) == pytest.approx(model.price.cost(usage) / 2)


async def test_bedrock_takes_claude_in_its_own_dialect_under_a_bearer_token(rig):
    await rig.reply("bedrock/anthropic.claude-opus-5")
    assert (rig.last["path"], rig.last["headers"]["authorization"]) == (
        "/bedrock/anthropic/v1/messages",
        f"Bearer {KEY}",
    )
    assert (
        resolved("bedrock/openai.gpt-6-luna").endpoint.base_url
        == "https://bedrock-mantle.eu-west-1.api.aws/openai/v1"
    )
    for region in ("", "example.invalid/"):
        with pytest.raises(InvalidInputError, match="AWS_REGION"):
            resolved("bedrock/x", KEYS | {"AWS_REGION": region})


@pytest.mark.parametrize("name", ["bedrock", "vertex"])
@pytest.mark.parametrize("key", [{}, {"api_key_env": "OWN"}])
def test_an_endpoint_that_already_had_such_a_name_stays_the_operators_own(name, key):
    own = {"base_url": "http://127.0.0.1:9/v1", **key}
    endpoint = resolved(f"{name}/x", {"OWN": KEY, "GOOGLE_API_KEY": KEY}, **{name: own}).endpoint
    assert (endpoint.dialect, endpoint.stream, endpoint.api_key_env) == (
        "openai",
        False,
        key.get("api_key_env"),
    )
