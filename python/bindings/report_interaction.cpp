// What a report holds of an interaction-space search.
#include <algorithm>

#include "report.hpp"

namespace sixdock::python {
namespace {

/// Of each restraint, the pair of atoms that is drawn.
std::vector<std::array<Point, 2>> ends_in(const Motion& pose, const Findings& findings) {
  std::vector<std::array<Point, 2>> ends;
  for (const Restraint& restraint : findings.restraints) {
    const AtomPair pair = nearest_pair(restraint, pose);
    // Not rounded, or the page might give another distance than the tables do.
    const auto exact = [](const Vec3& v) { return Point{v.x, v.y, v.z}; };
    ends.push_back({exact(pair.receptor), exact(pose(pair.ligand))});
  }
  return ends;
}

py::list sets_of(const Findings& findings) {
  constexpr std::size_t most_sets = 10;
  py::list all;
  for (const CompatibleSet& set : findings.sets) {
    if (all.size() == most_sets) break;
    all.append(py::dict("members"_a = set.members, "complexes"_a = set.count,
                        "spread"_a = set.spread, "is_second_site"_a = set.is_second_site,
                        "pose"_a = recorded_pose(set.pose), "least_miss"_a = set.least_miss,
                        "ends"_a = ends_in(set.pose, findings)));
  }
  return all;
}

py::list poses_of(const Findings& findings) {
  py::list all;
  for (const DockedPose& one : findings.poses) {
    all.append(py::dict("score"_a = one.score, "clash"_a = one.clash, "contact"_a = one.contact,
                        "members"_a = one.members, "probability"_a = one.probability,
                        "pose"_a = recorded_pose(one.pose),
                        "ends"_a = ends_in(one.pose, findings)));
  }
  return all;
}

py::list contacts_of(const Structure& molecule, const std::vector<ResidueContacts>& contacts) {
  py::list all;
  for (const ResidueContacts& residue : contacts) {
    if (residue.at_best == 0) continue;
    const Atom& atom = molecule.atoms[residue.atom];
    all.append(py::dict("residue"_a = to_text(residue_label(atom)), "contacts"_a = residue.at_best,
                        "in_interface"_a = residue.in_interface(), "at"_a = point(atom.position)));
  }
  return all;
}

/// Of the levels from 1 up that have complexes: the highest dozen, and a dozen spread below those.
py::list violations_of(const InteractionResult& result) {
  constexpr std::size_t dozen = 12;
  const std::size_t best = result.most_met();
  const std::size_t step = std::max<std::size_t>((best - 1) / dozen, 1);
  py::list all;
  for (std::size_t k = 1; k <= best; ++k) {
    if (k + dozen <= best && (k - 1) % step != 0) continue;
    all.append(py::dict("level"_a = k, "missed"_a = result.violated[k]));
  }
  return all;
}

py::dict interaction_facts(const InteractionResult& result,
                           const std::vector<const Restraint*>& restraints) {
  if (restraints.size() != result.z_score.size())
    throw Error("these are another search's restraints");
  py::list rows;
  for (std::size_t i = 0; i < restraints.size(); ++i) {
    const Restraint& one = *restraints[i];
    const AtomPair& pair = one.pairs.at(0);
    rows.append(py::dict(
        "label"_a = to_text(one.label), "range"_a = std::array{one.min_distance, one.max_distance},
        "ends"_a = std::array{point(pair.receptor), point(pair.ligand)},
        "z_score"_a = result.z_score[i], "verdict"_a = verdict_name(result.verdicts[i]),
        "probability"_a = result.link_probabilities[i], "number"_a = result.numbers[i],
        "reason"_a = to_text(result.reasons[i])));
  }
  py::dict facts("at_least"_a = result.at_least, "restraints"_a = rows,
                 "violations"_a = violations_of(result), "spacing"_a = result.lattice.spacing);
  facts["space"] = coarse_space(result);
  if (const auto& found = result.findings) {
    facts["sets"] = sets_of(*found);
    facts["poses"] = poses_of(*found);
    facts["pose_is_fixed"] = found->pose_is_fixed;
    facts["pose_basis"] = found->pose_basis;
    facts["kept_by_chance"] = found->kept_by_chance;
    if (found->receptor_contacts.empty()) return facts;
    facts["contacts"] =
        py::dict("cutoff"_a = found->cutoff, "basis"_a = "on average over the likely poses",
                 "receptor"_a = contacts_of(found->receptor, found->receptor_contacts),
                 "ligand"_a = contacts_of(found->ligand, found->ligand_contacts));
  }
  return facts;
}

void bind_report_interaction(py::module_& module) {
  module.def("interaction_facts", &interaction_facts, "result"_a, "restraints"_a);
}

const Topic report_interaction_topic(bind_report_interaction);

}  // namespace
}  // namespace sixdock::python
