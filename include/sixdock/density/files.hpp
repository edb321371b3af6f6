// The result files of a density fit, laid out as PowerFit's are.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sixdock/density/result.hpp"
#include "sixdock/detail/table.hpp"
#include "sixdock/detail/text.hpp"
#include "sixdock/result_files.hpp"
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

}  // namespace detail

/// The text of solutions.out. With no delimiter, columns have a fixed width.
inline std::string solutions_text(const std::vector<Solution>& solutions,
                                  const std::string& delimiter = "") {
  return detail::table_text(detail::solutions_table(solutions), delimiter);
}

/// Adds solutions.out, lcc.mrc and the model at its best `fits` placements, as fit_N.pdb or, where
/// that format can't hold it, fit_N.cif. An earlier run's further fits are outdated. With no
/// delimiter, columns have a fixed width.
inline void add_results(ResultFiles& files, const DensityResult& result, const Structure& model,
                        int fits = 10, const std::string& delimiter = "", bool with_lcc = true,
                        bool as_mmcif = false) {
  if (fits < 0)
    throw Error("the number of fits (" + option("num", "-n") + ") must not be negative");
  files.add_text("solutions.out", solutions_text(result.solutions, delimiter));
  if (with_lcc && !result.lcc.grid.values.empty()) {  // A fit without a search has none.
    write_mrc(files.stage() / "lcc.mrc", result.lcc.grid, result.lcc.lattice);
  }
  for (int i = 0; i < fits && i < std::ssize(result.solutions); ++i) {
    const Structure fit = moved(model, result.solutions[i].motion);
    const std::string name =
        "fit_" + std::to_string(i + 1) + (!as_mmcif && fits_pdb_format(fit) ? ".pdb" : ".cif");
    write_structure(files.stage() / name, fit);
  }
  files.outdate(
      [](const std::string& name) { return detail::is_fit_name(name) || name == "lcc.mrc"; });
}

/// Writes those files, by the rules of ResultFiles.
inline void write_results(const std::filesystem::path& directory, const DensityResult& result,
                          const Structure& model, int fits = 10, const std::string& delimiter = "",
                          bool with_lcc = true) {
  write_together(directory, "powerfit", [&](ResultFiles& files) {
    add_results(files, result, model, fits, delimiter, with_lcc);
  });
}

}  // namespace sixdock
