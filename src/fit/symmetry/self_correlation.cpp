#include "fit/symmetry/self_correlation.hpp"

#include <algorithm>
#include <cmath>

#include "fit/symmetry/groups.hpp"
#include "rigid/climb.hpp"
#include "sixdock/density/result.hpp"

namespace sixdock::fitting {
namespace {

/// Of a symmetric matrix with no eigenvalue below 0: the eigenvector of the largest. Its high
/// powers have little else left in their rows.
Vec3 leading_axis(Mat3 matrix) {
  for (int i = 0; i < 30; ++i) {
    const double trace = matrix.x.x + matrix.y.y + matrix.z.z;
    if (!(trace > 0)) return {0, 0, 1};
    matrix = product(
        matrix, {matrix.x / trace / trace, matrix.y / trace / trace, matrix.z / trace / trace});
  }
  const Vec3 row = std::max({matrix.x, matrix.y, matrix.z},
                            [](const Vec3& a, const Vec3& b) { return length(a) < length(b); });
  return row / length(row);
}

}  // namespace

Cloud::Cloud(const WorkingMap& map) {
  const Envelope& envelope = map.envelope;
  const double share = 8000 * std::pow(envelope.lattice.spacing, 3) / envelope.volume();
  const Map& smooth = map.at(map.level_at(SelfCorrelation::usual_resolution));
  double mass = 0;
  Mat3 moments;
  std::size_t count = 0;
  for_each_point(envelope.voxels.shape, [&](const Int3& t) {
    if (envelope.voxels[t] == 0) return;
    const Vec3 point = envelope.lattice.position(t);
    if (golden_fraction(count++) < share) points.push_back(point);
    const double weight = std::max(nearest_value(smooth.grid, smooth.lattice, point), 0.0F);
    mass += weight;
    centre = centre + point * weight;
    for (int a = 0; a < 3; ++a) moments[a] = moments[a] + point * (weight * point[a]);
  });
  if (mass == 0) return;
  centre = centre / mass;
  for (int a = 0; a < 3; ++a) moments[a] = moments[a] / mass - centre * centre[a];
  const double trace = std::max(moments.x.x + moments.y.y + moments.z.z, 0.0);
  radius = std::sqrt(trace);
  Mat3 inertia;
  for (int a = 0; a < 3; ++a) inertia[a] = identity_matrix[a] * trace - moments[a];
  axes = {leading_axis(moments), {}, leading_axis(inertia)};
  const Vec3 middle = cross(axes.z, axes.x);
  axes.y = length(middle) > 0 ? middle / length(middle) : axes.x;
}

SelfCorrelation::SelfCorrelation(const WorkingMap& map, const Cloud& cloud, double resolution,
                                 double blur)
    : map_(map), cloud_(cloud) {
  const int finest = map.level_at(resolution);
  for (int level = map.level_at(cloud.radius * blur); level > finest;
       level -= WorkingMap::levels_per_octave) {
    stages_.push_back(stage_at(level));
  }
  stages_.push_back(stage_at(finest));
}

double SelfCorrelation::roughly(const Motion& motion) const {
  return stages_.front().few.correlation(*stages_.front().map, as_pose(motion));
}

double SelfCorrelation::quickly(const Motion& motion) const {
  return stages_.back().few.correlation(*stages_.back().map, as_pose(motion));
}

double SelfCorrelation::of(const Motion& motion) const {
  return stages_.back().many.correlation(*stages_.back().map, as_pose(motion));
}

Motion SelfCorrelation::refined(Motion motion) const {
  const auto take = [&](const ScoredPose& found) {
    motion = motion_to(cloud_.centre, found.pose.shift, found.pose.rotation);
    return found.score > least_self_correlation / 2;
  };
  for (const Stage& stage : stages_) {
    // Blurred, a ring is smooth, and its turn would slide back to none at all.
    const bool keeps_twist = &stage == &stages_.front() && stages_.size() > 1;
    if (!take(peak(stage, stage.few, motion, stage.resolution / 100, keeps_twist))) return motion;
  }
  take(peak(stages_.back(), stages_.back().many, motion, stages_.back().resolution / 200));
  return motion;
}

Motion SelfCorrelation::polished(const Motion& motion) const {
  const Stage sharpest = stage_at(0);
  const Pose pose = peak(sharpest, sharpest.many, motion, sharpest.resolution / 1000).pose;
  return motion_to(cloud_.centre, pose.shift, pose.rotation);
}

SelfCorrelation::Stage SelfCorrelation::stage_at(int level) const {
  const InterpolatedMap& filtered = map_.interpolated(level, true);
  const TemplatePoints all(filtered, cloud_.points, cloud_.centre);
  return {&filtered, map_.resolution_at(level), all.subsampled(300),
          all.subsampled(level == 0 ? 8000 : 2500)};
}

ScoredPose SelfCorrelation::peak(const Stage& stage, const TemplatePoints& points,
                                 const Motion& start, double precision, bool keeps_twist) const {
  const auto score = [&](const Pose& pose) {
    ValueAndGradient here = points.correlation_and_gradient(*stage.map, pose);
    const Vec3 axis = keeps_twist ? screw_of(pose, {}).axis : Vec3();
    here.torque = here.torque - axis * dot(here.torque, axis);
    return here;
  };
  return climb(as_pose(start), score, cloud_.radius, {stage.resolution / 4, precision});
}

}  // namespace sixdock::fitting
