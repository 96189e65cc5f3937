"""Says why a form was refused: beside the field at fault, and with labels in place of the API's names."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from markupsafe import Markup
from pydantic import ValidationError

from api.pages.forms.markup import Control, controls_of, with_messages
from api.pages.wording import prose, sentence
from api.problems import describe_invalid, meant_causes, place_of, status_of
from core.errors import InvalidInputError, MetacogError

# What a form shows beside its fields instead of leaving the page.
REFUSALS = (MetacogError, ValidationError)

Controls = Mapping[str, Control]

_CODE = re.compile(r"`([^`]+)`")
_QUOTED = re.compile(r"`([^`]+)`|(?<!\w)'([^']+)'|\"([^\"]+)\"|“([^”]+)”")
_ENDPOINT = re.compile(r"\bendpoint ([\w-]+)")
_FOR_THE_COMMAND = re.compile(r" In a shell, .*| `metacog \w+` lists them\.")
_PLAIN = {
    "missing": "Fill this in.",
    "string_too_short": "Fill this in.",
    "string_too_long": "Use at most {max_length} characters.",
    "too_long": "Give at most {max_length}.",
    "literal_error": "Choose from {expected}.",
    "greater_than": "Enter a number above {gt}.",
    "greater_than_equal": "Enter {ge} or more.",
    "less_than": "Enter a number below {lt}.",
    "less_than_equal": "Enter {le} or less.",
    **dict.fromkeys(("int_parsing", "int_type", "int_from_float"), "Enter a whole number."),
    **dict.fromkeys(("float_parsing", "float_type", "finite_number"), "Enter a number."),
}


class FieldError(InvalidInputError):
    """A refusal that names the control which it is about."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


@contextmanager
def about(field: str) -> Iterator[None]:
    """Input that is refused in here is that control's fault."""
    try:
        yield
    except InvalidInputError as error:
        raise FieldError(field, str(error)) from error


def status_for(error: Exception) -> int:
    return 422 if isinstance(error, ValidationError) else status_of(error)


def with_refusal(html: str, address: str, error: Exception) -> str:
    """The page, with `error` shown in its form that posts to `address`."""
    controls = controls_of(html, address)
    placed: dict[str, Markup] = {}
    general = []
    for control, message in _messages(error, controls):
        if control and not control.hidden:
            placed[control.name] = (placed.get(control.name, Markup()) + " " + prose(message)).strip()
        else:
            general.append(prose(_naming(control, message)))
    return with_messages(html, controls, placed, general)


def in_words_of(html: str, address: str, error: Exception) -> str:
    """The same as one text, to show away from the fields."""
    return " ".join(_naming(*each) for each in _messages(error, controls_of(html, address)))


def _naming(control: Control | None, message: str) -> str:
    return f"{control.label}: {message}" if control and control.label not in message else message


def _messages(error: Exception, controls: Controls) -> list[tuple[Control | None, str]]:
    if isinstance(error, ValidationError):
        found = [_of_cause(cause, controls) for cause in meant_causes(error.errors())]
    else:
        named = controls.get(error.field) if isinstance(error, FieldError) else None
        found = [(named or _mentioned(str(error), controls), str(error))]
    return [(control, _with_labels(message, control, controls)) for control, message in found]


def _of_cause(cause: Mapping[str, Any], controls: Controls) -> tuple[Control | None, str]:
    path = [part for part in place_of(cause) if part != "job" and not part.isdecimal()]
    control = _named(".".join(path), controls)
    if control is None:  # a part of a field that holds JSON, or several fields together
        message = describe_invalid([cause])
        return controls.get(path[0] if path else "") or _mentioned(message, controls), message
    limits = {
        name: f"{value:,}".removesuffix(".0") if isinstance(value, int | float) else value
        for name, value in cause.get("ctx", {}).items()
    }
    if plain := _PLAIN.get(cause["type"]):
        return control, plain.format(**limits)
    return control, sentence(str(cause["msg"]).removeprefix("Value error, "))


def _named(path: str, controls: Controls) -> Control | None:
    """A schedule's request has the job's fields under `job`, and a message may name a group or its member."""
    path = path.removeprefix("job.")
    in_group = (each for each in controls.values() if f".{path}." in f".{each.name}.")
    return controls.get(path) or next(in_group, None)


def _mentioned(message: str, controls: Controls) -> Control | None:
    """The first control that the message names or quotes from, or whose endpoint or whole line it repeats."""
    for found in _QUOTED.finditer(message):
        quoted = next(filter(None, found.groups()))
        if found[1] and (named := _named(quoted, controls)):
            return named
        whole = re.compile(rf"(?<![\w.]){re.escape(quoted)}(?![\w.])")
        if holder := next((each for each in controls.values() if whole.search(each.typed)), None):
            return holder
    for endpoint in _ENDPOINT.findall(message):
        of_it = re.compile(rf'(?:^|"){re.escape(endpoint)}/', re.MULTILINE)
        if holder := next((each for each in controls.values() if of_it.search(each.typed)), None):
            return holder
    words = {word.rstrip(".,:;") for word in message.split() if not word[0].isdigit()}
    distinctive = {word for word in words if not word.isalpha()}
    return next((each for each in controls.values() if distinctive & set(each.typed.splitlines())), None)


def _with_labels(message: str, beside: Control | None, controls: Controls) -> str:
    def label(found: re.Match[str]) -> str:
        control = _named(found[1], controls)
        is_value = message[: found.start()].endswith("signal ")  # `observer` is a signal, and a field too
        if not control or not control.label or is_value or control.name.startswith(f"{found[1]}."):
            return found[0]
        return f"“{control.label}”"

    if beside and message.startswith(lead := f"`{beside.name}`: "):
        message = sentence(message.removeprefix(lead))
    return _FOR_THE_COMMAND.sub("", _CODE.sub(label, message))
