"""The upload form's fields as a file's options, and a fix in the words of its controls."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, TypeVar
from urllib.parse import unquote

from fastapi import Depends, Request
from starlette.datastructures import UploadFile

from api.pages.forms.numbers import plain_number
from core.errors import InvalidInputError
from core.schemas.files import FileOptions
from core.signal_plan import STATED
from core.spelling import is_printable
from formats.results.signals import name_for

Options = TypeVar("Options", bound=FileOptions)

ROLE_TITLES = {
    "ignore": "leave out",
    "answer_letter": "answer, as a letter",
    "answer_text": "answer, as text",
    "parts": "answer, all parts needed",
    "choices": "list of options",
    "comma_choices": "options between commas",
    "option": "one option",
    "wrong": "wrong answer",
    "scores": "options with scores",
    "class_probability": "probability of one class",
    "keep_withdraw": "KEEP or WITHDRAW",
    "bet_nobet": "BET or NO_BET",
    "path_choice": "choice of path",
    "options": "number of options",
    "signal": "one of several signals",
}
_CONTROLS = {
    "where": "Read only {}",
    "skip": "Leave out {}",
    "answer_base": "Numbered answers start at {}",
    "labels": "Options for every item: {}",
    "model": "Model: {}",
    "confidence_scale": "Confidence: {}",
    "signal_scale": "Scale of {}",
    "pass_mark": "Pass mark: {}",
    "encoding": "Encoding: {}",
}
# A drop-down's name is this and its column's, quoted, since browsers change a quotation mark in a name.
_ROLE_OF = "role:"
# The same for the name and the scale of the signal that a column holds.
_NAME_OF, _SCALE_OF = "name:", "scale:"
_OF_THE_UPLOAD = ("name", "tags")  # the other fields are about one file


@dataclass
class UploadForm:
    data: bytes = b""
    filename: str | None = None
    fields: dict[str, str] = field(default_factory=dict)
    roles: dict[str, str] = field(default_factory=dict)  # by column
    lists: dict[str, list[str]] = field(default_factory=lambda: {"where": [], "skip": []})
    names: dict[str, str] = field(default_factory=dict)  # of signals, by column
    scales: dict[str, str] = field(default_factory=dict)  # likewise

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    def set(self, name: str, value: str) -> None:
        if name == "column":
            role, _, header = value.partition(":")
            self.roles[header] = role
        elif name.startswith(_ROLE_OF):
            self.roles[unquote(name.removeprefix(_ROLE_OF))] = value
        elif name.startswith(_NAME_OF):
            self.names[unquote(name.removeprefix(_NAME_OF))] = value.strip()
        elif name.startswith(_SCALE_OF):
            self.scales[unquote(name.removeprefix(_SCALE_OF))] = value
        elif name == "signal":
            self._set_signal(*value.partition(":")[::2])
        elif name == "signal_scale":
            signal, _, scale = value.partition(":")
            self.scales[{each: header for header, each in self.signals.items()}.get(signal, signal)] = scale
        elif name in self.lists:
            self.lists[name].append(value)
        else:
            self.fields[name] = value.strip()

    def _set_signal(self, name: str, header: str) -> None:
        if not header:
            self.fields["headline"] = name
            return
        self.roles.pop(header, None)  # so that the signals come in the order in which they are given
        self.roles[header], self.names[header] = "signal", name

    def keep_confidence(self) -> None:
        """Once a signal is named, the reader seeks no confidence. The one that it had stays the headline."""
        header = unquote(self.fields.get("headline_column", ""))
        replaced = any(role == STATED for each, role in self.roles.items() if each != header)
        if header and self.signals and not replaced and self.roles.get(header, STATED) in (STATED, "signal"):
            self.roles[header] = "signal"
            self.fields.setdefault("headline", f"column:{header}")

    @property
    def signals(self) -> dict[str, str]:
        """Each one's name, by its column."""
        found: dict[str, str] = {}
        for header in (header for header, role in self.roles.items() if role == "signal"):
            found[header] = self.names.get(header) or name_for(header, found.values())
        return found

    def _signal_options(self) -> dict[str, list[str]]:
        """The headline is given by its column, which outlasts a change of name, or else by its name."""
        signals, headline = self.signals, self.fields.get("headline", "")
        given = {f"column:{header}": f"{name}:{header}" for header, name in signals.items()}
        first = [given.pop(headline)] if headline in given else [] if ":" in headline else [headline]
        return {
            "signal": [*filter(None, first), *given.values()],
            "signal_scale": [
                f"{signals.get(header, header)}:{scale}"
                for header, scale in self.scales.items()
                if header in signals or header == STATED
            ],
        }

    def options(self, kind: type[Options]) -> Options:
        if not self.data:
            raise InvalidInputError("Choose a file that is not empty.")
        columns = [f"{role}:{header}" for header, role in self.roles.items() if role != "signal"]
        given = self.fields | self.lists | self._signal_options()
        if typed := self.fields.get("pass_mark"):
            given["pass_mark"] = plain_number("pass_mark", typed)
        return kind.model_validate(given | {"column": columns, "filename": self.filename})


async def _read_form(request: Request) -> UploadForm:
    form = UploadForm()
    async with request.form() as posted:
        if isinstance(file := posted.get("file"), UploadFile):
            filename = (file.filename or "")[-200:].strip()
            form.data, form.filename = (
                await file.read(),
                filename if filename and is_printable(filename) else None,
            )
        given = [
            (name, value) for name, value in posted.multi_items() if isinstance(value, str) and value.strip()
        ]
    another_file = form.data and dict(given).get("previewed", form.digest) != form.digest
    for name, value in given:
        if name != "fix" and (name in _OF_THE_UPLOAD or not another_file):
            form.set(name, value)
    for option in dict(given).get("fix", "").splitlines():
        form.set(*option.partition("=")[::2])
    form.keep_confidence()
    return form


Upload = Annotated[UploadForm, Depends(_read_form)]


def as_controls(options: Sequence[str]) -> str:
    def worded(name: str, value: str) -> str:
        role, _, header = value.partition(":")
        if name == "column":
            return f"Set “{header}” to {ROLE_TITLES.get(role, role)}"
        if name == "signal":
            return f"Read “{header}” as a signal" if header else f"Make “{role}” the headline"
        return _CONTROLS[name].format(value)

    return ", ".join(worded(*option.split("=", 1)) for option in options)
