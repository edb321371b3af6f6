#include "fit/score.hpp"

#include <cmath>

#include "rigid/climb.hpp"
#include "sixdock/detail/moments.hpp"

namespace sixdock::fitting {
namespace {

/// Over the points of a template: its standardised density, and the weighted map.
struct Sums {
  double count = 0;
  double product = 0;
  double map = 0;
  double squares = 0;

  Sums(const WeightedPoints& points, const std::vector<float>& standards,
       const std::vector<float>& values)
      : count(static_cast<double>(values.size())) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double weighted = points.weight(i) * values[i];
      product += standards[i] * weighted;
      map += weighted;
      squares += weighted * weighted;
    }
  }
  double mean() const { return map / count; }
  double variance() const { return squares / count - mean() * mean(); }
  /// What takes the product to the correlation; 0 where the map is flat.
  double scale() const { return variance() > 1e-12 ? 1 / (count * std::sqrt(variance())) : 0; }
};

}  // namespace

TemplatePoints::TemplatePoints(const Template& made, double spacing) {
  points_.reserve(static_cast<std::size_t>(made.mask_size));
  standards_.reserve(points_.weights().size());
  for_each_weight(made.weights, [&](const Int3& u, double weight) {
    points_.add(to_vec3(u) * spacing, static_cast<float>(weight));
    standards_.push_back(static_cast<float>(made.pattern.grid[u - made.pattern.low] / weight));
  });
}

TemplatePoints::TemplatePoints(const InterpolatedMap& map, const std::vector<Vec3>& places,
                               const Vec3& centre) {
  for (const Vec3& place : places) points_.add(place - centre);
  standards_ = map.at(points_, {identity_matrix, centre});
  standardise();
}

TemplatePoints TemplatePoints::subsampled(std::size_t points) const {
  TemplatePoints fewer;
  for_each_sampled(points_.size(), points, [&](std::size_t i) {
    fewer.points_.add(points_.offset(i), points_.weight(i));
    fewer.standards_.push_back(standards_[i]);
  });
  return fewer.standardise() ? fewer : *this;
}

bool TemplatePoints::standardise() {
  const Moments all = moments({standards_.begin(), standards_.end()});
  if (all.deviation == 0) return false;
  for (float& one : standards_) one = static_cast<float>((one - all.mean) / all.deviation);
  return true;
}

double TemplatePoints::correlation(const InterpolatedMap& map, const Pose& pose) const {
  const Sums sums(points_, standards_, map.at(points_, pose));
  return sums.product * sums.scale();
}

// The gradient is that of the map's sum, weighted by what the map leaves unexplained.
ValueAndGradient TemplatePoints::correlation_and_gradient(const InterpolatedMap& map,
                                                          const Pose& pose) const {
  const std::vector<float> values = map.at(points_, pose);
  const Sums sums(points_, standards_, values);
  const double scale = sums.scale();
  if (scale == 0) return {};
  const auto mean = static_cast<float>(sums.mean());
  const auto regression = static_cast<float>(sums.product / (sums.count * sums.variance()));
  std::vector<float> weights = points_.weights();
  for (std::size_t i = 0; i < values.size(); ++i) {
    weights[i] *= standards_[i] - regression * (weights[i] * values[i] - mean);
  }
  ValueAndGradient made;
  made.add(map.sum(points_, pose, weights), scale);
  made.value = sums.product * scale;
  return made;
}

Correlation::Correlation(const WorkingMap& map, const RigidBody& body,
                         const DensityOptions& scoring)
    : map_(map.interpolated(0, scoring.laplace)), shape_(body.shape), resolution_(map.resolution) {
  const double spacing = map_.lattice().spacing;
  const Template made =
      make_template(body.model, {shape_.centre(), spacing}, map.resolution, scoring);
  points_ = TemplatePoints(made, spacing);
  samples_ = made.volume / map.resolution;
}

Pose Correlation::polished(const Pose& pose, const PoseConstraints& constraints) const {
  constexpr double stiffness = 0.02;  // The correlation that a pose loses at a constraint's limit.
  const TemplatePoints most = points_.subsampled(25'000);
  const auto score = [&](const Pose& at) {
    ValueAndGradient sum = most.correlation_and_gradient(map_, at);
    sum.add(constraints.penalty(constraints.overlap(shape_, at), at), -stiffness);
    return sum;
  };
  const Pose peak = climb(pose, score, shape_.radius(), {resolution_ / 8, resolution_ / 500}).pose;
  return shape_.rmsd(peak, pose) < resolution_ / 6 && constraints.allow(shape_, peak) ? peak : pose;
}

Solution Correlation::solution(const ScoredPose& scored) const {
  const auto& [rotation, position] = scored.pose;
  Solution made = make_solution(shape_.centre(), samples_, at(scored.pose), position, rotation);
  made.llg = scored.score;
  return made;
}

}  // namespace sixdock::fitting
