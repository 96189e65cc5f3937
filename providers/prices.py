"""What a call costs: the operator's figures first, then the list that ships with genai-prices."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time
from functools import lru_cache
from typing import Any, Literal

from core.endpoints import ModelSettings
from providers.calls import Usage
from providers.listings import Listing

# Their customers name their own deployments, so a name there does not say what is served, or at what price.
_HOSTS_OF_DEPLOYMENTS = frozenset({"azure", "databricks", "modal"})


@dataclass(frozen=True, slots=True)
class Rates:
    """US dollars for a million tokens, on calls with more than `above` input tokens."""

    input: float
    output: float
    cached: float
    cache_write: float
    above: int = 0


@dataclass(frozen=True, slots=True)
class Price:
    tiers: tuple[Rates, ...]  # by rising `above`; no rate falls from one to the next
    source: Literal["configuration", "genai-prices", "simulated"]
    usd_per_call: float = 0

    @classmethod
    def flat(
        cls,
        input_rate: float,
        output_rate: float,
        cached_rate: float | None = None,
        source: Literal["configuration", "simulated"] = "configuration",
    ) -> "Price":
        cached = input_rate if cached_rate is None else cached_rate
        return cls((Rates(input_rate, output_rate, cached, max(input_rate, cached)),), source)

    @property
    def input_usd_per_million(self) -> float:
        return self.tiers[0].input

    @property
    def output_usd_per_million(self) -> float:
        return self.tiers[0].output

    def cost(self, usage: Usage) -> float:
        """US dollars for one call. A tier's rates apply to all of the call's tokens."""
        rates = next((tier for tier in reversed(self.tiers) if usage.input > tier.above), self.tiers[0])
        plain = usage.input - usage.cached - usage.cache_written
        read = plain * rates.input + usage.cached * rates.cached + usage.cache_written * rates.cache_write
        return (read + usage.output * rates.output) / 1e6 + self.usd_per_call

    def halved(self) -> "Price":
        """Not every provider halves a read from its cache, so that rate is only kept under the input's."""
        tiers = (
            Rates(
                each.input / 2,
                each.output / 2,
                min(each.cached, each.input / 2),
                each.cache_write / 2,
                each.above,
            )
            for each in self.tiers
        )
        return replace(self, tiers=tuple(tiers))


def cost_of(usage: Usage | None, price: Price | None) -> float | None:
    """What the provider says that it charged holds over any list."""
    if usage is None:
        return None
    return price.cost(usage) if price and usage.usd is None else usage.usd


FREE = Price.flat(0, 0, source="simulated")


def configured_price(settings: ModelSettings) -> Price | None:
    if settings.input_usd_per_million is None or settings.output_usd_per_million is None:
        return None
    return Price.flat(
        settings.input_usd_per_million, settings.output_usd_per_million, settings.cached_input_usd_per_million
    )


@lru_cache(maxsize=1024)
def listed_price(listing: Listing, day: date, *, batch: bool = False) -> Price | None:
    # Imported late: it takes most of a second. Its bundled data is used, and nothing is fetched.
    from genai_prices.data import providers

    seller, name, day = listing.seller, listing.name, min(day, listing.as_of)
    context = {"processing": "batch"} if batch else None
    for provider in providers:
        by_address = provider.id not in _HOSTS_OF_DEPLOYMENTS and re.match(provider.api_pattern, seller)
        if provider.id == seller or by_address:
            # Bedrock also takes a model's name without the date and version that the list has.
            in_full = re.compile(rf"(regional\.)?{re.escape(name)}(-\d{{8}})?-v?1:0")
            found = (each for each in provider.models if in_full.fullmatch(each.id))
            if (model := provider.find_model(name, all_providers=providers) or next(found, None)) is None:
                return None
            # Where the price moves with the hour, a call's hour is not known when its cost is reserved.
            moments = (datetime.combine(day, time(hour, 45), UTC) for hour in range(24))
            return _dearest([vars(model.get_prices(moment, context)) for moment in moments], listing)
    return None


def _dearest(lists: list[dict[str, Any]], listing: Listing) -> Price | None:
    lists = [{key: value for key, value in each.items() if value is not None} for each in lists]
    if not any(lists):
        # An empty list stands both for "free" and for "depends on the model that is routed to".
        is_free = listing.name.endswith(":free") or listing.name.startswith("gemma-")
        return Price((Rates(0, 0, 0, 0),), "genai-prices") if is_free else None
    if not all("input_mtok" in each and "output_mtok" in each for each in lists):
        return None
    starts = {tier.start for each in lists for value in each.values() for tier in getattr(value, "tiers", ())}

    def rate(above: int, *keys: str) -> float:
        return listing.premium * max(
            (_rate_above(each[key], above) for each in lists for key in keys if key in each), default=0
        )

    tiers = []
    for above in sorted({0, *starts}):
        read = rate(above, "input_mtok", "input_image_mtok")
        cached = rate(above, "cache_read_mtok") if all("cache_read_mtok" in each for each in lists) else read
        written = max(read, cached, rate(above, "cache_write_mtok"))
        tiers.append(Rates(read, rate(above, "output_mtok", "output_reasoning_mtok"), cached, written, above))
    return Price(tuple(tiers), "genai-prices", rate(0, "requests_kcount") / 1000)


def _rate_above(value: Any, above: int) -> float:
    if not hasattr(value, "tiers"):
        return float(value)
    return float(max([value.base, *(tier.price for tier in value.tiers if tier.start <= above)]))
