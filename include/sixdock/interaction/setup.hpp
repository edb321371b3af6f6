// From two structures and their restraints to an interaction-space problem.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sixdock/detail/spheres.hpp"
#include "sixdock/detail/validate.hpp"
#include "sixdock/interaction/analysis_setup.hpp"
#include "sixdock/interaction/inputs.hpp"
#include "sixdock/interaction/partial.hpp"
#include "sixdock/resources.hpp"
#include "sixdock/rotations.hpp"

namespace sixdock {

struct InteractionOptions {
  double angle = 15;              ///< Degrees; picks the rotation set.
  double voxel_spacing = 1;       ///< Å
  double interaction_radius = 3;  ///< How far the receptor's reach goes beyond its core, in Å.
  double max_clash = 200;         ///< Å³
  double min_interaction = 300;   ///< Å³
  std::optional<Analyses> analyses;
  std::optional<RotationSet> rotations;  ///< Your own, in place of `angle`.
};

namespace detail {

inline void require_valid(const InteractionOptions& options) {
  require_positive(options.voxel_spacing,
                   "the voxel spacing (" + option("voxel_size", "-vs") + ")");
  require_not_negative(options.interaction_radius,
                       "the interaction radius (" + option("interaction_radius", "-ir") + ")");
  require_not_negative(options.max_clash,
                       "the largest clashing volume (" + option("max_clash", "-cv") + ")");
  require_not_negative(options.min_interaction,
                       "the least interacting volume (" + option("min_interaction", "-iv") + ")");
}

/// The grid holds the receptor, and every place from which the ligand's atoms can reach it.
inline void lay_out_grid(InteractionProblem& problem, const Structure& receptor,
                         const Structure& ligand, const InteractionOptions& options) {
  Vec3 low = receptor.atoms.front().position;
  Vec3 high = low;
  double largest_radius = 0;
  for (const Atom& atom : receptor.atoms) {
    low = min_each(low, atom.position);
    high = max_each(high, atom.position);
    largest_radius = std::max(largest_radius, van_der_waals_radius(atom.atomic_number));
  }
  const double pad =
      farthest_atom(ligand, problem.ligand_centre) + options.interaction_radius + largest_radius;
  problem.lattice = {low - Vec3{pad, pad, pad}, options.voxel_spacing};
  for (int a = 0; a < 3; ++a) {
    const double span = high[a] - low[a] + 2 * pad;
    const double points = std::ceil(span / options.voxel_spacing);
    if (!(points <= InteractionProblem::longest_axis)) {
      throw Error("the search spans " + short_text(span) + " Å, which at a voxel spacing of " +
                  short_text(options.voxel_spacing) + " Å is over the limit of " +
                  std::to_string(InteractionProblem::longest_axis) +
                  " points a side; use a larger " + option("voxel_size", "-vs") + ", and check " +
                  option("interaction_radius", "-ir") + " and the coordinates");
    }
    problem.shape[a] = next_smooth(static_cast<int>(points), 5);
  }
}

/// Farther ends would overflow the fixed-point distances of a Shell.
inline bool ends_are_near(const InteractionProblem& problem, const AtomPair& pair) {
  const double limit = problem.lattice.spacing * InteractionProblem::longest_axis / 2;
  const auto near = [limit](const Vec3& d) {
    return std::abs(d.x) <= limit && std::abs(d.y) <= limit && std::abs(d.z) <= limit;
  };
  const Vec3 middle = problem.lattice.origin + to_vec3(problem.shape) * problem.lattice.spacing / 2;
  return near(pair.receptor - middle) && near(pair.ligand - problem.ligand_centre);
}

/// As its file numbers it.
inline int restraint_number(const std::vector<Restraint>& restraints, std::size_t index) {
  return restraints[index].number > 0 ? restraints[index].number : static_cast<int>(index + 1);
}

/// Such as "restraint 3 (A LYS 27 CA - B GLU 18 CA)".
inline std::string restraint_name(const InteractionProblem& problem, std::size_t index) {
  const std::string& label = problem.restraints[index].label;
  return "restraint " + std::to_string(restraint_number(problem.restraints, index)) +
         (label.empty() ? "" : " (" + label + ")");
}

inline void require_valid_restraints(const InteractionProblem& problem) {
  constexpr std::size_t most = std::numeric_limits<std::int16_t>::max();  // The map's value type.
  if (problem.restraints.empty()) throw Error("there are no restraints; give at least one");
  if (problem.restraints.size() > most) {
    throw Error("there are more than " + std::to_string(most) + " restraints");
  }
  for (std::size_t i = 0; i < problem.restraints.size(); ++i) {
    const Restraint& restraint = problem.restraints[i];
    const std::string name = restraint_name(problem, i);
    if (!(std::max(restraint.min_distance, 0.0) <= restraint.max_distance)) {
      throw Error(name + " can never be met: its distance goes from " +
                  short_text(restraint.min_distance) + " to " + short_text(restraint.max_distance));
    }
    if (restraint.pairs.empty()) throw Error(name + " has no pair of atoms");
    for (const AtomPair& pair : restraint.pairs) {
      if (!ends_are_near(problem, pair)) throw Error(name + " has an end far from its molecule");
    }
  }
}

/// The least that any back end will need, so that a hopeless grid is refused before it is filled.
inline void require_room_for_grid(const InteractionProblem& problem) {
  constexpr std::size_t bytes_per_point = 8;
  const std::size_t levels = problem.restraints.size() + 1;
  require_memory(volume(problem.shape) * bytes_per_point + levels * levels * sizeof(WeightSum),
                 "use a larger " + option("voxel_size", "-vs"));
}

inline void set_thresholds(InteractionProblem& problem, const InteractionOptions& options) {
  const auto in_voxels = [&](double cubic_angstroms) {
    const double h = options.voxel_spacing;
    return std::min<double>(cubic_angstroms / h / h / h, std::numeric_limits<int>::max());
  };
  constexpr double rounding = 1e-13;  // 1 Å³ is 1000 voxels of 0.1 Å, not a hair fewer.
  problem.max_clash = static_cast<int>(std::floor(in_voxels(options.max_clash) * (1 + rounding)));
  problem.min_contact =
      static_cast<int>(std::ceil(in_voxels(options.min_interaction) * (1 - rounding)));
}

inline void describe(const InteractionProblem& problem, const Log& log) {
  describe(problem.rotations, log);
  inform(log, "Grid: " + shape_text(problem.shape) + " points, " +
                  short_text(problem.lattice.spacing) + " Å apart");
  if (problem.core.grid.values.empty() || problem.ligand.grid.values.empty()) {
    warn(log, "the voxel spacing is so large that a molecule covers no grid point; lower " +
                  option("voxel_size", "-vs"));
  }
}

}  // namespace detail

/// The receptor stays where it is, and the ligand scans.
inline InteractionProblem interaction_problem(const Structure& receptor, const Structure& ligand,
                                              std::vector<Restraint> restraints,
                                              const InteractionOptions& options = {},
                                              const Log& log = {}) {
  detail::require_valid(options);
  detail::require_atoms(receptor, "receptor");
  detail::require_atoms(ligand, "ligand");

  InteractionProblem problem;
  problem.ligand_centre = centre(ligand);
  problem.restraints = std::move(restraints);
  detail::lay_out_grid(problem, receptor, ligand, options);
  detail::require_valid_restraints(problem);
  detail::require_room_for_grid(problem);
  detail::set_thresholds(problem, options);
  problem.rotations = options.rotations ? *options.rotations : rotation_set(options.angle);

  const auto receptor_grown_by = [&](double extra) {
    return detail::union_of(detail::van_der_waals_spheres(receptor, problem.lattice, extra),
                            {{}, problem.shape - Int3{1, 1, 1}});
  };
  problem.core = receptor_grown_by(0);
  problem.reach = receptor_grown_by(options.interaction_radius);
  problem.ligand = detail::union_of(
      detail::van_der_waals_spheres(ligand, {problem.ligand_centre, options.voxel_spacing}));
  if (options.analyses) detail::add_analyses(problem, *options.analyses, receptor, ligand);
  detail::describe(problem, log);
  problem.interaction_radius = options.interaction_radius;
  problem.doubts = check_link_ends(problem.restraints, receptor, ligand);
  for (const auto& [role, partner] :
       {std::pair("receptor", &receptor), std::pair("ligand", &ligand)}) {
    if (!is_coarse(*partner)) continue;
    problem.doubts.push_back(
        std::string("the ") + role + " in " + partner->source +
        " is a CA trace or a model of beads: the other molecule can enter its gaps, so too many "
        "complexes are counted and packing says nothing; use a model with all atoms");
  }
  for (const std::string& doubt : problem.doubts) detail::warn(log, doubt);
  return problem;
}

}  // namespace sixdock
