"""Runs the trials that are suspected of killing workers apart from all others, a few at a time.

`store.work.suspects` says who is suspected, and fails a trial that has killed a worker by itself.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence

import structlog

from store.work.messages import Claim
from worker.execution.driver import Driver
from worker.execution.routes import ResolvedAssignment, Shared, open_routes
from worker.execution.trial_steps import TrialSteps

log = structlog.get_logger()

# All other work waits meanwhile, so a suspect that the rate limiter holds back for longer is let go.
_LONGEST_WAIT = 120

# Trial ids, by entrant.
Group = Sequence[tuple[ResolvedAssignment, tuple[int, ...]]]


async def run_quarantine(
    shared: Shared, next_group: Callable[[], Awaitable[Group]], finish_others: Callable[[], Awaitable[None]]
) -> None:
    """Until no suspect is left. `finish_others` returns once the worker holds no other trial."""
    log.warning("Some trials were held by two workers that died, so they are now run apart")
    shared.in_quarantine = True
    try:
        await finish_others()
        while not shared.draining and (group := await next_group()):
            ran = await asyncio.gather(*(_run_suspects(shared, *each) for each in group))
            if not any(ran):
                await asyncio.sleep(0.05)  # another worker was quicker
    finally:
        shared.in_quarantine = False


async def _run_suspects(shared: Shared, resolved: ResolvedAssignment, trial_ids: tuple[int, ...]) -> bool:
    assignment = resolved.assignment
    with open_routes(shared, resolved, lambda: None) as routes:
        driver = Driver(
            shared, assignment, TrialSteps(resolved), routes, lambda granted: None, for_suspects=True
        )
        claim = Claim(assignment.entrant_id, len(trial_ids), suspects=trial_ids)
        claimed = await shared.commits.claim(assignment, claim)
        deadline = time.monotonic() + _LONGEST_WAIT
        async with asyncio.TaskGroup() as tasks:
            running = {tasks.create_task(driver.drive(trial)) for trial in claimed.trials}
            while running:
                _, running = await asyncio.wait(running, timeout=0.25)
                if not driver.may_send or time.monotonic() > deadline:
                    driver.cancel_waiting_calls()
    return bool(claimed.trials)
