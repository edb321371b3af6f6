"""Reports, opened from disk in headless Chromium. `.ci/full report` runs these."""

import html
import os
import shutil
import struct
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest

from browser import UNTIL_PAINTED, UNTIL_SHOWN, chromium
from commands import DISVIS, succeed

pytestmark = [
    pytest.mark.skipif(not os.environ.get("SIXDOCK_BROWSER_TESTS"), reason="see .ci/full report"),
    pytest.mark.usefixtures("folder"),
]

PICTURE = "document.querySelector('canvas').toDataURL()"
PAINTED_SHARE = """{
  const canvas = document.querySelector('canvas');
  const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
  copy.drawImage(canvas, 0, 0);
  const {data} = copy.getImageData(0, 0, canvas.width, canvas.height);
  data.filter((value, i) => i % 4 === 3 && value).length / (data.length / 4);
}"""
SAVE_ALL = """(async () => {
  const blobs = {};
  const made = {};
  const urlOf = URL.createObjectURL;
  URL.createObjectURL = blob => { const url = urlOf(blob); made[url] = blob; return url; };
  HTMLAnchorElement.prototype.click = function() { blobs[this.download] = made[this.href]; };
  for (const button of document.querySelectorAll('button')) {
    if (button.textContent.startsWith('Save')) await button.onclick();
  }
  for (const name in blobs) blobs[name] = [...new Uint8Array(await blobs[name].arrayBuffer())];
  return blobs;
})()"""
FIT = ["map.mrc", "8", "-a", "36"]
ODD = "<img src=x onerror=alert(1)>.pdb"
COMMANDS = {
    "disvis": (DISVIS, 1),
    "analyses": ([*DISVIS[:3], "rivals.txt", *DISVIS[4:], "-is", "auto"], 2),
    "powerfit": (["powerfit", *FIT, ODD, "--refine", "--report"], 3),
    "fit_map": (["sixdock", "fit", *FIT, "map.mrc"], 3),
    "screen": (["sixdock", "screen", *FIT, ODD, "ligand.pdb"], 3),
    "assemble": (["sixdock", "assemble", *FIT, ODD, "ligand.pdb", "--restraints", "links.txt"], 3),
}


@pytest.fixture(scope="module")
def tab():
    with chromium() as tab:
        yield tab


def assert_quiet(tab, page):
    assert tab.errors() == []
    assert [url for url in tab.requests() if not url.startswith("blob:")] == [page.as_uri()]


@pytest.mark.parametrize("kind", COMMANDS)
def test_every_slider_changes_the_picture(tab, kind, folder):
    command, sliders = COMMANDS[kind]
    shutil.copy("model.pdb", ODD)
    Path("rivals.txt").write_text(Path("links.txt").read_text() + "E 22 CA C 213 CA 30 40\n")
    succeed(*command, "-d", "out")
    assert tab.open("out/report.html") == "ready"
    assert 0.02 < tab.evaluate(PAINTED_SHARE) < 0.9
    assert tab.evaluate("document.querySelectorAll('input').length") == sliders
    for slider in range(sliders):
        before = tab.evaluate(PICTURE), tab.evaluate("sliders.innerText")
        element = f"document.querySelectorAll('input')[{slider}]"
        tab.evaluate(f"{element}.focus()")
        tab.press("End" if tab.evaluate(f"{element}.valueAsNumber") == 0 else "Home")
        assert tab.evaluate(PICTURE) != before[0]
        assert tab.evaluate("sliders.innerText") != before[1]
    assert_quiet(tab, folder / "out/report.html")


@pytest.mark.parametrize("job", ["disvis", "powerfit", "screen", "assemble"])
def test_a_stored_record_shows_on_a_phone(tab, job, folder):
    shutil.copy(Path(__file__).parent / f"stored/{job}-report-1.json", "sixdock-report.json")
    succeed("sixdock", "report", ".")
    assert tab.open("report.html", width=360) == "ready"
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    assert tab.evaluate(PAINTED_SHARE) > 0.02
    assert_quiet(tab, folder / "report.html")


def test_a_close_up_shows_the_map_round_one_fit_and_goes_back(tab, folder):
    succeed("powerfit", *FIT, "receptor.pdb", "--refine", "--report")
    tab.open("report.html")
    whole = tab.evaluate(PICTURE)
    button = "[...buttons.children].find(one => one.textContent === 'Close-up')"
    for is_close in (True, False):
        tab.evaluate(f"{button}.click(); {UNTIL_PAINTED}")
        assert (tab.evaluate(PICTURE) != whole) == is_close
    assert_quiet(tab, folder / "report.html")


def test_the_legend_names_only_what_is_drawn(tab):
    succeed("powerfit", *FIT, "receptor.pdb", "--refine", "--report")
    tab.open("report.html")
    assert "residue cc" in tab.evaluate("legend.innerText")
    assert "other fits" not in tab.evaluate("legend.innerText")
    tab.evaluate("document.querySelector('input').focus()")
    tab.press("End")
    assert "residue cc" not in tab.evaluate("legend.innerText")
    assert "other fits" in tab.evaluate("legend.innerText")


def test_a_frame_that_loads_hidden_draws_once_it_is_shown(tab):
    """As a notebook's may. This one has no sandbox, so that the test can look inside."""
    succeed(*DISVIS)
    frame = f'<iframe hidden srcdoc="{html.escape(Path("report.html").read_text())}"></iframe>'
    Path("notebook.html").write_text(f'<p id="viewer" data-state="none"></p>{frame}')
    tab.open("notebook.html")
    assert tab.evaluate(UNTIL_SHOWN.replace("document", "frames[0].document")) == "ready"
    tab.evaluate("document.querySelector('iframe').hidden = false")
    for _ in range(2):
        tab.evaluate(UNTIL_PAINTED)
    assert tab.evaluate(PAINTED_SHARE.replace("document", "frames[0].document")) > 0.02


def test_a_drag_turns_the_view_and_reset_turns_it_back(tab):
    succeed(*DISVIS)
    tab.open("report.html")
    first = tab.evaluate(PICTURE)
    for kind, x in (("mousePressed", 400), ("mouseMoved", 500), ("mouseReleased", 500)):
        tab.call("Input.dispatchMouseEvent", type=kind, x=x, y=500, button="left", clickCount=1)
    tab.evaluate(UNTIL_PAINTED)
    assert tab.evaluate(PICTURE) != first
    tab.evaluate(f"reset.click(); {UNTIL_PAINTED}")
    assert tab.evaluate(PICTURE) == first


def test_figures_save_as_svg_and_png(tab):
    succeed(*DISVIS, "--sets")
    tab.open("report.html")
    saved = tab.evaluate(SAVE_ALL)
    assert set(saved) == {"view.png", "distances.svg", "distances.png"}
    files = {name: bytes(data) for name, data in saved.items()}
    drawing = ET.fromstring(files["distances.svg"])
    assert drawing.tag == "{http://www.w3.org/2000/svg}svg"
    assert "distance (Å)" in drawing.itertext()
    for name in ("view.png", "distances.png"):
        assert files[name].startswith(b"\x89PNG")
    size = [4 * int(drawing.attrib[side]) for side in ("width", "height")]
    assert list(struct.unpack_from(">2I", files["distances.png"], 16)) == size
    assert tab.errors() == []


def test_a_search_that_found_nothing_still_shows_its_molecules(tab, folder):
    succeed(*DISVIS, "-iv", "1e6")
    assert tab.open("report.html") == "ready"
    assert tab.evaluate(PAINTED_SHARE) > 0.02
    assert_quiet(tab, folder / "report.html")


def test_without_webgl_the_rest_is_there(folder):
    succeed(*DISVIS)
    with chromium("--disable-3d-apis") as tab:
        assert tab.open("report.html") == "missing"
        text = tab.evaluate("document.body.innerText")
        assert "no WebGL" in text
        assert "All 2 restraints can hold at once" in text
        assert_quiet(tab, folder / "report.html")


def test_a_check_shows_its_best_model(tab, folder):
    succeed("sixdock", "check", "links.pb", "model.pdb", "-d", "out")
    assert tab.open("out/report.html") == "ready"
    assert 0.02 < tab.evaluate(PAINTED_SHARE) < 0.9
    assert_quiet(tab, folder / "out/report.html")


def test_a_network_has_a_figure_and_no_view(tab, folder):
    from test_network import NETWORK, write_toxin

    write_toxin()
    succeed(*NETWORK, "-d", "out")
    assert tab.open("out/report.html") == "none"
    assert set(tab.evaluate(SAVE_ALL)) == {"network.svg", "network.png"}
    assert_quiet(tab, folder / "out/report.html")
