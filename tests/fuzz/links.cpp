// The cross-link tables of search engines.
#include "fuzz.hpp"
#include "sixdock/links/restraints.hpp"

void sixdock::fuzz::parse(std::string_view bytes) {
  const links::MappingOptions options{{{"A", "A", 0, 0}, {"B", "B", 1, 5}, {"Rpb2", "C", 1, -5}}};
  require(!links::restraints(links::read_table(file_with(bytes)), {}, {options}).text.empty());
}
