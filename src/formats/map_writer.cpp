// Writing a map so that it lies where it did, whichever way a program places it.
#include <array>
#include <charconv>
#include <cmath>
#include <string>

#include "formats/map_file.hpp"
#include "formats/text.hpp"
#include "sixdock/detail/moments.hpp"
#include "sixdock/detail/resample.hpp"
#include "sixdock/map.hpp"

namespace sixdock {
namespace detail {
namespace {

Int3 nearest_start(const Lattice& lattice) {
  Int3 start;
  for (int a = 0; a < 3; ++a) {
    const double voxels = std::round(lattice.origin[a] / lattice.spacing);
    if (!(std::abs(voxels) < 9e6)) throw Error("the map's origin is too far from zero; write MRC");
    start[a] = static_cast<int>(voxels);
  }
  return start;
}

/// On the nearest lattice that has a point at zero.
Grid<float> aligned(const Map& map, const Int3& start, const Log& log) {
  const Vec3 shift = to_vec3(start) - map.lattice.origin / map.lattice.spacing;
  if (length(shift) < 1e-3) return map.grid;
  warn(log, "the file places the map by whole voxels, so it was interpolated by " +
                with_decimals(length(shift), 2) + " of a voxel to keep its place");
  const Patch<float> old{{}, map.grid};
  Grid<float> grid(map.grid.shape);
  for_each_point(grid.shape, [&](const Int3& t) {
    grid[t] = static_cast<float>(interpolate(old, to_vec3(t) + shift));
  });
  return grid;
}

void append(std::string& text, std::string_view field, std::size_t width) {
  text.append(width - std::min(width, field.size()), ' ').append(field);
}

/// Fortran's E12.5
void append(std::string& text, double value) {
  std::array<char, 16> buffer{};
  const char* const end = std::to_chars(buffer.data(), buffer.data() + buffer.size(), value,
                                        std::chars_format::scientific, 5)
                              .ptr;
  append(text, upper({buffer.data(), end}), 12);
}

std::string xplor_text(const Grid<float>& grid, const Int3& start, double spacing) {
  std::string text = "\n       1 !NTITLE\n REMARKS written by sixdock\n";
  for (int a = 0; a < 3; ++a) {
    for (const int n : {grid.shape[a], start[a], start[a] + grid.shape[a] - 1}) {
      append(text, std::to_string(n), 8);
    }
  }
  text += '\n';
  for (int a = 0; a < 6; ++a) append(text, a < 3 ? grid.shape[a] * spacing : 90);
  text += "\nZYX\n";
  const std::size_t section = grid.index({0, 0, 1});
  for (int z = 0; z < grid.shape.z; ++z) {
    append(text, std::to_string(z) + '\n', 9);
    for (std::size_t i = 0; i < section; ++i) {
      append(text, grid.values[z * section + i]);
      if (i % 6 == 5 || i + 1 == section) text += '\n';
    }
  }
  const Moments all = moments({grid.values.begin(), grid.values.end()});
  text += "   -9999\n";
  append(text, all.mean);
  append(text, all.deviation);
  return text + '\n';
}

}  // namespace
}  // namespace detail

void write_map(const std::filesystem::path& path, const Map& map, MapFormat format,
               const Log& log) {
  using namespace detail;
  if (format == MapFormat::mrc && !map.is_placed_by_index) {
    return write_mrc(path, map.grid, map.lattice);
  }
  const Int3 start = nearest_start(map.lattice);
  const Grid<float> grid = aligned(map, start, log);
  if (format != MapFormat::xplor) return write_ccp4(path, grid, start, map.lattice.spacing);
  write_file(path, {xplor_text(grid, start, map.lattice.spacing)});
}

}  // namespace sixdock
