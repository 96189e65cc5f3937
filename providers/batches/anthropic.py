"""Anthropic's Message Batches, which carry no label: only the keys in its results show whose a batch is."""

from collections.abc import Collection
from datetime import datetime
from urllib.parse import quote

import orjson

from providers.batches.base import (
    BatchApi,
    RemoteBatch,
    Requests,
    Result,
    Take,
    UnprovenError,
    id_in,
    is_before,
    listed,
    response_of,
)
from providers.calls import CallError
from providers.dialects.base import Json, as_count, as_object, as_text
from providers.rejection import STATUS_OF_CODE
from providers.transport import Target


class AnthropicBatches(BatchApi):
    async def stage(self, token: str, requests: Requests) -> bytes:
        rows = [{"custom_id": key, "params": orjson.Fragment(body)} for key, body in requests]
        return orjson.dumps({"requests": rows})

    async def create(self, staged: bytes) -> RemoteBatch:
        return _batch(await self._json("POST", self._at(), staged))

    async def find(self, token: str, size: int, since: datetime, others: Collection[str]) -> str | None:
        alike = [each for each in await self._since(since) if each.results == size]
        for batch in alike:
            if batch.ended and (await self._first_key(batch)).startswith(token):
                return batch.id
        if not all(batch.ended or batch.id in others for batch in alike):
            raise UnprovenError
        return None

    async def get(self, batch_id: str) -> RemoteBatch:
        return _batch(await self._json("GET", self._at(f"/{quote(batch_id, safe='')}")))

    async def cancel(self, batch_id: str) -> None:
        await self._json("POST", self._at(f"/{quote(batch_id, safe='')}/cancel"))

    async def read_results(self, batch: RemoteBatch, take: Take) -> None:
        await self._lines(self._at(f"/{quote(batch.id, safe='')}/results"), _result, take)

    def _at(self, path: str = "", **query: str) -> Target:
        return self._target(f"{self._live.url.raw_path}/batches{path}", **query)

    async def _since(self, since: datetime) -> list[RemoteBatch]:
        found: list[RemoteBatch] = []
        after: dict[str, str] = {}
        while True:  # the newest come first
            page = await self._json("GET", self._at(limit="100", **after))
            batches = listed(page, "data")
            found += [_batch(each) for each in batches if not is_before(each.get("created_at"), since)]
            if not (batches and page.get("has_more")) or is_before(batches[-1].get("created_at"), since):
                return found
            after = {"after_id": id_in(batches[-1])}

    async def _first_key(self, batch: RemoteBatch) -> str:
        keys = []

        async def take(result: Result) -> bool:
            keys.append(result.key)
            return False

        await self.read_results(batch, take)
        if not keys:
            raise CallError("transient", f"The results of {batch.id} could not be read.")
        return keys[0]


def _batch(body: Json) -> RemoteBatch:
    state = as_text(body.get("processing_status")) or ""
    counts = {name: as_count(count) or 0 for name, count in as_object(body.get("request_counts")).items()}
    return RemoteBatch(id_in(body), state, state == "ended", counts.get("succeeded", 0), sum(counts.values()))


def _result(row: Json) -> Result:
    key, result = str(row.get("custom_id")), as_object(row.get("result"))
    if result.get("type") in ("canceled", "expired"):
        return Result(key, None)
    if result.get("type") == "succeeded":
        return Result(key, response_of(200, result.get("message")))
    outer = as_object(result.get("error"))
    error = as_object(outer.get("error")) or outer
    return Result(key, response_of(STATUS_OF_CODE.get(str(error.get("type")), 500), {"error": error}))
