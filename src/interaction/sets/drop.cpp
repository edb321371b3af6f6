// Counting complexes again without some restraints, from exact_sets.out.
#include <algorithm>
#include <cmath>
#include <set>

#include "formats/files.hpp"
#include "formats/text.hpp"
#include "sixdock/interaction/findings.hpp"

namespace sixdock {
namespace {

using namespace detail;

std::string_view next_line(InputFile& file) {
  while (const auto line = file.read_line()) {
    if (!trim(*line).empty()) return trim(*line);
  }
  file.fail("it ends too soon; expected the whole exact_sets.out of disvis --sets");
}

int header_number(InputFile& file, const std::string& key) {
  const std::string_view line = next_line(file);
  const auto number = line.starts_with(key) ? parse<int>(line.substr(key.size())) : std::nullopt;
  if (number && *number >= 0 && *number <= 1 << 20) return *number;
  file.fail_in_line("expected " + in_quotes(key) + " and a number, as in an exact_sets.out");
}

struct SetInFile {
  WeightSum weight = 0;
  std::set<int> members;
};

SetInFile next_set(InputFile& file, int restraints) {
  std::string_view line = next_line(file);
  while (line.starts_with('#')) line = next_line(file);
  const auto fail = [&] { file.fail_in_line("expected a size, a count and that many restraints"); };
  const auto fields = words(line);
  const auto count = fields.size() == 3 ? parse<double>(fields[1]) : std::nullopt;
  if (!count || !(*count >= 0 && *count < 1e30)) fail();
  SetInFile set{static_cast<WeightSum>(std::round(*count * RotationSet::weight_unit))};
  for (const std::string_view word : words(fields[2] == "none" ? "" : fields[2], "+")) {
    const int number = parse<int>(word).value_or(0);
    if (number < 1 || number > restraints) fail();
    set.members.insert(number - 1);
  }
  if (parse<std::size_t>(fields[0]) != set.members.size()) fail();
  return set;
}

}  // namespace

std::map<int, double> complexes_without(const std::filesystem::path& exact_sets,
                                        const std::set<int>& dropped) {
  InputFile file(exact_sets);
  file.expect({Content::text}, "the exact_sets.out of disvis --sets");
  const int restraints = header_number(file, "# restraints:");
  const int complete_from = header_number(file, "# complete from size:");
  const int sets = header_number(file, "# sets:");
  if (!dropped.empty() && (*dropped.begin() < 0 || *dropped.rbegin() >= restraints)) {
    file.fail("its restraints are numbered from 1 to " + std::to_string(restraints));
  }
  std::vector<WeightSum> count(restraints - dropped.size() + 1);
  for (int s = 0; s < sets; ++s) {
    SetInFile set = next_set(file, restraints);
    for (const int i : dropped) set.members.erase(i);
    count[set.members.size()] += set.weight;
  }
  std::map<int, double> at_least;
  WeightSum sum = 0;
  for (int k = static_cast<int>(count.size()) - 1; k >= complete_from; --k) {
    sum += count[k];
    at_least[k] = static_cast<double>(sum) / RotationSet::weight_unit;
  }
  if (!at_least.empty()) return at_least;
  file.fail("it holds every set only from " + std::to_string(complete_from) +
            " restraints up; run disvis again without these");
}

}  // namespace sixdock
