// MRC/CCP4 and XPLOR maps, in each form that programs save them and each way that they break.
#include <cmath>
#include <numbers>
#include <numeric>

#include "formats/samples.hpp"

using namespace sixdock;
using namespace sixdock::testing;

namespace {

/// No two voxels are alike, nor any two axes.
Grid<float> numbered(float first = -20) {
  Grid<float> grid({5, 3, 4});
  std::iota(grid.values.begin(), grid.values.end(), first);
  return grid;
}

Map read(const std::string& bytes, std::optional<double> voxel_size = {}, const Log& log = {}) {
  return read_map(File(bytes), voxel_size, log);
}

template <class T>
std::string with_word(int word, T value) {
  std::string file = MrcForm().file(numbered());
  MrcForm().put(file, word, value);
  return file;
}

}  // namespace

TEST_CASE("an MRC file is read in any mode, byte order and axis order") {
  const MrcForm form{.mode = GENERATE(0, 1, 2, 6),
                     .big_endian = GENERATE(false, true),
                     .axes = GENERATE(from_range(axis_orders)),
                     .start = {-7, 2, 30}};
  const Grid<float> grid = numbered(form.mode == 6 ? 40000 : -20);
  const Map map = read(form.file(grid));
  CHECK(map.grid == grid);
  CHECK(map.lattice.spacing == 1.5);
  CHECK(map.lattice.origin == Vec3{-10.5, 3, 45});
}

TEST_CASE("half-precision voxels are read exactly") {
  const MrcForm form{.mode = 12, .big_endian = GENERATE(false, true)};
  Grid<float> bits({6, 1, 1});
  bits.values = {0x0000, 0x3C00, 0xC100, 0x7BFF, 0x0001, 0x3555};
  CHECK(read(form.file(bits)).grid.values ==
        std::vector<float>{0, 1, -2.5, 65504, 0x1p-24, 0.333251953125});
  bits.values[0] = GENERATE(0x7C00, 0xFE00);
  CHECK_THROWS_WITH(read(form.file(bits)), mentions("NaN or infinity"));
}

TEST_CASE("bytes are unsigned if the header shows it") {
  const MrcForm form{.mode = 0};
  std::string file = form.file(numbered(150));
  CHECK(read(file).grid == numbered(150 - 256));
  SECTION("by its range") {
    form.put(file, 21, 209.0F);
  }
  SECTION("by IMOD's stamp") {
    form.put(file, 39, 1146047817);
  }
  CHECK(read(file).grid == numbered(150));
}

TEST_CASE(
    "bytes that no header explains are read so that density is smooth and masks are positive") {
  const MrcForm form{.mode = 0};
  const auto two_levels = [](float outside, float inside) {
    Grid<float> mask({4, 4, 4});
    std::ranges::fill(mask.values, outside);
    std::fill_n(mask.values.begin() + 20, 20, inside);
    return mask;
  };
  for (const Grid<float>& meant : {numbered(100), numbered(-30), two_levels(0, 1),
                                   two_levels(0, 255), two_levels(0, 200), two_levels(-128, 127)}) {
    CHECK(read(form.file(meant)).grid == meant);
  }

  const auto by_imod = [&](const Grid<float>& stored) {
    std::string file = form.file(stored);
    form.put(file, 39, 1146047817);
    form.put(file, 40, 1);
    return read(file).grid;
  };
  CHECK(by_imod(numbered(100 - 128)) == numbered(100));
  CHECK(by_imod(two_levels(-128, -127)) == two_levels(0, 1));
  CHECK(by_imod(two_levels(0, 1)) == two_levels(0, 1));
}

TEST_CASE("a voxel of exactly 1 A and a single image are noticed") {
  const auto said_of = [](const Int3& shape, double voxel, std::optional<double> given = {}) {
    Transcript said;
    read_map(File(MrcForm{.voxel = {voxel, voxel, voxel}}.file(Grid<float>(shape))), given,
             said.log());
    return said;
  };
  CHECK_THAT(said_of({4, 5, 6}, 1).warnings, mentions("exactly 1 A") && mentions("voxel_size"));
  CHECK(said_of({4, 5, 6}, 1, 1).warnings.empty());
  CHECK(said_of({4, 5, 6}, 1.001).warnings.empty());
  CHECK_THAT(said_of({4, 5, 1}, 1.5).warnings, mentions("a single image"));
}

TEST_CASE("stamps, space groups, extended headers and gzip change nothing") {
  MrcForm form{.big_endian = GENERATE(false, true)};
  SECTION("a stamp that is zero, odd or wrong") {
    form.signature_and_stamp.replace(4, 2, 2, GENERATE('\0', '\x11', '\x41', '\x44'));
  }
  SECTION("no signature") {
    form.signature_and_stamp.assign(8, '\0');
  }
  SECTION("a space group") {
    form.space_group = GENERATE(0, 19, 401);
  }
  SECTION("an extended header") {
    form.extended_bytes = GENERATE(7, 160, 1'500'000);
  }
  SECTION("angles left zero") {
    form.angles = {};
  }
  CHECK(read(form.file(numbered())).grid == numbered());
  CHECK(read(gzipped(form.file(numbered()))).grid == numbered());

  // In two gzipped parts with padding after them, from memory and a byte at a time.
  const std::string plain = form.file(numbered());
  const std::string packed = gzipped(plain.substr(0, 99)) + gzipped(plain.substr(99)) + '\0';
  CHECK(read_map(FileContent("map", packed)).grid == numbered());
  std::size_t given = 0;
  const auto next_byte = [&] { return packed.substr(std::min(given++, packed.size()), 1); };
  CHECK(read_map(FileContent("map", next_byte, packed.size())).grid == numbered());
}

TEST_CASE("ORIGIN overrules NSTART, and is in the order x, y, z") {
  const MrcForm form{.axes = {3, 1, 2}, .start = {4, 5, 6}, .origin = {0, -12.25, 7}};
  CHECK(read(form.file(numbered())).lattice.origin == form.origin);
}

TEST_CASE("a voxel size that is given overrules the cell") {
  const double size = GENERATE(0.0, 1.5);
  const std::string file =
      MrcForm{.start = {1, 2, 3}, .voxel = {size, size, size}}.file(numbered());
  CHECK(read(file, 2).lattice.spacing == 2);
  CHECK(read(file, 2).lattice.origin == Vec3{2, 4, 6});
  CHECK_THROWS_WITH(read(file, GENERATE(0.0, -1.0, NAN)), mentions("voxel_size"));
  if (size == 0) CHECK_THROWS_WITH(read(file), mentions("voxel_size"));
}

TEST_CASE("skewed cells and unequal voxels become cubes, and density stays in its place") {
  const double gamma = GENERATE(90.0, 120.0);
  const MrcForm form{
      .axes = {2, 3, 1}, .start = {-3, 4, 1}, .voxel = {1, 1.25, 2}, .angles = {90, 90, gamma}};
  const double radians = gamma * std::numbers::pi / 180;
  const Vec3 b = Vec3{std::cos(radians), std::sin(radians), 0} * 1.25;
  const auto position = [&](const Int3& t) { return Vec3{1.0 * t.x, 0, 2.0 * t.z} + b * t.y; };
  const Vec3 middle = position(form.start + Int3{14, 11, 6});
  const auto bell = [&](const Vec3& p) { return std::exp(-dot(p - middle, p - middle) / 18); };
  Grid<float> grid({29, 23, 13});
  detail::for_each_point(grid.shape, [&](const Int3& t) {
    grid[t] = static_cast<float>(bell(position(form.start + t)));
  });

  Transcript said;
  const Map map = read(form.file(grid), {}, said.log());
  CHECK(map.lattice.spacing == 1);
  CHECK_THAT(said.notes, mentions("resampled to cubes of 1 A"));
  Vec3 moment;
  double mass = 0;
  detail::for_each_point(map.grid.shape, [&](const Int3& t) {
    moment = moment + map.lattice.position(t) * map.grid[t];
    mass += map.grid[t];
  });
  CHECK(length(moment / mass - middle) < 0.01);
  CHECK(mass == Approx(std::pow(18 * std::numbers::pi, 1.5)).epsilon(0.01));
}

TEST_CASE("an XPLOR map is read with any line end") {
  const std::string text = xplor_file(numbered(), {-7, 2, 30}, 1.5);
  for (const std::string& file : {text, replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"),
                                  "\xEF\xBB\xBF" + text, gzipped(text)}) {
    const Map map = read(file);
    CHECK(map.grid == numbered());
    CHECK(map.lattice.spacing == 1.5);
    CHECK(map.lattice.origin == Vec3{-10.5, 3, 45});
  }
}

TEST_CASE("a map that is written reads back the same") {
  const Folder folder;
  const Lattice lattice{{-3.5, 0, 100.25}, 1.25};
  Grid<std::int16_t> whole(numbered().shape);
  std::iota(whole.values.begin(), whole.values.end(), -20);
  write_mrc(folder.path() / "floats", numbered(), lattice);
  write_mrc(folder.path() / "integers", whole, lattice);
  for (const char* name : {"floats", "integers"}) {
    const Map map = read_map(folder.path() / name);
    CHECK(map.grid == numbered());
    CHECK(map.lattice.origin == lattice.origin);
    CHECK(map.lattice.spacing == lattice.spacing);
  }
  CHECK_THROWS_WITH(write_mrc("/dev/full", whole, lattice), mentions("No space left"));
}

TEST_CASE("a map that is cut off anywhere is refused") {
  const std::string mrc = MrcForm{.extended_bytes = 80}.file(numbered());
  const std::string xplor = xplor_file(numbered(), {}, 1);
  const std::string needed = xplor.substr(0, xplor.find("   -9999"));
  for (const std::string& whole : {mrc, gzipped(mrc), needed}) {
    for (std::size_t missing = 1; missing <= whole.size(); missing += 1 + missing / 8) {
      INFO(missing << " of " << whole.size() << " bytes are missing");
      CHECK_THROWS_AS(read(whole.substr(0, whole.size() - missing)), Error);
    }
    CHECK_THROWS_WITH(read(whole.substr(0, whole.size() - 5)), mentions("cut off"));
  }
}

TEST_CASE("a broken map is refused with its name and the cause") {
  std::string damaged = gzipped(MrcForm().file(numbered()));
  damaged[damaged.size() - 6] ^= 1;
  const std::string xplor = xplor_file(numbered(), {}, 1);
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "empty"},
      {gzipped(""), "empty"},
      {damaged, "damaged"},
      {atom_line(" CA  ALA A   1"), "this is a PDB file; check the order"},
      {"<html>Not found</html>\n", "expected a map"},
      {MrcForm().header({10000, 10000, 10000}), "claims 10000 x 10000 x 10000"},
      {MrcForm().header({1024, 1024, 1024}), "more than the file holds"},
      {gzipped(MrcForm().header({1024, 1024, 1024})), "more than the file holds"},
      {with_word(2, 0), "claims 5 x 0 x 4"},
      {with_word(4, 4), "mode is 4"},
      {with_word(11, NAN), "voxel_size"},
      {with_word(11, 1e-1F), "too unequal"},
      {with_word(14, 179.0F), "make no cell"},
      {with_word(17, 2), "MAPC"},
      {with_word(24, -4), "NSYMBT"},
      {with_word(50, INFINITY), "origin"},
      {with_word(260, NAN), "NaN or infinity in 1 of"},
      {replaced(xplor, "-2.00000E+01", "************"), "line 8: expected a number"},
      {replaced(xplor, "-2.00000E+01", "         NaN"), "NaN"},
      {replaced(xplor, "       4      64", "       2      64"), "not as long as the header says"},
      {replaced(xplor, "       4      64", "99999999      64"), "line 6: expected 9 whole"}};
  for (const auto& one : cases) {
    CHECK_THROWS_WITH(read(one.first), mentions("my dätä") && mentions(one.second));
  }
  const Folder folder;
  CHECK_THROWS_WITH(read_map(folder.path()), mentions("a folder"));
  CHECK_THROWS_WITH(read_map(folder.path() / "absent"), mentions("No such file"));
}

TEST_CASE("bytes beyond a map's voxels get a warning") {
  Transcript said;
  CHECK(read(MrcForm().file(numbered()) + "more", {}, said.log()).grid == numbered());
  CHECK_THAT(said.warnings, mentions("longer than its header says"));
}
