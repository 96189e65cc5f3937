import pytest

from cli import output
from cli.views import numbers

HOSTILE = "[bold]x[/] :smile: \x1b[2J\x1b]0;title\x07 \x9b31m \r\x00\x08 \u202e \ud800"


@pytest.mark.parametrize(
    "printer",
    [
        output.say,
        output.verbatim,
        output.quote,
        output.note,
        output.print_json,
        lambda text: output.print_list("Heading", [text]),
        lambda text: output.print_fields([(text, text)]),
        lambda text: output.print_table([text], [[text]]),
    ],
)
def test_text_stays_text(capsys, printer):
    printer(HOSTILE)
    printed = "".join(capsys.readouterr())
    assert "[bold]x[/] :smile:" in printed
    assert printed.replace("\n", "").isprintable()


def test_ordinary_text_is_left_alone():
    text = "naïve 東京 👩‍🔬\n\tπ ≈ 3.14"
    assert output.plain(text) == text


def test_a_long_name_wraps_and_the_numbers_do_not(terminal, capsys):
    output.print_table(["~Model", ">Delta"], [["q" * 150, "-0.12 (-0.22, -0.02)"]])
    printed = capsys.readouterr().out
    assert max(map(len, printed.splitlines()[1:])) == 80
    assert printed.count("q") == 150
    assert "-0.12 (-0.22, -0.02)" in printed


def test_numbers():
    assert numbers.percent({"value": 0.998, "low": 0.97, "high": 1}) == "99.8% (97-100)"
    assert numbers.decimal({"value": -0.001, "low": -0.1, "high": 0.1}) == "0.00 (-0.10, 0.10)"
    assert numbers.decimal({"value": None, "low": None, "high": None}) == "n/a"
    assert list(map(numbers.dollars, [None, 0, 1e-6, 0.0123, 1234.5])) == [
        "unknown",
        "$0.00",
        "<$0.0001",
        "$0.0123",
        "$1,234.50",
    ]
    assert list(map(numbers.duration, [0.2, 600, 7199])) == ["1 s", "10 min", "2 h 00 min"]
