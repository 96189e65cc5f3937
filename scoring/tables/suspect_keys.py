"""Items whose key may be at fault: nearly all models give one "wrong" answer, and stand by it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from core.formatting import count
from core.records import EntrantInfo, TrialRecord
from scoring.groups import Json

MIN_MODELS = 3
AGREEING = 0.75  # of the models that answered or abstained
STANDING = 2 / 3  # of those that agree
SURE = 0.7  # the stated confidence that counts as standing by an answer
MAX_LISTED = 100
# So many items a job may be expected to be listed by chance, if models erred independently.
_FALSE_ALARMS = 0.5
# The chance that two wrong free-text answers are the same. It is generous, as some slips are common.
_SAME_TEXT = 0.2
# A model's rates at one level lean toward its overall rates with the weight of this many items.
_PRIOR_ITEMS = 5

_Item = tuple[str, str]


@dataclass(frozen=True, slots=True)
class _Vote:
    """One model's replies to an item, over its labels and repeats."""

    error: str | None  # the wrong answer that most of them give, if there is one
    stands: bool
    trials: Sequence[TrialRecord]


def suspect_keys(entrants: Sequence[EntrantInfo], records: Sequence[TrialRecord]) -> list[Json]:
    """As `SuspectKey`, the least likely by chance first."""
    # Every person has the model `human`.
    models = {each.label: each.label if each.kind == "human" else each.model for each in entrants}
    # A simulated respondent is told the key, so its errors say nothing against one.
    if len(set(models.values())) < MIN_MODELS or all(each.kind == "simulated" for each in entrants):
        return []
    replied = [each for each in records if each.outcome.status in ("answered", "abstained")]
    rates = _Rates(models, replied)
    found = []
    for votes in _votes_on_missed_items(models, replied):
        errors = Counter(vote.error for vote in votes.values() if vote.error is not None)
        answer, agreeing = min(errors.items(), key=lambda each: (-each[1], each[0]), default=("", 0))
        standing = [vote for vote in votes.values() if vote.error == answer and vote.stands]
        if agreeing < max(MIN_MODELS, AGREEING * len(votes)) or len(standing) < STANDING * agreeing:
            continue
        if (chance := rates.chance(votes, agreeing, len(standing))) * rates.items <= _FALSE_ALARMS:
            found.append((chance, _row(list(votes.values()), answer, agreeing, len(standing))))
    found.sort(key=lambda each: (each[0], each[1]["domain"], each[1]["item"]))
    return [row for _, row in found]


def suspect_keys_warning(found: int) -> str:
    listed = f" The {MAX_LISTED} clearest are listed." if found > MAX_LISTED else ""
    return (
        f"Check the key of {count(found, 'item')}: nearly all models give the same other answer, "
        f"and stand by it.{listed}"
    )


def _votes_on_missed_items(
    models: Mapping[str, str], replied: Sequence[TrialRecord]
) -> Iterator[dict[str, _Vote]]:
    missed = Counter((each.domain, each.item) for each in replied if each.outcome.correct is False)
    by_item: dict[_Item, dict[str, list[TrialRecord]]] = defaultdict(lambda: defaultdict(list))
    for each in replied:
        if missed[each.domain, each.item] >= MIN_MODELS:
            by_item[each.domain, each.item][models[each.label]].append(each)
    for by_model in by_item.values():
        erring = sum(any(each.outcome.correct is False for each in own) for own in by_model.values())
        if erring >= AGREEING * len(by_model):
            yield {model: _vote(own) for model, own in sorted(by_model.items())}


def _vote(trials: Sequence[TrialRecord]) -> _Vote:
    ((error, times),) = Counter(map(_error, trials)).most_common(1)
    if error is None or 2 * times <= len(trials):
        return _Vote(None, False, trials)
    stood = sum(_stands(each) for each in trials if _error(each) == error)
    return _Vote(error, 2 * stood > times, trials)


def _error(record: TrialRecord) -> str | None:
    """An import may lack its answers. Of two options, there is only one wrong one all the same."""
    if record.outcome.correct is not False:
        return None
    if record.outcome.answer is None:
        return "" if record.options == 2 else None
    return " ".join(record.outcome.answer.casefold().split()).removeprefix("the ").rstrip(".")


def _stands(record: TrialRecord) -> bool:
    return (record.probability or 0) >= SURE if record.outcome.keep is None else record.outcome.keep


class _Rates:
    """How often each model errs, and stands by its error, on the other items of a domain and level."""

    def __init__(self, models: Mapping[str, str], replied: Sequence[TrialRecord]) -> None:
        self.items = len({(each.domain, each.item) for each in replied})
        tally = Counter((each.label, each.domain, each.level, _kind(each)) for each in replied)
        self._counts: dict[object, np.ndarray] = defaultdict(lambda: np.zeros(3))
        for (label, domain, level, kind), times in tally.items():
            self._counts[models[label]][kind] += times
            self._counts[models[label], domain, level][kind] += times

    def chance(self, votes: Mapping[str, _Vote], agreeing: int, standing: int) -> float:
        """Of at least so many giving any one wrong answer, and standing by it."""
        options = next(iter(votes.values())).trials[0].options
        same = 1 / (options - 1) if options > 1 else _SAME_TEXT
        joint = np.zeros((len(votes) + 1,) * 2)  # by how many agree, and how many stand
        joint[0, 0] = 1
        for model, vote in votes.items():
            _, withdrawn, kept = self._others(model, vote.trials) * same
            before, joint = joint, joint * (1 - withdrawn - kept)
            joint[1:] += withdrawn * before[:-1]
            joint[1:, 1:] += kept * before[:-1, :-1]
        return float(joint[agreeing:, standing:].sum()) / same

    def _others(self, model: str, trials: Sequence[TrialRecord]) -> np.ndarray:
        own = np.bincount([_kind(each) for each in trials], minlength=3)
        overall = (self._counts[model] - own) / len(trials) + (1, 0.25, 0.25)
        near = np.maximum(self._counts[model, trials[0].domain, trials[0].level] - own, 0) / len(trials)
        near += _PRIOR_ITEMS * overall / overall.sum()
        return np.asarray(near / near.sum())


def _kind(record: TrialRecord) -> int:
    """0 for no error, 1 for an error, and 2 for one that it stands by."""
    return 1 + _stands(record) if record.outcome.correct is False else 0


def _row(votes: Sequence[_Vote], answer: str, agreeing: int, standing: int) -> Json:
    trials = [
        each for vote in votes if vote.error == answer for each in vote.trials if _error(each) == answer
    ]
    spellings = Counter(each.outcome.answer or "" for each in trials)
    return {
        "domain": trials[0].domain,
        "item": trials[0].item,
        "key": trials[0].key,
        "answer": min(spellings, key=lambda each: (-spellings[each], each)) or None,
        "models": len(votes),
        "agreeing": agreeing,
        "standing": standing,
        "labels": sorted({each.label for each in trials}),
    }
