// The result files of a screen.
#include <array>
#include <charconv>

#include "sixdock/csv.hpp"
#include "sixdock/detail/text.hpp"
#include "sixdock/fit/screen.hpp"

namespace sixdock {
namespace {

std::string e_value_cell(const std::optional<double>& value) {
  if (!value) return "";
  std::array<char, 32> text{};
  char* const first = text.data();
  return {first,
          std::to_chars(first, first + text.size(), *value, std::chars_format::scientific, 1).ptr};
}

}  // namespace

void add_screen(ResultFiles& files, const ScreenResult& result, const std::string& delimiter) {
  using detail::fixed_text;
  using Cells = std::vector<std::string>;
  const Cells names{"rank", "model", "rel-z", "cc",  "gap", "copies", "atoms",
                    "x",    "y",     "z",     "a11", "a12", "a13",    "a21",
                    "a22",  "a23",   "a31",   "a32", "a33", "error"};
  std::vector<Cells> lines;
  std::vector<Cells> verdicts;  // A file of their own, since programs rely on screen.csv's columns.
  std::vector<Cells> matches;
  for (const ScreenRow& row : result.rows) {
    Cells line{"", row.model};
    if (row.fit) {
      const Solution& best = row.fit->best;
      const Confidence& confidence = row.fit->confidence;
      const std::string rank = line[0] = std::to_string(lines.size() + 1);
      verdicts.push_back({rank, row.model, confidence.is_sure ? "yes" : "no",
                          fixed_text(confidence.share_in_density, 2), row.fit->misfits,
                          fixed_text(best.llg, 1),
                          row.fit->is_coarse ? "" : fixed_text(confidence.probability, 4)});
      matches.push_back({rank, row.model, row.is_match ? "yes" : "no", e_value_cell(row.e_value),
                         row.fit->is_coarse ? "glance" : "fit"});
      line.insert(line.end(),
                  {fixed_text(best.rel_z, 2), fixed_text(best.cc, 3), fixed_text(confidence.gap, 1),
                   std::to_string(confidence.copies), std::to_string(row.fit->atoms)});
      for (const Vec3& three : {best.position, best.rotation.x, best.rotation.y, best.rotation.z}) {
        for (int i = 0; i < 3; ++i) line.push_back(fixed_text(three[i], 3));
      }
    }
    line.resize(names.size());
    line.back() = row.error;
    lines.push_back(line);
  }
  files.add_text("screen.csv", csv_text(names, lines, delimiter));
  files.add_text("verdicts.csv",
                 csv_text({"rank", "model", "sure", "in_density", "misfits", "llg", "probability"},
                          verdicts, delimiter));
  files.add_text("matches.csv",
                 csv_text({"rank", "model", "match", "e_value", "stage"}, matches, delimiter));
}

void add_fit(ResultFiles& files, const std::string& stem, const Structure& model,
             const Solution& solution, bool as_mmcif) {
  const Structure placed =
      moved(model, motion_to(centre(model), solution.position, solution.rotation));
  const bool is_pdb = !as_mmcif && fits_pdb_format(placed);
  write_structure(files.stage() / (stem + (is_pdb ? ".pdb" : ".cif")), placed);
}

}  // namespace sixdock
