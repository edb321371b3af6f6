#include "fit/domain_placer.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "fit/funnel.hpp"
#include "fit/score.hpp"
#include "judge/fit_limits.hpp"

namespace sixdock::fitting {
namespace {

/// In the form of PoseConstraints::links.
std::vector<Restraint> linkers_of(const RigidBody& body, std::vector<Restraint> linkers) {
  for (Restraint& one : linkers) one.pairs[0].ligand = one.pairs[0].ligand - body.shape.centre();
  return linkers;
}

double span_of(const Restraint& linker, const Pose& pose) {
  return length(pose(linker.pairs[0].ligand) - linker.pairs[0].receptor);
}

/// The sets of domains that share a motion, each as the motions of its own domains alone.
std::vector<DomainMotions> rigid_parts(DomainMotions motions) {
  std::vector<DomainMotions> parts;
  for (std::size_t i = 0; i < motions.size(); ++i) {
    const std::optional<Motion> shared = motions[i];
    if (!shared) continue;
    DomainMotions& part = parts.emplace_back(motions.size());
    for (std::size_t j = i; j < motions.size(); ++j) {
      if (const auto& own = motions[j]; own && is_same(*own, *shared)) part[j].swap(motions[j]);
    }
  }
  return parts;
}

/// That of the first domain that has one.
Motion motion_in(const DomainMotions& part) {
  for (const std::optional<Motion>& one : part) {
    if (one) return *one;
  }
  return {};
}

/// Each motion, and then this one.
DomainMotions followed_by(DomainMotions motions, const Motion& next) {
  for (std::optional<Motion>& one : motions) {
    if (one) one = is_same(inverse(*one), next) ? Motion() : product(next, *one);
  }
  return motions;
}

}  // namespace

std::vector<DomainFit> judged_domains(const Domains& domains, const DomainMotions& motions,
                                      const WorkingMap& map, const DensityOptions& scoring) {
  std::vector<DomainFit> fits;
  for (std::size_t i = 0; i < domains.count(); ++i) {
    const DomainGroup own{i, i + 1};
    const std::optional<Motion>& motion = motions[i];
    DomainFit& fit = fits.emplace_back(
        DomainFit{domains.ranges_of(i), domains.size_of(own), motion.has_value()});
    if (!motion) continue;
    const RigidBody body(domains.model(), domains.pieces(domains.only(own)));
    fit.cc = Correlation(map, body, scoring).at(body.shape.pose(*motion));
    fit.share_in_density = map.share_in_density(body.shape, body.shape.pose(*motion));
  }
  const double best_cc = std::ranges::max(fits, {}, &DomainFit::cc).cc;
  const double best_share =
      std::ranges::max(fits, {}, &DomainFit::share_in_density).share_in_density;
  for (DomainFit& fit : fits) {
    fit.is_out = fit.is_placed && best_cc > 0 &&
                 (fit.cc < judging::least_domain_cc * best_cc ||
                  fit.share_in_density < judging::least_domain_share * best_share);
  }
  return fits;
}

DomainPlacer::DomainPlacer(const SearchInput& input, Domains domains, const Structure& neighbours,
                           std::shared_ptr<const Backend> backend)
    : input_(input),
      domains_(std::move(domains)),
      given_(domains_.count()),
      neighbours_(neighbours),
      backend_(std::move(backend)),
      states_(domains_.count()) {}

PlacedDomains DomainPlacer::place(const DomainGroup& anchor, const Motion& motion) {
  refine_down(domains_.all(), motion, anchor);
  seek_the_unsettled(domains_.all());
  place_misfits_anew();
  DomainMotions motions = current();
  const DensityOptions scoring = input_.scoring();
  // A domain that the map neither bears out nor contradicts stays as it was predicted.
  std::vector<DomainFit> fits = judged_domains(domains_, motions, input_.map, scoring);
  const DomainMotions before = motions;
  for (std::size_t i = 0; i < motions.size(); ++i) {
    if (fits[i].is_out && !states_[i].is_found) motions[i].reset();
  }
  if (rigid_parts(motions).empty()) motions = before;
  if (rigid_parts(motions).size() > 1) {
    domains_.move_boundaries_to_hinges(motions, input_.map.interpolated(0, scoring.laplace));
  }
  if (rigid_parts(motions).size() > 1 || std::ranges::any_of(fits, &DomainFit::is_out)) {
    fits = judged_domains(domains_, motions, input_.map, scoring);
  }
  for (std::size_t i = 0; i < fits.size(); ++i) fits[i].is_out &= !states_[i].is_found;
  mark_the_torn(motions, fits);
  return finished(motions, std::move(fits));
}

const RigidBody& DomainPlacer::body_of(const DomainGroup& group) {
  return bodies_
      .try_emplace({group.first, group.end}, domains_.model(),
                   domains_.pieces(domains_.only(group)))
      .first->second;
}

Structure DomainPlacer::with_neighbours(const DomainMotions& motions) const {
  Structure all = reshaped(domains_.model(), domains_.pieces(motions));
  all.atoms.insert(all.atoms.end(), neighbours_.atoms.begin(), neighbours_.atoms.end());
  return all;
}

DomainMotions DomainPlacer::current() const {
  DomainMotions motions;
  for (const State& one : states_) motions.emplace_back(one.motion);
  return motions;
}

// A domain that is at the wrong angle may still have its end by the hinge in density, and so lead
// other orientations. But it then scores less than its neighbours do.
DomainMotions DomainPlacer::settled() const {
  const double best = std::ranges::max(states_, {}, &State::cc).cc;
  DomainMotions motions(states_.size());
  for (std::size_t i = 0; i < states_.size(); ++i) {
    const State& one = states_[i];
    if (one.is_found || one.cc == best ||
        (one.leads && one.cc >= judging::settled_domain_cc * best)) {
      motions[i] = one.motion;
    }
  }
  return motions;
}

// A part leaves the rest only for a clear gain, and by more than the map can hide.
void DomainPlacer::refine_down(const DomainGroup& group, Motion motion, const DomainGroup& anchor) {
  const bool is_domain = group.parts.empty();
  if (is_domain || !group.holds(anchor.first) || !group.holds(anchor.end - 1)) {
    const RigidBody& body = body_of(group);
    const SearchInput input{input_.map, body, input_.options, anywhere_};
    Funnel funnel(input);
    ScoredPose kept = funnel.refiner(1).scored(body.shape.pose(motion));
    for (const ScoredPose& best : funnel.from({kept.pose})) {
      if (body.shape.rmsd(best.pose, kept.pose) > input_.map.resolution / 4 &&
          best.score - std::max(kept.score, 0.0) >= judging::domain_freedom_cost) {
        kept = best;
        motion = body.shape.motion(best.pose);
      }
    }
    if (is_domain) {
      states_[group.first] = {motion, Correlation(input_.map, body, input_.scoring()).at(kept.pose),
                              kept.score >= judging::domain_freedom_cost};
    }
  }
  for (const DomainGroup& part : group.parts) refine_down(part, motion, anchor);
}

// A group is sought as one before its domains are, since more atoms are found more surely. Parts
// with a settled domain go first: they may bring the other's linkers nearer.
void DomainPlacer::seek_the_unsettled(const DomainGroup& group) {
  const auto has_settled = [&](const DomainGroup& one) {
    const DomainMotions motions = settled();
    return std::any_of(motions.begin() + one.first, motions.begin() + one.end,
                       [](const auto& motion) { return motion.has_value(); });
  };
  if (!has_settled(group)) seek(group);
  if (group.parts.empty()) return;
  const std::size_t first = has_settled(group.parts[0]) ? 0 : 1;
  seek_the_unsettled(group.parts[first]);
  seek_the_unsettled(group.parts[1 - first]);
}

void DomainPlacer::seek(const DomainGroup& group) {
  const RigidBody& body = body_of(group);
  const DomainMotions placed = settled();
  PoseConstraints constraints{std::make_shared<ExcludedVolume>(with_neighbours(placed))};
  constraints.links = linkers_of(body, domains_.linkers(domains_.only(group), placed));
  for (Restraint& one : constraints.links) one.max_distance += judging::linker_slack;
  // A stretch of chain may have been given to the wrong domain, so half of the linkers will do.
  constraints.needed = static_cast<int>(constraints.links.size() + 1) / 2;
  const Search search({input_.map, body, input_.options, anywhere_, constraints, {}, 0, false});
  const SearchResult found = search.run(backend_, false);
  if (!found.confidence.is_sure) return;

  // Of equal sites, this chain's own is the one that strains its linkers least. A linker is taken
  // for a random coil, so a short one counts for more than a long one.
  const Pose before = body.shape.pose(states_[group.first].motion);
  const auto strain = [&](const ScoredPose& site) {
    double sum = constraints.links.empty() ? body.shape.rmsd(site.pose, before) : 0;
    for (const Restraint& one : constraints.links) {
      sum += std::pow(span_of(one, site.pose), 2) / one.max_distance;
    }
    return sum;
  };
  const auto sites = found.poses.begin();
  const ScoredPose& best =
      *std::ranges::min_element(sites, sites + found.confidence.copies, {}, strain);
  if (body.shape.rmsd(best.pose, before) > input_.map.resolution / 4) {
    // A group that is half in its place stays, unless the new pose is clearly better.
    const Likelihood density(input_.map.whitened(1), body, input_.options.core_weighted);
    if (best.score < density.at(before).value + judging::nudge_cost) return;
    refine_down(group, body.shape.motion(best.pose), group);
  }
  if (group.parts.empty()) states_[group.first].is_found = true;
}

void DomainPlacer::place_misfits_anew() {
  const std::vector<std::size_t> split =
      domains_.split_off_misfits(current(), input_.map.interpolated(0, input_.scoring().laplace));
  if (split.empty()) return;
  bodies_.clear();
  for (const std::size_t domain : split) {
    refine_down({domain, domain + 1}, states_[domain].motion, {domain, domain + 1});
    // The stretch may belong with any of the domains.
    const DomainGroup added{states_.size(), states_.size() + 1};
    const RigidBody& body = body_of(added);
    const Likelihood density(input_.map.whitened(1), body, input_.options.core_weighted);
    const auto score = [&](const State& one) {
      return density.at(body.shape.pose(one.motion)).value;
    };
    const Motion start = std::ranges::max(states_, {}, score).motion;
    states_.emplace_back();
    refine_down(added, start, added);
  }
  for (std::size_t i = given_; i < states_.size(); ++i) seek_the_unsettled({i, i + 1});
}

// Of two parts that a chain can't join, the smaller is taken to be in another copy's place.
void DomainPlacer::mark_the_torn(const DomainMotions& motions, std::vector<DomainFit>& fits) const {
  for (std::size_t i = 0; i < motions.size(); ++i) {
    const std::optional<Motion>& motion = motions[i];
    if (!motion) continue;
    DomainMotions larger = motions;
    for (std::size_t j = 0; j < motions.size(); ++j) {
      if (fits[j].size < fits[i].size) larger[j].reset();
    }
    for (const Restraint& one : domains_.linkers(domains_.only({i, i + 1}), larger)) {
      const double span = span_of(one, *motion);
      fits[i].is_out |= span > one.max_distance + judging::linker_slack;
    }
  }
}

PlacedDomains DomainPlacer::finished(const DomainMotions& motions,
                                     std::vector<DomainFit> fits) const {
  const auto size_of = [&](const DomainMotions& part, std::size_t first_so_many) {
    double size = 0;
    for (std::size_t i = 0; i < first_so_many; ++i) {
      size += part[i] ? static_cast<double>(fits[i].size) : 0;
    }
    return size;
  };
  // The anchor must be a domain that the caller knows.
  const DomainMotions largest = std::ranges::max(
      rigid_parts(motions), {}, [&](const DomainMotions& part) { return size_of(part, given_); });
  PlacedDomains made{.motion = motion_in(largest)};
  const DomainMotions relative = followed_by(motions, inverse(made.motion));
  made.pieces = domains_.pieces(relative);
  made.placed_share =
      size_of(motions, fits.size()) / static_cast<double>(domains_.size_of(domains_.all()));
  for (const DomainMotions& part : rigid_parts(motions)) {
    for (const Restraint& one : domains_.linkers(part, motions)) {
      // Each is met from both its ends.
      made.strain +=
          std::pow(std::max(span_of(one, motion_in(part)) - one.max_distance, 0.0), 2) / 2;
    }
  }
  for (std::size_t i = 0; i < fits.size(); ++i) {
    if (const auto& one = relative[i]) fits[i].turn = degrees_of(one->rotation);
    if (i < given_ && largest[i] &&
        (!largest[made.anchor] || fits[i].size > fits[made.anchor].size)) {
      made.anchor = i;
    }
  }
  made.fits = std::move(fits);
  return made;
}

}  // namespace sixdock::fitting
