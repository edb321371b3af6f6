// From a table of cross-links to the restraints between bodies.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sixdock/assessment.hpp"
#include "sixdock/links/mapping.hpp"
#include "sixdock/links/table.hpp"
#include "sixdock/restraints.hpp"

namespace sixdock::links {

struct RestraintOptions {
  MappingOptions mapping{};
  /// A body may be there several times, so a link that it cannot meet alone is kept.
  bool with_copies = false;
};

struct LinkRestraints {
  /// One has no pairs of atoms if it ends in a body without atoms.
  std::vector<Restraint> restraints;
  std::vector<std::string> links;  ///< Each with its proteins, linker, score and row.
  /// The restraints as a file: in DisVis's format, or in HADDOCK's if one is ambiguous.
  std::string text;
  std::string annotated_text;  ///< The same, with a comment that gives each one's link.
  Assessment assessment;       ///< Its headline says what has become of the table's rows.
};

/// The links between any two bodies, such as a receptor and its ligand. A body without atoms is
/// known only by the chains that the options name.
LinkRestraints restraints(const LinkTable& table, const std::vector<Structure>& bodies,
                          const RestraintOptions& options = {}, const Log& log = {});

/// Tells the two kinds of file apart, by their first lines. It is false for a restraints file, and
/// for a structure or a map.
bool may_be_link_table(const std::filesystem::path& path);
bool may_be_link_table(const FileContent& file);

/// Each protein chain as a structure of its own.
std::vector<Structure> split_by_chain(const Structure& structure);

}  // namespace sixdock::links
