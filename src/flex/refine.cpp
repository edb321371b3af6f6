#include "flex/refine.hpp"

#include <algorithm>

#include "fit/low_pass.hpp"
#include "flex/outcome.hpp"
#include "flex/quality.hpp"
#include "flex/target.hpp"
#include "judge/refinement_limits.hpp"

namespace sixdock::flex {
namespace {

/// Of the minimiser, before the map's pull is made anew.
constexpr int steps = 50;
/// Of the gain.
constexpr double held_out_part = 0.25;
/// In Å: the resolution at which a sharper map is approached.
constexpr double blurred = 9;
/// Hinges close and side chains give way, but the domains stay where they are.
constexpr Stiffness held{.network = 2, .tether = 1.5};
/// The networks that are tried. The softest comes first: what the map has then pulled far stays
/// there, and what has only followed the noise is pulled back.
constexpr std::array networks{0.1F, 0.4F, 1.6F, 6.4F};

/// A residue has about eight atoms, which together are tethered as firmly as one spring holds.
Stiffness stiffness_for(float network) {
  return {network, network / 8};
}

/// The atoms, as free as the held-out shells bear out.
struct Choice {
  Points at;
  Stiffness stiffness;
  double gain = 0;  ///< In those shells.
};

class Refiner {
 public:
  Refiner(const fitting::WorkingMap& map, const Atoms& atoms, const Surroundings& surroundings)
      : surroundings_(surroundings),
        resolution_(map.resolution),
        near_(part_round(map, atoms.start)),
        fine_(at_resolution(resolution_, atoms, atoms.start)),
        held_out_(fine_.outer_shells(atoms, atoms.start, held_out_part)) {}

  const Band& held_out() const { return held_out_; }
  double held_out_fsc(const Atoms& atoms, const Points& at) const {
    return fine_.agreement(atoms, at, held_out_).correlation;
  }
  Pull whole_pull(const Atoms& atoms, const Points& at) const {
    return fine_.pull(atoms, at, {resolution_ / 1.6});
  }

  Choice choose(const Atoms& atoms, Target& target) const {
    Points at = atoms.start;
    const auto tried = [&](const Stiffness& stiffness) {
      target.relax(at, fine_.pull(atoms, at, held_out_.within()), stiffness, steps);
      return Choice{at, stiffness, fine_.agreement(atoms, at, held_out_).gain};
    };
    const Choice rigid = tried(held);
    if (resolution_ < blurred) {
      approach(atoms, target, at);
      zip_up(atoms, target, at);
    }
    Choice best = tried(stiffness_for(networks.front()));
    double top = best.gain;
    for (const float network : std::span(networks).subspan(1)) {
      Choice next = tried(stiffness_for(network));
      if (next.gain < top - judging::freedom_cost) break;
      top = std::max(top, next.gain);
      best = std::move(next);
    }
    return best.gain > judging::held_out_share * rigid.gain + judging::freedom_cost ? best : rigid;
  }

 private:
  static Map part_round(const fitting::WorkingMap& map, const Points& at) {
    const auto [low, high] = box_round(at, 5 + map.resolution);
    return map.between(low, high).map;
  }

  LocalMap at_resolution(double worse, const Atoms& atoms, const Points& at) const {
    return {fitting::low_passed(near_, 0, resolution_, worse), worse, atoms, at, surroundings_};
  }

  /// A helix that is some Å off feels its density only in a blurred map.
  void approach(const Atoms& atoms, Target& target, Points& at) const {
    const LocalMap coarse = at_resolution(blurred, atoms, at);
    const Band band{std::max(held_out_.coarsest, blurred / 1.3)};
    for (int round = 0; round < 2; ++round) {
      target.relax(at, coarse.pull(atoms, at, band), {0.3F}, steps);
    }
  }

  /// A long stretch that was put back may be caught in other density. So the map lets go of it, and
  /// takes hold again from its ends, a few residues at a time.
  void zip_up(const Atoms& atoms, Target& target, Points& at) const {
    constexpr int stride = 4;
    const int deepest = std::ranges::max(atoms.groups, {}, &Group::depth).depth;
    for (int reach = stride; reach < deepest && reach <= 6 * stride; reach += stride) {
      Pull pull = fine_.pull(atoms, at, held_out_.within());
      for (Index a = 0; a < atoms.size(); ++a) {
        if (atoms.group(a).depth > reach) pull.strengths[a] = 0;
      }
      target.relax(at, pull, {0.2F}, steps);
    }
  }

  const Surroundings& surroundings_;
  double resolution_;
  Map near_;
  LocalMap fine_;
  Band held_out_;
};

/// Whether a bond is half way to broken, or an angle bears as much.
bool is_strained(const std::vector<Spring>& covalent, const Points& at) {
  return std::ranges::any_of(covalent, [&](const Spring& one) {
    const auto& [a, b, rest, stiffness] = one;
    const double stretch = std::abs(length(unpacked(at[a] - at[b])) - rest);
    return stretch * std::sqrt(stiffness) > judging::bond_slack / 2;
  });
}

ModelQuality quality_of_rigid(const Atoms& all, const Refiner& refiner, const InterpolatedMap& map,
                              const Surroundings& surroundings) {
  std::vector<bool> is_placed;
  for (const Group& one : all.groups) is_placed.push_back(!one.is_optional);
  const Atoms atoms = all.only(is_placed);
  ModelQuality made = geometry_of(atoms, bonds_of(atoms), atoms.start, surroundings).quality;
  made.held_out_fsc = refiner.held_out_fsc(atoms, atoms.start);
  made.q_score = q_scores_of(atoms, atoms.start, map).mean;
  return made;
}

}  // namespace

std::optional<Refined> refine_atoms(const fitting::WorkingMap& map,
                                    const std::vector<Subunit>& subunits,
                                    const Surroundings& surroundings) {
  const auto lacks_bonds = [](const Subunit& one) { return is_coarse(*one.model); };
  if (subunits.empty() || std::ranges::any_of(subunits, lacks_bonds)) return {};
  const Atoms all = atoms_of(subunits);
  const Refiner refiner(map, all, surroundings);
  const InterpolatedMap& unfiltered = map.interpolated(0, false);
  Refinement made{.before = quality_of_rigid(all, refiner, unfiltered, surroundings),
                  .held_out_from = refiner.held_out().coarsest,
                  .held_out_to = refiner.held_out().finest};

  Target loose(all, surroundings);
  auto [at, stiffness, gain] = refiner.choose(all, loose);
  made.is_free = stiffness.tether != held.tether;
  const double held_out_fsc = refiner.held_out_fsc(all, at);
  for (int round = 0; round < 2; ++round) {
    loose.relax(at, refiner.whole_pull(all, at), stiffness, steps);
  }
  // Only a flaw that outlasts firm geometry speaks against a stretch that was put back.
  stiffness.bonds = 300;
  stiffness.repulsion = 20;
  const Pull last = refiner.whole_pull(all, at);
  loose.relax(at, last, stiffness, steps / 2);

  const std::vector<bool> stays = staying_groups(
      all, last, geometry_of(all, loose.restraints().bonds, at, surroundings).flawed);
  const Atoms atoms = all.only(stays);
  at = all.only(stays, at);
  Target target(atoms, surroundings);
  const Pull pull = refiner.whole_pull(atoms, at);
  target.relax(at, pull, stiffness, steps);
  // Only for flaws within the models. A neighbour that still clashes may itself be misplaced.
  const Bonds& bonds = target.restraints().bonds;
  for (int round = 0; round < 2; ++round) {
    const bool is_flawed = std::ranges::count(geometry_of(atoms, bonds, at, {}).flawed, true) > 0;
    if (!is_flawed && !is_strained(target.restraints().covalent, at)) break;
    stiffness.bonds *= 3;
    stiffness.repulsion *= 5;
    target.relax(at, pull, stiffness, 2 * steps);
  }

  const Geometry geometry = geometry_of(atoms, bonds, at, surroundings);
  const QScores q_scores = q_scores_of(atoms, at, unfiltered);
  made.after = geometry.quality;
  made.after.held_out_fsc = held_out_fsc;
  made.after.q_score = q_scores.mean;
  add_residues(made, subunits, atoms, at, pull.b_factors, q_scores.of_groups,
               doubtful_groups(atoms, at, q_scores.of_groups, geometry.flawed));
  return Refined{pieces_of(subunits, atoms, at, pull.b_factors), std::move(made)};
}

std::optional<Refinement> refine_placed(const fitting::WorkingMap& map,
                                        const std::vector<Placed>& placed,
                                        const std::vector<Structure>& fixed) {
  std::vector<Subunit> subunits;
  for (const auto& [model, pieces, solution, errors] : placed) {
    const Pieces whole{{0, model->atoms.size()}};
    const Motion motion =
        motion_to(centre(reshaped(*model, *pieces)), solution->position, solution->rotation);
    subunits.push_back({model, pieces->empty() ? whole : *pieces, motion, errors});
  }
  Surroundings surroundings;
  std::vector<Atom>& still = surroundings.fixed.atoms;
  for (const Structure& one : fixed) still.insert(still.end(), one.atoms.begin(), one.atoms.end());
  std::optional<Refined> refined = refine_atoms(map, subunits, surroundings);
  if (!refined) return {};
  for (std::size_t i = 0; i < placed.size(); ++i) {
    const auto& [model, pieces, solution, errors] = placed[i];
    *pieces = std::move(refined->pieces[i]);
    solution->position = subunits[i].motion(centre(reshaped(*model, *pieces)));
  }
  return std::move(refined->refinement);
}

}  // namespace sixdock::flex
