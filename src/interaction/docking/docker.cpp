#include "interaction/docking/docker.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

#include "interaction/docking/scan_setup.hpp"
#include "judge/links/link_model.hpp"
#include "rigid/climb.hpp"
#include "rigid/merging.hpp"
#include "sixdock/detail/parallel.hpp"
#include "sixdock/rotations.hpp"
#include "sixdock/scan.hpp"
#include "sixdock/scored/partial.hpp"
#include "structure/residue_kinds.hpp"

namespace sixdock::docking {
namespace {

using rigid::ScoredPose;

// How many poses each stage takes.
constexpr std::size_t most_starts = 3000;
constexpr std::size_t peaks_of_free_shapes = 600;
constexpr std::size_t peaks_of_bound_shapes = 250;

/// Centres the molecule, and turns it to axes that its atoms define.
Motion to_own_axes(const Structure& molecule) {
  const Vec3 middle = centre(molecule);
  Mat3 axes = identity_matrix;
  Vec3 known;
  for (int a = 0; a < 2; ++a) {  // Each points at the atom that is farthest from those before.
    Vec3 farthest;
    for (const Atom& atom : molecule.atoms) {
      const Vec3 offset = atom.position - middle;
      const Vec3 across = offset - known * dot(offset, known);
      if (length(across) > length(farthest) + 0.01) farthest = across;  // Ties go to the first.
    }
    if (farthest == Vec3{}) return {identity_matrix, -middle};
    known = axes[a] = farthest / length(farthest);
  }
  axes.z = cross(axes.x, axes.y);
  return {axes, -(axes * middle)};
}

/// Of a restraint with very many pairs, a sample with a longer reach: its atoms then stand for
/// their neighbours.
ScoredProblem::Link link_of(const Restraint& restraint, double gain, const Motion& to_own_axes) {
  constexpr std::size_t most_pairs = 128;
  const double slack = restraint.pairs.size() > most_pairs ? 4 : 0;
  // A scan's pose is a few Å from the peak that it leads to.
  constexpr double edge = 6;
  ScoredProblem::Link link{{}, restraint.min_distance, restraint.max_distance + slack, edge, gain};
  for (const AtomPair& pair : rigid::subsample(restraint.pairs, most_pairs)) {
    link.pairs.push_back({pair.receptor, to_own_axes(pair.ligand)});
  }
  return link;
}

/// What the links gain.
ValueAndGradient gain_of(std::span<const ScoredProblem::Link> links, const Pose& pose) {
  constexpr double edge = 1.5;  // Å. A narrower one would not draw a pose in from afar.
  ValueAndGradient sum;
  for (const ScoredProblem::Link& link : links) {
    double least = std::numeric_limits<double>::max();
    Vec3 lever;
    Vec3 outwards;  // The way in which the excess grows.
    for (const auto& [fixed, moving] : link.pairs) {
      const Vec3 turned = pose.rotation * moving;
      const Vec3 span = turned + pose.shift - fixed;
      const double distance = std::max(length(span), 1e-6);
      const double excess = judging::excess_of(distance, link.min_distance, link.max_distance);
      if (excess >= least) continue;
      least = excess;
      lever = turned;
      outwards = span / (excess == link.min_distance - distance ? -distance : distance);
    }
    const double reach = judging::soft_edge(least, edge);
    const double odds = std::expm1(link.gain) * reach;
    sum.value += std::log1p(odds);
    const double slope = odds / (1 + odds) * (1 - reach) / edge;
    sum.add_force(lever, outwards * -slope);
  }
  return sum;
}

}  // namespace

Docker::Docker(const InteractionProblem& problem, std::shared_ptr<const Backend> backend,
               int threads)
    : problem_(problem),
      backend_(std::move(backend)),
      threads_(threads),
      to_own_axes_(to_own_axes(detail::dry_heavy_atoms(problem.analyses->ligand))),
      receptor_(problem.analyses->receptor),
      ligand_(moved(problem.analyses->ligand, to_own_axes_)),
      shape_(ligand_.heavy),
      as_free_(receptor_, ligand_, free_shapes),
      as_bound_(receptor_, ligand_, bound_shapes) {}

void Docker::search(std::span<const double> gains, double least_gain) {
  constexpr double rough_step = 0.5;  // Å
  constexpr double fine_step = 0.1;
  const rigid::Sameness same = within_rmsd(shape_, 2);
  Links links;
  for (std::size_t i = 0; i < gains.size(); ++i) {
    if (gains[i] > 0) links.push_back(link_of(problem_.restraints[i], gains[i], to_own_axes_));
  }
  // A few long steps show which starts lead nowhere.
  std::vector<ScoredPose> found = refined(scanned(links, least_gain), as_free_, links, rough_step);
  found = refined(merged(found, same, peaks_of_free_shapes), as_free_, links, fine_step);
  for (const auto& [pose, score] :
       refined(merged(found, same, peaks_of_bound_shapes), as_bound_, links, fine_step)) {
    found.push_back({pose, score - judging::price_of_bound_shapes});
  }
  for (const auto& [pose, packing] : peaks_)
    found.push_back({pose, packing + gain_of(links, pose).value});
  peaks_ = merged(found, same);
  for (ScoredPose& peak : peaks_) peak.score -= gain_of(links, peak.pose).value;
}

std::vector<PackedPose> Docker::peaks() const {
  std::vector<PackedPose> all;
  all.reserve(peaks_.size());
  for (const auto& [pose, packing] : peaks_) {
    all.push_back({rigid::product(pose, to_own_axes_), packing});
  }
  return all;
}

// A scan keeps one rotation at each place, so the rotations are scanned in several lots.
std::vector<ScoredPose> Docker::scanned(const Links& links, double least_gain) const {
  constexpr std::size_t lots = 6;
  constexpr double same_start = 4;  // Å
  ScoredProblem problem = scored_problem(receptor_, ligand_, links, least_gain);
  if (problem.places.empty()) return {};
  const double asked = problem_.rotations.angle;  // It is 0 for a user's own rotations.
  problem.rotations = rotation_set(std::clamp(asked > 0 ? asked : 15, 10.0, 15.0));
  const auto go_on = [](std::size_t /*done*/, std::size_t /*total*/) {
    detail::allow_interruption();
    return true;
  };
  const Scanner scanner(problem, backend_, {threads_, go_on});
  std::vector<ScoredPose> found;
  for (std::size_t lot = 0; lot < lots; ++lot) {
    Units units = all_units(problem);
    std::erase_if(units, [&](std::size_t unit) { return unit % lots != lot; });
    for (const RankedPeak& peak :
         best_peaks(problem, scanner.scan(units), most_starts, most_starts)) {
      found.push_back({peak.pose, peak.score});
    }
  }
  found = merged(found, within_rmsd(shape_, same_start), most_starts);
  // Where the links leave only poses that clash, the best few lead to the peaks.
  constexpr std::size_t least_starts = 400;
  constexpr double hopeless = 25;  // Nats below the best.
  while (found.size() > least_starts && found.back().score < found.front().score - hopeless)
    found.pop_back();
  return found;
}

std::vector<ScoredPose> Docker::refined(std::vector<ScoredPose> poses, const Packing& packing,
                                        const Links& links, double shortest_step) const {
  constexpr double scale = 0.1;         // The optimiser's first step suits values of about 1.
  constexpr double longest_step = 1.5;  // Å
  // Neighbours read the same part of the field, which then stays in the cache.
  std::ranges::stable_sort(poses, {}, [](const ScoredPose& one) {
    const Vec3 cell = one.pose.shift / 10;
    return std::tuple(std::floor(cell.z), std::floor(cell.y), cell.x);
  });
  const auto refine = [&](std::size_t i) {
    Packing::Reader reader(packing);
    const auto score = [&](const Pose& pose) {
      ValueAndGradient sum;
      sum.add(reader(pose), scale);
      sum.add(gain_of(links, pose), scale);
      return sum;
    };
    poses[i] = rigid::climb(poses[i].pose, score, shape_.radius(), {longest_step, shortest_step});
    poses[i].score /= scale;
  };
  detail::for_each_in_parallel(poses.size(), threads_, refine, detail::allow_interruption);
  return poses;
}

}  // namespace sixdock::docking
