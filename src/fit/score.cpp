#include "fit/score.hpp"

#include <cmath>

#include "rigid/climb.hpp"

namespace sixdock::fitting {
namespace {

/// Over the points of a template: its standardised density, and the weighted map.
struct Sums {
  double count = 0;
  double product = 0;
  double map = 0;
  double squares = 0;

  void add(double standard, double weighted) {
    count += 1;
    product += standard * weighted;
    map += weighted;
    squares += weighted * weighted;
  }
  double mean() const { return map / count; }
  double variance() const { return squares / count - mean() * mean(); }
  /// What takes the product to the correlation; 0 where the map is flat.
  double scale() const { return variance() > 1e-12 ? 1 / (count * std::sqrt(variance())) : 0; }
};

}  // namespace

TemplatePoints::TemplatePoints(const Template& made, double spacing) {
  for_each_weight(made.weights, [&](const Int3& u, double weight) {
    points_.push_back({homogeneous(to_vec3(u) * spacing), static_cast<float>(weight),
                       static_cast<float>(made.pattern.at(u) / weight)});
  });
}

TemplatePoints::TemplatePoints(const InterpolatedMap& map, const std::vector<Vec3>& places,
                               const Vec3& centre) {
  const PosedReader reader(map, {identity_matrix, centre});
  for (const Vec3& place : places) {
    const Float4 offset = homogeneous(place - centre);
    points_.push_back({offset, 1, reader.at(offset).value});
  }
  standardise();
}

TemplatePoints TemplatePoints::subsampled(std::size_t points) const {
  TemplatePoints fewer;
  fewer.points_ = subsample(points_, points);
  return fewer.standardise() ? fewer : *this;
}

bool TemplatePoints::standardise() {
  std::vector<double> values;
  values.reserve(points_.size());
  for (const Point& point : points_) values.push_back(point.standard);
  const Moments all = moments(values);
  if (all.deviation == 0) return false;
  for (Point& point : points_) {
    point.standard = static_cast<float>((point.standard - all.mean) / all.deviation);
  }
  return true;
}

double TemplatePoints::correlation(const InterpolatedMap& map, const Pose& pose) const {
  const PosedReader reader(map, pose);
  Sums sums;
  for (const auto& [offset, weight, standard] : points_) {
    sums.add(standard, weight * reader.at(offset).value);
  }
  return sums.product * sums.scale();
}

ValueAndGradient TemplatePoints::correlation_and_gradient(const InterpolatedMap& map,
                                                          const Pose& pose) const {
  PosedReader reader(map, pose);
  std::vector<MapSample> samples(points_.size());
  Sums sums;
  for (std::size_t i = 0; i < points_.size(); ++i) {
    samples[i] = reader.at(points_[i].offset);
    sums.add(points_[i].standard, points_[i].weight * samples[i].value);
  }
  const double scale = sums.scale();
  if (scale == 0) return {};
  const auto mean = static_cast<float>(sums.mean());
  const auto regression = static_cast<float>(sums.product / (sums.count * sums.variance()));
  for (std::size_t i = 0; i < points_.size(); ++i) {
    const auto& [offset, weight, standard] = points_[i];
    const float unexplained = standard - regression * (weight * samples[i].value - mean);
    reader.add_gradient(offset, samples[i], unexplained * weight);
  }
  return reader.total(sums.product * scale, scale);
}

Correlation::Correlation(const WorkingMap& map, const RigidBody& body,
                         const DensityOptions& scoring)
    : map_(map.interpolated(0, scoring.laplace)), shape_(body.shape), resolution_(map.resolution) {
  const double spacing = map_.lattice().spacing;
  const Template made =
      make_template(body.model, {shape_.centre(), spacing}, map.resolution, scoring);
  points_ = TemplatePoints(made, spacing);
  most_ = points_.subsampled(25'000);
  samples_ = made.volume / map.resolution;
}

Pose Correlation::polished(const Pose& pose, const PoseConstraints& constraints) const {
  constexpr double stiffness = 0.02;  // The correlation that a pose loses at a constraint's limit.
  const auto score = [&](const Pose& at) {
    ValueAndGradient sum = most_.correlation_and_gradient(map_, at);
    sum.add(constraints.penalty(shape_, at), -stiffness);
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
