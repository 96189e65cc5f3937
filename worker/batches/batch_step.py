"""Takes a batch one step on: submits it, looks for it after a lost answer, polls it, or collects it.

The intent to submit is committed first, and a submission is never repeated blindly. So after a crash at any
point the batch is either found at the provider or shown not to be there.
"""

import asyncio
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Concatenate, ParamSpec, TypeVar

import structlog
from sqlalchemy import Connection, Engine, func

from providers.batches.apis import BATCH_APIS
from providers.batches.base import BatchApi, UnprovenError
from providers.calls import CallError
from store.batches import steps
from store.batches.steps import LeasedBatch
from worker.batches.collector import Collector
from worker.execution.routes import ResolvedAssignment, Shared

log = structlog.get_logger()

_CLOCK_SKEW = timedelta(minutes=10)
_LONGEST_POLL, _LONGEST_BACKOFF = 60, 900
_NO_ROOM = re.compile(r"enqueued|token_limit|too large|HTTP 413", re.IGNORECASE)
_IN_DOUBT = "The answer to its submission was lost, so it is being looked for before anything is sent again."
_P = ParamSpec("_P")
_T = TypeVar("_T")


@dataclass(frozen=True, slots=True)
class BatchStep:
    shared: Shared
    engine: Engine
    batch: LeasedBatch
    resolve: Callable[[int], ResolvedAssignment]  # raises CallError if this worker cannot call the model

    async def take(self) -> None:
        batch = self.batch
        try:
            resolved = await asyncio.to_thread(self.resolve, batch.entrant_id)
            api = BATCH_APIS[batch.dialect](self.shared.gateway, resolved.models["entrant"][0], batch.dialect)
            if batch.state == "sealed":
                await self._submit(api)
            elif batch.remote_id:
                await self._poll(api, Collector(self.shared, self.engine, resolved, batch), batch.remote_id)
            else:
                await self._look_for(api)
        except CallError as error:
            log.warning("A batch's step failed", job=batch.job_id, batch=batch.token, cause=str(error))
            if batch.state == "sealed":
                await self._refuse(error)
            else:
                await self.fail(str(error))

    async def fail(self, cause: str) -> None:
        """While its job is wanted it is kept, since a wrong key or address can still be put right."""
        batch = self.batch
        if batch.unwanted and batch.failures and batch.seconds_since(batch.expires_at) > 0:
            await self._write(steps.close, f"It was given up. {cause}")
        else:
            seconds = min(_LONGEST_POLL, self._backoff(batch.failures))
            await self._write(steps.release, seconds, failures=batch.failures + 1, error=cause)

    async def _submit(self, api: BatchApi) -> None:
        """Raises CallError only where the provider is known not to have the batch."""
        staged = await api.stage(self.batch.token, await self._write(steps.request_bodies))
        if not await self._write(steps.begin_submitting, api.hours):
            return
        if not await self.shared.lease.holds(self.batch.lease_id):
            return
        try:
            remote = await api.create(staged)
        except CallError as error:
            if not (error.maybe_billed or error.kind == "transient"):
                raise
            await self.fail(f"{error} {_IN_DOUBT}")
            return
        log.info("A batch was submitted", job=self.batch.job_id, batch=remote.id, requests=self.batch.size)
        if not await self._write(steps.confirm, remote.id):
            log.error("A batch was accepted after it had been given up, and is cancelled", batch=remote.id)
            await api.cancel(remote.id)

    async def _look_for(self, api: BatchApi) -> None:
        batch = self.batch
        since = (batch.submitted_at or batch.now) - _CLOCK_SKEW
        others = await self._write(steps.other_remote_ids)
        try:
            found = await api.find(batch.token, batch.size, since, others)
        except UnprovenError:
            await self._wait(error=_IN_DOUBT)
            return
        if found:
            await self._write(steps.confirm, found)
        elif batch.seconds_since(batch.missing_since) < self.shared.settings.batch_search_seconds:
            await self._wait(error=_IN_DOUBT, missing_since=batch.missing_since or func.now())
        else:
            await self._refuse(
                CallError("transient", "Its submission failed, and the provider does not list it.")
            )

    async def _poll(self, api: BatchApi, collector: Collector, remote_id: str) -> None:
        remote = await api.get(remote_id)
        said = {
            "remote_state": api.redactor.label(remote.state),
            "answered": min(remote.answered, self.batch.size),
        }
        if remote.failure:
            await self._write(steps.record, **said)
            await self._refuse(remote.failure, was_accepted=True)
        elif remote.ended:
            if await self._write(steps.record, state="collecting", **said):
                await collector.collect(api, remote)
                await self._write(steps.close)
        elif self.batch.unwanted and not self.batch.cancelled:
            await api.cancel(remote_id)
            await self._write(steps.release, 1, cancelled=True, **said)
        else:
            await self._wait(**said)

    async def _wait(self, **values: Any) -> None:
        """A tenth of the time so far: a quick batch is noticed soon, and a slow one is seldom polled."""
        seconds = min(_LONGEST_POLL, max(1, self.batch.seconds_since(self.batch.submitted_at) / 10))
        await self._write(steps.release, seconds, **values)

    async def _refuse(self, error: CallError, *, was_accepted: bool = False) -> None:
        earlier, too_large = await self._write(steps.refusals_in_a_row), bool(_NO_ROOM.search(str(error)))
        # Other jobs' batches can fill the account's queue for hours, which says nothing against this one.
        waits = too_large or error.kind == "throttled"
        hopeless = error.kind in ("quota", "model") or (error.kind == "request" and not was_accepted)
        pause = not waits and (hopeless or earlier + 1 >= self.shared.settings.max_attempts)
        seconds = 0 if pause else min(_LONGEST_BACKOFF, max(self._backoff(earlier), error.retry_after or 0))
        await self._write(steps.refuse, str(error), seconds, too_large=too_large, pause=pause)

    def _backoff(self, failures: int) -> float:
        return float(self.shared.settings.retry_seconds * 2 ** min(failures + 1, 20))

    async def _write(
        self,
        change: Callable[Concatenate[Connection, LeasedBatch, _P], _T],
        /,
        *args: _P.args,
        **kwargs: _P.kwargs,
    ) -> _T:
        def transact() -> _T:
            with self.engine.begin() as connection:
                return change(connection, self.batch, *args, **kwargs)

        return await asyncio.to_thread(transact)
