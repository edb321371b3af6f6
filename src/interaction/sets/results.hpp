// Compatible sets: from their tally to poses and misses, the log's lines, and the tables.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "interaction/output/tables.hpp"
#include "interaction/structure/placed_complex.hpp"
#include "interaction/structure/rmsd_space.hpp"
#include "interaction/verdicts.hpp"
#include "sixdock/interaction/setup.hpp"
#include "sixdock/result_files.hpp"

namespace sixdock::detail {

/// How far a distance lies outside the restraint's bounds, in Å; 0 if it is met.
inline double miss_of(const Restraint& restraint, double distance) {
  return std::max({restraint.min_distance - distance, distance - restraint.max_distance, 0.0});
}

inline double miss_of(const Restraint& restraint, const Motion& pose) {
  const AtomPair pair = nearest_pair(restraint, pose);
  return miss_of(restraint, length(pose(pair.ligand) - pair.receptor));
}

inline double median_miss(const Restraint& restraint, const std::vector<Motion>& poses) {
  std::vector<double> misses;
  misses.reserve(poses.size());
  for (const Motion& pose : poses) misses.push_back(miss_of(restraint, pose));
  std::ranges::sort(misses);
  return (misses[(misses.size() - 1) / 2] + misses[misses.size() / 2]) / 2;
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
                                       const std::vector<RmsdSpace::Point>& points) {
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
      sum += std::sqrt(RmsdSpace::squared_distance(points[one.second], points[other.second]));
    }
    return sum;
  };
  return std::ranges::min(packed, {}, remoteness).second;
}

inline CompatibleSet compatible_set(const InteractionProblem& problem, const RmsdSpace& space,
                                    const SetTally& tally) {
  CompatibleSet set{{tally.members.begin(), tally.members.end()},
                    static_cast<double>(tally.weight) / RotationSet::weight_unit};
  const ComplexList frame{"", problem.ligand_centre};
  std::vector<Motion> poses;
  std::vector<RmsdSpace::Point> points;
  for (const FoundComplex& found : tally.sample) {
    points.push_back(space(poses.emplace_back(frame.motion(placed_complex(problem, found)))));
  }
  const std::size_t chosen = representative_pose(problem, poses, points);
  set.pose = poses[chosen];
  set.spread = std::sqrt(RmsdSpace::mean_squared_distance(points, points[chosen]));
  set.least_miss = tally.misses;
  for (int i = 0; i < std::ssize(problem.restraints); ++i) {
    set.median_miss.push_back(holds(set, i) ? 0 : median_miss(problem.restraints[i], poses));
  }
  return set;
}

/// The largest hundred. A restraint that is in none of those gets the largest set that holds it.
inline std::vector<CompatibleSet> compatible_sets(const InteractionProblem& problem,
                                                  const std::vector<SetTally>& tallies) {
  constexpr std::size_t most = 100;
  std::vector<const SetTally*> maximal;
  for (const SetTally& tally : tallies) {
    if (!tally.sample.empty()) maximal.push_back(&tally);
  }
  std::ranges::stable_sort(maximal, std::greater{}, [](const SetTally* tally) {
    return std::pair(tally->members.size(), tally->weight);
  });
  const RmsdSpace space(problem.analyses->ligand);
  std::vector<bool> seen(problem.restraints.size());
  std::vector<CompatibleSet> sets;
  for (const SetTally* tally : maximal) {
    const bool has_new = std::ranges::any_of(tally->members, [&](int i) { return !seen[i]; });
    if (sets.size() < most || has_new) sets.push_back(compatible_set(problem, space, *tally));
    for (const int i : tally->members) seen[i] = true;
  }
  return sets;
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

inline void report_sets(const InteractionProblem& problem, const Findings& findings,
                        const Log& log) {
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

inline Table sets_table(const Findings& findings) {
  std::vector<Row> rows;
  for (const CompatibleSet& set : findings.sets) {
    rows.push_back({std::to_string(rows.size() + 1), std::to_string(set.members.size()),
                    fixed_text(set.count, 1), fixed_text(set.spread, 1),
                    numbers_text(set.members, "+")});
  }
  return auto_width_table({"set", "size", "complexes", "spread", "restraints"}, std::move(rows));
}

/// The misses are those of the first set's complexes.
inline Table verdicts_table(const Findings& findings) {
  std::vector<Row> rows;
  for (int i = 0; i < std::ssize(findings.verdicts) && !findings.sets.empty(); ++i) {
    const auto own = std::ranges::find_if(findings.sets, [&](auto& set) { return holds(set, i); });
    const bool ever = own != findings.sets.end();
    rows.push_back({std::to_string(i + 1), verdict_name(findings.verdicts[i]),
                    fixed_text(findings.sets[0].least_miss[i], 2),
                    fixed_text(findings.sets[0].median_miss[i], 2),
                    std::to_string(ever ? own - findings.sets.begin() + 1 : 0),
                    std::to_string(ever ? own->members.size() : 0)});
  }
  return auto_width_table(
      {"restraint", "verdict", "least_miss", "median_miss", "first_set", "its_size"},
      std::move(rows));
}

inline std::string exact_sets_text(const Findings& findings) {
  std::string text = "# restraints: " + std::to_string(findings.restraints.size()) +
                     "\n# complete from size: " + std::to_string(findings.complete_from) +
                     "\n# sets: " + std::to_string(findings.exact_sets.size()) +
                     "\n# size complexes restraints\n";
  for (const ExactSet& set : findings.exact_sets) {
    const double count = static_cast<double>(set.weight) / RotationSet::weight_unit;
    text += delimited_line(
        {std::to_string(set.members.size()), fixed_text(count, 6), numbers_text(set.members, "+")},
        " ");
  }
  return text;
}

inline void add_set_files(ResultFiles& files, const Findings& findings,
                          const std::string& delimiter) {
  files.add_text("compatible_sets.out", table_text(sets_table(findings), delimiter));
  files.add_text("verdicts.out", table_text(verdicts_table(findings), delimiter));
  files.add_text("exact_sets.out", exact_sets_text(findings));
}

}  // namespace sixdock::detail
