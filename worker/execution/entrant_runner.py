"""Works on one entrant: leases the trials that can start soon, and drives them.

A worker may run thousands, so a runner sleeps until something that concerns it has happened.
"""

import asyncio
import math
import time
from collections.abc import Callable

import structlog

from store.work.messages import Claim, EntrantStatus, HeldTrial
from worker.execution.driver import Driver
from worker.execution.retries import probe_interval
from worker.execution.routes import ResolvedAssignment, Shared, open_routes
from worker.execution.trial_steps import TrialSteps
from worker.waiting import wait_for_event

log = structlog.get_logger()

# A bad key or name is rejected at once, so only this many calls go until one seems to have been accepted.
_FIRST_CALLS = 4
_UNLIMITED_WIDTH = 128
# A refused reservation has wasted a turn of the rate limit, which other jobs share.
_AFTER_REFUSAL = 0.2
# Only a batch's end frees its share of the budget.
_AFTER_REFUSED_BATCH_REQUEST = 5.0
_TRY_STOP_EVERY = 0.5


class EntrantRunner:
    def __init__(self, shared: Shared, resolved: ResolvedAssignment, share: Callable[[], int]) -> None:
        """`share` gives the most trials that this runner may hold now."""
        self.assignment = resolved.assignment
        self.lease_until = math.inf  # after this it takes no new trial, and finishes those that it has
        self._shared = shared
        self._resolved = resolved
        self._share = share
        self._changed = asyncio.Event()
        self._running: set[asyncio.Task[None]] = set()
        self._next_claim_at = 0.0
        self._next_stop_at = 0.0
        self._affordable = math.inf  # trials at once; it narrows as a budget's cap nears
        self._refused_until = -math.inf
        self._probes = 0

    @property
    def is_full(self) -> bool:
        """It holds trials, and will lease more as soon as it has room, so it needs no message."""
        return bool(self._running) and self._next_claim_at <= time.monotonic() < self.lease_until

    def wake(self) -> None:
        self._changed.set()

    def renew(self) -> None:
        """Trials may have been added or freed since the last claim came back short."""
        self.lease_until = math.inf
        self._claim_in(0)
        self.wake()

    async def run(self) -> None:
        with open_routes(self._shared, self._resolved, self.wake) as routes:
            self._own = routes["entrant"]
            self._driver = Driver(
                self._shared, self.assignment, TrialSteps(self._resolved), routes, self._on_reservation
            )
            try:
                await self._shared.commits.refresh(self.assignment)
                await self._work()
            except Exception:
                log.exception("An entrant's runner failed; its trials go on", job=self.assignment.job_id)
                await asyncio.gather(*self._running, return_exceptions=True)
            finally:
                for task in self._running:
                    task.cancel()
                await asyncio.gather(*self._running, return_exceptions=True)

    async def _work(self) -> None:
        driver = self._driver
        while True:
            self._changed.clear()
            if not driver.may_send:
                driver.cancel_waiting_calls()
                if not self._running and time.monotonic() >= self._next_stop_at:
                    await self._stop_failing_models()
            now = time.monotonic()
            leasing = driver.may_work and now < self.lease_until and self._next_claim_at < math.inf
            if not (leasing or self._running):
                return
            if not leasing:
                await self._changed.wait()
            elif not driver.may_send:
                await wait_for_event(self._changed, _TRY_STOP_EVERY)
            elif (delay := max(self._next_claim_at, self._refused_until) - now) > 0:
                await wait_for_event(self._changed, max(delay, 0.002))
            elif (count := self._room()) > 0:
                await self._claim(count)
            else:
                # Time alone shows that the first calls were accepted.
                await wait_for_event(self._changed, 0.25 if self._awaits_first_calls() else None)

    async def _stop_failing_models(self) -> None:
        """The database refuses while another worker may have a call in flight."""
        self._next_stop_at = time.monotonic() + _TRY_STOP_EVERY
        for route in self._driver.routes.values():
            if request := route.health.stop_request(self.assignment.entrant_id):
                await self._shared.commits.pause_entrant(self.assignment, request)

    def _outage(self) -> EntrantStatus | None:
        """The status of a model that is down, be it the entrant's own or its judge."""
        for route in self._driver.routes.values():
            if route.health.in_outage:
                return route.health.status
        return None

    def _unproven(self) -> bool:
        health = self._own.health
        return not (health.status.replies or health.accepted_calls)

    def _awaits_first_calls(self) -> bool:
        queue = self._own.queue
        return bool(queue and queue.held and len(self._running) < self._share() and self._unproven())

    def _first_live_call(self) -> bool:
        return self._driver.uses_batches and not self._driver.status.replies

    def _room(self) -> int:
        queue, held = self._own.queue, len(self._running)
        most = min(self._share(), self._affordable)
        if self._first_live_call():
            most = 1
        if self._outage():
            return int(min(2, most - held)) if not (queue and queue.waiting) else 0
        if queue is None or self._driver.uses_batches:
            spare, waiting = _UNLIMITED_WIDTH, held
        else:
            if self._unproven():
                most = min(most, _FIRST_CALLS)
            # As many wait as are in flight: no permit goes unused, and the last trials finish together.
            spare, waiting = max(_FIRST_CALLS, queue.held), queue.waiting
        return int(min(spare - waiting, most - held)) if waiting <= 0.6 * spare else 0

    async def _claim(self, count: int) -> None:
        outage = self._outage() is not None
        self._probes += outage
        self._next_claim_at = math.inf
        # Every other probe is a fresh trial, in case it is only those already tried that fail.
        untried_first = outage and self._probes % 2 == 0
        claim = Claim(self.assignment.entrant_id, count, untried_first, alone=self._first_live_call())
        claimed = await self._shared.commits.claim(self.assignment, claim)
        for trial in claimed.trials:
            self._running.add(task := asyncio.create_task(self._drive(trial)))
            task.add_done_callback(self._on_done)
        if claimed.more_in is not None:
            self._claim_in(claimed.more_in)
        await asyncio.sleep(0)  # the new trials join the queue before its room is judged again

    async def _drive(self, trial: HeldTrial) -> None:
        if (free_in := await self._driver.drive(trial)) is not None:
            self._claim_in(free_in)

    def _claim_in(self, seconds: float) -> None:
        if self._probes and (status := self._outage()):
            seconds = max(seconds, probe_interval(status))
        self._next_claim_at = min(self._next_claim_at, time.monotonic() + seconds)

    def _on_done(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        self.wake()

    def _on_reservation(self, granted: bool) -> None:
        if granted:
            self._affordable += 1 / self._affordable
        elif self._driver.uses_batches:
            self._refused_until = time.monotonic() + _AFTER_REFUSED_BATCH_REQUEST
        else:
            self._refused_until = time.monotonic() + _AFTER_REFUSAL
            self._affordable = max(1, min(self._affordable, len(self._running)) - 1)
