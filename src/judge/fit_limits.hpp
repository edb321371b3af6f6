// The numbers that decide the verdict on a fit or an assembly, each with its reason.
#pragma once

namespace sixdock::judging {

// --- One pose against its rivals

/// In sigma: the lead that settles a choice, be it of a pose, a hand or a voxel size. The standard
/// error behind rel-z is too small, since neighbouring voxels are not independent, so the usual 2
/// or 3 would not do.
inline constexpr double sure_gap = 5;
/// Of a sure pose's atoms, at least this part lies in density. The rest may be loops and tails.
inline constexpr double sure_share = 2.0 / 3;
/// The best of the tens of thousands of independent poses in even a small map lies so many
/// deviations above their mean.
inline constexpr double best_wrong_pose_deviations = 4;

// --- Copies

/// A further copy scores at least this part of what the best does. Sites of one protein differ by
/// their local resolution, but seldom by more.
inline constexpr double least_copy_score = 0.75;
/// Copies whose lead as a group is not sure must lead by so many times their own spread, and by
/// `least_copies_lead` sigma more. Poses that score alike because none is right do not.
inline constexpr double copies_lead_per_spread = 3;
inline constexpr double least_copies_lead = 1;

// --- Neighbours

/// Two subunits with more pairs of backbone atoms that are too close interpenetrate. One pair of
/// residues can't account for more.
inline constexpr int most_backbone_pairs = 8;

// --- Domains

/// A domain is out if its cc is under this part of the best domain's. Local resolution and
/// occupancy vary, but seldom by as much.
inline constexpr double least_domain_cc = 1.0 / 3;
/// It is out too if its share of atoms in density is under this part of the best share.
inline constexpr double least_domain_share = 0.5;
/// A domain that a search found for sure may score low, but must keep this part of that score
/// when the domains are refined together.
inline constexpr double least_kept_cc = 0.5;
/// In Å: by how much a linker may seem too long. A boundary that was drawn from the shape may lie
/// some residues from the true hinge, and the chain then parts by about what three of them span.
inline constexpr double linker_slack = 12;
/// A fit by domains is advised for a model of which more than this part is predicted badly.
inline constexpr double most_loose_share = 0.1;

// --- The map's hand and voxel size

/// In sigma: a fit with a smaller lead tries the other hand. In a blurred map, a model's outline
/// alone can earn it a narrow lead in the wrong one.
inline constexpr double gap_beyond_any_wrong_hand = 2 * sure_gap;
/// A voxel size that is off by less passes. Magnifications are calibrated to about 1%, and models
/// differ in size by about as much.
inline constexpr double voxel_tolerance = 0.015;
/// In Å. In a worse map only the outline shows a size, and that depends on the blur too, so there
/// the tolerance is wider.
inline constexpr double blurred_resolution = 12;
inline constexpr double voxel_tolerance_if_blurred = 0.05;

// --- Assemblies

/// In sigma, for each link missed: the true pose is a few times likelier to meet it than a false
/// one.
inline constexpr double link_cost = 1;
/// A model that is so many times smaller than another can't pass for it.
inline constexpr double unlike_sizes = 1.5;
/// In sigma: the lead that is needed while two models of like size both have copies to place.
/// Copies differ in shape, so a look-alike may fit some of a model's own sites better than it does.
inline constexpr double contested_gap = 1.5 * sure_gap;
/// A subunit's density is at least this part as strong as that of those already placed. A
/// correlation ignores strength, so a small model can fit a blob of noise as well as its own site.
inline constexpr double least_density_strength = 0.5;
/// An assembly that began with a guess must explain more than this part of the map (cc²), since
/// wrong subunits can make one another look right.
inline constexpr double least_explained_after_guess = 0.5;

}  // namespace sixdock::judging
