"""Loaded by Schemathesis. Random names never name a model or a suite, so most jobs are given real ones."""

import zlib

import schemathesis


@schemathesis.hook
def map_body(context, body):
    job = body.get("job", body) if isinstance(body, dict) else None
    if not isinstance(job, dict) or not isinstance(job.get("models"), list):
        return body
    # Drawn from the body itself, so that a run can be repeated from its seed.
    draw = zlib.crc32(ascii(body).encode())
    if draw % 5 == 0:
        return body
    first = next((each for each in job["models"] if isinstance(each, dict)), {})
    kept = {name: value for place, (name, value) in enumerate(job.items()) if draw >> (place + 8) & 1}
    small = {"suite": "curves", "curves": {"rounds": 2}} if draw % 5 == 1 else {"items_per_domain": 2}
    real = {name: value for name, value in kept.items() if name not in ("suite", "suite_version", "domains")}
    real |= small | {"models": [first | {"model": "sim/selective"}]}
    return (
        real
        if job is body
        else body | {"job": real, "cron": "0 2 * * *", "timezone": "UTC", "baseline": None}
    )
