"""The parts of a page that show how well placed models fit."""

from collections.abc import Sequence

from .. import _core
from .figures import along_a_chain, fsc_curve
from .markup import Html, bar, chip, section, table, tag
from .record import Facts

# For a residue's cc, in hundredths: from each bound up, a colour that the colour-blind can tell.
SHADES = ((-100, "#d7301f"), (20, "#f49a3c"), (40, "#e8d48b"), (60, "#74b6d9"), (75, "#2b6cb0"))
LEGEND = [
    (f"residue cc under {SHADES[1][0] / 100:g}", SHADES[0][1]),
    *((f"from {bound / 100:g}", colour) for bound, colour in SHADES[1:]),
]
_CHIPS = {"fits": "kept", "out": "rejected", "no place": "undecided"}
_CHIPS |= {"rebuild": "undecided", "left out": "untested"}
_MOST_PLOTS = 40
_MOST_SHIFT = 6  # Angstroms
_MEASURES = {
    "held_out_fsc": ("FSC of the held-out shells", ".3f"),
    "q_score": ("Q-score", ".3f"),
    "bond_deviation": ("bonds' deviation from the given model, Å", ".3f"),
    "broken_bonds": ("broken bonds", "d"),
    "clashes": ("new clashes", "d"),
    "ramachandran_outliers": ("Ramachandran outliers", "d"),
}


def shade_of(cc: int) -> int:
    return sum(cc >= bound for bound, _ in SHADES[1:])


def coloured(stretches: Sequence[Facts]) -> Facts:
    """A placed model, as a molecule of the scene."""
    shades = [[shade_of(cc) for cc in one["cc"]] for one in stretches]
    return {"backbone": [one["places"] for one in stretches], "shades": shades}


def figures(found: Facts) -> list[tuple[str, str]]:
    reach = found["fsc_resolution"]
    return [(f"{reach:.1f} Å", "reached with map-model FSC ≥ 0.5")] if reach else []


def sections(found: Facts, resolution: float, cc: str) -> list[Html]:
    """`cc` names the kind that the domains have."""
    made = _refinement(found["refinement"], found["names"]) if "refinement" in found else []
    made += [_along_the_sequence(found)] if any(found["residues"]) else []
    made += [_domains(found, cc)] if any(len(own) > 1 for own in found["domains"]) else []
    made += [_clashes(found["clashes"])] if found["clashes"] else []
    return made + ([_fsc(found["fsc"], resolution)] if len(found["fsc"]) > 1 else [])


def refinement_facts(found: _core.Refinement, shown: int) -> Facts:
    """Shifts are kept for so many subunits, as rows of a number, tenths of an Å, and a doubt."""
    shifts: list[Facts] = [{} for _ in found.residues[:shown]]
    for chains, residues in zip(shifts, found.residues, strict=False):
        for one in residues:
            row = [one.number, round(10 * one.shift), int(one.is_doubtful)]
            chains.setdefault(one.chain, []).append(row)
    return {
        "quality": {
            name: [round(getattr(one, name), 3) for one in (found.before, found.after)]
            for name in _MEASURES
        },
        "held_out": [round(found.held_out_from, 1), round(found.held_out_to, 1)],
        "shifts": shifts,
        "stretches": [
            {field: getattr(one, field) for field in ("subunit", "residues", "size", "verdict")}
            for one in found.stretches
        ],
    }


def _refinement(found: Facts, names: Sequence[str]) -> list[Html]:
    rows = (
        [label, *(format(value, form) for value in found["quality"][name])]
        for name, (label, form) in _MEASURES.items()
    )
    coarsest, finest = found["held_out"]
    note = (
        f"Before is the rigid domains. The shells from {coarsest:g} to {finest:g} Å were held out, "
        "to decide how freely the atoms may move."
    )
    columns = {"": "text", "before": "number", "after": "number"}
    made = [_stretches(found["stretches"], names)] if found["stretches"] else []
    made.append(section("Refinement of all atoms", note, table(columns, rows)))
    return made + ([_what_moved(found["shifts"], names)] if any(found["shifts"]) else [])


def _stretches(stretches: Sequence[Facts], names: Sequence[str]) -> Html:
    columns = {"model": "name", "residues": "name", "size": "number", "": "wide"}
    rows = (
        [
            names[one["subunit"]],
            one["residues"],
            str(one["size"]),
            chip(one["verdict"], _CHIPS[one["verdict"]]),
        ]
        for one in stretches
    )
    note = (
        "A stretch to rebuild has little density, had to move far, or has a flaw; it may yet be "
        "right. One that is left out found no density, and is not in the written model."
    )
    return section("Still to do", note, table(columns, rows))


def _what_moved(shifts: Sequence[Facts], names: Sequence[str]) -> Html:
    colours = SHADES[-1][1], SHADES[1][1]
    plots = []
    for name, chains in zip(names, shifts, strict=False):
        for chain, rows in chains.items():
            bars = {number: (tenths / 10, colours[doubt]) for number, tenths, doubt in rows}
            plot = along_a_chain("residue_shifts", bars, _MOST_SHIFT)
            plots.append(tag("div", tag("h3", _title(name, chain)), plot))
    note = "Each residue's shift from the rigid domains, in Å. Stretches to rebuild are orange."
    return section("What moved", note, *plots[:_MOST_PLOTS])


def _title(name: str, chain: str) -> str:
    return f"{name}, chain {chain}" if chain else name


def _along_the_sequence(found: Facts) -> Html:
    plots = []
    for name, stretches in zip(found["names"], found["residues"], strict=False):
        for chain in dict.fromkeys(one["chain"] for one in stretches):
            own = [one for one in stretches if one["chain"] == chain]
            scores = {n: cc for one in own for n, cc in zip(one["numbers"], one["cc"], strict=True)}
            title = _title(name, chain)
            bars = {n: (cc / 100, SHADES[shade_of(cc)][1]) for n, cc in scores.items()}
            plots.append(tag("div", tag("h3", title), along_a_chain("residue_correlations", bars)))
    note = (
        "Each residue's correlation with the unfiltered map, in a ball round it. A gap is residues "
        "that the model lacks. residues.csv has the numbers."
    )
    return section("Fit along the sequence", note, *plots[:_MOST_PLOTS])


def _fsc(shells: Sequence[Sequence[float]], resolution: float) -> Html:
    note = (
        "The Fourier shell correlation of map and model, in a soft mask round the model. For a "
        "model that is right in detail, it falls to 0.5 near the map's resolution, the dashed line."
    )
    return section("Map-model FSC", note, fsc_curve("map_model_FSC", shells, resolution))


def _domains(found: Facts, cc: str) -> Html:
    are_many = len(found["domains"]) > 1
    columns = {"subunit": "name"} if are_many else {}
    columns |= {"residues": "name", "size": "number", "verdict": "text", cc: "number"}
    columns |= {"": "wide", "in density": "number", "turned by": "number"}

    def row(name: str, one: Facts) -> list[str]:
        kind = _CHIPS[one["verdict"]]
        cells = [name] if are_many else []
        cells += [one["residues"], str(one["size"]), chip(one["verdict"], kind)]
        if one["verdict"] == "no place":
            return [*cells, "", "", "", ""]
        turn = f"{one['turn']:.0f}°" if one["turn"] else ""
        share = f"{one['share_in_density']:.0%}"
        return [*cells, f"{one['cc']:.3f}", bar(one["cc"], kind=kind), share, turn]

    pairs = zip(found["names"], found["domains"], strict=False)
    note = (
        "A domain is out if its cc is under a third of the best domain's, or its share of atoms in "
        "density under half, or the chain can't reach it. A turn is against the model's largest "
        "rigid part."
    )
    return section("Domains", note, table(columns, (row(n, d) for n, own in pairs for d in own)))


def _clashes(clashes: Sequence[Facts]) -> Html:
    columns = {"subunit": "name", "with": "name", "atom pairs": "number"}
    columns |= {"of backbones": "number", "": "wide"}
    rows = (
        [
            *one["between"],
            str(one["pairs"]),
            str(one["backbone_pairs"]),
            chip("interpenetrate", "rejected") if one["interpenetrates"] else "",
        ]
        for one in sorted(clashes, key=lambda one: (-one["backbone_pairs"], -one["pairs"]))
    )
    note = (
        "Pairs of heavy atoms that are under 2.2 Å apart. Those of side chains usually go away in "
        "a refinement program; those of backbones mean a wrong pose or a wrong loop."
    )
    return section("Clashes", note, table(columns, rows))
