"""Jobs, and what has gone wrong in them."""

from collections.abc import Sequence
from datetime import datetime

from cli.output import Json, print_fields, print_list, print_table, say
from core.formatting import count, dollars, duration
from core.stakes import penalty_text


def local_time(stamp: str | None) -> str | None:
    return stamp and f"{datetime.fromisoformat(stamp).astimezone():%Y-%m-%d %H:%M}"


def spend_text(job: Json) -> str:
    spend = job["spend"]
    if spend["usd"] is None:
        return f"{spend['input_tokens'] + spend['output_tokens']:,} tokens"
    return dollars(spend["usd"]) + (f" of {dollars(job['budget_usd'])}" if job.get("budget_usd") else "")


def progress_text(progress: Json) -> str:
    failed = f", {progress['failed']:,} failed" if progress["failed"] else ""
    return f"{progress['done']:,} of {count(progress['total'], 'trial')}{failed}"


def print_jobs(jobs: Sequence[Json]) -> None:
    any_file = any(job.get("filename") for job in jobs)
    print_table(
        ["Job", "Created", "Status", ">Done", "~Models", *["~File"] * any_file],
        (
            [
                job["id"],
                local_time(job["created_at"]),
                job["status"],
                f"{100 * job['progress']['done'] // max(1, job['progress']['total'])}%",
                job["labels"][0] + (f" +{len(job['labels']) - 1}" if len(job["labels"]) > 1 else ""),
                *[job.get("filename")] * any_file,
            ]
            for job in jobs
        ),
    )


def print_job(job: Json) -> None:
    form, spend = job["form"], job["spend"]
    tokens = f"{spend['input_tokens']:,} tokens in, {spend['output_tokens']:,} out"
    usage = f"{count(spend['calls'], 'call')}, {tokens}"
    penalties = {each.get("penalty") for each in job["entrants"]} - {None}
    print_fields(
        [
            ("Job", job["id"]),
            ("Status", job["status"] + (f": {job['reason']}" if job["reason"] else "")),
            ("Form", f"{form['suite']} v{form['version']}, seed {form['seed']}, hash {form['hash'][:12]}"),
            ("Penalty", ", ".join(map(penalty_text, sorted(penalties)))),
            ("File", job.get("filename")),
            ("Signals", ", ".join(job["request"].get("signals") or ())),
            ("Progress", progress_text(job["progress"])),
            ("Time left", job["seconds_left"] and f"about {duration(job['seconds_left'])}"),
            ("Spend", f"{'price unknown' if spend['usd'] is None else spend_text(job)} ({usage})"),
            *(
                (
                    each["role"].capitalize(),
                    f"{each['model']}: {count(each['spend']['calls'], 'call')}, {spend_text(each)}",
                )
                for each in job["role_models"]
            ),
            ("Tags", ", ".join(job["tags"])),
            ("Created", local_time(job["created_at"])),
            ("Finished", local_time(job["finished_at"])),
        ]
    )
    if job["status"] != "completed":
        say()
        print_table(
            ["~Model", "State", ">Done", ">Failed", ">Retries", ">Spend"],
            (
                [
                    each["label"],
                    job["status"] if each["state"] == "active" else each["state"],
                    f"{each['progress']['done']:,}/{each['progress']['total']:,}",
                    f"{each['progress']['failed']:,}",
                    f"{each['retries']:,}",
                    spend_text(each),
                ]
                for each in job["entrants"]
            ),
        )


def failing_calls(job: Json) -> list[str]:
    models = (*job["entrants"], *job["role_models"])
    return [
        f"{each.get('label') or each['role']}: {each['last_error']}"
        for each in models
        if each.get("last_error")
    ]


def print_troubles(job: Json) -> None:
    failures = [
        f"{each['label']}, {count(each['trials'], 'trial')}: {each['reason']}" for each in job["failures"]
    ]
    print_list("Failed", failures)
    print_list("Why recent calls failed", failing_calls(job))
    adapted = [
        f"{each['label']}: adapted to what the server takes: {', '.join(each['adaptations'])}."
        for each in job["entrants"]
        if each["adaptations"]
    ]
    told = [each["reason"] for each in job["failures"]]
    print_list("Notes", [*(each for each in job["warnings"] if not each.endswith(tuple(told))), *adapted])
