"""What a schedule would cost, by the run and by the month."""

from datetime import UTC, datetime

from cli.follow import is_measured, report, start_and_wait, whole_job
from cli.job_options import JobOptions
from cli.output import Json, print_json, print_list, say
from cli.session import Session
from cli.starting import estimate, post, with_items_stored
from cli.views.forecast import cost_text, print_forecast
from core.formatting import dollars


def estimate_a_month(
    session: Session, wanted: JobOptions, job: Json, cron: str, timezone: str, *, pilot: bool
) -> None:
    from services.schedules.outlook import overlap_warning, rhythm

    runs, gap = rhythm(cron, timezone, datetime.now(UTC))
    forecast: Json
    if pilot:
        body = {**with_items_stored(session, wanted, job), "pilot": True}
        tried = start_and_wait(session, lambda: post(session, session.client.submit, body))
        if not (is_measured(tried) or tried["status"] == "completed"):
            report(session, tried)
        forecast = post(session, session.client.estimate, {**whole_job(tried), "pilot": False})
    else:
        forecast = estimate(session, wanted, job)
    warnings = list(filter(None, [overlap_warning(gap, forecast.get("seconds_high") or forecast["seconds"])]))
    if wanted.as_json:
        month = {
            name: forecast.get(name) and runs * forecast[name] for name in ("usd", "usd_low", "usd_high")
        }
        print_json({**forecast, "month": {"runs": runs, **month}, "warnings": warnings})
        return
    say("One run:\n")
    print_forecast(forecast)
    cost = "price unknown" if forecast["usd"] is None else cost_text(forecast, runs)
    capped = (
        f", and at most {dollars(runs * job['budget_usd'])} by its budget" if job.get("budget_usd") else ""
    )
    say(f"\nA month, of {runs:,.1f} runs on average: {cost}{capped}.")
    print_list("Warnings", warnings)
    say(
        "\nNo schedule was created"
        + (f". The pilot is {tried['id']}." if pilot else " and no model was called.")
    )
