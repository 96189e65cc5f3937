"""The forecast of a job."""

from cli.output import Json, print_list, print_table, quote, say
from core.formatting import dollars, duration

NOTHING_RAN = "\nNothing was queued and no model was called."


def print_first_request(forecast: Json) -> None:
    say("The first request:")
    for message in forecast["first_request"]:
        say(message["role"])
        quote(message["text"])
    say()


def print_forecast(forecast: Json) -> None:
    models = [*forecast["entrants"], *forecast["role_models"]]
    rows = [*models, *[{**forecast, "label": "All"}] * (len(models) > 1)]
    print_table(
        ["~Model", ">Trials", ">Calls", ">Tokens", ">At most"],
        (
            [
                row["label"],
                f"{row['trials']:,}",
                f"{row['calls']:,}",
                f"{row['input_tokens'] + row['output_tokens']:,}",
                dollars(row["max_usd"]),
            ]
            for row in rows
        ),
    )
    say()
    measured = any(row.get("truncated") for row in rows)
    print_table(
        ["~Model", "~Cost (range)", "~Time (range)", *["~Replies cut off"] * measured],
        ([row["label"], cost_text(row), _time_text(row), *[_cut_off_text(row)] * measured] for row in rows),
    )
    if signals := forecast.get("signals"):
        say()
        print_table(
            ["Of which, signal", ">Calls", ">Cost"],
            ([each["signal"], f"{each['calls']:,}", dollars(each["usd"])] for each in signals),
        )
    print_list(
        "The withdraw delta's 95% interval, by the model's accuracy",
        (
            f"{each['accuracy']:.0%} right: "
            + ("too few errors to say" if each["half_width"] is None else f"about ±{each['half_width']:.2f}")
            for each in forecast["precision"]
        ),
    )
    bases = dict.fromkeys(each["basis"] for each in models)
    for basis in bases if len(bases) > 1 else ():
        bases[basis] = ", ".join(each["label"] for each in models if each["basis"] == basis)
    said = [f"{labels}: {basis}" if labels else basis for basis, labels in bases.items()]
    print_list("Notes", [*said, *forecast["notes"]])


def cost_text(row: Json, times: float = 1) -> str:
    """An earlier release's service gives no range."""
    if row["usd"] is None or row.get("usd_low") == row.get("usd_high"):
        return dollars(row["usd"] and times * row["usd"])
    usd, low, high = (dollars(times * row[name]) for name in ("usd", "usd_low", "usd_high"))
    return f"{usd} ({low} to {high})"


def _time_text(row: Json) -> str:
    usual, low, high = (
        duration(row.get(name, row["seconds"])) for name in ("seconds", "seconds_low", "seconds_high")
    )
    if row.get("seconds_low") == 0 < row["seconds"] == row["seconds_high"]:
        return f"up to {usual}"
    return usual if low == high else f"{usual} ({low} to {high})"


def _cut_off_text(row: Json) -> str | None:
    share = row.get("truncated")
    return share and f"{share['value']:.1%} ({share['low']:.1%} to {share['high']:.1%})"
