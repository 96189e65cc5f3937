"""Comparing two jobs or entrants, and joining jobs into one leaderboard."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from core.errors import InvalidInputError, NotFoundError
from core.formatting import options_in_words
from core.schemas.comparisons import Comparison, EntrantComparison, JobsLeaderboard
from core.schemas.job_request import MAX_ENTRANTS
from core.schemas.jobs import Job
from core.schemas.leaderboard import LeaderboardRow, RankedMetric
from core.schemas.trial_differences import Side
from scoring.comparison.leaderboard import build_leaderboard
from scoring.comparison.sides import Sides
from scoring.comparison.trial_differences import compare_sides
from scoring.scorer import DEFAULT_SCORER
from services.comparison.entrant_runs import EntrantRun, differing_conditions, entrant_runs
from services.comparison.pairing import can_pair, has_fixed_form, why_unlike
from services.service import Service

# Conditions under which entrants on one leaderboard were not asked the same thing.
_SHARED_CONDITIONS = (
    "prompt_version",
    "parser_version",
    "reply_mode",
    "elicitation",
    "template",
    "instruction",
    "penalty",
)
_LABELS_LISTED = 20


class WhichEntrantsError(InvalidInputError):
    """A comparison needs one entrant to be named on each side."""


class SameEntrantError(WhichEntrantsError):
    """Both sides of a comparison name one entrant of one job."""


def compare(service: Service, a: str, b: str) -> Comparison:
    """Each is `JOB` or `JOB:LABEL`."""
    return compare_runs(_named(service, a), _named(service, b))


def compare_runs(first: list[EntrantRun], second: list[EntrantRun]) -> Comparison:
    pairs = _pair_up(first, second)
    job_a, job_b = first[0].job, second[0].job
    compared = [_compare_pair(one, other, len(pairs)) for one, other in pairs]
    warnings = _unfinished([job_a, job_b])
    if any(not each.paired and each.verdict != "insufficient_data" for each in compared):
        warnings.append("The two did not meet the same items, so nothing is paired and intervals are wider.")
    if has_fixed_form(job_a) != has_fixed_form(job_b):
        warnings.append(
            "Only one is adaptive. A fixed form mixes easy and hard items, which inflates its delta."
        )
    used = [side for pair in pairs for side in pair]
    if alone := sorted(_labels([*first, *second]) - _labels(used)):
        warnings.append(f"Not compared, as the other job has no such label: {', '.join(alone)}.")
    return Comparison(
        a=job_a.id,
        b=job_b.id,
        simulated=any(side.info.kind == "simulated" for side in used),
        regression=any(each.regression for each in compared),
        gaps=list(_gaps(first, second, compared)),
        pairs=compared,
        warnings=warnings,
    )


def _gaps(
    first: list[EntrantRun], second: list[EntrantRun], compared: Sequence[EntrantComparison]
) -> Iterator[str]:
    yield from _unfinished([second[0].job])
    for each in compared:
        if "b" in each.incomplete:
            yield f"Many of a's items are missing from {each.label_b}."
        if each.untested:
            yield f"{each.label_b} lacks the replies for a test of {', '.join(each.untested)}."
    gone = _labels(first) - {each.label_a for each in compared}
    # A model that is only added has nothing to fall behind.
    if gone and (new := _labels(second) - {each.label_b for each in compared}):
        yield f"b has {', '.join(sorted(new))} in place of {', '.join(sorted(gone))}, untested."


def sides_of(a: EntrantRun, b: EntrantRun) -> Sides:
    return Sides.of(
        a.settled(),
        b.settled(),
        paired=can_pair(a.job, b.job) or None,
        unlike=why_unlike(a.job, b.job),
        scorer=a.scorer if type(a.scorer) is type(b.scorer) else DEFAULT_SCORER,
        entrants=(a.info, b.info),
    )


def leaderboard(
    service: Service, job_ids: Sequence[str], rank_by: RankedMetric | None = None, columns: Sequence[str] = ()
) -> JobsLeaderboard:
    by_job = [entrant_runs(service.engine, job_id) for job_id in dict.fromkeys(job_ids)]
    jobs, sides = [each[0].job for each in by_job], [side for each in by_job for side in each]
    _require_one_table(service, jobs, len(sides))
    return leaderboard_of(sides, rank_by, columns)


def leaderboard_of(
    sides: Sequence[EntrantRun], rank_by: RankedMetric | None, columns: Sequence[str]
) -> JobsLeaderboard:
    """Their jobs must share a form."""
    jobs = list({side.job.id: side.job for side in sides}.values())
    uses = Counter(side.entrant.label for side in sides)
    labels = [
        each.entrant.label + (f" ({each.job.id})" if uses[each.entrant.label] > 1 else "") for each in sides
    ]
    board = build_leaderboard(
        [replace(side.info, label=label) for side, label in zip(sides, labels, strict=True)],
        [record for side, label in zip(sides, labels, strict=True) for record in side.records(label)],
        rank_by=rank_by,
        columns=columns,
        scorer=sides[0].scorer,
    )
    conditions = [side.conditions() for side in sides]
    mixed = [name for name in _SHARED_CONDITIONS if len({each[name] for each in conditions}) > 1]
    form = jobs[0].form
    by_label = dict(zip(labels, sides, strict=True))
    rows = [_marked_if_partial(row, by_label[row.label]) for row in board.rows]
    caveat = "Partial results. " * any(row.partial for row in rows)
    more = {
        "rows": rows,
        "method": f"{caveat}{_describe_form(jobs)} {board.method}",
        "warnings": [
            *board.warnings,
            *_unfinished(jobs),
            *(f"These jobs differ in `{name}`, so their rows may not be comparable." for name in mixed),
        ],
    }
    return JobsLeaderboard(
        **dict(board) | more,
        jobs=[job.id for job in jobs],
        suite=form.suite,
        suite_version=form.version,
        form_hash=form.hash,
        simulated=any(job.simulated for job in jobs),
    )


def _marked_if_partial(row: LeaderboardRow, side: EntrantRun) -> LeaderboardRow:
    """Among its warnings too, which every format prints, and CSV under `notes`."""
    if side.job.status == "completed":
        return row
    progress = side.entrant.progress
    note = (
        f"Partial results: the job is {side.job.status}, with {progress.done:,} of {progress.total:,} trials."
    )
    return row.model_copy(update={"partial": True, "warnings": [note, *row.warnings]})


def _compare_pair(a: EntrantRun, b: EntrantRun, comparisons: int) -> EntrantComparison:
    runs: dict[Side, EntrantRun] = {"a": a, "b": b}
    whole = [side for side, run in runs.items() if run.job.kind != "import" and run.job.status == "completed"]
    return EntrantComparison(
        **dict(compare_sides(sides_of(a, b), comparisons=comparisons, whole=whole)),
        label_a=a.entrant.label,
        label_b=b.entrant.label,
        conditions=differing_conditions(a, b),
    )


def _named(service: Service, name: str) -> list[EntrantRun]:
    job_id, colon, label = name.partition(":")
    sides = entrant_runs(service.engine, job_id)
    if not colon:
        return sides
    if chosen := [side for side in sides if side.entrant.label == label]:
        return chosen
    raise NotFoundError(f"{job_id} has no label {label!r}. It has: {', '.join(sides[0].job.labels)}.")


def _labels(sides: Iterable[EntrantRun]) -> set[str]:
    return {side.entrant.label for side in sides}


def _pair_up(first: list[EntrantRun], second: list[EntrantRun]) -> list[tuple[EntrantRun, EntrantRun]]:
    if {each.name for each in first} & {each.name for each in second}:
        raise SameEntrantError(_which_two(first[0].job))
    if len(first) == len(second) == 1:
        return [(first[0], second[0])]
    others = {other.entrant.label: other for other in second}
    if pairs := [(one, others[one.entrant.label]) for one in first if one.entrant.label in others]:
        return pairs
    raise WhichEntrantsError("The two have no label in common. Name one entrant on each side, as JOB:LABEL.")


def _which_two(job: Job) -> str:
    labels = job.labels
    if len(labels) == 1:
        return f"{job.id} has only {labels[0]}, and a model is not tested against itself. Name another job."
    listed = ", ".join(labels[:_LABELS_LISTED]) + ", ..." * (len(labels) > _LABELS_LISTED)
    return (
        f"Which two models of {job.id}? A model is not tested against itself. Name one on each side as "
        f"JOB:LABEL, such as {job.id}:{labels[0]} and {job.id}:{labels[1]}. Its labels are: {listed}."
    )


def _require_one_table(service: Service, jobs: Sequence[Job], entrants: int) -> None:
    for job in jobs[1:]:
        if has_fixed_form(job) != has_fixed_form(jobs[0]):
            raise InvalidInputError(
                f"Of {jobs[0].id} and {job.id} only one is adaptive. Adaptive and fixed-form results "
                "go on separate leaderboards, since mixing easy and hard items inflates the delta."
            )
        if job.form.hash != jobs[0].form.hash:
            raise InvalidInputError(
                f"{jobs[0].id} and {job.id} ran different forms. A leaderboard needs one suite, version, "
                "seed, set of options and domains; `compare` takes any two jobs."
            )
    limit = service.settings.max_job_trials
    if entrants > MAX_ENTRANTS or sum(job.progress.total for job in jobs) > limit:
        raise InvalidInputError(f"A leaderboard takes at most {MAX_ENTRANTS} entrants and {limit:,} trials.")


def _describe_form(jobs: Sequence[Job]) -> str:
    form = jobs[0].form
    if all(job.kind == "import" for job in jobs):
        return f"The results were imported, and cover {form.items:,} items."
    if not has_fixed_form(jobs[0]):
        return (
            f"Each entrant met fresh items of the metacog suite {form.suite}, version {form.version}, near "
            "the level at which it is 75% right; the trials that searched for that level are left out."
        )
    manner = (
        " Replies were constrained to the valid commands." if all(job.constrained for job in jobs) else ""
    )
    if any(job.request.template or job.request.instruction is not None for job in jobs):
        manner += " The questions were put in the job's own wording."
    met = "met" if all(job.status == "completed" for job in jobs) else "was to meet"
    options = "".join(f", {each}" for each in options_in_words(jobs[0].options))
    return (
        f"Every entrant {met} the same {form.items:,} items: the metacog suite {form.suite}, version "
        f"{form.version}, seed {form.seed}{options} (form {form.hash[:12]}).{manner}"
    )


def _unfinished(jobs: Iterable[Job]) -> list[str]:
    states = {job.id: job.status for job in jobs if job.status != "completed"}
    return [f"{job_id} is {status}, so its results are partial." for job_id, status in states.items()]
