// XPLOR/CNS maps in text form: titles, the extent, the cell, "ZYX", then numbered sections.
#include <algorithm>
#include <array>
#include <string>

#include "formats/map_file.hpp"
#include "formats/text.hpp"

namespace sixdock::detail {
namespace {

/// Fortran's columns leave no blank before a minus sign, so a sign also starts a number.
void parse_numbers(const InputFile& file, std::string_view line, std::vector<double>& numbers) {
  numbers.clear();
  while (!(line = trim(line)).empty()) {
    if (line.starts_with('+')) line.remove_prefix(1);
    double value = 0;
    const auto [end, error] = read_number(line.data(), line.data() + line.size(), value);
    if (error != std::errc{}) file.fail_in_line("expected a number, not " + in_quotes(line));
    numbers.push_back(value);
    line.remove_prefix(end - line.data());
  }
}

void read_numbers(InputFile& file, std::vector<double>& numbers) {
  for (int blank_lines = 0; blank_lines < 100; ++blank_lines) {
    const auto line = file.read_line();
    if (!line) break;
    parse_numbers(file, *line, numbers);
    if (!numbers.empty()) return;
  }
  file.fail("the map is cut off; copy or download it again");
}

/// The two lines before "ZYX". The count of titles is often wrong, so it is not used.
std::array<std::string, 2> read_extent_and_cell(InputFile& file) {
  constexpr std::size_t longest_header = 1'000'000;
  std::array<std::string, 2> last;
  std::size_t bytes = 0;
  while (const auto line = file.read_line()) {
    if (trim(*line) == "ZYX") return last;
    bytes += line->size() + 1;
    if (bytes > longest_header) break;
    if (!trim(*line).empty()) last = {last[1], std::string(*line)};
  }
  file.fail("its XPLOR header is cut off, or has no ZYX line");
}

void read_sections(InputFile& file, Grid<float>& grid) {
  const std::size_t section_size = grid.index({0, 0, 1});
  std::vector<double> numbers;
  auto out = grid.values.begin();
  for (int z = 0; z < grid.shape.z; ++z) {
    read_numbers(file, numbers);
    if (numbers.size() != 1) file.fail_in_line("expected the number of a section");
    for (std::size_t left = section_size; left > 0; left -= numbers.size()) {
      read_numbers(file, numbers);
      if (numbers.size() > left) file.fail_in_line("the section is not as long as the header says");
      for (const double value : numbers) *out++ = static_cast<float>(value);
    }
  }
}

}  // namespace

MapFile read_xplor(InputFile& file) {
  const auto lines = read_extent_and_cell(file);
  std::vector<double> extent;  // For each axis: the cell's intervals, the first and the last point.
  std::vector<double> cell;
  parse_numbers(file, lines[0], extent);
  parse_numbers(file, lines[1], cell);
  const auto is_whole = [](double n) { return std::isfinite(n) && n == std::round(n); };
  if (extent.size() != 9 || cell.size() != 6 ||
      !std::all_of(extent.begin(), extent.end(), is_whole)) {
    file.fail_in_line("expected 9 whole numbers and the cell's 6 in the two lines before ZYX");
  }
  MapFile map;
  Vec3 shape;
  for (int a = 0; a < 3; ++a) {
    const double* axis = &extent[std::size_t{3} * a];
    map.voxel[a] = axis[0] != 0 ? cell[a] / axis[0] : 0;
    map.angles[a] = cell[a + 3];
    map.start[a] = axis[1];
    shape[a] = axis[2] - axis[1] + 1;
  }
  map.grid = allocate_voxels(file, shape, 2, 0);
  read_sections(file, map.grid);
  // A file that stops within its last number would give a wrong one.
  if (!file.line_was_ended()) file.fail("the map is cut off; copy or download it again");
  file.finish();
  return map;
}

}  // namespace sixdock::detail
