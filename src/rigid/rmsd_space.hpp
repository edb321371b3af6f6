// The RMSD between two poses of a rigid ligand, in constant time.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "structure/atoms.hpp"

namespace sixdock::detail {

/// If the atoms have mean m and covariance L L^T, then the RMSD between two motions is the plain
/// distance between their points (R m + shift, R L) in 12 dimensions.
class RmsdSpace {
 public:
  static constexpr int dimensions = 12;
  using Point = std::array<double, dimensions>;

  /// Over the CA and P atoms, or over all if there are fewer than three of those.
  explicit RmsdSpace(Structure ligand) {
    const auto is_trace = [](const Atom& a) { return is_alpha_carbon(a) || a.name == "P"; };
    if (std::ranges::count_if(ligand.atoms, is_trace) >= 3) {
      std::erase_if(ligand.atoms, [&](const Atom& atom) { return !is_trace(atom); });
    }
    mean_ = centre(ligand);
    Mat3 covariance;
    for (const Atom& atom : ligand.atoms) {
      const Vec3 d = atom.position - mean_;
      for (int a = 0; a < 3; ++a) {
        covariance[a] = covariance[a] + d * (d[a] / static_cast<double>(ligand.atoms.size()));
      }
    }
    for (int a = 0; a < 3; ++a) {  // Cholesky's factors. A flat ligand has fewer than three.
      if (covariance[a][a] < 1e-9) continue;
      columns_[a] = covariance[a] / std::sqrt(covariance[a][a]);
      for (int b = 0; b < 3; ++b) covariance[b] = covariance[b] - columns_[a] * columns_[a][b];
    }
  }

  Point operator()(const Motion& motion) const {
    Point point{};
    for (int i = 0; i < 4; ++i) {
      const Vec3 part = i == 0 ? motion(mean_) : motion.rotation * columns_[i - 1];
      for (int a = 0; a < 3; ++a) point[3 * i + a] = part[a];
    }
    return point;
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
  Vec3 mean_;
  Mat3 columns_;
};

}  // namespace sixdock::detail
