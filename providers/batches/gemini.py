"""Gemini's batch mode, with the requests inline. A batch is a long-running operation."""

from collections.abc import Collection
from datetime import datetime
from urllib.parse import quote

import orjson

from providers.batches.base import BatchApi, RemoteBatch, Requests, Result, Take, id_in, listed, response_of
from providers.dialects.base import Json, as_count, as_object, as_objects, as_text
from providers.transport import Response, Target

_ENDED = ("succeeded", "failed", "cancelled", "expired")
# Errors inside a batch have gRPC's codes, not HTTP's.
_CANCELLED = 1
_STATUS_OF_RPC = {3: 400, 5: 404, 7: 403, 8: 429, 9: 400, 11: 400, 14: 503, 16: 401}


class GeminiBatches(BatchApi):
    async def stage(self, token: str, requests: Requests) -> bytes:
        rows = [{"request": orjson.Fragment(body), "metadata": {"key": key}} for key, body in requests]
        return orjson.dumps(
            {"batch": {"displayName": token, "inputConfig": {"requests": {"requests": rows}}}}
        )

    async def create(self, staged: bytes) -> RemoteBatch:
        path = self._live.url.raw_path.removesuffix(":generateContent")
        return self._batch(await self._json("POST", self._target(f"{path}:batchGenerateContent"), staged))

    async def find(self, token: str, size: int, since: datetime, others: Collection[str]) -> str | None:
        after: dict[str, str] = {}
        while True:  # in no stated order, so every page is read
            page = await self._json("GET", self._at("batches", pageSize="100", **after))
            is_empty = page.keys() <= {"nextPageToken"}  # Gemini leaves out an empty list
            for each in () if is_empty else listed(page, "operations"):
                if as_object(each.get("metadata")).get("displayName") == token:
                    return id_in(each, "name")
            if not page.get("nextPageToken"):
                return None
            after = {"pageToken": str(page["nextPageToken"])}

    async def get(self, batch_id: str) -> RemoteBatch:
        return self._batch(await self._json("GET", self._at(quote(batch_id))))

    async def cancel(self, batch_id: str) -> None:
        await self._json("POST", self._at(f"{quote(batch_id)}:cancel"), b"{}")

    async def read_results(self, batch: RemoteBatch, take: Take) -> None:
        output = _output(batch.fields)
        if output.get("responsesFile"):
            download = self._at(f"{quote(id_in(output, 'responsesFile'))}:download", alt="media")
            await self._lines(download, _result, take)
        inline = output.get("inlinedResponses")
        for row in as_objects(as_object(inline).get("inlinedResponses") or inline):
            if not await take(_result(row)):
                return

    def _at(self, path: str, **query: str) -> Target:
        return self._target(f"{self._live.url.raw_path.rpartition('/models/')[0]}/{path}", **query)

    def _batch(self, body: Json) -> RemoteBatch:
        about = as_object(body.get("metadata"))
        state = (as_text(about.get("state")) or "").rpartition("_STATE_")[2].lower()
        count = str(as_object(about.get("batchStats")).get("successfulRequestCount"))  # it comes as text
        answered, failure = int(count[:9]) if count.isdecimal() else 0, None
        if state == "failed" and not (_output(body) or answered):
            failure = self._error(_failure(as_object(body.get("error")) or {"message": "The batch failed"}))
        ended, results = state in _ENDED or body.get("done") is True, answered if _output(body) else 0
        return RemoteBatch(id_in(body, "name"), state, ended, answered, results, failure, body)


def _output(operation: Json) -> Json:
    return as_object(as_object(operation.get("metadata")).get("output") or operation.get("response"))


def _failure(error: Json) -> Response:
    code = as_count(error.get("code")) or 0
    status = code if 400 <= code < 600 else _STATUS_OF_RPC.get(code, 500)
    return response_of(status, {"error": error | {"code": status}})


def _result(row: Json) -> Result:
    key = str(row.get("key") or as_object(row.get("metadata")).get("key"))
    if error := as_object(row.get("error") or row.get("status")):
        return Result(key, None if error.get("code") == _CANCELLED else _failure(error))
    return Result(key, response_of(200, row.get("response")))
