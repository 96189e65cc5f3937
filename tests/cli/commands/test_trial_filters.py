import inspect

from cli.commands.jobs import trials
from core.schemas.results import TrialFilter


def test_every_filter_of_the_route_is_a_flag():
    assert set(TrialFilter.model_fields) <= set(inspect.signature(trials).parameters)


def test_trials_are_listed_by_their_path_and_by_a_set(metacog, service):
    rows = "".join(
        f"m,T6,{item},true,{path}\n" for item, path in enumerate(("ANSWER_DIRECTLY", "REQUEST_HINT"))
    )
    job = service.post("/v1/imports", content=f"model,domain,item,correct,path_choice\n{rows}")["id"]
    found = metacog("jobs", "trials", job, "--path", "REQUEST_HINT", "--only", "with_payoff", "--json").json()
    assert [each["item"] for each in found] == ["1"]
