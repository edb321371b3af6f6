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

/// Their indices: each is its number less 1.
std::optional<std::set<int>> restraints_in(std::string_view list) {
  std::set<int> indices;
  for (const std::string_view word : words(list == "none" ? "" : list, "+")) {
    const int number = parse<int>(word).value_or(0);
    if (number < 1) return {};
    indices.insert(number - 1);
  }
  return indices;
}

/// Reads the rest of the header, which has the restraints' numbers if some were skipped.
std::set<int> known_restraints(InputFile& file, int count) {
  constexpr std::string_view key = "# numbers:";
  const std::string_view line = next_line(file);
  if (!line.starts_with('#')) file.fail_in_line("expected the names of the columns");
  if (line.starts_with(key)) {
    const auto listed = restraints_in(trim(line.substr(key.size())));
    if (listed && std::ssize(*listed) == count) return *listed;
    file.fail_in_line("expected the number of each restraint");
  }
  std::set<int> all;
  for (int i = 0; i < count; ++i) all.insert(all.end(), i);
  return all;
}

SetInFile next_set(InputFile& file, const std::set<int>& known) {
  std::string_view line = next_line(file);
  while (line.starts_with('#')) line = next_line(file);
  const auto fail = [&] { file.fail_in_line("expected a size, a count and that many restraints"); };
  const auto fields = words(line);
  const auto count = fields.size() == 3 ? parse<double>(fields[1]) : std::nullopt;
  if (!count || !(*count >= 0 && *count < 1e30)) fail();
  const auto members = restraints_in(fields[2]);
  const auto is_known = [&](int i) { return known.contains(i); };
  if (!members || !std::ranges::all_of(*members, is_known) ||
      parse<std::size_t>(fields[0]) != members->size()) {
    fail();
  }
  return {static_cast<WeightSum>(std::round(*count * RotationSet::weight_unit)), *members};
}

}  // namespace

std::map<int, double> complexes_without(const std::filesystem::path& exact_sets,
                                        const std::set<int>& dropped) {
  InputFile file(exact_sets);
  file.expect({Content::text}, "the exact_sets.out of disvis --sets");
  const int restraints = header_number(file, "# restraints:");
  const int complete_from = header_number(file, "# complete from size:");
  const int sets = header_number(file, "# sets:");
  const std::set<int> known = known_restraints(file, restraints);
  for (const int i : dropped) {
    if (known.contains(i)) continue;
    const int last = known.empty() ? 0 : *known.rbegin() + 1;
    if (i >= 0 && i < last) file.fail("restraint " + std::to_string(i + 1) + " was skipped");
    file.fail("its restraints are numbered from 1 to " + std::to_string(last));
  }
  std::vector<WeightSum> count(restraints - dropped.size() + 1);
  for (int s = 0; s < sets; ++s) {
    SetInFile set = next_set(file, known);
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
