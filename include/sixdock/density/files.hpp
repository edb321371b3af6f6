// The result files of a density fit, laid out as PowerFit's are.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "sixdock/density/result.hpp"
#include "sixdock/detail/staging.hpp"
#include "sixdock/detail/table.hpp"
#include "sixdock/detail/text.hpp"
#include "sixdock/structure.hpp"

namespace sixdock {
namespace detail {

inline Table solutions_table(const std::vector<Solution>& solutions) {
  Table table{{"#rank", "cc", "Fish-z", "rel-z", "x", "y", "z", "a11", "a12", "a13", "a21", "a22",
               "a23", "a31", "a32", "a33"},
              "",
              {-6, 6, 6, 6, 8, 8, 8, 6, 6, 6, 6, 6, 6, 6, 6, 6}};
  table.heading = aligned_line(table.names, table.widths);
  table.names[0] = "rank";
  for (const Solution& s : solutions) {
    Row row{std::to_string(table.rows.size() + 1)};
    const Vec3 scores{s.cc, s.fish_z, s.rel_z};
    for (const Vec3& three : {scores, s.position, s.rotation.x, s.rotation.y, s.rotation.z}) {
      for (int i = 0; i < 3; ++i) row.push_back(fixed_text(three[i], 3));
    }
    table.rows.push_back(row);
  }
  return table;
}

/// Such as fit_12.pdb or fit_3.cif.
inline bool is_fit_name(const std::string& name) {
  const std::size_t end = name.find_first_not_of("0123456789", 4);
  if (!name.starts_with("fit_") || end == 4 || end == std::string::npos) return false;
  return name.substr(end) == ".pdb" || name.substr(end) == ".cif";
}

inline void set_aside_other_fits(StagedFiles& files, const std::set<std::string>& written) {
  std::error_code unlisted;  // A folder that can be written but not read shows no fits.
  for (const auto& entry : std::filesystem::directory_iterator(files.directory(), unlisted)) {
    const std::string name = entry.path().filename().string();
    if (is_fit_name(name) && !written.contains(name)) files.set_aside(name);
  }
}

}  // namespace detail

/// The text of solutions.out. With no delimiter, columns have a fixed width.
inline std::string solutions_text(const std::vector<Solution>& solutions,
                                  const std::string& delimiter = "") {
  return detail::table_text(detail::solutions_table(solutions), delimiter);
}

/// Writes solutions.out, lcc.mrc and the model at its best `fits` placements, as fit_N.pdb or,
/// where that format can't hold it, fit_N.cif. Other files so named get the prefix old_. With no
/// delimiter, columns have a fixed width. If a file can't be written, earlier results stay as they
/// were.
inline void write_results(const std::filesystem::path& directory, const DensityResult& result,
                          const Structure& model, int fits = 10, const std::string& delimiter = "",
                          bool with_lcc = true) {
  if (fits < 0) throw Error("the number of fits (-n) must not be negative");
  detail::StagedFiles files(directory);
  files.add_text("solutions.out", solutions_text(result.solutions, delimiter));
  if (with_lcc) write_mrc(files.add("lcc.mrc"), result.lcc.grid, result.lcc.lattice);
  std::set<std::string> written;
  for (int i = 0; i < fits && i < std::ssize(result.solutions); ++i) {
    const Structure fit = moved(model, result.solutions[i].motion);
    const std::string name =
        "fit_" + std::to_string(i + 1) + (fits_pdb_format(fit) ? ".pdb" : ".cif");
    write_structure(files.add(name), fit);
    written.insert(name);
  }
  detail::set_aside_other_fits(files, written);
  files.commit();
}

}  // namespace sixdock
