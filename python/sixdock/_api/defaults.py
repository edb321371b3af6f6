"""The options' defaults, which are written once, in the library."""

from .. import _core

MAP = _core.MapOptions()
SCAN = _core.DensityOptions()
SEARCH = _core.SearchOptions()
CONSTRAINTS = _core.Constraints()
RESTRAINT_FILE = _core.RestraintFileOptions()
INTERACTION = _core.InteractionOptions()
LISTING = _core.ComplexListing()
