// The numbers that decide the verdict on a link, a docked pose, a checked model or a network, each
// with its reason.
#pragma once

#include <cstddef>

namespace sixdock::judging {

// --- The evidence for a set of links

/// Before any search, a link is taken to be this many times as likely to be true as false. In a
/// list with 5% of false links, most of those are among the few that join two proteins.
inline constexpr double odds_of_truth = 5;
/// What is this many times less likely than the answer is ruled out.
inline constexpr double long_odds = 100;
/// What is less than this many times less likely is about as likely.
inline constexpr double short_odds = 5;
/// A set with so many links of its own is not explained by one false link, so it must be ruled out.
inline constexpr std::size_t least_links_of_rival = 2;
/// A second site has so many links of its own. Almost any two can hold together.
inline constexpr std::size_t least_links_of_site = 3;
/// In Å. A rigid model's best pose can be this far from the truth, so a smaller miss proves
/// nothing.
inline constexpr double near_miss = 3;

// --- Doubts about the kept links

/// Fewer complexes come from a few rotations, and their number turns with the ligand's file.
inline constexpr double handful = 100;
/// If a smaller part of the links is kept, the list is worse than any filtered one, or the
/// molecules are not those that were linked.
inline constexpr double least_kept_share = 0.5;
/// If a larger part of false links would be kept, being kept says little of a link.
inline constexpr double most_kept_by_chance = 0.5;

// --- Docked poses

/// In Å of RMSD: poses this far apart are different answers to where the ligand binds.
inline constexpr double site_radius = 10;
/// Likewise: links that leave the ligand no more room than this keep it within one site.
inline constexpr double little_room = site_radius / 2;
/// What the best wrong sites score between two proteins, whatever their size. It stands in where
/// the restraints leave too few sites to tell.
inline constexpr double usual_chance_score = 9;
/// So many of the best sites may all be real, so chance is read off the next.
inline constexpr std::size_t usual_real_sites = 3;
/// The best wrong site seldom scores a quarter more than chance. A right one must gain twice that.
inline constexpr double least_packing_lead = 0.5;
/// Packing counts for at most so many of those leads, so that enough links can outvote it.
inline constexpr double most_packing_leads = 2.5;
/// The links pick a pose if random pairs would meet it as well less often than this: the usual
/// level of significance.
inline constexpr double pose_significance = 0.05;

// --- Swapped files and shifted numbers

/// A remedy is named only if luck would give one as good less often than this.
inline constexpr double most_luck = 0.01;
/// At least this part of right ends are residues that linkers bind. The rest may be serines and the
/// like, which they bind now and then.
inline constexpr double usual_linkable_share = 0.8;
/// With fewer ends in a chain, some shift of the numbers always fits.
inline constexpr int least_ends_to_shift = 3;

// --- Checked models

/// In Å: by how much a good model's distances may be off.
inline constexpr double distance_error = 3;
/// In Å. Alpha carbons that are closer are closer than any two atoms can be.
inline constexpr double alpha_carbon_clash = 3;
/// With so many such pairs a dozen residues lie inside another chain, which brings any link within
/// reach.
inline constexpr std::size_t many_clashes = 10;
/// In links. One in twenty may be false, so a lead of one proves nothing.
inline constexpr int clear_lead_in_links = 2;
/// False links and flexing leave up to a fifth of the links too long in a right model.
inline constexpr double usual_held_share = 0.8;
/// The links that hold, less one that may be false, must beat chance by so many standard
/// deviations: the usual level of significance.
inline constexpr double deviations_above_chance = 2;

// --- Networks

/// A pair of subunits is searched if it has so many links. Any one link can be met.
inline constexpr std::size_t least_links_of_pair = 2;

}  // namespace sixdock::judging
