"""docker-compose.yml and the Dockerfile, read without Docker."""

import json
import re
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]
COMPOSE = (ROOT / "docker-compose.yml").read_text()
DOCKERFILE = (ROOT / "Dockerfile").read_text()
VARIABLE = re.compile(r"\$\{(\w+):([-?])([^}]*)\}")


def example_variables():
    """What .env.example sets, as it stands."""
    return dict(re.findall(r"^(\w+)=(.*)$", (ROOT / ".env.example").read_text(), re.MULTILINE))


def load_services(variables):
    """As Compose fills them in from .env. A required variable that is empty raises `KeyError`."""

    def fill(found):
        name, kind, default = found.groups()
        if kind == "?" and not variables.get(name):
            raise KeyError(name)
        return variables.get(name) or default

    return yaml.safe_load(VARIABLE.sub(fill, COMPOSE))["services"]


def entry_point():
    return json.loads(re.search(r"^ENTRYPOINT (.*)$", DOCKERFILE, re.MULTILINE)[1])
