"""The OpenAPI page."""

import re

import httpx


def test_the_page_needs_no_key_and_loads_nothing_from_elsewhere(service):
    page = httpx.get(f"{service.url}/docs").text
    addresses = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert len(addresses) >= 2
    assert all(
        address.startswith("/") and httpx.get(service.url + address).is_success for address in addresses
    )


def test_the_example_job_runs(service):
    (example,) = service.get("/openapi.json")["components"]["schemas"]["JobRequest"]["examples"]
    assert service.wait(service.post("/v1/jobs", example)["id"])["status"] == "completed"
