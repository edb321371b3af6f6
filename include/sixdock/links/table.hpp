// The distinct links of one or more tables, filtered, and each with its bound.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sixdock/error.hpp"
#include "sixdock/links/rows.hpp"

namespace sixdock::links {

struct TableOptions {
  double min_distance = 0;   ///< Å
  double max_distance = 30;  ///< Å, for a linker that has no bound of its own.
  /// In Å, by the name of a linker, or of a file whose rows name none.
  std::map<std::string, double> linkers{};
  std::optional<double> min_score{};
  std::optional<double> max_score{};
  std::optional<double> max_fdr{};
};

/// The rows that join the same residues.
struct Link {
  LinkRow row;  ///< The first of those with the tightest bound.
  double bound = 0;
  std::vector<std::string> rows{};  ///< Where each is.

  /// Such as "Rpb2 12", or "Rpb2 12 or Rpb3 40".
  std::string end_text(int side) const;
  /// One line with its proteins, linker, score and row.
  std::string note() const;
};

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

struct LinkTable {
  std::string name;  ///< Of its files, for messages.
  double min_distance = 0;
  std::vector<Link> links{};
  std::vector<LinkRow> faulty{};
  /// Of every row but the decoys, since a row that a filter drops still shows a sequence.
  std::vector<RowEnd> ends{};
  std::vector<FastaEntry> fasta{};
  Account account{};
};

LinkTable link_table(std::vector<LinkRow> rows, std::vector<FastaEntry> fasta,
                     const TableOptions& options, const Log& log);

/// Reads one table of text: any but the exports that need pyXLMS.
LinkTable read_table(const std::filesystem::path& path, const TableOptions& options = {},
                     const Log& log = {});

/// The names that are just what was typed; failing that, those with such a part; failing that,
/// such a part in any letter case.
std::vector<std::string> names_called(const std::string& typed,
                                      const std::vector<std::string>& names);

}  // namespace sixdock::links
