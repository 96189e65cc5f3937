"""The batches that the double holds, and what befalls each. `batch_apis` has the providers' wire forms."""

import random
import time
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from tests.double.envelopes import Outgoing
from tests.double.incoming import Incoming

Fate = Literal[
    "ok",
    "expire",  # half of its rows are run
    "fail",  # accepted, and then not run at all
    "queue_full",
    "lose_reply",  # accepted, but the connection is dropped
    "500_after",  # accepted, but the answer is an error
    "drop",  # the connection is dropped, and nothing is accepted
    "short_results",  # the first download lacks its last rows
    "lose_row",  # one row is billed and has no result
]
Stage = Literal["upload", "before_create", "after_create", "running", "results"]


class BatchBehaviour(BaseModel):
    model_config = ConfigDict(extra="forbid")

    # By model: the fates of its next submissions, and the stage at which its requests wait until released.
    scripts: dict[str, list[Fate]] = Field(default_factory=dict)
    holds: dict[str, Stage] = Field(default_factory=dict)
    list_lag: float = 0  # seconds before a new batch is listed
    results_in_file: bool = False  # Gemini's


@dataclass(slots=True)
class HeldBatch:
    id: str
    provider: str
    label: str | None
    rows: list[tuple[str, Incoming]]
    fate: Fate
    fields: dict[str, Any]  # as submitted
    created: float = field(default_factory=time.time)
    ending: Literal["completed", "expired", "cancelled", "failed"] | None = None
    results: list[tuple[str, Outgoing | None]] = field(default_factory=list)  # None where it was not run
    answered: int = 0
    downloads: int = 0

    @property
    def model(self) -> str:
        return self.rows[0][1].model

    def download(self) -> list[tuple[str, Outgoing | None]]:
        self.downloads += 1
        short = self.fate == "short_results" and self.downloads == 1
        return self.results[: len(self.results) // 2] if short else self.results


class Batches:
    def __init__(self, run_row: Callable[[Incoming], Outgoing]) -> None:
        self.held: dict[str, HeldBatch] = {}
        self.files: dict[str, bytes] = {}
        self.waiting: list[str] = []  # the models whose requests are being held
        self._run_row = run_row
        self.configure()

    def configure(self, **fields: Any) -> None:
        self.behaviour = BatchBehaviour(**fields)
        self._scripts = {model: deque(fates) for model, fates in self.behaviour.scripts.items()}

    def next_fate(self, model: str) -> Fate:
        return self._scripts[model].popleft() if self._scripts.get(model) else "ok"

    def add(self, provider: str, label: str | None, rows: list, fate: Fate, fields: dict) -> HeldBatch:
        if len({key for key, _ in rows}) != len(rows) or not rows:
            raise ValueError("a batch needs rows, each with its own id")
        batch = HeldBatch(f"batch{len(self.held)}", provider, label, rows, fate, fields)
        self.held[batch.id] = batch
        return batch

    def listed(self, provider: str) -> list[HeldBatch]:
        """The newest first."""
        before = time.time() - self.behaviour.list_lag
        found = (each for each in reversed(self.held.values()) if each.provider == provider)
        return [self.get(each.id) for each in found if each.created <= before]

    def get(self, batch_id: str) -> HeldBatch:
        batch = self.held[batch_id]
        if self.behaviour.holds.get(batch.model) != "running":
            self.end(batch, {"expire": "expired", "fail": "failed"}.get(batch.fate, "completed"))
        return batch

    def end(self, batch: HeldBatch, ending: Any) -> None:
        if batch.ending:
            return
        batch.ending = ending
        ran = {"completed": len(batch.rows), "failed": 0}.get(ending, len(batch.rows) // 2)
        batch.results = [
            (key, self._run_row(call) if n < ran else None) for n, (key, call) in enumerate(batch.rows)
        ]
        batch.answered = sum(sent is not None and sent.status == 200 for _, sent in batch.results)
        random.Random(batch.id).shuffle(batch.results)
        if batch.fate == "lose_row":
            batch.results.pop()

    def report(self) -> dict[str, Any]:
        for batch_id in self.held:
            self.get(batch_id)  # one that nobody asks after is run and billed all the same
        by_model = defaultdict(list)
        for each in self.held.values():
            by_model[each.model].append([len(each.rows), each.ending])
        return {
            "models": dict(by_model),  # each batch's size and ending
            "answered": sum(each.answered for each in self.held.values()),
            "waiting": self.waiting,
        }
