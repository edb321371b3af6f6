#include "formats/tbl.hpp"

#include <algorithm>

#include "formats/selection.hpp"
#include "sixdock/detail/residues.hpp"
#include "structure/atom_index.hpp"

namespace sixdock::detail {
namespace {

constexpr std::size_t most_in_tbl = 1000;
constexpr std::size_t most_pairs = 2'000'000;

using Atoms = std::vector<const Atom*>;

/// Such as "A LYS 27 CA", or "A LYS 27 and 2 more residues (31 atoms)".
std::string label_of(const Atoms& atoms) {
  const Atom& first = *atoms.front();
  if (atoms.size() == 1) return atom_label(first);
  std::size_t more = 0;
  for (std::size_t i = 1; i < atoms.size(); ++i) {
    more += in_one_residue(*atoms[i - 1], *atoms[i]) ? 0 : 1;
  }
  const std::string others =
      more == 0 ? "" : " and " + std::to_string(more) + " more residue" + (more > 1 ? "s" : "");
  return chain_name(first) + " " + first.residue_name + " " + residue_number_text(first) + others +
         " (" + std::to_string(atoms.size()) + " atoms)";
}

std::string why_no_pairs(const Picked& first, const Picked& second) {
  const auto is_empty = [](const Picked& p) { return p.receptor.empty() && p.ligand.empty(); };
  if (is_empty(first)) return "its first selection picks no atom";
  if (is_empty(second)) return "its second selection picks no atom";
  if (!first.ligand.empty() && !second.receptor.empty()) {
    return first.receptor.empty() ? "its first selection picks no atom of the receptor"
                                  : "its second selection picks no atom of the ligand";
  }
  return std::string("both selections pick atoms of the ") +
         (first.receptor.empty() ? "ligand" : "receptor") + " only";
}

/// One assign statement.
struct Statement {
  Restraint restraint;
  std::size_t alternatives = 0;  ///< Pairs of selections that gave atoms.
  bool turned = false;           ///< Some pair was read the other way round.
  bool raised = false;           ///< To the floor on upper bounds.
  bool names_absent_chain = false;
  bool is_within_one = false;  ///< Both selections of some pair are of the same molecule.
  bool is_exact = false;       ///< Its bounds are equal.
  std::string fault;           ///< Why a pair gave no atoms, or which terms match none.
};

class StatementReader {
 public:
  StatementReader(CnsWords& words, const Structure& receptor, const Structure& ligand,
                  double least_max_distance)
      : words_(words),
        selections_(words, receptor, ligand),
        receptor_(receptor),
        ligand_(ligand),
        floor_(least_max_distance) {}

  Statement read() {
    const std::size_t line = words_.line();
    if (!words_.accept("ASSIGN")) words_.fail_expecting("assign");
    Statement statement{{.line = line}};
    do {
      read_pair(statement);
    } while (words_.accept("OR"));
    read_bounds(statement);
    while (words_.accept("OR")) read_pair(statement);
    if (statement.alternatives > 1) {
      statement.restraint.label += ", or " + std::to_string(statement.alternatives - 1) + " more";
    }
    if (const auto terms = selections_.take_unmatched(); !terms.empty()) {
      statement.fault += (statement.fault.empty() ? "" : "; ") + ("no atom has " + listed(terms));
      statement.names_absent_chain = std::ranges::any_of(
          terms, [](const std::string& term) { return term.starts_with("segid"); });
    }
    return statement;
  }

 private:
  void read_pair(Statement& statement) {
    const Picked first = selections_.read();
    const Picked second = selections_.read();
    if (!first.receptor.empty() && !second.ligand.empty()) {
      add_pairs(statement, first.receptor, second.ligand);
    } else if (first.receptor.empty() && second.ligand.empty() && !second.receptor.empty() &&
               !first.ligand.empty()) {
      // A selection that picks atoms of both molecules would not show which way round it is meant.
      add_pairs(statement, second.receptor, first.ligand);
      statement.turned = true;
    } else {
      statement.fault = why_no_pairs(first, second);
      statement.is_within_one = (!first.receptor.empty() && !second.receptor.empty()) ||
                                (!first.ligand.empty() && !second.ligand.empty());
    }
  }

  void add_pairs(Statement& statement, const Atoms& receptor, const Atoms& ligand) {
    pairs_ += receptor.size() * ligand.size();
    if (pairs_ > most_pairs) {
      words_.put_back();
      words_.fail("the selections so far make over 2 million atom pairs; pick fewer atoms");
    }
    Restraint& restraint = statement.restraint;
    for (const Atom* a : receptor) {
      for (const Atom* b : ligand) {
        restraint.pairs.push_back({end_at(*a, receptor_, 0), end_at(*b, ligand_, 1)});
      }
    }
    if (++statement.alternatives == 1) {
      restraint.label = label_of(receptor) + " - " + label_of(ligand);
    }
  }

  double read_distance() {
    const std::string wanted = "d, dminus and dplus: three distances from 0 to 1000000 A";
    const auto value = parse<double>(words_.take(wanted));
    if (value && *value >= 0 && *value <= 1e6) return *value;
    words_.put_back();
    words_.fail_expecting(wanted);
  }

  void read_bounds(Statement& statement) {
    const double d = read_distance();
    statement.restraint.min_distance = std::max(d - read_distance(), 0.0);
    const double upper_bound = d + read_distance();
    statement.restraint.max_distance = std::max(upper_bound, floor_);
    statement.is_exact = upper_bound == statement.restraint.min_distance;
    statement.raised = upper_bound < floor_;
  }

  CnsWords& words_;
  SelectionReader selections_;
  const Structure& receptor_;
  const Structure& ligand_;
  double floor_;
  std::size_t pairs_ = 0;
};

std::string description(const Statement& statement) {
  const Restraint& restraint = statement.restraint;
  return restraint.label + ", " + brief(restraint.min_distance) + " to " +
         brief(restraint.max_distance) + " A" +
         (statement.raised ? " (" + option("least_max_distance", "--min-maxdis") + ")" : "") +
         (statement.turned ? ", read the other way round" : "");
}

}  // namespace

std::vector<Restraint> read_tbl(const InputFile& file, std::span<const NumberedLine> lines,
                                const Structure& receptor, const Structure& ligand,
                                const RestraintFileOptions& options, const Log& log) {
  if (!(options.least_max_distance >= 0))
    throw Error(option("least_max_distance", "--min-maxdis") + " must be 0 or more");
  CnsWords words(file, lines);
  StatementReader reader(words, receptor, ligand, options.least_max_distance);
  std::vector<Restraint> restraints;
  std::string missing;
  for (std::size_t count = 0; !words.at_end(); ++count) {
    if (count == most_in_tbl) file.fail("it has more restraints than the limit, 1000");
    const std::string line = std::to_string(words.line());
    const std::string where = file.name() + ", line " + line + ": ";
    Statement statement = reader.read();
    statement.restraint.number = static_cast<int>(count) + 1;
    if (statement.restraint.pairs.empty()) {
      if (statement.is_within_one && statement.is_exact) {
        inform(log, where + "passed over: it only holds one molecule together");
        continue;
      }
      if (options.allow_other_chains && statement.names_absent_chain) {
        restraints.push_back(
            {.line = statement.restraint.line, .number = statement.restraint.number});
        continue;
      }
      missing.append(" Line ").append(line).append(": ").append(statement.fault) += '.';
      if (options.skip_missing) warn(log, where + "left out: " + statement.fault);
      continue;
    }
    if (!statement.fault.empty()) warn(log, where + "a part is left out: " + statement.fault);
    inform(log, "Restraint " + std::to_string(count + 1) + ": " + description(statement));
    restraints.push_back(std::move(statement.restraint));
  }
  if (!restraints.empty() && (missing.empty() || options.skip_missing)) return restraints;
  const std::string chains = " The receptor has chain " + listed(chain_names(receptor)) +
                             ", and the ligand " + listed(chain_names(ligand)) + ".";
  file.fail((restraints.empty()
                 ? "no restraint has atoms at both its ends."
                 : "some atoms were not found; mend these lines, or go on without them with " +
                       option("skip_missing=True") + ".") +
            missing + chains);
}

}  // namespace sixdock::detail
