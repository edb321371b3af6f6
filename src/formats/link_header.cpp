#include "formats/link_header.hpp"

#include <algorithm>
#include <map>

#include "formats/text.hpp"
#include "sixdock/error.hpp"

namespace sixdock::detail {
namespace {

struct ColumnRole {
  std::string_view role;
  std::string_view names;  ///< The first that a table has is taken.
};

// In a name, # stands for 1, A or ALPHA at the first end, and 2, B or BETA at the second. A slash
// parts the two ends' own names. A name's second column in the header has a ~.
constexpr std::array<ColumnRole, 6> roles_of_ends{{
    {"protein",
     "PROTEIN# PROT# PROTEINS# ACCESSION# PROTEINACCESSION# #PROTEINMAPPINGS #MAPPINGS "
     "PROTEINNAME# PROTEIN#NAME PROTEINID# UNIPROT# CHAIN# GENE#"},
    {"description", "PROTEINDESCRIPTIONS#"},
    {"residue",
     "ABSPOS# SEQPOS# RES# RESIDUE# RESIDUE/RESIDUE~ RESI# RESID# FROMSITE/TOSITE INPROTEIN# "
     "#PROTEINSPOSITIONS "
     "LEADINGPROTEINPOSITION# PROTEINLINK# PROTEINLINKPOS# PROTEININDEXOFCROSSLINK# PROTEIN#SITE "
     "PROTEINPOSITION# PROTEIN#POSITION"},
    {"start", "PEPPOS# START# FROM/FROM~ FROM/FROM1 PROTEIN#FROM #INPROTEIN"},
    {"link",
     "LINKPOS# LINK# #PEPTIDEPOSITION CROSSLINKERPOSITION# PEPTIDEINDEXOFCROSSLINK# LINKEDAA# "
     "BESTLINKAGEPOSITIONPEPTIDE# ALPHAPOS/BETAPOS POSITION# POSITION/POSITION~ POS# SITE# "
     "SITE/SITE~"},
    {"peptide", "BASEPEPTIDE# PEPSEQ# PEPTIDE# SEQUENCE# #PEPTIDE PEPTIDESEQUENCE#"},
}};

constexpr std::array<ColumnRole, 12> roles_of_rows{{
    {"sites", "PROTEINS PROTEIN"},
    {"peptides", "TOPOLOGY PSMIDS PEPTIDE ID"},
    {"score",
     "SCORE LDSCORE IDSCORE HIGHESTSCORE MAXXLINKXSCORE XLINKXSCORE BESTCSMSCORE COMBINEDSCORE "
     "MATCHSCORE~ MATCHSCORE XLSCORE"},
    {"fdr",
     "FDR QVALUE QVAL LINKFDR XLFDR CSMFDR ESTIMATEDFDR FALSEDISCOVERYRATE LOCALFALSEDISCOVERYRATE "
     "BESTPEPTIDEQVALUE BESTPSMQVALUE"},
    {"rank", "MATCHRANK RANK"},
    {"linker", "CROSSLINKER CROSSLINKERS CROSLINKERS LINKER"},  // The third is xiFDR's.
    {"max",
     "MAXDISTANCE MAXDISTANCEA MAXDIST MAXDISTA MAXIMUMDISTANCE MAXIMUMDISTANCEA UPPERBOUND "
     "UPPERBOUNDA UPPERLIMIT UPPERLIMITA DMAX MAX"},  // A last A is the unit.
    // Every column of the following roles counts.
    {"type", "TYPE XLTYPE PEPTIDETYPE CROSSLINKTYPE"},
    {"decoy", "DECOY DECOY~ DECOY# ISDECOY ISDECOY~ ISDECOY# PROTEIN#DECOY ISTD ISDD REVERSE"},
    {"target", "ISTT ISTARGET"},
    {"kind", "DECOYTYPE TARGETDECOY TD #TD"},
    {"passed", "PASSTHRESHOLD PASSESTHRESHOLD PASSEDTHRESHOLD PASSED PASS"},
}};

struct ColumnMeaning {
  std::string role;
  std::size_t priority = 0;  ///< The lowest is taken.
};

/// By the column's name.
const std::map<std::string, ColumnMeaning>& column_vocabulary() {
  static const auto vocabulary = [] {
    std::map<std::string, ColumnMeaning> all;
    const auto add = [&](std::string_view names, const std::string& role, int side) {
      for (std::string_view name : words(names)) {
        if (const auto both = words(name, "/"); both.size() == 2) name = both[side];
        for (const std::string_view mark : words(side == 0 ? "1 A ALPHA" : "2 B BETA")) {
          std::string spelled(name);
          if (const auto at = name.find('#'); at != name.npos) spelled.replace(at, 1, mark);
          all.emplace(spelled, ColumnMeaning{role, all.size()});
        }
      }
    };
    for (const int side : {0, 1}) {
      for (const auto& [role, names] : roles_of_ends) {
        add(names, std::string(role) + std::to_string(side + 1), side);
      }
      for (const auto& [role, names] : roles_of_rows) add(names, std::string(role), side);
    }
    return all;
  }();
  return vocabulary;
}

bool has_any_part(std::string_view name, std::string_view parts) {
  return std::ranges::any_of(words(parts), [&](auto part) { return name.find(part) != name.npos; });
}

/// The role that a part of a name tells of, as in "Decoy flag" or "Residue pair FDR". Else empty.
std::string role_by_parts(std::string_view name) {
  if (has_any_part(name, "PASSED PASSES PASSFDR PASSFILTER ACCEPTED")) {
    return has_any_part(name, "NOT NUM COUNT") ? "" : "passed";
  }
  // These tell of a search, or of a change in abundance, and not of whether the row is a link.
  if (has_any_part(name, "COUNT NUM SCORE PROB RATIO LOG GROUP THRESHOLD CUTOFF CONFIDEN")) {
    return "";
  }
  if (has_any_part(name, "FDR QVAL FALSEDISCOVERY")) return "fdr";
  if (!has_any_part(name, "DECOY") || name.ends_with("DECOYS")) return "";
  if (has_any_part(name, "NONDECOY NOTDECOY NODECOY")) return "target";
  return has_any_part(name, "TARGET STATUS CLASS TYPE LABEL") ? "kind" : "decoy";
}

Column column_called(const std::string& name, const Cells& cells) {
  if (name.empty()) return std::nullopt;
  const auto number = parse<std::size_t>(name);
  const std::size_t column =
      number ? *number - 1 : std::ranges::find(cells, upper(trim(name)), upper) - cells.begin();
  return column < cells.size() ? Column(column) : std::nullopt;
}

/// The columns of each role, with the best first. What the user says replaces the vocabulary.
std::map<std::string, std::map<std::size_t, std::size_t>> columns_by_role(const Cells& cells,
                                                                          const NamedColumns& named,
                                                                          LinkHeader& header) {
  std::map<std::string, std::map<std::size_t, std::size_t>> found;
  std::set<std::size_t> taken;
  for (const auto& [role, name] : named) {
    const Column column = column_called(name, cells);
    if (column || name.empty()) header.named_roles.insert(role);
    if (!column) continue;
    found[role][0] = *column;
    taken.insert(*column);
    if (!parse<std::size_t>(name)) header.is_by_names = true;
  }
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const auto known = column_vocabulary().find(header.names[i]);
    if (taken.contains(i)) continue;
    if (known == column_vocabulary().end()) {
      // It comes after every known name, and a link's FDR before a protein's or a spectrum's.
      const std::string role = role_by_parts(header.names[i]);
      const std::size_t later = has_any_part(header.names[i], "LINK RESIDUE XL") ? 0 : cells.size();
      const bool is_named =
          header.named_roles.contains(role == "kind" || role == "target" ? "decoy" : role);
      if (!role.empty() && !is_named) {
        found[role][column_vocabulary().size() + later + i] = i;
      }
      continue;
    }
    const auto& [role, priority] = known->second;
    if (header.named_roles.contains(role)) continue;
    found[role][priority] = i;
    header.is_by_names = true;
  }
  return found;
}

/// The columns of these names, unless the user has said which column has the role.
std::vector<std::size_t> columns_that_may_mark(const LinkHeader& header, const std::string& role,
                                               std::string_view names) {
  std::vector<std::size_t> columns;
  if (header.named_roles.contains(role)) return columns;
  for (const std::string_view name : words(names)) {
    const std::size_t column = std::ranges::find(header.names, name) - header.names.begin();
    const auto is_of_end = [&](const EndColumns& end) {
      return end.protein == column || end.residue == column || end.link == column ||
             end.start == column;
    };
    if (column < header.names.size() && std::ranges::none_of(header.ends, is_of_end)) {
      columns.push_back(column);
    }
  }
  return columns;
}

}  // namespace

std::string plain_word(std::string_view text) {
  std::string word = upper(text);
  std::erase_if(word, [](char c) { return !is_letter(c) && !is_digit(c); });
  return word;
}

std::optional<LinkHeader> LinkHeader::of(const Cells& cells, const NamedColumns& named) {
  LinkHeader header;
  std::set<std::string> seen;
  for (const std::string_view cell : cells) {
    const std::string name = plain_word(cell);
    header.names.push_back(seen.insert(name).second ? name : name + "~");
  }
  auto found = columns_by_role(cells, named, header);
  if (found.empty()) return std::nullopt;
  const auto all = [&](const std::string& role) {
    std::vector<std::size_t> columns;
    for (const auto& [priority, column] : found[role]) columns.push_back(column);
    return columns;
  };
  const auto best = [&](const std::string& role) {
    return found[role].empty() ? Column() : found[role].begin()->second;
  };
  const auto end = [&](const std::string& digit) {
    return EndColumns{best("protein" + digit), best("description" + digit),
                      best("residue" + digit), best("start" + digit),
                      best("link" + digit),    best("peptide" + digit)};
  };
  header.ends = {end("1"), end("2")};
  // Two columns of one name follow the order of the proteins.
  auto& [first, second] = header.ends;
  for (const auto role : {&EndColumns::residue, &EndColumns::start, &EndColumns::link}) {
    const bool is_repeated = second.*role && header.names[*(second.*role)].ends_with('~');
    if (is_repeated && named.empty() && second.protein < first.protein)
      std::swap(first.*role, second.*role);
  }
  header.both_peptides = best("peptides");
  header.has_spectra_below = seen.contains("PEPTIDEORDER") || seen.contains("PROTEINORDER");
  const auto is_whole = [](const EndColumns& e) {
    return e.peptide || (e.protein && (e.residue || e.link));
  };
  if (!std::ranges::all_of(header.ends, is_whole)) {
    header.ends = {};
    header.both_sites = best("sites");
    const bool is_plink = seen.contains("PEPTIDE") || header.has_spectra_below;
    if (!header.both_sites || !(is_plink || header.named_roles.contains("sites"))) return {};
  }
  header.shown = excerpt(listed({cells.begin(), cells.end()}), 600);
  header.score = best("score");
  header.fdr = best("fdr");
  header.fdr_is_percent = header.fdr && cells[*header.fdr].find('%') != std::string_view::npos;
  header.rank = best("rank");
  header.linker = best("linker");
  header.bound = best("max");
  header.types = all("type");
  header.decoy_flags = all("decoy");
  header.target_flags = all("target");
  header.decoy_kinds = all("kind");
  header.passed_flags = all("passed");
  header.classes = columns_that_may_mark(header, "decoy", "TARGET CLASS LABEL STATUS CATEGORY");
  // xiSEARCH's "validated" repeats its automatic validation, which is no threshold.
  if (!seen.contains("AUTOVALIDATION")) {
    header.verdicts = columns_that_may_mark(
        header, "passed", "VALIDATED ISVALIDATED VALID ISVALID VALIDATION ACCEPT STATUS REJECTED");
  }
  // In Scout's table of all matches, "Class" can hold nothing else.
  if (seen.contains("ALPHAMAPPINGS") && seen.contains("CLASS")) {
    header.decoy_kinds.push_back(std::ranges::find(header.names, "CLASS") - header.names.begin());
  }
  std::vector<Column> needed{header.both_sites};
  for (const EndColumns& e : header.ends) {
    needed.insert(needed.end(), {e.protein, e.residue, e.start, e.link});
  }
  for (const auto* marks : {&header.types, &header.decoy_flags, &header.target_flags,
                            &header.decoy_kinds, &header.passed_flags}) {
    needed.insert(needed.end(), marks->begin(), marks->end());
  }
  header.needed = std::ranges::max(needed).value_or(0) + 1;
  return header;
}

void require_roles(const NamedColumns& named) {
  for (const auto& [role, name] : named) {
    const auto has_role = [&own = role](const auto& known) { return known.second.role == own; };
    if (std::ranges::any_of(column_vocabulary(), has_role)) continue;
    throw Error(option("columns") + ": " + in_quotes(role) +
                " is no role of a column; the roles are protein1, residue1, peptide1, start1 and "
                "link1, the same with 2, and score, fdr, decoy, passed, rank, linker and max");
  }
}

std::string how_to_name_columns() {
  return "Give their names or numbers with " +
         option(
             R"(columns={"protein1": NAME, "residue1": NAME, "protein2": NAME, "residue2": NAME})",
             "--columns protein1=NAME,residue1=NAME,protein2=NAME,residue2=NAME");
}

}  // namespace sixdock::detail
