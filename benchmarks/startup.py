"""How long `metacog --help` takes, beside Python doing nothing: `python -m benchmarks.startup`."""

import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path

RUNS = 30
AIM_SECONDS = 0.2
METACOG = Path(sys.executable).with_name("metacog")
COMMANDS = {
    "python -c pass": [sys.executable, "-c", "pass"],
    "import metacog": [sys.executable, "-P", "-c", "import metacog"],
    "metacog --help": [METACOG, "--help"],
    "metacog run --help": [METACOG, "run", "--help"],
}


def children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command):
    wall, cpu = time.perf_counter(), children_cpu()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - wall, children_cpu() - cpu


def main():
    # In turn, so that a busy spell falls on all alike. The first round only warms the caches.
    rounds = [{name: measure(command) for name, command in COMMANDS.items()} for _ in range(RUNS + 1)][1:]
    wall, cpu = (
        {name: statistics.median(each[name][clock] for each in rounds) for name in COMMANDS}
        for clock in (0, 1)
    )
    print(f"{f'Median of {RUNS} runs':22}{'wall':>9}{'CPU':>9}")
    for name in COMMANDS:
        print(f"{name:22}{wall[name]:7.3f} s{cpu[name]:7.3f} s")
    if wall["metacog --help"] > AIM_SECONDS:
        sys.exit(f"`metacog --help` misses its aim of {AIM_SECONDS} s.")


if __name__ == "__main__":
    main()
