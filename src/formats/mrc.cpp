// MRC2014 and CCP4 maps: Cheng et al., J. Struct. Biol. 192:146 (2015).
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>

#include "formats/map_file.hpp"
#include "formats/mrc_bytes.hpp"
#include "formats/text.hpp"
#include "sixdock/map.hpp"

namespace sixdock {
namespace detail {
namespace {

using Words3 = Triple<std::int32_t>;

struct Header {
  Words3 shape;  ///< Columns, rows and sections, as is `start`.
  std::int32_t mode = 0;
  Words3 start;
  Words3 intervals;
  Triple<float> cell;
  Triple<float> angles;
  Words3 axes;  ///< Which of x, y and z, from 1, the columns, rows and sections run along.
  float min = 0;
  float max = 0;
  float mean = 0;
  std::int32_t space_group = 0;
  std::int32_t extended_bytes = 0;
  std::array<std::int32_t, 3> unused_a{};
  std::int32_t version = 0;
  std::array<std::int32_t, 10> unused_b{};
  std::int32_t imod_stamp = 0;
  std::int32_t imod_flags = 0;
  std::array<std::int32_t, 9> unused_c{};
  Triple<float> origin;
  std::array<char, 4> signature{};
  std::array<char, 4> machine_stamp{};
  float rms = 0;
  std::int32_t label_count = 0;
  std::array<char, 800> labels{};
};
static_assert(sizeof(Header) == 1024);

enum Mode { int8 = 0, int16 = 1, float32 = 2, uint16 = 6, float16 = 12 };

void swap_bytes(char* data, std::size_t size, std::size_t width) {
  for (std::size_t i = 0; i < size; i += width) std::reverse(data + i, data + i + width);
}

Header decode_header(std::string_view bytes, bool swapped) {
  std::array<char, sizeof(Header)> copy{};
  bytes.copy(copy.data(), copy.size());
  if (swapped) swap_bytes(copy.data(), copy.size(), 4);
  return std::bit_cast<Header>(copy);
}

/// Machine stamps cannot be trusted, but a small number is a huge one in the wrong byte order.
bool is_swapped(std::string_view bytes) {
  const auto largest = [](const Header& h) {
    return std::max<std::uint32_t>(
        {static_cast<std::uint32_t>(h.mode), static_cast<std::uint32_t>(h.shape.x),
         static_cast<std::uint32_t>(h.shape.y), static_cast<std::uint32_t>(h.shape.z)});
  };
  return largest(decode_header(bytes, true)) < largest(decode_header(bytes, false));
}

/// The axis, from 0, that the columns, rows and sections each run along.
Int3 axis_order(const InputFile& file, const Header& header) {
  const Words3& axes = header.axes;
  if (axes == Words3{}) return {0, 1, 2};
  const std::array given{axes.x, axes.y, axes.z};
  if (!std::is_permutation(given.begin(), given.end(), std::array{1, 2, 3}.begin())) {
    file.fail("MAPC, MAPR and MAPS in its header must be 1, 2 and 3 in some order");
  }
  return axes - Int3{1, 1, 1};
}

std::size_t voxel_bytes(const InputFile& file, int mode) {
  if (mode == int8) return 1;
  if (mode == int16 || mode == uint16 || mode == float16) return 2;
  if (mode == float32) return 4;
  file.fail("its mode is " + std::to_string(mode) + "; density has mode 0, 1, 2, 6 or 12");
}

ByteStorage byte_storage(const Header& header) {
  constexpr std::int32_t imod = 1146047817;
  if (header.imod_stamp == imod) {
    return (header.imod_flags & 1) == 0 ? ByteStorage::unsigned_bytes : ByteStorage::imod_signed;
  }
  const bool states_unsigned = header.min >= 0 && header.max > 127 && header.max <= 255;
  return states_unsigned ? ByteStorage::unsigned_bytes : ByteStorage::unknown;
}

float from_half(std::uint16_t bits) {
  const std::uint32_t sign = (bits & 0x8000U) << 16;
  const std::uint32_t rest = (bits & 0x7FFFU) << 13;
  if ((bits & 0x7C00U) == 0x7C00U) return std::bit_cast<float>(sign | rest | 0x7F800000U);
  return std::bit_cast<float>(sign | rest) * 0x1p112F;  // The exponents' biases differ by 112.
}

template <class Stored, class Convert = std::identity>
void decode(std::string_view row, float* out, std::size_t stride, Convert convert = {}) {
  for (std::size_t i = 0; i < row.size() / sizeof(Stored); ++i) {
    Stored value;
    std::memcpy(&value, row.data() + i * sizeof(Stored), sizeof(Stored));
    out[i * stride] = static_cast<float>(convert(value));
  }
}

void decode_row(const Header& header, std::string_view row, float* out, std::size_t stride) {
  switch (header.mode) {
    case float32:
      return decode<float>(row, out, stride);
    case int16:
      return decode<std::int16_t>(row, out, stride);
    case uint16:
      return decode<std::uint16_t>(row, out, stride);
    case float16:
      return decode<std::uint16_t>(row, out, stride, from_half);
    default:
      return decode<std::int8_t>(row, out, stride);
  }
}

std::string_view read_exactly(InputFile& file, std::size_t count) {
  const std::string_view bytes = file.read(count);
  if (bytes.size() < count) file.fail("the map is cut off; copy or download it again");
  return bytes;
}

void read_voxels(InputFile& file, const Header& header, bool swapped, Grid<float>& grid) {
  const Int3 axes = axis_order(file, header);
  const std::size_t width = voxel_bytes(file, header.mode);
  const Triple<std::size_t> strides{1, grid.index({0, 1, 0}), grid.index({0, 0, 1})};
  std::string turned;
  for (int section = 0; section < header.shape.z; ++section) {
    for (int row = 0; row < header.shape.y; ++row) {
      std::string_view bytes = read_exactly(file, width * header.shape.x);
      if (swapped) {
        turned = bytes;
        swap_bytes(turned.data(), turned.size(), width);
        bytes = turned;
      }
      float* first = &grid.values[section * strides[axes.z] + row * strides[axes.y]];
      decode_row(header, bytes, first, strides[axes.x]);
    }
  }
}

template <class T>
void set_statistics(Header& header, const std::vector<T>& values) {
  T min = values.front();
  T max = min;
  double sum = 0;
  for (const T value : values) {
    min = std::min(min, value);
    max = std::max(max, value);
    sum += value;
  }
  const double mean = sum / static_cast<double>(values.size());
  double squares = 0;
  for (const T value : values) squares += (value - mean) * (value - mean);
  header.min = min;
  header.max = max;
  header.mean = static_cast<float>(mean);
  header.rms = static_cast<float>(std::sqrt(squares / static_cast<double>(values.size())));
}

template <class T>
void write(const std::filesystem::path& path, const Grid<T>& grid, const Lattice& lattice,
           Mode mode, const Int3& start = {}) {
  if (grid.values.empty() || grid.values.size() != volume(grid.shape)) {
    throw Error("cannot write " + path.string() + ": the grid is empty or does not fit its shape");
  }
  Header header;
  header.shape = header.intervals = grid.shape;
  header.mode = mode;
  header.start = start;
  for (int a = 0; a < 3; ++a) {
    header.cell[a] = static_cast<float>(grid.shape[a] * lattice.spacing);
    header.origin[a] = static_cast<float>(lattice.origin[a]);
  }
  header.angles = {90, 90, 90};
  header.axes = {1, 2, 3};
  header.space_group = 1;
  header.version = 20140;
  header.signature = {'M', 'A', 'P', ' '};
  constexpr char stamp = std::endian::native == std::endian::little ? 0x44 : 0x11;
  header.machine_stamp = {stamp, stamp, 0, 0};
  set_statistics(header, grid.values);
  write_file(path,
             {{reinterpret_cast<const char*>(&header), sizeof header},
              {reinterpret_cast<const char*>(grid.values.data()), grid.values.size() * sizeof(T)}});
}

}  // namespace

bool is_mrc_header(std::string_view bytes) {
  const Header header = decode_header(bytes, is_swapped(bytes));
  const bool has_zeros = bytes.substr(0, 16).find('\0') != std::string_view::npos;
  if (has_zeros && bytes.size() > 212 && bytes.substr(208, 4) == "MAP ") return true;
  // Files from before 2000 have no signature.
  return bytes.size() >= 16 && std::min({header.shape.x, header.shape.y, header.shape.z}) > 0 &&
         header.mode >= 0 && header.mode <= 16;
}

MapFile read_mrc(InputFile& file, const Log& log) {
  const std::string_view bytes = read_exactly(file, sizeof(Header));
  const bool swapped = is_swapped(bytes);
  const Header header = decode_header(bytes, swapped);
  const Int3 axes = axis_order(file, header);
  MapFile map;
  Vec3 shape;
  for (int i = 0; i < 3; ++i) {
    shape[axes[i]] = header.shape[i];
    map.start[axes[i]] = header.start[i];
  }
  for (int a = 0; a < 3; ++a) {
    map.voxel[a] = header.cell[a] / (header.intervals[a] != 0 ? header.intervals[a] : shape[a]);
    map.angles[a] = header.angles[a];
    map.origin[a] = header.origin[a];
  }
  if (header.extended_bytes < 0) file.fail("NSYMBT in its header is negative");
  map.grid = allocate_voxels(file, shape, static_cast<double>(voxel_bytes(file, header.mode)),
                             double{sizeof header} + header.extended_bytes);
  constexpr int step = 1 << 20;
  for (int left = header.extended_bytes; left > 0; left -= step) {
    read_exactly(file, std::min(left, step));
  }
  read_voxels(file, header, swapped, map.grid);
  if (header.mode == int8 && restore_bytes(map.grid, byte_storage(header))) {
    inform(log, file.name() + ": its bytes are read as 0 to 255, since as signed ones they wrap");
  }
  if (file.finish() > 0) {
    warn(log, file.name() + " is longer than its header says; the rest was left out");
  }
  return map;
}

void write_ccp4(const std::filesystem::path& path, const Grid<float>& grid, const Int3& start,
                double spacing) {
  write(path, grid, {{}, spacing}, float32, start);
}

}  // namespace detail

void write_mrc(const std::filesystem::path& path, const Grid<float>& grid, const Lattice& lattice) {
  detail::write(path, grid, lattice, detail::float32);
}

void write_mrc(const std::filesystem::path& path, const Grid<std::int16_t>& grid,
               const Lattice& lattice) {
  detail::write(path, grid, lattice, detail::int16);
}

}  // namespace sixdock
