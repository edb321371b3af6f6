// The numbers that decide what a refinement of all atoms keeps and doubts, each with its reason.
#pragma once

#include <cstddef>

namespace sixdock::judging {

/// A free model must gain this part of what rigid domains do in the held-out shells. It is less
/// than 1 because the domains were placed by those shells too.
inline constexpr double held_out_share = 0.9;
/// In nats: what it must gain there on top, and a softer network over a stiffer one. These are the
/// odds of a sure answer.
inline constexpr double freedom_cost = 4.6;
/// Trimmed residues come back if they have this part of the density that they should have.
inline constexpr double least_restored_support = 0.5;
/// In Å: a residue that had to move so far is doubted, though its Q-score is the model's median.
/// Where the model was that wrong, refinement often stops short, or out of register.
inline constexpr double doubtful_shift = 1.75;
/// One that has not moved is doubted if it lacks this part of that Q-score. The two add up.
inline constexpr double doubtful_shortfall = 0.4;
/// In a blurred map the median is near 0, and a shortfall is taken as a part of this.
inline constexpr double least_usual_q = 0.25;
/// In residues: a shorter stretch is not listed, and a shorter gap does not part two.
inline constexpr std::size_t least_stretch = 3;
/// In Å: a bond that has changed by more is broken. It is ten times the usual deviation.
inline constexpr double bond_slack = 0.2;
/// In Å: atoms that the model as given has nearer than this are bound, and never count as a clash.
inline constexpr double bound_distance = 2.6;
/// The place of a model is in doubt if less than this part of it fits there. One domain alone may
/// have matched a like fold.
inline constexpr double least_fitting_share = 2.0 / 3;

}  // namespace sixdock::judging
