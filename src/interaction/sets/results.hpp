// Compatible sets: from their tally to poses and misses, and the tables.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "interaction/output/tables.hpp"
#include "interaction/placed_complex.hpp"
#include "rigid/rmsd_space.hpp"
#include "sixdock/interaction/result.hpp"
#include "sixdock/result_files.hpp"

namespace sixdock::detail {

inline bool holds(const CompatibleSet& set, int restraint) {
  return std::ranges::binary_search(set.members, restraint);
}

/// How far a distance lies outside the restraint's bounds, in Å; 0 if it is met.
inline double miss_of(const Restraint& restraint, double distance) {
  return std::max({restraint.min_distance - distance, distance - restraint.max_distance, 0.0});
}

inline double miss_of(const Restraint& restraint, const Motion& pose) {
  return miss_of(restraint, distance_in_pose(restraint, pose));
}

/// In rising order.
inline std::vector<double> misses_of(const Restraint& restraint, const std::vector<Motion>& poses) {
  std::vector<double> misses;
  misses.reserve(poses.size());
  for (const Motion& pose : poses) misses.push_back(miss_of(restraint, pose));
  std::ranges::sort(misses);
  return misses;
}

/// How many of the ligand's atoms lie in the receptor's reach. Of a large ligand, only
/// every few atoms are tried.
inline std::size_t atoms_in_contact(const InteractionProblem& problem, const Motion& pose) {
  const std::vector<Atom>& atoms = problem.analyses->ligand.atoms;
  const auto nearest = [](double x) { return static_cast<int>(std::floor(x + 0.5)); };
  std::size_t count = 0;
  for (std::size_t i = 0; i < atoms.size(); i += 1 + atoms.size() / 10000) {
    const Vec3 p = (pose(atoms[i].position) - problem.lattice.origin) / problem.lattice.spacing;
    count += problem.reach.at({nearest(p.x), nearest(p.y), nearest(p.z)});
  }
  return count;
}

/// The index of the pose that is shown for a set. Real interfaces are well packed, while most
/// complexes barely touch, so it is the most central of the few poses with the most contact.
inline std::size_t representative_pose(const InteractionProblem& problem,
                                       const std::vector<Motion>& poses,
                                       const std::vector<rigid::RmsdSpace::Point>& points) {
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
      sum +=
          std::sqrt(rigid::RmsdSpace::squared_distance(points[one.second], points[other.second]));
    }
    return sum;
  };
  return std::ranges::min(packed, {}, remoteness).second;
}

/// Fills in a set that has its members and count, from a sample of its complexes. The tally, if it
/// has one, knows the least misses on the grid. The pose is picked from the sample unless given.
inline CompatibleSet compatible_set(const InteractionProblem& problem,
                                    const rigid::RmsdSpace& space, CompatibleSet set,
                                    const std::vector<Motion>& sample, const SetTally* tally,
                                    const std::optional<Motion>& pose = {}) {
  std::vector<rigid::RmsdSpace::Point> points(sample.size());
  std::ranges::transform(sample, points.begin(), space);
  set.pose = pose ? *pose : sample[representative_pose(problem, sample, points)];
  set.spread = std::sqrt(rigid::RmsdSpace::mean_squared_distance(points, space(set.pose)));
  set.least_miss = set.median_miss = std::vector<double>(problem.restraints.size());
  for (int i = 0; i < std::ssize(problem.restraints); ++i) {
    if (holds(set, i)) continue;
    const std::vector<double> misses = misses_of(problem.restraints[i], sample);
    set.least_miss[i] = std::min({misses.front(), miss_of(problem.restraints[i], set.pose),
                                  tally ? tally->misses[i] : misses.front()});
    set.median_miss[i] = (misses[(misses.size() - 1) / 2] + misses[misses.size() / 2]) / 2;
  }
  return set;
}

/// Adds the grid's largest sets, up to a hundred, unless they are part of one that is there. A
/// restraint that is in none of those gets the largest set that holds it.
inline void add_largest_sets(std::vector<CompatibleSet>& sets, const InteractionProblem& problem,
                             const rigid::RmsdSpace& space, std::span<const SetTally> tallies) {
  constexpr std::size_t most = 100;
  std::vector<const SetTally*> maximal;
  for (const SetTally& tally : tallies) {
    if (!tally.sample.empty()) maximal.push_back(&tally);
  }
  std::ranges::stable_sort(maximal, std::greater{}, [](const SetTally* tally) {
    return std::pair(tally->members.size(), tally->weight);
  });
  std::vector<bool> seen(problem.restraints.size());
  for (const SetTally* tally : maximal) {
    const bool has_new = std::ranges::any_of(tally->members, [&](int i) { return !seen[i]; });
    for (const int i : tally->members) seen[i] = true;
    const auto contains_it = [&](const CompatibleSet& set) {
      return std::ranges::includes(set.members, tally->members);
    };
    if ((sets.size() >= most && !has_new) || std::ranges::any_of(sets, contains_it)) continue;
    const CompatibleSet set{{tally->members.begin(), tally->members.end()},
                            static_cast<double>(tally->weight) / RotationSet::weight_unit};
    sets.push_back(compatible_set(problem, space, set, sampled_poses(problem, *tally), tally));
  }
}

/// Also finds the least size from which no set was dropped during the scan.
inline void take_exact_sets(Findings& findings, InteractionPartial& partial) {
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

inline Table sets_table(const Findings& findings) {
  std::vector<Row> rows;
  for (const CompatibleSet& set : findings.sets) {
    rows.push_back({std::to_string(rows.size() + 1), std::to_string(set.members.size()),
                    fixed_text(set.count, 1), fixed_text(set.spread, 1),
                    numbers_text(findings.restraints, set.members, "+")});
  }
  return auto_width_table({"set", "size", "complexes", "spread", "restraints"}, std::move(rows));
}

/// The misses are those of the first set's complexes, and 0 if there is no set.
inline Table verdicts_table(const InteractionResult& result) {
  const Findings& findings = *result.findings;
  const std::vector<Verdict>& verdicts = result.verdicts;
  std::vector<Row> rows;
  for (int i = 0; i < std::ssize(verdicts); ++i) {
    const auto own = std::ranges::find_if(findings.sets, [&](auto& set) { return holds(set, i); });
    const bool ever = own != findings.sets.end();
    rows.push_back({std::to_string(restraint_number(findings.restraints, i)),
                    verdict_name(verdicts[i]),
                    fixed_text(findings.sets.empty() ? 0 : findings.sets[0].least_miss[i], 2),
                    fixed_text(findings.sets.empty() ? 0 : findings.sets[0].median_miss[i], 2),
                    std::to_string(ever ? own - findings.sets.begin() + 1 : 0),
                    std::to_string(ever ? own->members.size() : 0),
                    fixed_text(result.link_probabilities[i], 3)});
  }
  return auto_width_table(
      {"restraint", "verdict", "least_miss", "median_miss", "first_set", "its_size", "probability"},
      std::move(rows));
}

/// A row for each pose, and a column for each restraint's distance in it.
inline Table poses_table(const Findings& findings) {
  Row names{"pose", "score", "clash", "contact", "members"};
  for (std::size_t i = 0; i < findings.restraints.size(); ++i) {
    names.push_back("link_" + std::to_string(restraint_number(findings.restraints, i)));
  }
  names.emplace_back("probability");
  std::vector<Row> rows;
  for (const DockedPose& one : findings.poses) {
    Row row{std::to_string(rows.size() + 1), fixed_text(one.score, 1), fixed_text(one.clash, 0),
            fixed_text(one.contact, 0), std::to_string(one.members)};
    for (const Restraint& restraint : findings.restraints) {
      row.push_back(fixed_text(distance_in_pose(restraint, one.pose), 1));
    }
    row.push_back(fixed_text(one.probability, 3));
    rows.push_back(std::move(row));
  }
  return auto_width_table(names, std::move(rows));
}

/// A line that lists the restraints' numbers, unless those simply count from 1.
inline std::string numbers_line(const std::vector<Restraint>& restraints) {
  std::vector<int> all(restraints.size());
  std::iota(all.begin(), all.end(), 0);
  const auto is_in_place = [&](int i) { return restraint_number(restraints, i) == i + 1; };
  if (std::ranges::all_of(all, is_in_place)) return "";
  return "# numbers: " + numbers_text(restraints, all, "+") + "\n";
}

inline std::string exact_sets_text(const Findings& findings) {
  std::string text = "# restraints: " + std::to_string(findings.restraints.size()) +
                     "\n# complete from size: " + std::to_string(findings.complete_from) +
                     "\n# sets: " + std::to_string(findings.exact_sets.size()) + "\n" +
                     numbers_line(findings.restraints) + "# size complexes restraints\n";
  for (const ExactSet& set : findings.exact_sets) {
    const double count = static_cast<double>(set.weight) / RotationSet::weight_unit;
    text += delimited_line({std::to_string(set.members.size()), fixed_text(count, 6),
                            numbers_text(findings.restraints, set.members, "+")},
                           " ");
  }
  return text;
}

inline void add_set_files(ResultFiles& files, const InteractionResult& result,
                          const std::string& delimiter) {
  const Findings& findings = *result.findings;
  files.add_text("compatible_sets.out", table_text(sets_table(findings), delimiter));
  files.add_text("verdicts.out", table_text(verdicts_table(result), delimiter));
  if (!findings.poses.empty()) {
    files.add_text("poses.out", table_text(poses_table(findings), delimiter));
  }
}

}  // namespace sixdock::detail
