"""What a job concludes. The library decides and words it, and this only holds and shows it."""

from dataclasses import dataclass

from .. import _core
from .host import host


@dataclass(frozen=True)
class Doubt:
    """One reason why an answer is not sure.

    kind:    a name for programs, such as "clash".
    value:   what was measured, where that is a number.
    limit:   what it would have to reach, or to stay under.
    subject: the model, link or domain. Empty for the answer as a whole.
    text:    all that in words.
    """

    kind: str
    value: float | None
    limit: float | None
    subject: str
    text: str


@dataclass(frozen=True)
class Assessment:
    """A job's conclusion, as its log and its report give it.

    tone:     "sure", "doubt", or "bad" if nothing was found.
    headline: the answer in one line.
    findings: sentences on what it rests on.
    doubts:   why it is not sure.
    """

    tone: str
    headline: str
    findings: tuple[str, ...]
    doubts: tuple[Doubt, ...]


def assessment_of(made: _core.Assessment) -> Assessment:
    doubts = (Doubt(one.kind, one.value, one.limit, one.subject, one.text) for one in made.doubts)
    return Assessment(made.tone, made.headline, tuple(made.findings), tuple(doubts))


def tell(assessment: Assessment) -> None:
    for line in (assessment.headline, *assessment.findings):
        host().tell(False, line)
    for doubt in assessment.doubts:
        # One who asks for a plain scan has nothing to be warned of.
        host().tell(doubt.kind != "unrefined", doubt.text)
