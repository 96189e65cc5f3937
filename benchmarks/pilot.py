"""How near a pilot's estimate comes to the bill: `python -m benchmarks.pilot [RUNS]`. Simulated.

Each run is a fresh battery through the service, against the provider double. Its reasoning grows with the
item's level, in one of three ways, and varies from call to call. The bill is the double's own ledger.
"""

import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from cli.stack.servers import LocalServers
from tests.double.process import DoubleProcess
from tests.faults import deploy
from tests.services.forecast.rig import billed, openings

# The mean reasoning tokens of an answer at each level, and the spread of their logarithm.
GROWTHS: dict[str, tuple[Callable[[int], float], float]] = {
    "linear": (lambda level: 400 * level, 0.5),
    "exponential": (lambda level: 200 * 1.45**level, 0.5),
    "exponential, noisy": (lambda level: 200 * 1.45**level, 0.8),
}
_PROBE_TOKENS = 150
_WITHIN, _TARGET = 0.25, 0.9


def main(runs: int) -> int:
    results: dict[str, list[tuple[float, bool]]] = {name: [] for name in GROWTHS}
    with (
        tempfile.TemporaryDirectory() as folder,
        LocalServers(Path(folder, "servers")) as servers,
        DoubleProcess() as double,
    ):
        limits = {"max_concurrency": 128}
        with deploy(servers, double, Path(folder, "service"), workers=1, limits=limits) as service:
            for seed in range(1, runs + 1):
                levels, names = openings(seed), [f"run{seed}-{place}" for place in range(len(GROWTHS))]
                for name, (mean, sigma) in zip(names, GROWTHS.values(), strict=True):
                    tokens = {opening: round(mean(level)) for opening, level in levels.items()}
                    double.configure(
                        name, answer_reasoning=tokens, reasoning_tokens=_PROBE_TOKENS, reasoning_sigma=sigma
                    )
                body = {"models": [f"lab/{name}" for name in names], "seed": seed}
                job = service.wait(service.post("/v1/jobs", body | {"pilot": True})["id"])
                assert (job["pilot"], job["progress"]["done"]) == ("done", 60 * len(names))
                estimate = service.post("/v1/jobs/estimate", body)
                service.post(f"/v1/jobs/{job['id']}/resume")
                assert service.wait(job["id"])["status"] == "completed"
                accounts = double.ledger()["models"]
                for growth, name, row in zip(GROWTHS, names, estimate["entrants"], strict=True):
                    bill = billed(accounts[name])
                    results[growth].append((row["usd"] / bill - 1, row["usd_low"] <= bill <= row["usd_high"]))
    missed = False
    for growth, found in results.items():
        errors = [abs(error) for error, _ in found]
        near = sum(error <= _WITHIN for error in errors)
        missed |= near < _TARGET * runs
        print(
            f"{growth}: within {_WITHIN:.0%} in {near} of {runs}; "
            f"median error {statistics.median(errors):.0%}, largest {max(errors):.0%}; "
            f"the range held the bill in {sum(held for _, held in found)}"
        )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 40))
