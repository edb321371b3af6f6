// The numbers that decide the verdict on a fit or an assembly, each with its reason.
#pragma once

#include <cstddef>

namespace sixdock::judging {

// --- A pose against its rivals

/// An answer with this probability is sure, be it a pose, a hand or a voxel size.
inline constexpr double sure_probability = 0.99;
/// An assembly places a subunit with this probability, so that others can build on it. It is still
/// in doubt until it is sure.
inline constexpr double placing_probability = 0.9;
/// So many of a search's best wrong poses show how such scores thin out. Lesser ones are not all
/// found, and follow another law.
inline constexpr std::size_t wrong_poses_measured = 30;
/// In nats: what wrong poses are taken to reach if a search finds too few to tell. It is a z-score
/// of 4, the best of the tens of thousands of poses in even a small map.
inline constexpr double usual_wrong_reach = 4;
/// In nats: what a right pose pays because its score might have been any of a wide range, and
/// because it might not be there at all.
inline constexpr double right_score_spread = 2;
/// In nats: what a pose pays if none of its atoms lies in density. Loops and tails without density
/// are common, and whole domains are not.
inline constexpr double missing_density_cost = 6;
/// In nats: what a pose would pay if all its atoms lay inside placed subunits. Right poses have a
/// per cent or two there.
inline constexpr double overlap_cost = 25;
/// A further copy gains at least this part of what the best does. Sites of one protein differ by
/// their local resolution, but seldom by more.
inline constexpr double least_copy_gain = 0.5;

// --- Subunits together

/// Rival assemblies become e times rarer in this part of the width of wrong poses. It is under 1,
/// since much of that width is fits to other subunits' density, which an assembly accounts for.
/// That is for many subunits: one alone has the whole width.
inline constexpr double rival_width = 0.7;
/// In nats, for each Å of a subunit's size, times the mean of a neighbour's halo at its atoms. So a
/// subunit that lies all among others gains about 6 nats, as few wrong poses pack so well.
inline constexpr double packing_gain = 3.2;
/// The most that two subunits, neither of them placed, gain by lying side by side, as a part of
/// what the density of the weaker gains. Among thousands of pairs of poor poses some dovetail by
/// luck, and a few of those would make each other sure.
inline constexpr double most_pair_gain = 0.1;

// --- Links

/// In measured sets, about so many links are false, or can't be met by rigid models.
inline constexpr double false_link_rate = 0.15;
/// A wrong pose meets a link about so often, once it has met another to the same neighbour.
inline constexpr double chance_link_rate = 0.15;

// --- The map's hand and voxel size

/// The odds on the wrong hand before any fit. It is even in a first reconstruction, but most users
/// have settled it.
inline constexpr double wrong_hand_odds = 0.05;
/// In nats for each term: the most that a model gains from a map's finer detail in the wrong hand.
/// That is a correlation of 0.3. Whole complexes gain up to a third of it.
inline constexpr double wrong_hand_gain = 0.02;
/// A voxel size that is off by less passes. Models of one protein differ in size by about 1%,
/// and many took theirs from a map that was itself 1 or 2% off.
inline constexpr double voxel_tolerance = 0.025;

// --- Parts of a model, and its neighbours

/// In nats: what a small change must gain, such as of the voxel size or of one mate's place. Noise
/// alone gives half a nat for each free parameter, and seldom this much.
inline constexpr double nudge_cost = 7.5;
/// In nats: the gain for which a domain leaves the rest. That is what wrong poses reach in a search
/// of a whole map, and the odds of a sure answer on top.
inline constexpr double domain_freedom_cost = 15;
/// A domain is out if its cc is under this part of the best domain's. Local resolution and
/// occupancy vary, but seldom by as much.
inline constexpr double least_domain_cc = 1.0 / 3;
/// It is out too if its share of atoms in density is under this part of the best share.
inline constexpr double least_domain_share = 0.5;
/// A domain that gains for sure, and has this part of the best domain's cc, is not sought
/// elsewhere.
inline constexpr double settled_domain_cc = 0.75;
/// In Å: by how much a linker may seem too long. A boundary that was drawn from the shape may lie
/// some residues from the true hinge, and the chain then parts by about what three of them span.
inline constexpr double linker_slack = 12;
/// In Å: by how much it usually does once the boundary has been moved to the hinge. That is half of
/// a residue's step.
inline constexpr double linker_error = 2;
/// A fit by domains is advised for a model of which more than this part is predicted badly.
inline constexpr double most_loose_share = 0.1;
/// Two subunits with more pairs of backbone atoms that are too close interpenetrate. One pair of
/// residues can't account for more.
inline constexpr int most_backbone_pairs = 8;

}  // namespace sixdock::judging
