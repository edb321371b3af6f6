// What is common to the map formats: limits, the cell's geometry, and making voxels cubic.
#include "sixdock/map.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "formats/map_file.hpp"
#include "formats/text.hpp"
#include "sixdock/detail/resample.hpp"
#include "sixdock/resources.hpp"

namespace sixdock {
namespace detail {
namespace {

constexpr double most_voxels = 4e9;
constexpr double longest_axis = 65535;
constexpr double smallest_voxel = 1e-3;  // Å
constexpr double largest_voxel = 1e4;    // Å
constexpr double farthest_origin = 1e6;  // Å

std::string dimensions(const Vec3& v) {
  return brief(v.x) + " x " + brief(v.y) + " x " + brief(v.z);
}

bool within_limits(const Vec3& shape) {
  return std::max({shape.x, shape.y, shape.z}) <= longest_axis &&
         shape.x * shape.y * shape.z <= most_voxels;
}

Grid<float> allocate(const InputFile& file, const Vec3& shape) {
  const Int3 size{static_cast<int>(shape.x), static_cast<int>(shape.y), static_cast<int>(shape.z)};
  require_memory(volume(size) * sizeof(float), "crop or bin the map " + file.name());
  return Grid<float>(size);
}

bool is_voxel_size(double size) {
  return size >= smallest_voxel && size <= largest_voxel;
}

/// Rows are the cell's axes as unit vectors, with a along x and b in the xy plane.
std::optional<Mat3> cell_axes(const Vec3& angles) {
  Vec3 cosine;
  for (int a = 0; a < 3; ++a) {
    if (!(angles[a] >= 0 && angles[a] < 180)) return std::nullopt;
    // Some writers leave the angles zero.
    if (angles[a] != 0 && angles[a] != 90) cosine[a] = std::cos(angles[a] * std::numbers::pi / 180);
  }
  const double sin_gamma = std::sqrt(1 - cosine.z * cosine.z);
  const double c_y = (cosine.x - cosine.y * cosine.z) / sin_gamma;
  const double c_z = std::sqrt(1 - cosine.y * cosine.y - c_y * c_y);
  if (!(sin_gamma * c_z > 0.05)) return std::nullopt;
  return Mat3{{1, 0, 0}, {cosine.z, sin_gamma, 0}, {cosine.y, c_y, c_z}};
}

/// The matrix that takes a voxel's index to its offset in Å.
Mat3 voxel_steps(const InputFile& file, const MapFile& map) {
  if (!is_voxel_size(map.voxel.x) || !is_voxel_size(map.voxel.y) || !is_voxel_size(map.voxel.z)) {
    file.fail("the cell in its header gives voxels of " + dimensions(map.voxel) +
              " A; give the real size with " + option("voxel_size"));
  }
  const std::optional<Mat3> axes = cell_axes(map.angles);
  if (!axes) file.fail("the angles in its header, " + dimensions(map.angles) + ", make no cell");
  return transpose(Mat3{axes->x * map.voxel.x, axes->y * map.voxel.y, axes->z * map.voxel.z});
}

/// Headers are rounded, so voxels count as cubic if that moves none by a twentieth of its size.
bool is_cubic(const Mat3& steps, const Int3& shape) {
  const Mat3 edges = transpose(steps);
  double drift = 0;
  for (int a = 0; a < 3; ++a) drift += length(edges[a] / steps.x.x - identity_matrix[a]) * shape[a];
  return drift < 0.05;
}

Mat3 inverse(const Mat3& m) {
  const double determinant = dot(m.x, cross(m.y, m.z));
  return transpose(Mat3{cross(m.y, m.z) / determinant, cross(m.z, m.x) / determinant,
                        cross(m.x, m.y) / determinant});
}

/// The first and last points, counted from `anchor`, of the cubic lattice that the map covers.
std::pair<Vec3, Vec3> covered_points(const Int3& shape, const Int3& anchor, const Mat3& steps,
                                     double spacing) {
  Vec3 low;
  Vec3 high;
  for_each_point(Int3{2, 2, 2}, [&](const Int3& side) {
    const Int3 corner{side.x * (shape.x - 1), side.y * (shape.y - 1), side.z * (shape.z - 1)};
    const Vec3 offset = steps * to_vec3(corner - anchor) / spacing;
    low = min_each(low, offset);
    high = max_each(high, offset);
  });
  for (int a = 0; a < 3; ++a) {
    low[a] = std::ceil(low[a] - 1e-3);
    high[a] = std::floor(high[a] + 1e-3);
  }
  return {low, high};
}

/// The new lattice runs through the highest voxel, so that the maximum, which cutoffs are
/// fractions of, keeps its value and its place.
Map make_cubic(const InputFile& file, MapFile map, const Mat3& steps, const Vec3& origin) {
  const double spacing = std::min({map.voxel.x, map.voxel.y, map.voxel.z});
  const auto& values = map.grid.values;
  const Int3 peak = map.grid.point(std::max_element(values.begin(), values.end()) - values.begin());
  const auto [first, last] = covered_points(map.grid.shape, peak, steps, spacing);
  const Vec3 low = first;  // clang 14 cannot capture a structured binding.
  const Vec3 shape = last - low + Vec3{1, 1, 1};
  const double growth = shape.x * shape.y * shape.z / static_cast<double>(values.size());
  if (!within_limits(shape) || growth > 200) {
    file.fail("its voxels, " + dimensions(map.voxel) +
              " A, are too unequal to be made cubic; give the real size with " +
              option("voxel_size"));
  }
  Map cubic{allocate(file, shape), {origin + steps * to_vec3(peak) + low * spacing, spacing}};
  const Patch<float> source{-peak, std::move(map.grid)};
  const Mat3 to_index = inverse(steps);
  for_each_point(cubic.grid.shape, [&](const Int3& t) {
    const Vec3 index = to_index * ((low + to_vec3(t)) * spacing);
    cubic.grid[t] = static_cast<float>(interpolate(source, index));
  });
  return cubic;
}

}  // namespace

Grid<float> allocate_voxels(const InputFile& file, const Vec3& shape, double bytes_per_voxel,
                            double header_bytes) {
  const std::string claim = "its header claims " + dimensions(shape) + " voxels";
  if (std::min({shape.x, shape.y, shape.z}) < 1) file.fail(claim);
  if (!within_limits(shape)) file.fail(claim + "; the limit is 4e9, and 65535 along an axis");
  if (header_bytes + shape.x * shape.y * shape.z * bytes_per_voxel > file.most_bytes()) {
    file.fail(claim + ", more than the file holds; it is cut off or damaged");
  }
  return allocate(file, shape);
}

MapFile read_map_file(InputFile& file, const Log& log) {
  file.expect({Content::mrc, Content::xplor}, "a map (MRC, CCP4 or XPLOR)");
  MapFile map = file.content() == Content::mrc ? read_mrc(file, log) : read_xplor(file);
  const auto bad = std::count_if(map.grid.values.begin(), map.grid.values.end(),
                                 [](float value) { return !std::isfinite(value); });
  if (bad > 0) {
    file.fail("it has NaN or infinity in " + std::to_string(bad) +
              " of its voxels; set those to 0");
  }
  return map;
}

namespace {

/// Warns of what a header may say, but seldom means.
void question_header(const InputFile& file, const MapFile& map, bool is_size_given,
                     const Log& log) {
  const Int3& shape = map.grid.shape;
  if (!is_size_given && map.voxel == Vec3{1, 1, 1}) {
    warn(log, file.name() +
                  ": its header gives voxels of exactly 1 A, which many programs write when they "
                  "do not know; give the real size, even if it is 1, with " +
                  option("voxel_size"));
  }
  if (std::min({shape.x, shape.y, shape.z}) == 1) {
    warn(log, file.name() +
                  " is one voxel thick: it is a single image, such as a micrograph or a "
                  "class average, and no volume");
  }
}

Map read_cubic_map(InputFile file, std::optional<double> voxel_size, const Log& log) {
  if (voxel_size && !is_voxel_size(*voxel_size)) {
    throw Error(option("voxel_size") + " must be from 0.001 to 10000 A, not " + brief(*voxel_size));
  }
  MapFile map = read_map_file(file, log);
  if (voxel_size) map.voxel = {*voxel_size, *voxel_size, *voxel_size};
  const Mat3 steps = voxel_steps(file, map);
  const Vec3 origin = map.origin != Vec3{} ? map.origin : steps * map.start;
  if (!(length(origin) <= farthest_origin)) {
    file.fail("the origin in its header is not a place within 1e6 A of zero");
  }
  question_header(file, map, voxel_size.has_value(), log);
  if (is_cubic(steps, map.grid.shape)) {
    return {std::move(map.grid), {origin, map.voxel.x}, map.origin == Vec3{}};
  }
  const std::string before = dimensions(map.voxel) + " A at angles of " + dimensions(map.angles);
  Map cubic = make_cubic(file, std::move(map), steps, origin);
  inform(log, file.name() + ": voxels of " + before + " were resampled to cubes of " +
                  brief(cubic.lattice.spacing) + " A");
  return cubic;
}

}  // namespace
}  // namespace detail

Map read_map(const std::filesystem::path& path, std::optional<double> voxel_size, const Log& log) {
  return detail::read_cubic_map(detail::InputFile(path), voxel_size, log);
}

Map read_map(const FileContent& file, std::optional<double> voxel_size, const Log& log) {
  return detail::read_cubic_map(detail::InputFile(file), voxel_size, log);
}

}  // namespace sixdock
