"""A worker's share of the work on batches. Whatever is due comes from rows, so no message has to arrive."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import structlog
from sqlalchemy import Engine

from core.errors import NotFoundError
from store.batches.queue import has_work, settle_queues
from store.batches.steps import LeasedBatch, lease_due
from store.database import TRANSIENT_ERRORS
from worker.batches.batch_step import BatchStep
from worker.execution.routes import ResolvedAssignment, Shared
from worker.execution.trial_steps import internal_error

log = structlog.get_logger()

_PERIOD = 1.0
# A step can hold a whole batch in memory.
_STEPS_AT_ONCE = 16


class BatchLoop:
    def __init__(
        self,
        shared: Shared,
        engine: Engine,
        resolve: Callable[[int], ResolvedAssignment],
        on_step: Callable[[], None],
    ) -> None:
        self.running: dict[int, asyncio.Task[None]] = {}  # by the batch's id
        self._shared, self._engine, self._resolve, self._on_step = shared, engine, resolve, on_step

    async def run(self) -> None:
        while True:
            await asyncio.sleep(_PERIOD)
            if self._shared.draining or self._shared.in_quarantine:
                continue
            try:
                for batch in await asyncio.to_thread(self._lease_due, list(self.running)):
                    self.running[batch.id] = asyncio.create_task(self._step(batch))
            except (*TRANSIENT_ERRORS, NotFoundError):  # the job may just have been deleted
                continue
            except Exception:
                log.exception("The worker could not look for batches")

    def _lease_due(self, busy: list[int]) -> list[LeasedBatch]:
        if not has_work(self._engine):
            return []
        scope = self._shared.settings.stack_scope
        settle_queues(self._engine, scope)
        with self._engine.begin() as connection:
            return lease_due(connection, self._shared.lease.id, scope, busy, _STEPS_AT_ONCE - len(busy))

    async def _step(self, batch: LeasedBatch) -> None:
        """After an error the batch stays as its row says, and its step is taken again."""
        step = BatchStep(self._shared, self._engine, batch, self._resolve)
        try:
            await step.take()
        except (*TRANSIENT_ERRORS, NotFoundError):
            pass
        except Exception as error:
            log.exception("A batch's step failed inside the worker", job=batch.job_id, batch=batch.token)
            with suppress(*TRANSIENT_ERRORS):
                await step.fail(internal_error(error))
        finally:
            del self.running[batch.id]
            self._on_step()
