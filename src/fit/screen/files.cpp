// The result files of a screen.
#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "fit/pose.hpp"
#include "sixdock/csv.hpp"
#include "sixdock/detail/table.hpp"
#include "sixdock/fit/screen.hpp"

namespace sixdock {
namespace {

std::string two_digits(double value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value,
                                     std::chars_format::scientific, 1)
                           .ptr};
}

}  // namespace

void add_screen(ResultFiles& files, std::vector<ScreenRow> rows, const std::string& delimiter) {
  using namespace fitting;
  std::ranges::stable_sort(rows, std::greater{}, [](const ScreenRow& row) {
    return row.fit ? row.fit->best.rel_z : -INFINITY;
  });
  const Row names{"rank", "model", "rel-z", "cc",  "gap", "copies", "atoms", "x",   "y",   "z",
                  "a11",  "a12",   "a13",   "a21", "a22", "a23",    "a31",   "a32", "a33", "error"};
  std::vector<Row> lines;
  std::vector<Row> verdicts;  // A file of their own, since programs rely on screen.csv's columns.
  std::vector<Row> matches;
  for (const auto& [model, fit, error, e_value, is_match] : rows) {
    Row line{fit ? std::to_string(lines.size() + 1) : "", model};
    if (fit) {
      verdicts.push_back({line[0], line[1], fit->confidence.is_sure ? "yes" : "no",
                          fixed_text(fit->confidence.share_in_density, 2), fit->misfits});
      matches.push_back({line[0], line[1], is_match ? "yes" : "no",
                         e_value ? two_digits(*e_value) : "", fit->is_coarse ? "glance" : "fit"});
      const Solution& best = fit->best;
      line.insert(line.end(), {fixed_text(best.rel_z, 2), fixed_text(best.cc, 3),
                               fixed_text(fit->confidence.gap, 1)});
      line.insert(line.end(), {std::to_string(fit->confidence.copies), std::to_string(fit->atoms)});
      for (const Vec3& three : {best.position, best.rotation.x, best.rotation.y, best.rotation.z}) {
        for (int i = 0; i < 3; ++i) line.push_back(fixed_text(three[i], 3));
      }
    }
    line.resize(names.size());
    line.back() = error;
    lines.push_back(line);
  }
  files.add_text("screen.csv", csv_text(names, lines, delimiter));
  files.add_text("verdicts.csv",
                 csv_text({"rank", "model", "sure", "in_density", "misfits"}, verdicts, delimiter));
  files.add_text("matches.csv",
                 csv_text({"rank", "model", "match", "e_value", "stage"}, matches, delimiter));
}

void add_fit(ResultFiles& files, const std::string& stem, const Structure& model,
             const Solution& solution, bool as_mmcif) {
  const Motion motion = motion_to(centre(model), solution.position, solution.rotation);
  const Structure placed = moved(model, motion);
  write_structure(files.stage() / (stem + (!as_mmcif && fits_pdb_format(placed) ? ".pdb" : ".cif")),
                  placed);
}

void write_screen(const std::filesystem::path& directory, std::vector<ScreenRow> rows,
                  const std::string& delimiter) {
  write_together(directory, "screen",
                 [&](ResultFiles& files) { add_screen(files, std::move(rows), delimiter); });
}

void write_fit(const std::filesystem::path& directory, const std::string& stem,
               const Structure& model, const Solution& solution) {
  write_together(directory, "screen",
                 [&](ResultFiles& files) { add_fit(files, stem, model, solution); });
}

}  // namespace sixdock
