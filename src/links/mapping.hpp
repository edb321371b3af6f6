// Where the ends of a table's links are in the structures.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "links/copies.hpp"
#include "structure/atom_index.hpp"

namespace sixdock::links {

/// An atom at which a link may end.
struct Anchor {
  std::string protein;
  int body = 0;
  std::string chain;
  detail::ResidueNumber number;
  std::string atom_name;
  // These two are empty if its body has no structure.
  const Atom* atom = nullptr;
  detail::Residue residue{};
  double slack = 0;  ///< Å to add to the bound, because the end has moved.

  /// Such as "A 27 CA".
  std::string text() const { return chain + " " + detail::residue_text(number) + " " + atom_name; }
};

using Anchors = std::vector<Anchor>;

/// Either both ends have anchors, or it says why not.
struct MappedLink {
  std::array<Anchors, 2> ends;
  std::string left_out;
  const Link* link = nullptr;  ///< It lasts as long as the mapping.
};

/// The table and the bodies must outlive it. A body without atoms is known only by the chains that
/// the user names.
class Mapping {
 public:
  /// Says what it has found. A row that cannot be read is an error if it is about these proteins.
  Mapping(const LinkTable& table, std::span<const Structure> bodies, MappingOptions options,
          const Log& log);
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;

  /// Those whose proteins are in the bodies, in the table's order.
  const std::vector<MappedLink>& links() const { return mapped_; }
  /// Of all the table's other rows.
  const Account& account() const { return account_; }
  /// The anchors of every residue of the end's protein that is of the same kind as its own.
  std::vector<Anchors> ends_like(const RowEnd& end) const;

  /// By the table's names.
  std::set<std::string> proteins_in(int body) const;
  /// Whether two bodies hold the same parts of the same proteins.
  bool are_copies(int body, int other) const;

 private:
  /// The rows that are links between placed proteins. The others stay in the account.
  std::vector<LinkRow> placed_among(std::vector<LinkRow> rows);
  void check_faulty_rows(const Log& log) const;
  void warn_of_residues(const Log& log) const;
  bool is_placed(const RowEnd& end) const;
  std::vector<detail::ResidueNumber> places_of(const RowEnd& end, const ProteinSite& site) const;
  /// If there are none, it says why.
  Anchors anchors_of(const RowEnd& end, int max_move, std::string& why_none) const;

  const LinkTable& table_;
  MappingOptions options_;
  std::vector<Chain> chains_;
  KnownProteins proteins_;
  Copies copies_;
  Account account_;
  std::vector<Link> links_;
  std::vector<MappedLink> mapped_;
};

}  // namespace sixdock::links
