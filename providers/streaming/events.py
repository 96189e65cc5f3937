"""Server-sent events, read from bytes that arrive in pieces of any size."""

import codecs


class EventReader:
    """Gives each event's data. Its name is dropped, since every dialect repeats that in the data."""

    def __init__(self) -> None:
        self._line = bytearray()
        self._data: list[bytes] = []
        self._data_size = 0
        self._after_return = False

    @property
    def unfinished_bytes(self) -> int:
        return len(self._line) + self._data_size

    def feed(self, chunk: bytes) -> list[bytes]:
        if self._after_return:  # the two halves of one line break can arrive apart
            chunk = chunk.removeprefix(b"\n")
        self._after_return = chunk.endswith(b"\r")
        events = []
        for piece in chunk.splitlines(keepends=True):
            self._line += piece
            if not piece.endswith((b"\n", b"\r")):
                break
            line = bytes(self._line).rstrip(b"\r\n").removeprefix(codecs.BOM_UTF8)
            self._line.clear()
            if line.startswith(b"data:"):
                self._data.append(line[5:].removeprefix(b" "))
                self._data_size += len(line)
            elif not line and self._data:
                events.append(b"\n".join(self._data))
                self._data, self._data_size = [], 0
        return events
