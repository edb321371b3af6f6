// Links as restraints, and as the text of a restraints file.
#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "links/mapping.hpp"

namespace sixdock::links {

/// The pairs of anchors by which a link can join two bodies. Each has the lower body first.
using Ways = std::vector<std::pair<Anchor, Anchor>>;

/// Those that keep the row's order come first. With copies, both ends may be in one body.
Ways ways_between_bodies(const MappedLink& link, bool with_copies = false);

/// Whether one body's structure meets it alone, so that it says nothing of any other.
bool holds_within_a_body(const MappedLink& link);

using WayKey = std::tuple<int, std::string, int, std::string>;

class RestraintList {
 public:
  explicit RestraintList(double min_distance) : min_distance_(min_distance) {}

  /// False if it joins the same atoms as an earlier link. The tighter bound then holds.
  bool add(const Link& link, const Ways& ways);
  std::size_t size() const { return entries_.size(); }
  /// The notes of the links, in order.
  std::vector<std::string> notes() const;

  /// `bodies` has the structure of each body that an anchor names.
  std::vector<Restraint> restraints(const std::vector<const Structure*>& bodies) const;

  /// In DisVis's format, or in HADDOCK's if some restraint is ambiguous. With notes, a comment
  /// before each restraint says which link it is.
  std::string text(bool with_notes) const;

 private:
  struct Entry {
    Ways ways;
    double bound = 0;
    std::string note;
  };

  double min_distance_;
  std::vector<Entry> entries_;
  std::map<std::set<WayKey>, std::size_t> indices_;
};

}  // namespace sixdock::links
