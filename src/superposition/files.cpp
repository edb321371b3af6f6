// The result files of one map's fit into another.
#include <cmath>
#include <string>
#include <vector>

#include "sixdock/csv.hpp"
#include "sixdock/detail/text.hpp"
#include "sixdock/fit/superposition.hpp"
#include "sixdock/result_files.hpp"

namespace sixdock {

void add_results(ResultFiles& files, const Superposition& result, const Map& map, const Map& model,
                 int fits, const std::string& delimiter) {
  using detail::fixed_text;
  // Rounded down, so that it does not read as surer than it is.
  const double probability = std::floor(result.confidence.probability * 1e4) / 1e4;
  std::vector<std::vector<std::string>> rows;
  for (const auto& [transform, cc, llg] : result.placements) {
    const std::string rank = std::to_string(rows.size() + 1);
    if (std::ssize(rows) < fits) {
      write_map(files.stage() / ("fit_" + rank + ".mrc"), transformed(model, transform, map),
                MapFormat::mrc);
    }
    std::vector<std::string> row{rank, rows.empty() ? fixed_text(probability, 4) : "",
                                 fixed_text(llg, 1), fixed_text(cc, 3)};
    for (int a = 0; a < 3; ++a) {
      for (int b = 0; b < 3; ++b) row.push_back(fixed_text(transform.rotation[a][b], 6));
      row.push_back(fixed_text(transform.shift[a], 3));
    }
    rows.push_back(row);
  }
  files.add_text("transforms.csv",
                 csv_text({"rank", "probability", "llg", "cc", "a11", "a12", "a13", "x", "a21",
                           "a22", "a23", "y", "a31", "a32", "a33", "z"},
                          rows, delimiter));
}

}  // namespace sixdock
