from datetime import UTC, date, datetime

import genai_prices
import pytest
from genai_prices.data import providers

from core.conversation import Ask, Message
from core.endpoints import Endpoint
from providers.calls import Usage
from providers.catalog import Catalog
from providers.listings import Listing
from providers.prices import listed_price
from tests.providers.rig import CURVES, WITH_PICTURE, call_to, every_dialect

DAY = date(2026, 12, 1)


def price(model: str, **endpoints: dict):
    configured = {name: Endpoint(**fields) for name, fields in endpoints.items()}
    return Catalog(configured, {"OPENAI_API_KEY": "k", "AZURE_OPENAI_API_KEY": "k"}).resolve(model).price


def test_the_configuration_comes_before_the_list():
    rates = {"input_usd_per_million": 1, "output_usd_per_million": 10, "cached_input_usd_per_million": 0.5}
    configured = price("openai/gpt-4o", openai={"models": {"gpt-4o": rates}})
    assert configured.cost(Usage(3_000_000, 100_000, cached=2_000_000)) == pytest.approx(1 + 1 + 1)
    assert (configured.source, price("openai/gpt-4o").source) == ("configuration", "genai-prices")


def test_a_price_is_never_guessed():
    azure = {"base_url": "https://r.openai.azure.com/openai/v1"}
    assert price("openai/not-a-model") is None
    assert price("vllm/gpt-4o") is None
    assert price("lab/gpt-4o", lab={"base_url": "https://lab.invalid/v1"}) is None
    assert price("azure/gpt-4o", azure=azure) is None
    named = azure | {"models": {"mine": {"priced_as": "openai/gpt-4o"}}}
    assert price("azure/mine", azure=named) == price("openai/gpt-4o")


def test_a_listed_host_is_known_by_its_address():
    found = price("groq/gemma2-9b-it", groq={"base_url": "https://api.groq.com/openai/v1"})
    assert found == listed_price(Listing("groq", "gemma2-9b-it"), datetime.now(UTC).date()) is not None


def test_a_tier_applies_to_the_whole_call():
    tiered = listed_price(Listing("openai", "gpt-5.5"), DAY)
    low, high = tiered.tiers
    assert tiered.cost(Usage(high.above, 1000)) == pytest.approx(
        (high.above * low.input + 1000 * low.output) / 1e6
    )
    assert tiered.cost(Usage(high.above + 1, 0)) == pytest.approx((high.above + 1) * high.input / 1e6)
    assert high.input > low.input


@pytest.mark.parametrize("seller", ["openai", "anthropic", "google", "deepseek", "zai"])
def test_costs_agree_with_the_library_and_the_worst_case_bounds_them(seller):
    provider = next(each for each in providers if each.id == seller)
    compared = 0
    for model in provider.models:
        ours = listed_price(Listing(seller, model.id), DAY)
        if ours is None or provider.find_model(model.id) is not model:
            continue
        for read in (1000, 300_000):
            used = genai_prices.Usage(input_tokens=read, output_tokens=500, cache_read_tokens=100)
            moments = [datetime(2026, 12, 1, hour, tzinfo=UTC) for hour in (2, 7, 12, 20)]
            dearest = max(
                model.calc_price(used, provider, genai_request_timestamp=at).total_price for at in moments
            )
            cost = ours.cost(Usage(read, 500, cached=100))
            if "input_image_mtok" not in vars(model.get_prices(moments[0])):
                assert cost == pytest.approx(float(dearest)), model.id
            bound = ours.cost(Usage(read, 500, cache_written=read))
            assert max(float(dearest), cost, ours.cost(Usage(read, 500))) <= bound * (1 + 1e-9), model.id
            compared += 1
    assert compared >= 10


@every_dialect
async def test_the_worst_case_bounds_what_is_billed(rig, model):
    rig.double.configure(reasoning_tokens=10**6)
    call = call_to(model, WITH_PICTURE, CURVES, system="Be brief.", constrained=True)
    bound, used = rig.gateway.worst_case(call), (await rig.gateway.call(call)).usage
    assert bound.output == used.output == 8192
    assert bound.input > 2833 + 5667 > used.input  # gpt-4o-mini's count for this picture


def test_the_worst_case_counts_bytes_and_follows_the_cap_really_sent(rig):
    def bound(model: str, text: str = "", **fields) -> Usage:
        return rig.gateway.worst_case(call_to(model, Ask("answer", (Message("user", text),)), **fields))

    assert bound("lab/x", "😀" * 100).input - bound("lab/x").input == 400
    assert bound("lab/x", "\ufdfa").input - bound("lab/x").input == 33  # one character, 18 once normalised
    assert bound("lab/x", adaptations=frozenset({"cap at 4096", "cap at 2048"})).output == 2048
    assert bound("alibaba/qwen-plus").output == 16_384 + 81_920
