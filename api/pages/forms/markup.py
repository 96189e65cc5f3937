"""Finds the controls in a rendered page, and adds to them. Users' text is escaped, so every tag is ours."""

import re
import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from html.parser import HTMLParser

from markupsafe import Markup

TOKEN = "once"

_POSTING_FORM = re.compile(r'<form\b[^>]*\bmethod="post"[^>]*>')
_MAIN = re.compile(r"<main\b[^>]*>|^(?!.*<main\b)", re.DOTALL)


def with_tokens(html: str) -> str:
    hidden = f'<input type="hidden" name="{TOKEN}" value="{{}}">'
    return _POSTING_FORM.sub(lambda form: form[0] + hidden.format(secrets.token_hex(16)), html)


@dataclass
class Control:
    name: str
    label: str
    typed: str  # the text in it, if it takes text
    hidden: bool
    # Places in the page: for an attribute of its tag, of each `details` around it, and for its message.
    tag: int
    folds: list[int]
    end: int


@dataclass
class _Form:
    addresses: set[str | None] = field(default_factory=set)
    controls: dict[str, Control] = field(default_factory=dict)


def controls_of(html: str, address: str) -> dict[str, Control]:
    """By name, those in the form that posts to `address`, or else in any form."""
    forms = _Reader(html).forms
    chosen = [each for each in forms if address in each.addresses] or forms
    return {name: control for form in chosen for name, control in form.controls.items()}


def with_messages(
    html: str, controls: Mapping[str, Control], messages: Mapping[str, Markup], general: Iterable[Markup]
) -> str:
    """Each of `messages` goes beside the control of that name, and the `general` ones at the top."""
    additions: dict[int, str] = {}
    for number, control in enumerate(each for each in controls.values() if each.name in messages):
        focus = "" if number else " autofocus"
        additions[control.tag] = f' aria-invalid="true" aria-errormessage="refusal-{number}"{focus}'
        additions[control.end] = Markup(
            '<small class="refusal" id="refusal-{}" role="alert">{}</small>'
        ).format(number, messages[control.name])
        additions |= dict.fromkeys(control.folds, " open")
    if top := _MAIN.search(html):
        additions[top.end()] = "".join(
            map(Markup('<p class="notice bad" role="alert">{}</p>').format, general)
        )
    for place in sorted(additions, reverse=True):
        html = f"{html[:place]}{additions[place]}{html[place:]}"
    return html


class _Reader(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.forms = [_Form()]  # a fragment's controls are in no form
        self._lines = [0, *(found.end() for found in re.finditer("\n", html))]
        self._folds: list[int | None] = []
        self._fieldsets: list[bool] = []  # whether each is hidden
        self._caption = self._legend = ""
        self._reading: str | None = None  # the element whose text is wanted
        self._last: Control | None = None
        self._is_tick = False
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given, form = dict(attrs), self.forms[-1]
        if tag == "form":
            self.forms.append(_Form({given.get("action")}))
        elif tag == "button":
            form.addresses.add(given.get("formaction"))
        elif tag == "details":
            self._folds.append(None if "open" in given else self._place() + len("<details"))
        elif tag == "fieldset":
            self._fieldsets.append("hidden" in given)
        elif tag in ("label", "legend"):
            self._reading, self._caption, self._last = tag, "", None
        elif tag == "small":
            self._reading = None
        elif tag in ("input", "select", "textarea") and given.get("type") != "hidden":
            self._add(tag, given)

    def _add(self, tag: str, given: dict[str, str | None]) -> None:
        name, kind, controls = given.get("name"), given.get("type"), self.forms[-1].controls
        if not name or (name in controls and not controls[name].hidden):
            self._reading = self._last = None
            return
        self._is_tick = kind in ("radio", "checkbox")
        self._reading = "textarea" if tag == "textarea" else "label" if kind == "checkbox" else None
        self._last = controls[name] = Control(
            name,
            given.get("aria-label") or (self._legend if kind == "radio" else self._caption.strip()),
            "" if self._is_tick else given.get("value") or "",
            any(self._fieldsets),
            self._place() + len(f"<{tag}"),
            [each for each in self._folds if each is not None],
            self._place() + len(self.get_starttag_text() or ""),
        )

    def handle_data(self, data: str) -> None:
        if self._reading == "textarea" and self._last:
            self._last.typed += data
        elif self._reading and self._last:  # a tick's words follow it
            self._last.label = f"{self._last.label}{data}".strip()
        elif self._reading:
            self._caption += data

    def handle_endtag(self, tag: str) -> None:
        if tag == "details":
            self._folds.pop()
        elif tag == "fieldset":
            self._fieldsets.pop()
        elif tag == "legend":
            self._legend = self._caption.strip()
        if tag in ("label", "legend", "select", "textarea"):
            if self._last and (tag != "label" or self._is_tick):
                self._last.end = self._place() + len(f"</{tag}>")
            self._reading = self._last = None

    def _place(self) -> int:
        line, column = self.getpos()
        return self._lines[line - 1] + column
