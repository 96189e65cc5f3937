"""How fully the service uses what a provider allows."""

from benchmarks.speed.rig import MODELS, rig

REQUESTS = {"requests_per_minute": 6000}
TOKENS = {"tokens_per_minute": 2_400_000}
CONCURRENCY = 64
TAIL = 0.5  # the standard deviation of a latency's logarithm


def share_of_rate_limits() -> None:
    """Each job lasts over a minute, so that the provider's sliding window binds."""
    cases = [(1, REQUESTS, True), (4, REQUESTS, True), (4, TOKENS, True), (4, REQUESTS, False)]
    for workers, limit, configured in cases:
        ((name, allowed),) = limit.items()
        with rig(workers=workers, **(limit if configured else {})) as bench:
            bench.double.limit(**limit)
            bench.time_job(*MODELS[:5]) if configured else bench.time_job(MODELS[0], repeats=5)
            ledger = bench.double.ledger(arrivals=True)
        used = ledger["answered"] if limit is REQUESTS else ledger["input_tokens"] + ledger["output_tokens"]
        minutes = (ledger["arrivals"][-1] - ledger["arrivals"][0]) / 60
        print(
            f"{workers} workers, {name} {allowed:,} ({'configured' if configured else 'from headers'}): "
            f"{used / minutes / allowed:.1%} used over {60 * minutes:.0f} s, "
            f"{ledger['refused'] / ledger['requests']:.2%} refused",
            flush=True,
        )


def mixed_latencies() -> None:
    """The ideal is the slowest model's total latency over its concurrency: no schedule can beat it."""
    with rig(models={"*": {"max_concurrency": CONCURRENCY}}) as bench:
        for place, model in enumerate(MODELS):
            median = 0.2 * 100 ** (place / (len(MODELS) - 1))
            bench.double.configure(model.partition("/")[2], latency=median, latency_sigma=TAIL)
        timing = bench.time_job(*MODELS)
        ((busiest, longest),) = bench.service.sql(
            "SELECT (SELECT max(latency_ms) FROM entrants), (SELECT max(latency_ms) FROM calls)"
        )
    ideal = busiest / 1000 / CONCURRENCY
    print(
        f"{timing.seconds:.0f} s against an ideal of {ideal:.0f} s: {timing.seconds / ideal:.3f}x.", end=" "
    )
    print(f"The longest call took {longest / 1000:.0f} s.")
