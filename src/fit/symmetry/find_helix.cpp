// A helix is found by a long stride along it, which fixes the axis well and can't be mistaken for
// standing still. Its step is then the shortest that makes that stride, and holds.
#include <algorithm>
#include <cmath>

#include "fit/symmetry/find.hpp"

namespace sixdock::fitting {
namespace {

/// The middle half of the density along a line. A stride of a quarter keeps it in the density.
struct Segment {
  Cloud middle;
  double length = 0;  ///< Of the whole.

  Segment(const Cloud& whole, const Vec3& axis) : middle(whole) {
    const auto height = [&](const Vec3& point) { return dot(point - whole.centre, axis); };
    const auto [bottom, top] = std::ranges::minmax(whole.points, {}, height);
    length = height(top) - height(bottom);
    const double half_way = (height(top) + height(bottom)) / 2;
    std::erase_if(middle.points, [&](const Vec3& point) {
      return std::abs(height(point) - half_way) > length / 4;
    });
    middle.centre = whole.centre + axis * half_way;
  }
};

/// Any helix with four steps in the map has a stride from an eighth to a quarter of its length.
std::vector<Motion> strides_to_try(const Screw& line, const Segment& segment, double step) {
  const int twists = static_cast<int>(whole_turn * segment.middle.radius / step) + 1;
  const int rises = static_cast<int>(segment.length / 8 / step) + 1;
  std::vector<Motion> strides;
  for (int i = 0; i <= rises; ++i) {
    for (int j = 0; j < twists; ++j) {
      strides.push_back(
          line.motion(j * whole_turn / twists, segment.length / 8 * (rises + i) / rises));
    }
  }
  return strides;
}

/// The best peak that is still a stride. It points up its own axis.
std::optional<Screw> best_stride(const std::vector<Motion>& starts, const SelfCorrelation& self,
                                 const Segment& segment) {
  std::optional<Motion> best;
  for (const Motion& peak : best_peaks(starts, 6, self, segment.middle)) {
    const bool is_long = std::abs(screw_of(peak, segment.middle.centre).rise) > segment.length / 16;
    if (is_long && (!best || self.of(peak) > self.of(*best))) best = peak;
  }
  if (!best) return {};
  if (self.of(*best) > least_self_correlation / 2) best = self.polished(*best);
  Screw stride = screw_of(*best, segment.middle.centre);
  if (stride.rise < 0) stride = {-stride.axis, stride.point, -stride.twist, -stride.rise};
  return stride;
}

/// One of the steps of which `count` make the stride, give or take turns of an axis of that order.
Screw root_of(Screw stride, int count, int order, int which) {
  stride.twist = (stride.twist + which * whole_turn / order) / count;
  stride.rise /= count;
  return stride;
}

bool step_holds(const Screw& step, int order, const SelfCorrelation& self) {
  if (self.quickly(step.motion()) < least_self_correlation / 2) return false;
  const double half_way = std::max(self.of(root_of(step, 2, order, 0).motion()),
                                   self.of(root_of(step, 2, order, 1).motion()));
  return holds(self.of(step.motion()), half_way);
}

std::optional<Screw> shortest_step(const Screw& stride, int order, const SelfCorrelation& self) {
  for (int count = static_cast<int>(stride.rise / least_rise); count > 0; --count) {
    for (int which = 0; which < count; ++which) {
      const Screw step = root_of(stride, count, order, which);
      if (step_holds(step, order, self)) return step;
    }
  }
  return {};
}

/// A stride that hardly twists leaves its axis open, which a step of about half a turn fixes.
Screw on_its_best_axis(const Screw& step, const SelfCorrelation& self, const Vec3& centre) {
  const Screw peak = screw_of(self.polished(self.refined(step.motion())), centre);
  const Vec3 axis = dot(peak.axis, step.axis) > 0 ? peak.axis : -peak.axis;
  const Screw moved{axis, peak.point, step.twist, step.rise};
  return self.of(moved.motion()) > self.of(step.motion()) ? moved : step;
}

/// Two protofilaments may be staggered by half a step, on opposite sides of the axis.
Screw with_second_start(const Screw& step, const SelfCorrelation& self, const Vec3& centre) {
  if (step.rise < 2 * least_rise) return step;
  const Screw half = on_its_best_axis(root_of(step, 2, 1, 1), self, centre);
  return step_holds(half, 1, self) ? half : step;
}

std::optional<Symmetry> helix_along(const Vec3& axis, const WorkingMap& map, const Cloud& cloud,
                                    double resolution, const std::optional<Screw>& given) {
  const Segment segment(cloud, axis);
  if (segment.middle.points.size() < cloud.points.size() / 4) return {};
  const SelfCorrelation self(map, segment.middle, resolution);
  const Screw line{axis, segment.middle.centre};
  // Given values may be a few per cent off, and that adds up over a stride.
  const int count = given ? std::max(static_cast<int>(segment.length / 8 / given->rise), 1) : 0;
  const std::optional<Screw> stride =
      best_stride(given ? std::vector{line.motion(count * given->twist, count * given->rise)}
                        : strides_to_try(line, segment, self.rough_step()),
                  self, segment);
  if (!stride) return {};
  const double correlation = self.of(stride->motion());
  if (!given && correlation < least_self_correlation) return {};
  const int order = order_round(*stride, self);
  const auto nearest_to_given = [&] {
    const double turns = (count * given->twist - stride->twist) / whole_turn * order;
    return root_of(*stride, count, order, static_cast<int>(std::lround(turns)));
  };
  std::optional<Screw> step = given ? on_its_best_axis(nearest_to_given(), self, line.point)
                                    : shortest_step(*stride, order, self);
  if (step && !given && order == 1) step = with_second_start(*step, self, line.point);
  std::optional<Symmetry> made;
  if (step && step->rise >= least_rise) {
    made = helix(*step, order, segment.length);
    made->correlation = std::min(correlation, self.of(step->motion()));
  }
  // A fibril is smooth along its axis until its strands show, and two protofilaments that are
  // staggered by half a strand look like an axis of order 2.
  if (resolution <= map.resolution || (made && made->correlation >= least_self_correlation))
    return made;
  const std::optional<Symmetry> finer = helix_along(axis, map, cloud, map.resolution, given);
  return finer && (!made || finer->correlation > made->correlation) ? finer : made;
}

}  // namespace

// The axis of a long helix is its longest, and that of a short one its shortest. If it is as long
// as it is wide, neither shows it, but most programs put it along z.
std::optional<Symmetry> helix_of(const WorkingMap& map, const Cloud& cloud, double resolution,
                                 const std::optional<Screw>& step) {
  std::optional<Symmetry> best;
  for (const Vec3& axis : {cloud.axes.x, cloud.axes.z, Vec3{0, 0, 1}}) {
    std::optional<Symmetry> found = helix_along(axis, map, cloud, resolution, step);
    if (found && (!best || found->correlation > best->correlation)) best = std::move(found);
    if (best && best->correlation >= least_self_correlation) break;
  }
  return best;
}

}  // namespace sixdock::fitting
