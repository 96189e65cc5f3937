"""Visiting the dashboard over plain HTTP."""

import html
import re
import secrets

import httpx


def visitor(service):
    return httpx.Client(base_url=service.url, headers={"Origin": service.url}, timeout=60)


def new_key(service, role, **fields):
    return service.post("/v1/keys", {"name": f"{role}-{secrets.token_hex(4)}", "role": role, **fields})


def sign_in_link(service, key=None):
    return service.post("/v1/sign-in-links", headers=key and {"Authorization": f"Bearer {key}"})["url"]


def sign_in(client, link):
    response = client.post("/ui/sign-in", data=dict(httpx.URL(link).params))
    assert response.status_code == 303, response.text
    return client


def text_of(response, status=200):
    """What a page says, without its markup."""
    assert response.status_code == status, response.text
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.text)).split())


HOSTILE = "<img src=x onerror=alert(1)>\"'|{{7*7}}"
