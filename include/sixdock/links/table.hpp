// The rows of one or more tables of cross-links, filtered, and each with its bound.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "sixdock/error.hpp"
#include "sixdock/links/rows.hpp"

namespace sixdock::links {

/// The most that the field's guidelines accept.
inline constexpr double usual_max_fdr = 0.05;

struct TableOptions {
  double min_distance = 0;               ///< Å
  std::optional<double> max_distance{};  ///< Å, for a linker that has no bound of its own.
  /// In Å, by the name of a linker, or of a file or a sheet.
  std::map<std::string, double> linkers{};
  std::optional<double> min_score{};
  std::optional<double> max_score{};
  /// Without it, `usual_max_fdr` holds for the rows that have an FDR. 1 keeps every row.
  std::optional<double> max_fdr{};
  NamedColumns columns{};
  double usual_bound = 30;  ///< Å, where neither these options nor the row give one.
};

/// The rows that join the same residues.
struct Link {
  LinkRow row{};  ///< The first of those with the tightest bound.
  double bound = 0;
  std::vector<std::string> rows{};  ///< Where each is.
  std::size_t id = 0;               ///< The index of its first row, which is the same in any model.

  /// Such as "Rpb2 12", or "Rpb2 12 or Rpb3 40".
  std::string end_text(int side) const;
  /// One line with its proteins, linker, score and row.
  std::string note() const;
};

/// In the order of their first rows. Each row must have its bound.
std::vector<Link> distinct_links(std::vector<LinkRow> rows);

/// What has become of the rows.
struct Account {
  std::size_t rows = 0;
  std::size_t kept = 0;
  std::map<std::string, std::size_t> left_out{};  ///< By the reason.

  /// With no reason, the link's first row is kept and the others are repeats.
  void add(const Link& link, const std::string& reason);
  /// Such as "9 rows: 2 links kept; left out: 7 decoy".
  std::string text() const;
};

class RowStore;

struct LinkTable {
  std::string name;  ///< Of its files, for messages.
  double min_distance = 0;
  /// Also those that a filter drops, since they still show a sequence.
  std::shared_ptr<const RowStore> rows{};
  std::vector<LinkRow> faulty{};
  std::vector<FastaEntry> fasta{};
  /// As it would be if no protein were in any chain.
  Account account{};
};

using TableFile = std::variant<std::filesystem::path, FileContent>;

/// Joins tables of text, whichever program wrote them. The FASTA files give their sequences.
LinkTable link_table(std::span<const TableFile> tables, std::span<const TableFile> fasta,
                     const TableOptions& options, const Log& log);

/// The same for one table.
LinkTable read_table(const std::filesystem::path& path, const TableOptions& options = {},
                     const Log& log = {});

}  // namespace sixdock::links
