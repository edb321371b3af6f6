"""Putting the verdict on a refined fit into words."""

from .. import _core, _report
from .._core import option
from .host import host
from .values import counted


def tell_verdict(found: _core.FitResult, tried_both_hands: bool) -> None:
    tell, sure, confidence = host().tell, _core.sure_gap, found.confidence
    copies, gap, share = confidence.copies, confidence.gap, confidence.share_in_density
    if copies == 0:
        return
    if found.finest_scan:
        host().log(False, f"The finest scan was at a resolution of {found.finest_scan:.1f} A")
    if found.pieces and found.loose_residues:
        tell(False, f"{counted(found.loose_residues, 'residue')} of low pLDDT were trimmed")
    if copies > 1:
        tell(False, f"The first {copies} solutions are copies: they score alike, side by side")
    tell(False, f"The best fit leads the best different pose by {gap:.1f} sigma")
    tell(False, f"{share:.0%} of its atoms lie in density")
    if gap < sure:
        tell(True, f"the best fit is in doubt: its lead is under {sure:g} sigma")
    if share < _core.sure_share:
        tell(True, f"the best fit is in doubt: only {share:.0%} of its atoms lie in density")
    if found.interpenetrates:
        tell(True, "the best fit is in doubt: it or its copies pass through a neighbour")
    if any(one.is_out or not one.is_placed for one in found.domains):
        tell(True, "the best fit is in doubt: a part of it does not fit")
    if found.mirror_fits_better:
        advice = f"run again with {option('flip_hand=True')}"
        tell(True, f"the model fits the map's mirror image, and surely; {advice}")
    if _report.would_gain_from_domains(found):
        advice = f"it fits better with {option('domains=True')}"
        tell(True, f"if its parts are loose or at the wrong angle, {advice}")
    if found.links:
        tell(False, f"It meets {found.links_met} of its {counted(found.links, 'link')}")
    if found.links == 1:
        tell(True, f"the fit rests on a single link; try it without {option('restraints')} too")
    if tried_both_hands:
        hand = "mirror image, flipped.mrc, which the fits lie in," if found.flipped else "own hand"
        tell(False, f"The map's {hand} leads by {found.hand_gap:.1f} sigma")
        if found.hand_gap < sure:
            tell(True, "this model does not settle the map's hand")
    if confidence.is_sure:
        tell(False, "The fit is sure")
