#include "fit/score.hpp"

#include <array>
#include <cmath>

namespace sixdock::fitting {
namespace {

/// With a fourth part of 1, so that one product with a gradient gives both torque and force.
Float4 homogeneous(const Vec3& v) {
  return Float4{static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z), 1};
}

/// Reads a map at the points of a posed model, and sums the gradients of what it has read.
class PosedReader {
 public:
  PosedReader(const InterpolatedMap& map, const Pose& pose) : map_(map), rotation_(pose.rotation) {
    const auto& [origin, spacing] = map.lattice();
    for (int a = 0; a < 3; ++a) columns_[a] = homogeneous(transpose(rotation_)[a] / spacing);
    centre_ = homogeneous((pose.shift - origin) / spacing);
  }

  MapSample at(const Float4& offset) const {
    const Float4 place =
        centre_ + columns_[0] * offset[0] + columns_[1] * offset[1] + columns_[2] * offset[2];
    return map_.at({place[0], place[1], place[2]});
  }

  /// Adds the gradient of factor * sample.value.
  void add_gradient(const Float4& offset, const MapSample& sample, float factor) {
    sums_[0] += (factor * sample.gradient.x) * offset;
    sums_[1] += (factor * sample.gradient.y) * offset;
    sums_[2] += (factor * sample.gradient.z) * offset;
  }

  /// The value, with the gradients so far times the scale.
  ValueAndGradient total(double value, double scale) const {
    ValueAndGradient sum{value};
    for (int a = 0; a < 3; ++a) {
      const Vec3 along = identity_matrix[a] * (scale / map_.lattice().spacing);
      const Vec3 lever = rotation_ * Vec3{sums_[a][0], sums_[a][1], sums_[a][2]};
      sum.force = sum.force + along * sums_[a][3];
      sum.torque = sum.torque + cross(lever, along);
    }
    return sum;
  }

 private:
  const InterpolatedMap& map_;
  Mat3 rotation_;
  Float4 centre_;  ///< In voxels, as are the columns.
  std::array<Float4, 3> columns_;
  std::array<Float4, 3> sums_{};
};

}  // namespace

TemplatePoints::TemplatePoints(const Template& made, double spacing) {
  for_each_weight(made.weights, [&](const Int3& u, double weight) {
    points_.push_back({homogeneous(to_vec3(u) * spacing), static_cast<float>(weight),
                       static_cast<float>(made.pattern.at(u) / weight)});
  });
}

TemplatePoints TemplatePoints::subsampled(std::size_t points) const {
  TemplatePoints fewer;
  fewer.points_ = subsample(points_, points);
  std::vector<double> values;
  values.reserve(fewer.points_.size());
  for (const Point& point : fewer.points_) values.push_back(point.standard);
  const Moments kept = moments(values);
  if (kept.deviation == 0) return *this;
  for (Point& point : fewer.points_) {
    point.standard = static_cast<float>((point.standard - kept.mean) / kept.deviation);
  }
  return fewer;
}

ValueAndGradient TemplatePoints::correlation(const InterpolatedMap& map, const Pose& pose) const {
  PosedReader reader(map, pose);
  std::vector<MapSample> samples(points_.size());
  double product = 0;
  double sum = 0;
  double squares = 0;
  for (std::size_t i = 0; i < points_.size(); ++i) {
    samples[i] = reader.at(points_[i].offset);
    const double weighted = points_[i].weight * samples[i].value;
    product += points_[i].standard * weighted;
    sum += weighted;
    squares += weighted * weighted;
  }
  const auto count = static_cast<double>(points_.size());
  const double mean = sum / count;
  const double variance = squares / count - mean * mean;
  if (!(variance > 1e-12)) return {};
  const double scale = 1 / (count * std::sqrt(variance));
  const double regression = product / (count * variance);
  for (std::size_t i = 0; i < points_.size(); ++i) {
    const auto& [offset, weight, standard] = points_[i];
    const double unexplained = standard - regression * (weight * samples[i].value - mean);
    reader.add_gradient(offset, samples[i], static_cast<float>(unexplained) * weight);
  }
  return reader.total(product * scale, scale);
}

ValueAndGradient mean_over(const std::vector<Vec3>& offsets, const InterpolatedMap& map,
                           const Pose& pose) {
  PosedReader reader(map, pose);
  double sum = 0;
  for (const Vec3& offset : offsets) {
    const MapSample sample = reader.at(homogeneous(offset));
    sum += sample.value;
    reader.add_gradient(homogeneous(offset), sample, 1);
  }
  const auto count = static_cast<double>(offsets.size());
  return reader.total(sum / count, 1 / count);
}

}  // namespace sixdock::fitting
