// From the tallies of the analyses to what they mean.
#include "sixdock/interaction/findings.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "analysis/listing.hpp"
#include "findings/pose_space.hpp"
#include "findings/verdicts.hpp"
#include "formats/atom_index.hpp"
#include "formats/text.hpp"
#include "sixdock/interaction/setup.hpp"

namespace sixdock::detail {
namespace {

ListedComplex placed(const InteractionProblem& problem, const FoundComplex& found) {
  Grid<char> grid;
  grid.shape = problem.shape;
  return {0, found.rotation, static_cast<int>(found.level),
          problem.lattice.position(grid.point(found.point)),
          problem.rotations.matrix(found.rotation)};
}

/// In Å; 0 if it is met.
double miss_of(const Restraint& restraint, double distance) {
  return std::max({restraint.min_distance - distance, distance - restraint.max_distance, 0.0});
}

double miss_of(const Restraint& restraint, const Motion& pose) {
  const AtomPair pair = nearest_pair(restraint, pose);
  return miss_of(restraint, length(pose(pair.ligand) - pair.receptor));
}

double median_miss(const Restraint& restraint, const std::vector<Motion>& poses) {
  std::vector<double> misses;
  misses.reserve(poses.size());
  for (const Motion& pose : poses) misses.push_back(miss_of(restraint, pose));
  std::ranges::sort(misses);
  return (misses[(misses.size() - 1) / 2] + misses[misses.size() / 2]) / 2;
}

/// How many of the ligand's atoms lie in the receptor's reach. Of a large one, a share is tried.
std::size_t atoms_in_contact(const InteractionProblem& problem, const Motion& pose) {
  const std::vector<Atom>& atoms = problem.analyses->ligand.atoms;
  const auto nearest = [](double x) { return static_cast<int>(std::floor(x + 0.5)); };
  std::size_t count = 0;
  for (std::size_t i = 0; i < atoms.size(); i += 1 + atoms.size() / 10000) {
    const Vec3 p = (pose(atoms[i].position) - problem.lattice.origin) / problem.lattice.spacing;
    count += problem.reach.at({nearest(p.x), nearest(p.y), nearest(p.z)});
  }
  return count;
}

/// Real interfaces are well packed, while most complexes barely touch. So it is the most central
/// of the few poses with the most contact.
std::size_t representative(const InteractionProblem& problem, const std::vector<Motion>& poses,
                           const std::vector<PoseSpace::Point>& points) {
  constexpr std::size_t few = 5;
  std::vector<std::pair<std::size_t, std::size_t>> packed;  // Contact, and index.
  for (std::size_t i = 0; i < poses.size(); ++i) {
    packed.emplace_back(atoms_in_contact(problem, poses[i]), i);
  }
  std::ranges::sort(packed, std::greater{});
  packed.resize(std::min(packed.size(), few));
  const auto remoteness = [&](const auto& one) {
    double sum = 0;
    for (const auto& other : packed) {
      sum += std::sqrt(PoseSpace::squared_distance(points[one.second], points[other.second]));
    }
    return sum;
  };
  return std::ranges::min(packed, {}, remoteness).second;
}

CompatibleSet compatible_set(const InteractionProblem& problem, const PoseSpace& space,
                             const SetTally& tally) {
  CompatibleSet set{{tally.members.begin(), tally.members.end()},
                    static_cast<double>(tally.weight) / RotationSet::weight_unit};
  const ComplexList frame{"", problem.ligand_centre};
  std::vector<Motion> poses;
  std::vector<PoseSpace::Point> points;
  for (const FoundComplex& found : tally.sample) {
    points.push_back(space(poses.emplace_back(frame.motion(placed(problem, found)))));
  }
  const std::size_t chosen = representative(problem, poses, points);
  set.pose = poses[chosen];
  set.spread = std::sqrt(PoseSpace::mean_squared_distance(points, points[chosen]));
  set.least_miss = tally.misses;
  for (int i = 0; i < std::ssize(problem.restraints); ++i) {
    set.median_miss.push_back(holds(set, i) ? 0 : median_miss(problem.restraints[i], poses));
  }
  return set;
}

/// The first hundred, and beyond those the first that holds each restraint.
std::vector<CompatibleSet> compatible_sets(const InteractionProblem& problem,
                                           const std::vector<SetTally>& tallies) {
  constexpr std::size_t most = 100;
  std::vector<const SetTally*> maximal;
  for (const SetTally& tally : tallies) {
    if (!tally.sample.empty()) maximal.push_back(&tally);
  }
  std::ranges::stable_sort(maximal, std::greater{}, [](const SetTally* tally) {
    return std::pair(tally->members.size(), tally->weight);
  });
  const PoseSpace space(problem.analyses->ligand);
  std::vector<bool> seen(problem.restraints.size());
  std::vector<CompatibleSet> sets;
  for (const SetTally* tally : maximal) {
    const bool has_new = std::ranges::any_of(tally->members, [&](int i) { return !seen[i]; });
    if (sets.size() < most || has_new) sets.push_back(compatible_set(problem, space, *tally));
    for (const int i : tally->members) seen[i] = true;
  }
  return sets;
}

/// [k]: the weight of the complexes that meet k restraints or more.
std::vector<WeightSum> at_least(std::vector<WeightSum> count) {
  std::partial_sum(count.rbegin(), count.rend(), count.rbegin());
  return count;
}

void take_exact_sets(Findings& findings, InteractionPartial& partial) {
  for (SetTally& set : partial.analyses.sets) {
    findings.exact_sets.push_back({std::move(set.members), set.weight});
  }
  if (partial.count[0] > 0) findings.exact_sets.push_back({{}, partial.count[0]});
  std::vector<WeightSum> tallied(partial.count.size());
  for (const ExactSet& set : findings.exact_sets) tallied[set.members.size()] += set.weight;
  for (int k = 0; k < std::ssize(tallied); ++k) {
    if (tallied[k] != partial.count[k]) findings.complete_from = k + 1;
  }
}

/// `weights` are those of the complexes from the cutoff up.
std::vector<Grid<float>> occupancy_maps(const Int3& shape, std::vector<Grid<std::uint64_t>> sums,
                                        std::span<const WeightSum> weights) {
  std::vector<Grid<float>> maps(sums.size(), Grid<float>(sums.empty() ? Int3{} : shape));
  std::vector<std::uint64_t> above;
  for (std::size_t j = sums.size(); j-- > 0;) {
    std::vector<std::uint64_t> own = std::move(sums[j].values);
    if (own.size() > above.size()) own.swap(above);
    std::ranges::transform(own, above, above.begin(), std::plus{});
    const auto total = static_cast<double>(weights[j]);
    std::ranges::transform(above, maps[j].values.begin(), [&](std::uint64_t sum) {
      return sum == 0 ? 0 : static_cast<float>(static_cast<double>(sum) / total);
    });
  }
  return maps;
}

/// `sums` starts at these residues' first, and has `stride` for each level.
std::vector<ResidueContacts> mean_contacts(std::span<const std::size_t> atoms,
                                           const WeightSum* sums, std::size_t stride,
                                           std::span<const WeightSum> weights) {
  std::vector<ResidueContacts> all;
  for (std::size_t s = 0; s < atoms.size(); ++s) {
    ResidueContacts residue{atoms[s], std::vector<double>(weights.size())};
    WeightSum sum = 0;
    for (std::size_t j = weights.size(); j-- > 0;) {
      if (weights[j] == 0) continue;
      sum += sums[j * stride + s];
      residue.mean[j] = static_cast<double>(sum) / static_cast<double>(weights[j]);
      if (j + 1 == weights.size() || weights[j + 1] == 0) residue.at_best = residue.mean[j];
    }
    all.push_back(std::move(residue));
  }
  return all;
}

std::string list_header(const InteractionProblem& problem, const AnalysisPartial& partial,
                        std::size_t written) {
  const auto file_name = [](const Structure& molecule) {
    std::string name = std::filesystem::path(molecule.source).filename().string();
    std::ranges::replace_if(
        name, [](unsigned char c) { return c < ' '; }, '?');
    return name;
  };
  const int lowest = analysis::lowest_listed_level(partial);
  const auto all =
      std::accumulate(partial.listable.begin() + lowest, partial.listable.end(), std::uint64_t{0});
  const Vec3& c = problem.ligand_centre;
  return "# consistent restraints: at least " + std::to_string(lowest) + " (" +
         short_text(partial.listing.percent) + "% of the most found, " +
         std::to_string(analysis::highest_level(partial.listable)) + ", of " +
         std::to_string(problem.restraints.size()) + ")\n# complexes: " + std::to_string(written) +
         " written of " + std::to_string(all) +
         "\n# fixed chain: " + file_name(problem.analyses->receptor) +
         "\n# scanning chain: " + file_name(problem.analyses->ligand) +
         "\n# scanning chain center: " + fixed_text(c.x, 3) + " " + fixed_text(c.y, 3) + " " +
         fixed_text(c.z, 3) + "\n# voxel spacing: " + short_text(problem.lattice.spacing) +
         "\n# rotational sampling: " + short_text(problem.rotations.angle) +
         "\n# model rotation restraints x y z r11 r12 r13 r21 r22 r23 r31 r32 r33\n";
}

/// Those that meet more come first. Among equals the hash's order stays, so that the first few
/// are a fair sample too.
ComplexList complex_list(const InteractionProblem& problem, AnalysisPartial& partial) {
  std::vector<FoundComplex>& found = partial.complexes;
  if (partial.listing.most > 0) found.resize(std::min(found.size(), partial.listing.most));
  std::ranges::stable_sort(found, std::greater{}, &FoundComplex::level);
  ComplexList list{list_header(problem, partial, found.size()), problem.ligand_centre};
  for (const FoundComplex& complex : found) {
    list.complexes.push_back(placed(problem, complex));
    list.complexes.back().model = list.complexes.size();
  }
  return list;
}

void report_sets(const InteractionProblem& problem, const Findings& findings, const Log& log) {
  constexpr std::size_t most_shown = 4;
  if (findings.sets.empty()) return;
  const CompatibleSet& first = findings.sets.front();
  for (std::size_t s = 0, shown = 0; s < findings.sets.size() && shown < most_shown; ++s) {
    const CompatibleSet& set = findings.sets[s];
    if (!is_rival(set, first)) continue;
    inform(log, "Compatible set " + std::to_string(s + 1) + ": restraints " +
                    numbers_text(set.members, ", ") + " hold together in " +
                    fixed_text(std::max(std::floor(set.count), 1.0), 0) + " complexes");
    ++shown;
  }
  for (std::size_t i = 0; i < findings.verdicts.size(); ++i) {
    if (findings.verdicts[i] != Verdict::rejected) continue;
    inform(log, "Rejected: " + restraint_name(problem, i) + ", which set 1 misses by " +
                    fixed_text(first.least_miss[i], 1) + " Å or more");
  }
}

void report_interface(const Structure& molecule, const std::vector<ResidueContacts>& contacts,
                      const std::string& role, const Log& log) {
  std::string names;
  std::string chain;
  for (const ResidueContacts& residue : contacts) {
    if (!residue.in_interface()) continue;
    const Atom& atom = molecule.atoms[residue.atom];
    if (chain_name(atom) != chain) names += (chain.empty() ? " " : "; ") + chain_name(atom);
    chain = chain_name(atom);
    names += " " + residue_number_text(atom);
  }
  inform(log, "Likely interface of the " + role + ":" + (names.empty() ? " none" : names));
}

void report_contacts(const Findings& findings, const Log& log) {
  const std::size_t best = findings.sets.empty() ? 0 : findings.sets[0].members.size();
  if (best == 0 || (findings.occupancy.empty() && findings.receptor_contacts.empty())) return;
  if (static_cast<int>(best) < findings.cutoff) {
    warn(log, "no complex meets " + std::to_string(findings.cutoff) +
                  " restraints, so occupancy and contacts are all zero; use -ic " +
                  std::to_string(best));
    return;
  }
  if (findings.receptor_contacts.empty()) return;
  report_interface(findings.receptor, findings.receptor_contacts, "receptor", log);
  report_interface(findings.ligand, findings.ligand_contacts, "ligand", log);
  if (findings.sets.size() > 1 && findings.sets[1].members.size() == best) {
    warn(log,
         "several sets are equally large, and the interface mixes them; for one site, run again "
         "with its restraints alone");
  }
}

}  // namespace

Findings findings_of(const InteractionProblem& problem, InteractionPartial partial,
                     const Log& log) {
  const AnalysisProblem& asked = *problem.analyses;
  Findings findings{asked.receptor, asked.ligand, problem.restraints, *asked.cutoff};
  findings.sets = compatible_sets(problem, partial.analyses.sets);
  findings.verdicts = verdicts_of(findings.sets, problem.restraints.size());
  take_exact_sets(findings, partial);

  const std::vector<WeightSum> all_weights = at_least(partial.count);
  const auto weights = std::span(all_weights).subspan(findings.cutoff);
  findings.occupancy =
      occupancy_maps(problem.shape, std::move(partial.analyses.occupancy), weights);
  if (asked.selection) {
    const auto& [receptor, ligand] = *asked.selection;
    const WeightSum* const sums = partial.analyses.contacts.data();
    const std::size_t stride = receptor.size() + ligand.size();
    findings.receptor_contacts = mean_contacts(receptor, sums, stride, weights);
    findings.ligand_contacts = mean_contacts(ligand, sums + receptor.size(), stride, weights);
  }
  if (asked.listing) findings.complexes = complex_list(problem, partial.analyses);
  report_sets(problem, findings, log);
  report_contacts(findings, log);
  return findings;
}

}  // namespace sixdock::detail

sixdock::AtomPair sixdock::nearest_pair(const Restraint& restraint, const Motion& pose) {
  if (restraint.pairs.empty()) throw Error("the restraint has no pair of atoms");
  return std::ranges::min(restraint.pairs, {}, [&](const AtomPair& pair) {
    const double distance = length(pose(pair.ligand) - pair.receptor);
    return std::pair(detail::miss_of(restraint, distance), distance);
  });
}
