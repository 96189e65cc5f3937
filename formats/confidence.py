"""Whether a column of confidences runs to 1 or to 100."""

from dataclasses import dataclass
from decimal import Decimal

from formats.tables.rows import Columns, Row, parse_number
from formats.tables.table import quote

_FIX = "Give confidence_scale (1 or 100), or put % after each percentage."


@dataclass
class ConfidenceColumn:
    """Reads the cells one by one, and then says what the bare numbers are to be divided by."""

    declared: int | None
    _largest: tuple[Decimal, Row] | None = None
    _fraction: Row | None = None  # the first bare number between 0 and 1
    _has_percent_signs: bool = False

    @classmethod
    def of(cls, columns: Columns, declared: int | None) -> "ConfidenceColumn":
        key = columns.key("confidence")
        if declared is None and (
            "%" in columns.title("confidence") or key.endswith(("pct", "percent", "100"))
        ):
            declared = 100
        return cls(declared)

    def read(self, row: Row) -> tuple[Decimal | None, bool]:
        """The number, and whether it is bare, so still to be scaled."""
        if (text := row.given("confidence")) is None:
            return None, False
        bare = not text.endswith("%")
        number = parse_number(text.removesuffix("%"))
        top = (self.declared or 100) if bare else 100
        if number is None or not 0 <= number <= top:
            raise row.error(
                "confidence", f"{quote(text)} is not a number from 0 to {top}. Mend it, or empty it."
            )
        if not bare:
            self._has_percent_signs = True
            return number / 100, False
        if self._largest is None or number > self._largest[0]:
            self._largest = number, row
        if self._fraction is None and 0 < number < 1:
            self._fraction = row
        return number, True

    def scale(self) -> int:
        if self.declared or self._largest is None:
            return self.declared or 1
        largest, row = self._largest
        if largest <= 1:
            if self._has_percent_signs and largest > 0:
                raise row.error("confidence", f"Other rows have a % sign and {largest} has none. {_FIX}")
            return 1
        if self._fraction:
            raise self._fraction.error(
                "confidence", f"It is below 1, yet {row.place} has {largest}, so the scale is unclear. {_FIX}"
            )
        if largest <= 10:
            raise row.error(
                "confidence",
                f"The largest value is {largest}, so these may be ratings. Turn ratings into fractions. "
                "If they are percentages, give confidence_scale=100.",
            )
        return 100
