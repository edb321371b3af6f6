// The numbers that decide the verdict on a link, a docked pose, a checked model or a network, each
// with its reason.
#pragma once

#include <array>
#include <cstddef>

namespace sixdock::judging {

// --- The model of a link

/// How many of a list's links are false, and the prior probability of that.
struct ListQuality {
  double false_rate;
  double prior;
};
/// A list at 5% FDR has most of its false links among the few that join two proteins. Some lists
/// are far worse, and some are not of these molecules at all.
inline constexpr std::array<ListQuality, 3> list_qualities{{{0.15, 0.9}, {0.5, 0.09}, {1, 0.01}}};
inline constexpr double usual_false_rate = list_qualities[0].false_rate;
/// In Å. A rigid model's distances are off by a logistic error of this scale, and so by 1.8 Å RMS.
inline constexpr double edge_width = 1;
/// A bound is set with room to spare, and a linker is seldom taut. So links thin out this share of
/// their range before the bound, over an edge half as wide: at 27 Å of 30.
inline constexpr double spare_share = 0.1;
/// The share of the pairs of residues, one in each of two proteins, that a linker of 30 Å can join.
inline constexpr double usual_share_in_reach = 0.15;
/// However short a linker is, about so many pairs touch.
inline constexpr double least_share_in_reach = 0.001;

// --- The other hypotheses

/// The prior odds that the links are of two sites, or of two copies.
inline constexpr double odds_of_two_sites = 0.01;
/// Almost any two links can hold together, so a second site is docked only for more.
inline constexpr std::size_t least_links_of_site = 3;
/// In Å³ of translations, at any rotation: what one peak of the packing counts for.
inline constexpr double peak_volume = 0.03;
/// In nats: what a pose pays to be scored as if the molecules had their bound shapes. That score
/// gives the best wrong poses about this much more than the forgiving one does.
inline constexpr double price_of_bound_shapes = 15;
/// However well a pose packs, the true one may be another that rigid molecules cannot show.
inline constexpr double least_prior_of_no_pose = 0.05;
/// The grid misses tight complexes, so each of its counts is doubted as if by so many more.
inline constexpr double unseen_complexes = 10;

// --- Verdicts

/// A verdict or a pose with this probability is sure.
inline constexpr double sure_link_probability = 0.99;
/// A link is kept from this probability up, and suspect from its complement down.
inline constexpr double kept_probability = 0.9;
/// If a larger part of false links would be kept, being kept says little of a link.
inline constexpr double most_kept_by_chance = 0.5;
/// In Å of RMSD: poses this far apart are different answers to where the ligand binds.
inline constexpr double site_radius = 10;

// --- Swapped files and shifted numbers

/// A remedy is named only if luck would give one as good less often than this.
inline constexpr double most_luck = 0.01;
/// At least this part of right ends are residues that linkers bind. The rest may be serines and the
/// like, which they bind now and then.
inline constexpr double usual_linkable_share = 0.8;
/// With fewer ends in a chain, some shift of the numbers always fits.
inline constexpr int least_ends_to_shift = 3;

// --- Checked models

/// In Å. Alpha carbons that are closer are closer than any two atoms can be.
inline constexpr double alpha_carbon_clash = 3;
/// With so many such pairs a dozen residues lie inside another chain, which brings any link within
/// reach.
inline constexpr std::size_t many_clashes = 10;
/// False links and flexing leave up to a fifth of the links too long in a right model.
inline constexpr double usual_held_share = 0.8;

// --- Networks

/// A pair of subunits is searched if it has so many links. Any one link can be met.
inline constexpr std::size_t least_links_of_pair = 2;

}  // namespace sixdock::judging
