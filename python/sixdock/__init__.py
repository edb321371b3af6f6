"""Exhaustive six-dimensional FFT docking.

One call for each job: `interaction_space`, `fit`, `refine`, `fit_map`, `screen` and `assemble`.
Lengths are in angstroms, angles in degrees, points (x, y, z), and grids indexed [z, y, x].

`links`, `check` and `network` start from a table of cross-links. The calls that search take these
keywords:

    angle:     picks the set of rotations whose covering radius is nearest.
    rotations: your own in its place: (n, 3, 3) matrices, or a SciPy Rotation.
    backend:   "cpu", "fftw", "cuda" or "opencl"; "cuda:1" and "opencl:0:1" name a device.
    threads:   by default, the cores that the process may use.
    progress:  True for a bar, or a function to call with the rotations done and their number,
               about ten times a second. An exception from it, or Ctrl-C, ends the call.
               A screen counts models.

What you can put right raises `Error`. Remarks and warnings go to the logger "sixdock".
"""

from ._api.assembly import Assembly, assemble
from ._api.assessment import Assessment, Doubt
from ._api.checking import LinkCheck, check
from ._api.fitting import Fits, fit, refine, score
from ._api.interaction import InteractionSpace, interaction_space
from ._api.linking import Links, links
from ._api.maps import Map
from ._api.networks import LinkedPair, Network, network
from ._api.public import guard as _guard
from ._api.screen_result import Screening
from ._api.screening import screen
from ._api.structures import Structure
from ._api.superposition import MapFits, fit_map
from ._core import Error
from ._core import version as __version__

__all__ = [
    "Assembly",
    "Assessment",
    "Doubt",
    "Error",
    "Fits",
    "InteractionSpace",
    "LinkCheck",
    "LinkedPair",
    "Links",
    "Map",
    "MapFits",
    "Network",
    "Screening",
    "Structure",
    "__version__",
    "assemble",
    "check",
    "fit",
    "fit_map",
    "interaction_space",
    "links",
    "network",
    "refine",
    "score",
    "screen",
]

_guard(globals(), __all__)
