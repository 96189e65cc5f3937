"""OpenAI's Batch API: a file of requests goes up, and files of replies and of errors come back."""

from collections.abc import Collection
from dataclasses import replace
from datetime import datetime
from urllib.parse import quote

import aiohttp
import orjson

from providers.batches.base import (
    BatchApi,
    RemoteBatch,
    Requests,
    Result,
    Take,
    id_in,
    is_before,
    listed,
    response_of,
)
from providers.dialects.base import Json, as_count, as_object, as_objects, as_text
from providers.transport import Target

_ENDED = ("completed", "failed", "expired", "cancelled")
_NOT_RUN = ("batch_expired", "batch_cancelled")
_LABEL = "metacog"


class OpenAiBatches(BatchApi):
    async def stage(self, token: str, requests: Requests) -> bytes:
        url = f"/v1{self._call_path}"
        lines = (
            orjson.dumps({"custom_id": key, "method": "POST", "url": url, "body": orjson.Fragment(body)})
            for key, body in requests
        )
        form = aiohttp.FormData({"purpose": "batch"})
        form.add_field("file", b"\n".join(lines) + b"\n", filename=f"{token}.jsonl")
        target = self._at("/files")
        headers = {name: value for name, value in target.headers.items() if name != "content-type"}
        stored = await self._json("POST", replace(target, headers=headers), form)
        fields = {"input_file_id": id_in(stored), "endpoint": url, "completion_window": "24h"}
        return orjson.dumps(fields | {"metadata": {_LABEL: token}})

    async def create(self, staged: bytes) -> RemoteBatch:
        return self._batch(await self._json("POST", self._at("/batches"), staged))

    async def find(self, token: str, size: int, since: datetime, others: Collection[str]) -> str | None:
        after: dict[str, str] = {}
        while True:  # the newest come first
            page = await self._json("GET", self._at("/batches", limit="100", **after))
            for each in (batches := listed(page, "data")):
                if as_object(each.get("metadata")).get(_LABEL) == token:
                    return id_in(each)
            if not (batches and page.get("has_more")) or is_before(batches[-1].get("created_at"), since):
                return None
            after = {"after": id_in(batches[-1])}

    async def get(self, batch_id: str) -> RemoteBatch:
        return self._batch(await self._json("GET", self._at(f"/batches/{quote(batch_id, safe='')}")))

    async def cancel(self, batch_id: str) -> None:
        await self._json("POST", self._at(f"/batches/{quote(batch_id, safe='')}/cancel"))

    async def read_results(self, batch: RemoteBatch, take: Take) -> None:
        for name in filter(batch.fields.get, ("output_file_id", "error_file_id")):
            file_id = quote(id_in(batch.fields, name), safe="")
            await self._lines(self._at(f"/files/{file_id}/content"), _result, take)

    @property
    def _call_path(self) -> str:
        return "/responses" if self._dialect == "responses" else "/chat/completions"

    def _at(self, path: str, **query: str) -> Target:
        return self._target(self._live.url.raw_path.removesuffix(self._call_path) + path, **query)

    def _batch(self, body: Json) -> RemoteBatch:
        state, counts = as_text(body.get("status")) or "", as_object(body.get("request_counts"))
        answered, failed = (as_count(counts.get(name)) or 0 for name in ("completed", "failed"))
        failure = None
        if state == "failed" and not (body.get("output_file_id") or answered):
            error = next(iter(as_objects(as_object(body.get("errors")).get("data"))), {})
            failure = self._error(response_of(400, {"error": error or {"message": "The batch failed"}}))
        return RemoteBatch(id_in(body), state, state in _ENDED, answered, answered + failed, failure, body)


def _result(row: Json) -> Result:
    key, response, error = (
        str(row.get("custom_id")),
        as_object(row.get("response")),
        as_object(row.get("error")),
    )
    if response.get("body"):
        return Result(key, response_of(as_count(response.get("status_code")) or 200, response["body"]))
    if error.get("code") in _NOT_RUN:
        return Result(key, None)
    return Result(key, response_of(500, {"error": error or {"message": "The result was empty"}}))
