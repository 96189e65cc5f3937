"""No generated request gives a 5xx, and no route is open without a key."""

import re

import httpx
import pytest

from tests.api.fuzzing import fuzz, internal_errors, plant_resources, sealed_deployment


@pytest.fixture(scope="module")
def sealed(servers, tmp_path_factory):
    with sealed_deployment(servers, tmp_path_factory.mktemp("sealed")) as service:
        yield service


def test_generated_requests_meet_no_server_error(sealed):
    options = ("--seed", "0", "--phases", "examples,fuzzing", "--max-examples", "8", "--no-shrink")
    run = fuzz(sealed, *options, parameters=plant_resources(sealed))

    assert run.returncode == 0, run.stdout + run.stderr
    assert int(re.search(r"(\d+) generated", run.stdout)[1]) > 200
    assert len(sealed.all("/v1/jobs")) > 3
    assert internal_errors(sealed) == []


@pytest.mark.parametrize("authorization", [None, "Bearer ", "Bearer wrong", "Basic dGVzdC1hZG1pbi1rZXk="])
def test_only_the_health_routes_answer_without_a_key(sealed, authorization):
    headers = {"Authorization": authorization.strip()} if authorization else {}
    with httpx.Client(base_url=sealed.url, headers=headers) as stranger:
        operations = [
            (method, path) for path, item in sealed.get("/openapi.json")["paths"].items() for method in item
        ]
        answered = {
            path
            for method, path in operations
            if stranger.request(method, re.sub(r"\{\w+\}", "1", path)).status_code != 401
        }
    assert len(operations) > 40
    assert answered == {"/healthz", "/readyz"}
