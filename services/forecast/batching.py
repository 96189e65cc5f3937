"""How many batches one turn of a job takes, one after another."""

import math

from core.conversation import Ask, Message
from core.params import Params
from providers.calls import Call
from providers.catalog import Catalog
from providers.gateway import Gateway
from services.jobs.submission import PreparedJob

_USUAL_WAVES = 8  # three of search, and about five of measuring
_ASK = Ask("answer", (Message("user", "x" * 2000),))


def turn_reservation(job: PreparedJob, catalog: Catalog) -> float:
    """Roughly the dollars that a call for every trial reserves. The output cap is nearly all of it."""
    trials, gateway = job.sampling.most_trials(job.form.size), Gateway(catalog)
    return sum(
        trials * price.cost(gateway.worst_case(Call(each.model, _ASK, Params(**each.params))))
        for each in job.entrants
        if each.label and (price := catalog.resolve(each.model).batch_price)
    )


def batches_a_turn(job: PreparedJob, catalog: Catalog) -> int:
    """More than one where the budget cannot reserve for a whole turn, or the trials come in waves."""
    budget = job.request.budget_usd
    splits = math.ceil(turn_reservation(job, catalog) / budget) if budget else 1
    return max(splits, 1 if job.sampling.fixed_form else _USUAL_WAVES)
