"""Responses that are already in their final shape, so that FastAPI need not validate them again."""

import json
from typing import Any

import orjson
from fastapi import Response
from pydantic import BaseModel


def exact_json(content: BaseModel | dict[str, Any]) -> Response:
    plain = content.model_dump() if isinstance(content, BaseModel) else content
    try:
        body = orjson.dumps(plain, option=orjson.OPT_UTC_Z)
    except orjson.JSONEncodeError:  # a lone surrogate in a reply, which only an escape can carry
        body = json.dumps(plain, default=lambda moment: moment.isoformat()).encode()
    return Response(body, media_type="application/json")
