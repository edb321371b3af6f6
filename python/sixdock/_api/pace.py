"""How long the rest of a scan will take."""

import time


class Pace:
    """Goes by the mean rate from the first report to the last that brought news.

    Work is done in lumps, which in a large map are seconds apart. A rate over recent reports alone
    would swing with each of them.
    """

    def __init__(self) -> None:
        self._start: float | None = None
        self._done = 0
        self._seconds_each = 0.0

    def seconds_left(self, done: int, total: int) -> float | None:
        """Takes each report of progress. None until some work has been timed."""
        now = time.monotonic()
        if self._start is None:
            self._start = now
        if done != self._done and done > 0:
            self._done, self._seconds_each = done, (now - self._start) / done
        return (total - done) * self._seconds_each if self._seconds_each else None


def duration(seconds: float) -> str:
    for unit, length in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:.0f} {unit}"
    return f"{seconds:.0f} s"
