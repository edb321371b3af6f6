// The rows of tables, packed. A search of a whole proteome gives millions, and few concern a job.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <unordered_map>

#include "sixdock/links/rows.hpp"

namespace sixdock::links {

class RowStore {
 public:
  RowStore() = default;
  RowStore(const RowStore&) = delete;
  RowStore& operator=(const RowStore&) = delete;

  void add(const LinkRow& row);

  std::size_t size() const { return rows_.size(); }
  /// Only after the last row has been added.
  LinkRow row(std::size_t index) const;
  /// The rows with an end that passes, given one of its proteins and its peptide.
  std::vector<LinkRow> select(
      const std::function<bool(const std::string&, std::string_view)>& passes) const;

  const std::deque<std::string>& proteins() const { return proteins_; }
  /// The length of all the peptides together.
  std::size_t peptide_letters() const { return peptide_letters_; }

 private:
  struct Site {
    std::uint32_t protein = 0;
    std::optional<detail::ResidueNumber> residue;
  };
  struct End {
    std::uint32_t first_site = 0;
    std::uint32_t sites = 0;
    int in_peptide = 0;
    bool may_count_in_peptide = false;
  };
  struct Row {
    std::string texts;  ///< A line each for the peptides, the atoms, the linker, score and FDR.
    std::string_view left_out;
    double bound = 0;
    std::array<End, 2> ends;
    std::uint32_t source = 0;
    std::uint32_t line = 0;
    bool has_lower_rank = false;
  };

  std::uint32_t index_of(const std::string& protein);

  std::vector<std::shared_ptr<const TableSource>> sources_;
  std::deque<Row> rows_;
  std::deque<Site> sites_;
  std::deque<std::string> proteins_;
  std::unordered_map<std::string_view, std::uint32_t> protein_indices_;
  std::size_t peptide_letters_ = 0;
};

}  // namespace sixdock::links
