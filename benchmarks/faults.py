"""The 10,480-trial job under each fault, against a clean run. `python -m benchmarks.faults [FAULT ...]`."""

import sys
import tempfile
import time
from pathlib import Path

from cli.stack.servers import LocalServers
from tests import faults
from tests.double.process import DoubleProcess

JOB = {"models": [f"lab/model-{number}" for number in range(20)], "budget_usd": 5000}
LIMITS = {"max_concurrency": 256, "timeout_seconds": 5}
TIGHT_LIMITS = {"max_concurrency": 24, "requests_per_minute": 12_000, "tokens_per_minute": 4_000_000}
TIGHT_BUDGET = 6
LATENCY = 0.05


def under_each_fault(servers: LocalServers, double: DoubleProcess, folder: Path, names: list[str]) -> bool:
    print("fault | seconds | same metrics | lost | answered twice | sent, not committed | resumed after, s")
    passed = True
    with faults.deploy(servers, double, folder, limits=LIMITS) as service:
        clean = None
        for fault in (
            faults.nothing,
            *(each for each in faults.FAULTS if each.__name__ in names or not names),
        ):
            began = time.monotonic()
            result = faults.run_under(fault, service, double, JOB, latency=LATENCY)
            clean = clean or result
            same = result.metrics == clean.metrics and result.job["progress"]["done"] == 10_480
            twice, resumed = result.ledger["extra_answers"], result.resumed_after
            passed &= same and not result.lost_replies and twice <= result.uncommitted and (resumed or 0) < 60
            row = [fault.__name__, f"{time.monotonic() - began:.0f}", same, result.lost_replies, twice]
            print(*row, result.uncommitted, f"{resumed:.0f}" if resumed else "-", sep=" | ", flush=True)
        leaks = faults.places_holding_the_key(service)
    print(f"The provider's key was found in: {leaks or 'nothing'}")
    return passed and not leaks


def within_limits(servers: LocalServers, double: DoubleProcess, folder: Path) -> bool:
    def crash_and_flush(run: faults.Run) -> int:
        run.double.limit(**TIGHT_LIMITS)
        uncommitted = faults.worker_killed(run, share=0.05)
        with run.service.redis() as client:
            client.flushall()
        return uncommitted

    body = JOB | {"budget_usd": TIGHT_BUDGET, "params": {"max_tokens": 1000}}
    with faults.deploy(servers, double, folder, workers=4, limits=TIGHT_LIMITS) as service:
        result = faults.run_under(crash_and_flush, service, double, body, latency=0.1)
    ledger = result.ledger
    print(f"Four workers, one killed and Redis flushed, under {TIGHT_LIMITS} and ${TIGHT_BUDGET}:")
    print({name: value for name, value in ledger.items() if name.startswith(("peak", "over"))})
    print(
        f"{result.job['status']}; billed ${result.billed_usd:.4f}, charged ${result.job['spend']['usd']:.4f}"
    )
    return not ledger["over_limit"] and result.billed_usd <= result.job["spend"]["usd"] <= TIGHT_BUDGET


def main(names: list[str]) -> int:
    with (
        tempfile.TemporaryDirectory() as scratch,
        LocalServers(Path(scratch)) as servers,
        DoubleProcess() as double,
    ):
        passed = names == ["limits"] or under_each_fault(servers, double, Path(scratch) / "faults", names)
        if "limits" in names or not names:
            passed &= within_limits(servers, double, Path(scratch) / "limits")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
