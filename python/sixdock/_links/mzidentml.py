"""The matches of an mzIdentML file, as a table with xiVIEW's columns."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, iterparse

from .. import _core

_END_COLUMNS = ("Protein", "PepPos", "PepSeq", "LinkPos", "Decoy")
_COLUMNS = ("MatchRank", "PassThreshold", "Score", "FDR")
# Terms of the PSI-MS vocabulary.
_LINKED_RESIDUE = ("MS:1002509", "MS:1002510")  # The donor and the acceptor.
_SAME_MATCH = "MS:1002511"


class _Peptide(NamedTuple):
    letters: str
    linked: list[str]  # Its places that have a linker.


class _Place(NamedTuple):
    protein: str
    start: str
    is_decoy: bool


def starts(head: bytes) -> bool:
    return b"<MzIdentML" in head


def as_table(path: Path, data: bytes) -> bytes:
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow([*_COLUMNS, *(f"{name}{end}" for end in "12" for name in _END_COLUMNS)])
    try:
        table.writerows(_Reader().rows(data))
    except ParseError as error:
        raise _core.Error(f"{path}: the mzIdentML is damaged or cut short: {error}") from None
    except KeyError as error:
        raise _core.Error(f"{path}: the mzIdentML lacks {error}, which it refers to") from None
    return text.getvalue().encode()


def _value(item: Element, name_ending: str) -> str:
    terms = item.iterfind("{*}cvParam")
    named = (term for term in terms if term.get("name", "").lower().endswith(name_ending))
    return next((term.get("value", "") for term in named), "")


class _Reader:
    def __init__(self) -> None:
        self._proteins: dict[str, str] = {}
        self._peptides: dict[str, _Peptide] = {}
        self._places: dict[str, _Place] = {}

    def rows(self, data: bytes) -> Iterator[list[str]]:
        for _, element in iterparse(io.BytesIO(data)):
            match element.tag.rpartition("}")[2]:
                case "DBSequence":
                    self._proteins[element.attrib["id"]] = element.attrib["accession"]
                case "Peptide":
                    self._add_peptide(element)
                case "PeptideEvidence":
                    self._places[element.attrib["id"]] = _Place(
                        element.attrib["dBSequence_ref"],
                        element.get("start", ""),
                        element.get("isDecoy", "false").lower() not in ("false", "0"),
                    )
                case "SpectrumIdentificationResult":
                    yield from self._matches(element)
                case _:
                    continue
            element.clear()

    def _add_peptide(self, peptide: Element) -> None:
        linked = [
            change.get("location", "")
            for change in peptide.iterfind("{*}Modification")
            if any(term.get("accession") in _LINKED_RESIDUE for term in change)
        ]
        letters = peptide.findtext("{*}PeptideSequence", "").strip()
        self._peptides[peptide.attrib["id"]] = _Peptide(letters, linked)

    def _matches(self, spectrum: Element) -> Iterator[list[str]]:
        """Each peptide of a match is an item. With a labelled linker, it is two."""
        matches: dict[object, list[Element]] = {}
        for item in spectrum.iterfind("{*}SpectrumIdentificationItem"):
            marks = (term.get("value") for term in item if term.get("accession") == _SAME_MATCH)
            matches.setdefault(next(marks, item), []).append(item)
        for first, *others in matches.values():
            others.sort(key=lambda item: item.get("peptide_ref") == first.get("peptide_ref"))
            items = [first, *others[:1]]
            is_link = others and all(self._peptide(item).linked for item in items)
            failed = (item for item in items if item.get("passThreshold") not in ("true", "1"))
            yield [
                first.get("rank", ""),
                next(failed, first).get("passThreshold", ""),
                _value(first, "score"),
                _value(first, "q-value"),
                *(self._end(first) + self._end(items[1]) if is_link else [""] * 10),
            ]

    def _peptide(self, item: Element) -> _Peptide:
        return self._peptides[item.attrib["peptide_ref"]]

    def _end(self, item: Element) -> list[str]:
        references = item.iterfind("{*}PeptideEvidenceRef")
        places = [self._places[one.attrib["peptideEvidence_ref"]] for one in references]
        # A peptide of a real protein may also be found in a decoy, which is no place for it.
        places = [place for place in places if not place.is_decoy] or places
        starts = [place.start for place in places]
        peptide = self._peptide(item)
        return [
            ";".join(self._proteins[place.protein] for place in places) or "unnamed",
            ";".join(starts) if all(starts) else "",
            peptide.letters,
            peptide.linked[0],
            str(any(place.is_decoy for place in places)),
        ]
