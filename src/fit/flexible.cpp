#include "fit/flexible.hpp"

#include <algorithm>
#include <utility>

#include "fit/domain_placer.hpp"
#include "fit/funnel.hpp"
#include "judge/fit_limits.hpp"

namespace sixdock::fitting {
namespace {

/// How many parts are sought in the whole map, and at how many further sites domains are placed.
constexpr std::size_t most_tries = 3;

/// The groups below the whole, the largest first.
std::vector<const DomainGroup*> largest_parts(const Domains& domains) {
  std::vector<const DomainGroup*> parts{&domains.all()};
  for (std::size_t i = 0; i < parts.size(); ++i) {
    for (const DomainGroup& part : parts[i]->parts) parts.push_back(&part);
  }
  parts.erase(parts.begin());
  std::ranges::stable_sort(parts, std::greater{},
                           [&](const DomainGroup* part) { return domains.size_of(*part); });
  parts.resize(std::min(parts.size(), most_tries));
  return parts;
}

}  // namespace

std::vector<DomainFit> fits_of(Domains domains, const Motion& motion, const WorkingMap& map,
                               const DensityOptions& scoring) {
  domains.split_off_misfits(domains.only(domains.all(), motion),
                            map.interpolated(0, scoring.laplace));
  return judged_domains(domains, domains.only(domains.all(), motion), map, scoring);
}

FlexibleFit::FlexibleFit(const SearchInput& input, const Domains& domains,
                         const Structure& neighbours, ConstraintsOn constraints_on,
                         std::shared_ptr<const Backend> backend)
    : input_(input),
      domains_(domains),
      neighbours_(neighbours),
      constraints_on_(std::move(constraints_on)),
      backend_(std::move(backend)) {}

FlexibleResult FlexibleFit::run() const {
  const Search whole(input_);
  return whole.has_nowhere_to_look() ? left_whole({}) : finish(whole, whole.first_scan(backend_));
}

// Finer levels cost the most, and don't help a model of the wrong shape. So they come last.
FlexibleResult FlexibleFit::finish(const Search& whole, const ScoredPartial& partial) const {
  const std::vector<const DomainGroup*> parts = largest_parts(domains_);
  if (!parts.empty()) {
    const SearchResult first = whole.finish(partial, backend_, false);
    if (first.confidence.is_sure) return finish(first);
    for (const DomainGroup* part : parts) {
      if (const SearchResult found = search_for(*part, false); found.confidence.is_sure) {
        return grown_from(*part, found);
      }
    }
    if (const SearchResult found = search_for(*parts.front(), true); found.confidence.is_sure) {
      return grown_from(*parts.front(), found);
    }
  }
  return finish(whole.finish(partial, backend_));
}

FlexibleResult FlexibleFit::finish(const SearchResult& whole) const {
  if (whole.confidence.is_sure && domains_.count() > 1) return grown_from(domains_.all(), whole);
  FlexibleResult kept = left_whole(whole);
  const bool has_misfit = kept.placed.fits.size() > domains_.count();
  return whole.confidence.is_sure && has_misfit ? grown_from(domains_.all(), whole) : kept;
}

PlacedDomains FlexibleFit::place(const DomainGroup& anchor, const Motion& motion) const {
  return DomainPlacer(input_, domains_, neighbours_, backend_).place(anchor, motion);
}

FlexibleResult FlexibleFit::left_whole(SearchResult found) const {
  PlacedDomains placed{input_.body.pieces};
  if (!found.poses.empty()) {
    placed.motion = input_.body.shape.motion(found.poses.front().pose);
    placed.fits = fits_of(domains_, placed.motion, input_.map, input_.scoring());
  }
  return {std::move(found), std::move(placed)};
}

SearchResult FlexibleFit::search_for(const DomainGroup& part, bool may_go_finer) const {
  const RigidBody body(domains_.model(), domains_.pieces(domains_.only(part)));
  Constraints places{input_.places.mask, input_.places.region};
  if (places.region) {  // It holds the centre of the whole.
    places.region->radius += length(body.shape.centre() - input_.body.shape.centre());
  }
  const Search search({input_.map, body, input_.options, places, constraints_on_(body)});
  return search.run(backend_, may_go_finer);
}

FlexibleResult FlexibleFit::grown_from(const DomainGroup& anchor, const SearchResult& found) const {
  const Vec3 middle = centre(reshaped(domains_.model(), domains_.pieces(domains_.only(anchor))));
  const auto motion_of = [&](const ScoredPose& one) {
    return motion_to(middle, one.pose.shift, one.pose.rotation);
  };
  Motion site = motion_of(found.poses.front());
  PlacedDomains best = place(anchor, site);
  const auto has_moved = [](const Piece& piece) { return !is_same(piece.motion, {}); };
  if (&anchor == &domains_.all() && best.placed_share == 1 &&
      std::ranges::none_of(best.pieces, has_moved)) {
    return {found, std::move(best)};
  }

  // The anchor's best site may be that of a like domain, or leave no room for the rest. Like
  // domains that have changed places fit as well, and only their linkers tell.
  const auto gain_of = [&](const PlacedDomains& placed) {
    const RigidBody shaped(domains_.model(), placed.pieces);
    const Likelihood density(input_.map.whitened(1), shaped, input_.options.core_weighted);
    const double variance = std::pow(judging::linker_error, 2);
    return density.at(shaped.shape.pose(placed.motion)).value -
           found.wrong.width * placed.strain / (2 * variance);
  };
  for (std::size_t i = 1; i < std::min(found.poses.size(), most_tries + 1); ++i) {
    if (found.poses[i].score < judging::least_copy_gain * found.poses.front().score) break;
    const bool is_mate = are_mates(found.poses.front().pose, found.poses[i].pose, input_.body.shape,
                                   input_.map.resolution, input_.map.symmetry);
    if (is_mate && best.placed_share == 1) continue;
    PlacedDomains other = place(anchor, motion_of(found.poses[i]));
    if (gain_of(other) <= gain_of(best)) continue;
    best = std::move(other);
    site = motion_of(found.poses[i]);
  }

  // The model in its new shape is tried wherever the anchor was.
  const RigidBody body(domains_.model(), best.pieces);
  const SearchInput input{input_.map, body, input_.options, input_.places, constraints_on_(body)};
  std::vector<ScoredPose> starts;
  starts.reserve(found.poses.size());
  for (const ScoredPose& one : found.poses) {
    starts.push_back(
        {body.shape.pose(product(motion_of(one), product(inverse(site), best.motion)))});
  }
  Funnel funnel(input);
  funnel.add(starts, 1);
  SearchResult result = funnel.result();
  if (result.poses.empty()) return {std::move(result), std::move(best)};
  // It was shaped to suit one site, so only the anchor's search can say how sure that site is.
  Confidence confidence = found.confidence;
  confidence.copies = result.confidence.copies;
  confidence.share_in_density = result.confidence.share_in_density;
  result = {std::move(result.poses), confidence, found.wrong, found.finest_scan};
  return {std::move(result), std::move(best)};
}

}  // namespace sixdock::fitting
