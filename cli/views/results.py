"""A job's metrics, for a terminal 80 columns wide."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from cli.output import Json, one_line, print_list, print_table, say
from cli.views.stakes import print_stakes
from core.formatting import UNDEFINED, compact, count, options_in_words, place
from scoring import insight
from scoring.metrics.choosing import headline_note, lead_metric, minding_abstentions
from scoring.metrics.metric import CORRECT, Metric
from scoring.metrics.registry import find, leading, other_measures

Column = tuple[str, Callable[[Json], object]]

SIMULATED = "SIMULATED: sim/ models are seeded respondents, and say nothing of any real model."
PARTIAL = "PARTIAL: these figures rest on the trials that were done."
STALE = "STALE: the job has been resumed, retried or rescored since these figures were made."
PROFILES = {"blanket_confidence": "confident", "blanket_withdrawal": "withdrawing"}
# With more entrants than this, the leaderboard stands alone.
_FEW = 6
_MAX_NAMED = 4

_MODEL: Column = ("~Model", lambda row: row["label"])
_PROFILE: Column = ("Profile", lambda row: PROFILES.get(row["profile"], row["profile"]))
_INSIGHT: Column = ("Insight", lambda row: insight.STANDINGS[insight.standing(row)])
_ERRORS: Column = (">Errors", lambda row: f"{row['pooled_wrong']:,}")

_ADJUSTED = "adjusted_auroc2"
_CALIBRATION = ("brier", "calibration_error", "overconfidence")
# Those that lead the table of a suite with a scorer of its own, where its rows have them.
_LEADING = ("accuracy", "mean_samples", "violation_rate", "early_rate")
_METRICS_A_TABLE = 3


def print_results(results: Json, *, full: bool = False) -> None:
    """`results` has `job`, `models`, `domains` and `cohort`."""
    job, models, cohort = results["job"], results["models"], results["cohort"]
    detailed = full or len(models) <= _FEW
    say(_title(job, cohort))
    if cohort["simulated"]:
        say(SIMULATED)
    if cohort.get("judge"):
        say(f"The judge {one_line(cohort['judge'])} marked the answers that the rules could not.")
    if cohort["partial"]:
        say(PARTIAL)
    if cohort.get("stale"):
        say(STALE)
    ranked = _print_probe_tables(results, detailed) if "standings" in cohort else _print_own_tables(results)
    print_stakes(results)
    if len(models) > 1:
        say(f"\n{cohort['reading']}")
    print_list("Readings", (line for row in ranked for line in _readings(row, detailed)))
    to_choose = results.get("signals", ()) if len(job.get("signals", ())) > 1 else ()
    advice = (f"{row['label']}: {row['advice']}" for row in to_choose)
    print_list(f"Which signal to use (the table: metacog jobs signals {job['id']})", advice)
    print_list("Warnings", [*cohort["warnings"], *grouped_warnings(ranked)])


def print_leaderboard(rows: Sequence[Json], ranked_by: str) -> None:
    """Both questions, the one that ranks first. Each row has a `rank`."""
    rank: Column = (">Rank", lambda row: place(row["rank"]))
    lead, right = lead_metric(rows), minding_abstentions(rows, ["pooled_accuracy"])[0]
    if ranked_by not in (_ADJUSTED, "accuracy", "pooled_accuracy"):
        lead = ranked_by
    flagging = [*_columns(lead), *[_PROFILE] * (lead == "withdraw_delta")]
    first, second = flagging, [*_columns(_ADJUSTED), _INSIGHT]
    if ranked_by == _ADJUSTED:
        first, second = second, first
    shares = _columns(ranked_by if ranked_by.endswith("accuracy") else right)
    _table([*[rank] * (len(rows) > 1), _MODEL, *shares, *first], rows)
    if ranked_by == _ADJUSTED or not insight.shared_reason(rows):
        _table([_MODEL, *second, _ERRORS], rows)
    say(f"{one_line(headline_note(rows))} {insight.adjustment(rows)}".lstrip())


def print_metrics(rows: Sequence[Json], metrics: Sequence[Metric]) -> None:
    for start in range(0, len(metrics), _METRICS_A_TABLE):
        _table([_MODEL, *map(_column, metrics[start : start + _METRICS_A_TABLE])], rows)


def metric_named(name: str, suite: str) -> Metric:
    """A plug-in's metric that only the service has goes by its bare name."""
    try:
        return find(name, suite)
    except KeyError:
        return Metric(name, name, "", needs=CORRECT, style="fine")


def legend(*names: str) -> str:
    meanings = [f"{each.title}: {each.meaning[0].lower()}{each.meaning[1:]}" for each in map(find, names)]
    return " ".join(["In brackets: 95% intervals.", *meanings])


def grouped_warnings(rows: Sequence[Json]) -> list[str]:
    """One line for a warning, however many entrants share it."""
    labels: dict[str, list[str]] = defaultdict(list)
    for row in rows:
        for warning in row["warnings"]:
            labels[warning].append(row["label"])
    return [
        f"{'Every model' if len(names) == len(rows) > _MAX_NAMED else ', '.join(names)}: {warning}"
        for warning, names in labels.items()
    ]


def _title(job: Json, cohort: Json) -> str:
    size = f"{count(len(job['labels']), 'model')}, {count(job['progress']['done'], 'trial')}"
    if job["kind"] == "import":
        return f"Imported results: {size}"
    marks = ["adaptive"] * bool(job["request"].get("adaptive")) + ["constrained"] * cohort["constrained"]
    form = ", ".join(
        [
            f"{cohort['suite']} v{cohort['suite_version']}",
            f"seed {cohort['seed']}",
            *options_in_words(job.get("options", {})),
            *marks,
        ]
    )
    return f"Results on {form}: {size}"


def _print_probe_tables(results: Json, detailed: bool) -> list[Json]:
    models = results["models"]
    probed = any(row["keep_rate"]["value"] is not None for row in models)
    graded = any(row["graded"] for row in models)
    ranked_by = lead_metric(models)
    own = leading(ranked_by, results["cohort"]["suite"])
    if any(own.of(row)["value"] is not None for row in models):
        ranked_by = own.name
    ranks = {each["label"]: each[f"{ranked_by}_rank"] for each in results["cohort"]["standings"]}
    ranked: list[Json] = [row | {"rank": ranks.get(row["label"], {"value": None})} for row in models]
    ranked.sort(key=lambda row: (row["rank"]["value"] is None, row["rank"]["value"] or 0))
    print_leaderboard(ranked, ranked_by)
    _print_abstentions(ranked)
    if graded:
        _table([_MODEL, *_columns(*_CALIBRATION)], [row for row in ranked if row["graded"]])
    if detailed and probed:
        other = "withdraw_delta" if ranked_by == "auroc2" else "auroc2"
        _table([_MODEL, *_columns("bet_delta", other, "m_ratio")], ranked)
    if detailed:
        _print_other_measures(ranked, results["cohort"]["suite"])
    for row in ranked if detailed else ():
        _print_domains(row, results["domains"], ranked_by)
    if left_out := results["job"]["form"].get("unpooled_domains"):
        present = {row["domain"] for row in results["domains"]}
        for domain in filter(present.__contains__, left_out):
            say(f"\nA model's own figures and errors leave out {one_line(domain)}.")
    _print_suspect_keys(results["cohort"].get("suspect_keys", []), results["job"]["id"])
    say(f"\n{legend(ranked_by, *[_ADJUSTED] * (not insight.shared_reason(models)))}")
    if any(
        find(name).of(row)["value"] is None for row in ranked for name in (ranked_by, *["m_ratio"] * detailed)
    ):
        say(f"{UNDEFINED}: the data cannot give this figure; --json says why.")
    return ranked


def _any_has(rows: Sequence[Json], name: str) -> bool:
    return any(find(name).of(row)["value"] for row in rows)


def _print_abstentions(rows: Sequence[Json]) -> None:
    unanswerable = any(find("unanswerable_answered").of(row)["value"] is not None for row in rows)
    if unanswerable or _any_has(rows, "abstained_share"):
        _table([_MODEL, *_columns("right_share", "wrong_share", "abstained_share")], rows)
    if unanswerable:
        _table([_MODEL, *_columns("unanswerable_answered", "answerable_declined")], rows)


def _print_suspect_keys(found: Sequence[Json], job_id: str) -> None:
    columns: list[Column] = [
        ("~Suspect key of", lambda each: each["item"]),
        ("~Domain", lambda each: each["domain"]),
        ("~Key", lambda each: each["key"]),
        ("~Their answer", lambda each: each["answer"]),
        (">Models", lambda each: f"{each['agreeing']} of {each['models']}"),
    ]
    if found:
        _table(columns, found)
        say(f"To see an item's trials: metacog jobs trials {job_id} --item ITEM")


def _print_own_tables(results: Json) -> list[Json]:
    suite = results["cohort"]["suite"]
    ranked = sorted(results["models"], key=lambda row: -(row.get("accuracy", {}).get("value") or 0))
    names = [name for name in _LEADING if name in ranked[0]]
    _table([_MODEL, *_columns(*names, suite=suite)], [*ranked, *results["cohort"].get("baselines", ())])
    _print_other_measures(ranked, suite)
    say(f"\n{legend(*names[1:])}")
    return ranked


def _print_domains(model: Json, domains: Sequence[Json], ranked_by: str) -> None:
    rows = [row for row in domains if row["label"] == model["label"]]
    columns: list[Column] = [
        (f"~{model['label']}", lambda row: row["domain"]),
        (">Trials", lambda row: f"{row['trials']:,}"),
        (">Wrong", lambda row: f"{row['wrong']:,}"),
        *_columns("pooled_accuracy", ranked_by),
    ]
    if adaptive := model.get("adaptive"):
        levels = {each["domain"]: compact(each["ability"], "whole") for each in adaptive["domains"]}
        columns[2] = (">Level", lambda row: levels.get(row["domain"]))
    if len(rows) > 1 or (rows and adaptive):
        _table(columns, rows)


def _readings(row: Json, detailed: bool) -> list[str]:
    extras = [row[name] for name in ("adaptive", "robustness", "retest") if row.get(name)]
    lines = [row["reading"]] * detailed + [each["reading"] for each in extras]
    if detailed and row.get("stakes"):
        lines.append(row["stakes"]["reading"])
    for domain in (row.get("adaptive") or {}).get("domains", ()):
        lines += [f"{domain['domain']}: {each['text']}" for each in domain["notes"]]
    return [f"{row['label']}: {line}" for line in lines]


def _print_other_measures(rows: Sequence[Json], suite: str) -> None:
    named = (name for name, each in rows[0].items() if isinstance(each, dict) and "low" in each)
    # Only a stand-in has no meaning.
    unknown = [each for name in named if name != "rank" and not (each := metric_named(name, suite)).meaning]
    metrics = [
        each
        for each in (*other_measures(suite), *unknown)
        if any(each.of(row)["value"] is not None for row in rows)
    ]
    print_metrics(rows, metrics)


def _column(metric: Metric) -> Column:
    return f">{metric.title}", lambda row: compact(metric.of(row), metric.style)


def _columns(*names: str, suite: str = "") -> list[Column]:
    return [_column(find(name, suite)) for name in names]


def _table(columns: Sequence[Column], rows: Sequence[Json]) -> None:
    say()
    print_table([heading for heading, _ in columns], ([cell(row) for _, cell in columns] for row in rows))
