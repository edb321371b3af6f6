"""The report of `sixdock network`."""

from urllib.parse import quote

from . import figures
from .markup import TONE_WORDS, Content, Html, answer, chip, counted, section, table, tag
from .record import Facts
from .scene import VERDICTS

_TONES = {"sure": "kept", "doubt": "undecided", "bad": "rejected"}  # For their colours.
_MOST_ROWS = 1000


def network_content(facts: Facts) -> Content:
    pairs = sorted(facts["pairs"], key=lambda pair: -pair["total"])
    tone, headline, reasons = answer(facts)
    numbers = [
        (f"{sum(pair['tone'] == 'sure' for pair in pairs)} of {len(pairs)}", "pairs are sure"),
        (str(sum(pair["pose_is_fixed"] for pair in pairs)), "with a pose that the data fix"),
    ]
    inputs = f"{counted(len(facts['subunits']), 'subunit')} · {counted(len(pairs), 'pair')}"
    sections = [_graph(facts), _pairs(pairs), _links(pairs, facts)]
    return Content("Cross-link network", inputs, tone, headline, reasons, numbers, None, sections)


def _page_of(pair: Facts) -> str:
    return f"./{quote(pair['folder'], safe='')}/report.html" if pair["folder"] else ""


def _name(pair: Facts) -> str:
    name = f"{pair['receptor']} - {pair['ligand']}"
    return tag("a", name, href=_page_of(pair)) if pair["folder"] else name


def _graph(facts: Facts) -> Html:
    edges = [
        figures.Edge(one["receptor"], one["ligand"], 1, VERDICTS["intra"])
        for one in facts["single_links"]
    ]
    edges += [
        figures.Edge(
            pair["receptor"],
            pair["ligand"],
            pair["total"],
            VERDICTS[_TONES[pair["tone"]]],
            f"{pair['kept']}/{pair['total']}",
            _page_of(pair),
        )
        for pair in facts["pairs"]
    ]
    note = (
        "Each line gives its pair's kept links and all its links, and leads to its report. It is "
        "blue if the verdicts are sure, orange if they are in doubt, red if there are none, and "
        "grey for a single link."
    )
    return section("Network", note, figures.graph("network", facts["subunits"], edges))


def _pairs(pairs: list[Facts]) -> Html:
    columns = {"pair": "name", "kept": "number", "verdicts": "text", "pose": "text"}
    rows = (
        [
            _name(pair),
            f"{pair['kept']} of {pair['total']}",
            chip(TONE_WORDS[pair["tone"]], _TONES[pair["tone"]]),
            "fixed" if pair["pose_is_fixed"] else "open",
            pair["answer"],
        ]
        for pair in pairs
    )
    note = (
        "Each pair is docked alone, as two rigid bodies. So a rejected link may also be a true one "
        "to a part that moves."
    )
    return section("Pairs", note, table(columns | {"": "wide.reason"}, rows))


def _links(pairs: list[Facts], facts: Facts) -> Html:
    links = [(pair, link) for pair in pairs for link in pair["links"]]
    links.sort(key=lambda one: one[1]["verdict"] == "kept")
    rows = [
        [
            _name(pair),
            str(link["restraint"]),
            chip(link["verdict"], link["verdict"] if link["verdict"] in VERDICTS else "untested"),
            link["atoms"],
            link["link"],
        ]
        for pair, link in links
    ]
    rows += [
        [f"{one['receptor']} - {one['ligand']}", "", chip("single", "untested"), "", one["link"]]
        for one in facts["single_links"]
    ]
    columns = {"pair": "name", "#": "number", "verdict": "text", "in the structures": "name"}
    note = f"{facts['account']}. verdicts.csv has the reasons."
    return section(
        "Links", note, table(columns | {"in the table": "wide.reason"}, rows[:_MOST_ROWS])
    )
