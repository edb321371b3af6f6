// The RMSD between two poses of a rigid model, in constant time.
#pragma once

#include <array>
#include <cmath>
#include <vector>

#include "rigid/pose.hpp"
#include "sixdock/structure.hpp"

namespace sixdock::rigid {

/// If the atoms have mean m and covariance L L^T, then the RMSD between two motions is the plain
/// distance between their points (R m + shift, R L) in 12 dimensions.
class RmsdSpace {
 public:
  static constexpr int dimensions = 12;
  using Point = std::array<double, dimensions>;

  /// Over all the atoms.
  explicit RmsdSpace(const Structure& model);
  /// Over the CA and P atoms, or over all if there are fewer than three of those.
  static RmsdSpace of_backbone(Structure model);

  const Vec3& centre() const { return mean_; }
  /// The mean square of the atoms' distances from the centre.
  double variance() const { return variance_; }

  /// The point of a motion of the model from where its file has it.
  Point operator()(const Motion& motion) const {
    return point_of({motion.rotation, motion(mean_)});
  }
  double rmsd(const Pose& a, const Pose& b) const {
    return std::sqrt(squared_distance(point_of(a), point_of(b)));
  }

  static double squared_distance(const Point& a, const Point& b) {
    double sum = 0;
    for (int d = 0; d < dimensions; ++d) sum += (a[d] - b[d]) * (a[d] - b[d]);
    return sum;
  }

  static Point mean(const std::vector<Point>& points) {
    Point sum{};
    for (const Point& point : points) {
      for (int d = 0; d < dimensions; ++d) sum[d] += point[d] / static_cast<double>(points.size());
    }
    return sum;
  }

  static double mean_squared_distance(const std::vector<Point>& points, const Point& from) {
    double sum = 0;
    for (const Point& point : points) sum += squared_distance(point, from);
    return sum / static_cast<double>(points.size());
  }

 private:
  Point point_of(const Pose& pose) const {
    Point point{};
    for (int i = 0; i < 4; ++i) {
      const Vec3 part = i == 0 ? pose.shift : pose.rotation * columns_[i - 1];
      for (int a = 0; a < 3; ++a) point[3 * i + a] = part[a];
    }
    return point;
  }

  Vec3 mean_;
  Mat3 columns_;  ///< Of L.
  double variance_ = 0;
};

}  // namespace sixdock::rigid
