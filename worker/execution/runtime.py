"""The worker process's one event loop, on which all of its Celery tasks do their calls.

A task only starts its entrants' runners, so no thread waits for an entrant.
"""

import asyncio
import math
import threading
import time
from collections import Counter
from collections.abc import Coroutine, Iterable
from contextlib import suppress
from typing import Any, TypeVar

import structlog
import uvloop
from sqlalchemy import Engine

from core.errors import InvalidInputError, NotFoundError
from core.settings import Settings
from providers.calls import CallError
from providers.catalog import Catalog
from providers.gateway import Gateway
from services.task_queue import redis_url
from store.database import TRANSIENT_ERRORS
from store.work.assignments import load_assignments
from store.work.commits import CommitWriter
from store.work.messages import Assignment, EntrantPause
from store.work.suspects import next_suspects
from worker.batches.batch_loop import BatchLoop
from worker.execution.entrant_runner import EntrantRunner
from worker.execution.group_commit import GroupCommit
from worker.execution.lease import Lease
from worker.execution.quarantine import Group, run_quarantine
from worker.execution.routes import ResolvedAssignment, Shared
from worker.limiter.shared_limiter import Limiter

log = structlog.get_logger()

T = TypeVar("T")

# A runner leases for this long after its entrant is queued again, so that the next takes over without a gap.
_HANDOVER_SECONDS = 3
_POLL_EVERY = 1.0


class Runtime:
    def __init__(self, settings: Settings, engine: Engine) -> None:
        self._settings = settings
        self._engine = engine
        self._catalog = Catalog(settings.endpoints)
        self._runners: dict[int, tuple[EntrantRunner, asyncio.Task[None]]] = {}
        self._runners_by_endpoint: Counter[str] = Counter()
        self._quarantine: asyncio.Task[None] | None = None
        self._drain_ends = 0.0
        self.sweep_wanted = threading.Event()
        self.lease = Lease(engine, settings.lease_seconds)
        self._loop = uvloop.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="calls", daemon=True)
        self._thread.start()
        self._on_loop(self._start())

    @property
    def draining(self) -> bool:
        return self._shared.draining

    def work(self, entrant_ids: Iterable[int]) -> None:
        """Starts a runner for each entrant that has none here, and lets the others' runners go on."""
        if self.draining or self._shared.in_quarantine:
            return
        wanted = set(entrant_ids)
        resolved = self._resolve({each for each in wanted if each not in self._runners})
        self._loop.call_soon_threadsafe(self._start_runners, wanted, resolved)

    def hand_over(self) -> list[int]:
        """The entrants to queue again. Their runners soon stop leasing, unless the message comes here."""
        leasing = {
            key: each for key, (each, _) in self._runners.copy().items() if each.lease_until == math.inf
        }
        for runner in leasing.values():
            runner.lease_until = time.monotonic() + _HANDOVER_SECONDS
        return list(leasing)

    def full_entrants(self) -> dict[int, str]:
        """Those that have all the trials here that they can use, with their jobs' ids."""
        return {
            key: each.assignment.job_id for key, (each, _) in self._runners.copy().items() if each.is_full
        }

    def begin_drain(self) -> None:
        """Sends nothing more. Safe in a signal handler."""
        if not self.draining:
            self._drain_ends = time.monotonic() + self._settings.drain_seconds
            self._shared.draining = True
            self._loop.call_soon_threadsafe(self._wake_runners)

    def stop(self) -> None:
        """Waits out the grace period for calls in flight, commits them, and frees all that is held."""
        self.begin_drain()
        self._on_loop(self._stop())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._shared.commits.close()
        with suppress(*TRANSIENT_ERRORS):  # it expires by itself
            self.lease.give_up()

    def _resolve(self, entrant_ids: Iterable[int]) -> list[ResolvedAssignment]:
        """Reads the database, so not on the loop."""
        resolved = []
        for assignment in load_assignments(self._engine, entrant_ids, self._settings.stack_scope):
            try:
                resolved.append(self._resolved(assignment))
            except InvalidInputError as error:  # a worker's settings and plug-ins can differ from the API's
                stop = EntrantPause(assignment.entrant_id, "stopped", str(error))
                self._on_loop(self._shared.commits.pause_entrant(assignment, stop))
        return resolved

    def _resolve_for_batch(self, entrant_id: int) -> ResolvedAssignment:
        """Whatever its job's status. Reads the database, so not on the loop."""
        try:
            for assignment in load_assignments(self._engine, [entrant_id], None, any_status=True):
                return self._resolved(assignment)
        except InvalidInputError as error:
            raise CallError("model", str(error)) from None
        raise NotFoundError("The job has been deleted.")

    def _resolved(self, assignment: Assignment) -> ResolvedAssignment:
        models = {role: self._catalog.resolve(each.model) for role, each in assignment.callees.items()}
        priced = {role: (model, model.price) for role, model in models.items()}
        return ResolvedAssignment(assignment, assignment.setup.protocol, priced)

    def _on_loop(self, coroutine: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    async def _start(self) -> None:
        settings = self._settings
        commits = GroupCommit(CommitWriter(settings), self.lease, self._on_status_change)
        limiter = Limiter(redis_url(settings), settings.lease_seconds, settings.worker_max_calls)
        self._shared = Shared(settings, self.lease, commits, limiter, Gateway(self._catalog))
        self._batches = BatchLoop(self._shared, self._engine, self._resolve_for_batch, self.sweep_wanted.set)
        loops = commits.run(), self.lease.keep_renewed(), self._poll(), self._batches.run()
        self._background = [asyncio.create_task(each) for each in loops]
        await limiter.start()

    def _start_runners(self, entrant_ids: set[int], resolved: list[ResolvedAssignment]) -> None:
        for entrant_id in entrant_ids & self._runners.keys():
            self._runners[entrant_id][0].renew()
        for each in resolved:
            if each.assignment.entrant_id not in self._runners:
                self._start_runner(each)

    def _start_runner(self, resolved: ResolvedAssignment) -> None:
        entrant_id, endpoint = resolved.assignment.entrant_id, resolved.endpoint

        def share() -> int:
            """Half to be in flight and half to wait. A crowded endpoint takes nothing from another."""
            return max(2, 2 * self._settings.worker_max_calls // self._runners_by_endpoint[endpoint])

        async def run() -> None:
            try:
                await runner.run()
            finally:
                del self._runners[entrant_id]
                self._runners_by_endpoint[endpoint] -= 1
                self.sweep_wanted.set()

        if not (self.draining or self._shared.in_quarantine):
            runner = EntrantRunner(self._shared, resolved, share)
            self._runners[entrant_id] = runner, asyncio.create_task(run())
            self._runners_by_endpoint[endpoint] += 1

    def _wake_runners(self) -> None:
        for runner, _ in self._runners.values():
            runner.wake()

    def _on_status_change(self, callee_id: int) -> None:
        if health := self._shared.health.get(callee_id):
            health.notify()

    async def _poll(self) -> None:
        """Learns, for all runners at once, what the API and other workers have changed."""
        shared = self._shared
        while True:
            await asyncio.sleep(_POLL_EVERY)
            try:
                known = {key: each for key, each in shared.health.items() if key in shared.commits.statuses}
                await shared.commits.poll(known, [key for key, each in known.items() if each.in_doubt])
                suspects = await asyncio.to_thread(self._suspects)
                if suspects and not (self._quarantine or self.draining):
                    self._quarantine = asyncio.create_task(self._run_quarantine())
            except TRANSIENT_ERRORS:
                continue
            except Exception:
                log.exception("The worker could not poll the database")

    def _suspects(self) -> dict[int, tuple[int, ...]]:
        with self._engine.connect() as connection:
            return next_suspects(connection, self._settings.stack_scope)

    async def _run_quarantine(self) -> None:
        def next_group() -> Group:
            suspects = self._suspects()
            return [(each, suspects[each.assignment.entrant_id]) for each in self._resolve(suspects)]

        async def finish_others() -> None:
            self._wake_runners()
            if tasks := [task for _, task in self._runners.values()]:
                await asyncio.wait(tasks)

        try:
            with suppress(*TRANSIENT_ERRORS):
                await run_quarantine(self._shared, lambda: asyncio.to_thread(next_group), finish_others)
        finally:
            self._quarantine = None
            self.sweep_wanted.set()

    async def _stop(self) -> None:
        others = [*self._batches.running.values(), *filter(None, [self._quarantine])]
        if tasks := [*(task for _, task in self._runners.values()), *others]:
            _, late = await asyncio.wait(tasks, timeout=max(0.5, self._drain_ends - time.monotonic()))
            if late:
                log.warning("The grace period is over; calls still in flight will be sent again")
                for task in late:
                    task.cancel()
                await asyncio.wait(late)
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._shared.commits.flush(), 5)
        for task in self._background:
            task.cancel()
        await asyncio.gather(*self._background, return_exceptions=True)
        await self._shared.limiter.close()
        await self._shared.gateway.close()
