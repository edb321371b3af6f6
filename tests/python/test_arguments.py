"""A wrong argument of any public call raises an Error that names it."""

import inspect
import pickle
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import sixdock

pytestmark = pytest.mark.usefixtures("folder")

FIT = {"map": "map.mrc", "resolution": 8, "angle": 60}
LINKS = {"receptor": "receptor.pdb", "ligand": "ligand.pdb", "restraints": "links.txt"}
RIGHT = {
    "interaction_space": LINKS | {"angle": 60, "voxel_size": 3},
    "fit": FIT | {"model": "ligand.pdb"},
    "refine": FIT | {"model": "ligand.pdb"},
    "fit_map": FIT | {"model": "map.mrc"},
    "score": {"map": "map.mrc", "resolution": 8, "model": "ligand.pdb"},
    "screen": FIT | {"models": ["ligand.pdb"]},
    "assemble": FIT | {"models": ["ligand.pdb"]},
    "check": {"table": "links.pb", "models": ["model.pdb"]},
    "links": {"table": "links.pb", "map": "model.pdb"},
    "network": {"table": "two.pb", "structures": "model.pdb", "angle": 60, "voxel_size": 3},
    "Map": {"source": "map.mrc"},
    "Structure": {"source": "ligand.pdb"},
}
FOR_METHODS = {"directory": "out", "path": "out.mrc", "model": "ligand.pdb"}
FOR_METHODS |= {"resolution": 8, "to": 12, "voxel_size": 3}
ODD = ["no", "a\0b", "\ud800", b"no", 1.5, 10**400, 2**40, -1, 1j, None, [], [None], [[1], [2, 3]]]


def calls_of(name):
    """The call, and the methods of what it gives, each with arguments that are right."""
    Path("two.pb").write_text("/D:22@CA /E:66@CA\n/D:66@CA /E:22@CA\n")
    call = getattr(sixdock, name)
    yield call, RIGHT[name]
    made = call(**RIGHT[name])
    for method in (one for one in dir(type(made)) if not one.startswith("_")):
        if inspect.isroutine(getattr(type(made), method)) and not hasattr(tuple, method):
            needed = inspect.signature(getattr(made, method)).parameters
            yield getattr(made, method), {n: FOR_METHODS[n] for n in needed if n in FOR_METHODS}


def error_of(call, arguments):
    try:
        call(**arguments)
    except Exception as error:
        return error
    return None


def test_no_call_is_left_out():
    results = {"Assembly", "Fits", "InteractionSpace", "LinkCheck", "Screening"}
    results |= {"Assessment", "Doubt", "LinkedPair", "Links", "MapFits", "Network"}
    assert set(RIGHT) == set(sixdock.__all__) - results - {"Error", "__version__"}


@pytest.mark.parametrize("name", RIGHT)
def test_a_wrong_type_is_named(name):
    for call, right in calls_of(name):
        for keyword in set(inspect.signature(call).parameters) - {"name"}:  # Anything has a name.
            with pytest.raises(sixdock.Error, match=f"^{keyword} must be"):
                call(**right | {keyword: object()})


@pytest.mark.parametrize("name", RIGHT)
def test_odd_values_raise_nothing_but_an_error(name, monkeypatch):
    def stop(*_):
        raise sixdock.Error("the arguments were taken")

    for call, right in list(calls_of(name)):
        monkeypatch.setattr("sixdock._api.host.Host.open_backend", stop)
        for keyword in inspect.signature(call).parameters:
            for value in ODD:
                error = error_of(call, right | {keyword: value})
                assert isinstance(error, sixdock.Error | None), (call, keyword, value)


@pytest.mark.parametrize("keyword", ["homomer", "sets", "occupancy", "progress", "angle"])
def test_text_is_neither_a_switch_nor_a_number(keyword):
    with pytest.raises(sixdock.Error, match=f"{keyword} must be .*, not '0'") as raised:
        sixdock.interaction_space(**LINKS, **{keyword: "0"})
    assert isinstance(pickle.loads(pickle.dumps(raised.value)), TypeError)


def test_a_pose_that_is_not_there():
    fits = sixdock.fit(**RIGHT["fit"])
    assert len(fits.structure(-len(fits))) == len(fits.structure(np.int8(0)))
    with pytest.raises(sixdock.Error, match="index") as raised:
        fits.structure(len(fits))
    assert isinstance(raised.value, IndexError)


def test_a_progress_function_that_takes_too_little():
    with pytest.raises(sixdock.Error, match="progress must take two"):
        sixdock.fit(**RIGHT["fit"], progress=lambda done: None)


def test_a_place_that_cannot_be_written():
    with pytest.raises(sixdock.Error, match=r"links\.txt") as raised:
        sixdock.Structure("ligand.pdb").write("links.txt/below/a.pdb")
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (type(copy), str(copy), copy.kind) == (raised.type, str(raised.value), "input")
    assert isinstance(copy, OSError)


def test_what_stands_for_a_type_is_taken():
    expected = sixdock.interaction_space(**RIGHT["interaction_space"], sets=True).counts
    found = sixdock.interaction_space(
        sixdock.Structure(Path("receptor.pdb"), chains=iter("E"), min_plddt=None, name=5),
        np.str_("ligand.pdb"),
        (line for line in Path("links.txt").read_text().splitlines()),
        angle=Fraction(60),
        voxel_size=np.array(3),
        interaction_radius=Decimal(3),
        sets=1,
        homomer=0,
        occupancy=np.False_,
        contacts=None,
        threads=np.int64(1),
        progress=None,
    )
    assert (found.counts == expected).all()
