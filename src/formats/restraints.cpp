// DisVis restraint files: "chain1 resi1 atom1 chain2 resi2 atom2 min max" on each line.
#include "sixdock/restraints.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "formats/restraint_columns.hpp"
#include "formats/table.hpp"
#include "formats/tbl.hpp"
#include "sixdock/links/restraints.hpp"
#include "structure/atom_index.hpp"

namespace sixdock {
namespace detail {
namespace {

constexpr std::size_t most_restraints = 1000;
constexpr double longest_distance = 1e6;  // Å
constexpr const char* layout = "chain1 resi1 atom1 chain2 resi2 atom2 min max";

/// A restraint as its line states it.
struct Request {
  std::size_t line = 0;
  AtomAddress first;
  AtomAddress second;
  double min_distance = 0;
  double max_distance = 0;
};

class LineParser {
 public:
  LineParser(const InputFile& file, const NumberedLine& line) : file_(file), line_(line) {}

  Request request(const RestraintColumns& columns) const {
    const std::optional<Fields> row = columns.fields(line_.text);
    if (!row) {
      fail("expected the 8 fields " + std::string(layout) + ", not " + in_quotes(trim(line_.text)));
    }
    const Fields& fields = *row;
    Request request{line_.number, address(fields, 0), address(fields, 3), distance(fields[6]),
                    distance(fields[7])};
    if (request.min_distance > request.max_distance) {
      fail("min, " + brief(request.min_distance) + ", is above max, " +
           brief(request.max_distance));
    }
    return request;
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw Error(file_.at(line_.number) + cause);
  }

  AtomAddress address(const Fields& fields, std::size_t first) const {
    const auto residue = parse_residue_number(fields[first + 1]);
    if (!residue) {
      fail(in_quotes(fields[first + 1]) + " is not a residue number such as 27, 1003 or 52A");
    }
    return {fields[first].empty() ? "_" : fields[first], *residue, fields[first + 2]};
  }

  double distance(const std::string& field) const {
    std::string text = field;
    if (const std::size_t comma = text.find(','); comma != std::string::npos) {
      const bool may_be_thousands = text.size() == comma + 4 && text[0] != '0';
      if (may_be_thousands && line_.text.find(';') == std::string::npos) {
        fail("the comma in " + in_quotes(field) + " may mark decimals or thousands; use a point");
      }
      text[comma] = '.';
    }
    const auto value = parse<double>(text);
    if (!value || !(*value >= 0 && *value <= longest_distance)) {
      fail(in_quotes(field) + " is not a distance: give a plain number from 0 to 1000000, in A");
    }
    return *value;
  }

  const InputFile& file_;
  const NumberedLine& line_;
};

bool starts_tbl_statement(const NumberedLine& line) {
  const auto found = words(line.text, " \t(");
  const std::string word = found.empty() ? "" : upper(found.front());
  return word.size() >= 4 && std::string_view("ASSIGN").starts_with(word);
}

/// Even a restraint with a mistake in it holds several numbers; a title or a header does not.
bool is_heading(const NumberedLine& line) {
  const auto found = words(line.text, " \t,;\"");
  return std::count_if(found.begin(), found.end(), [](std::string_view word) {
           return parse<double>(word) || parse_residue_number(word);
         }) < 2;
}

std::vector<Request> read_requests(const InputFile& file, const std::vector<NumberedLine>& lines,
                                   const Log& log) {
  std::vector<Request> requests;
  std::set<std::string_view> headings;  // Files that were joined repeat them.
  RestraintColumns columns;
  for (const NumberedLine& line : lines) {
    const bool is_header = columns.take_header(line.text);
    if (headings.contains(line.text)) continue;
    if (headings.size() < 20 && (is_header || (requests.empty() && is_heading(line)))) {
      headings.insert(line.text);
      inform(log, file.at(line.number) + "taken as a heading: " + in_quotes(trim(line.text)));
      continue;
    }
    if (requests.size() == most_restraints)
      file.fail("it has more restraints than the limit, 1000");
    requests.push_back(LineParser(file, line).request(columns));
  }
  if (requests.empty())
    file.fail("it holds no restraints; expected lines of " + std::string(layout));
  return requests;
}

/// A request's ends, looked up one way round.
struct Ends {
  const AtomAddress& in_receptor;
  const AtomAddress& in_ligand;
  const Atom* receptor;
  const Atom* ligand;

  int found() const { return (receptor != nullptr ? 1 : 0) + (ligand != nullptr ? 1 : 0); }
};

struct Partners {
  AtomIndex receptor;
  AtomIndex ligand;

  Ends as_written(const Request& r) const {
    return {r.first, r.second, receptor.find(r.first), ligand.find(r.second)};
  }

  Ends turned(const Request& r) const {
    return {r.second, r.first, receptor.find(r.second), ligand.find(r.first)};
  }

  /// Whether no line fits as it is written, and several fit the other way round.
  bool are_swapped_in(const std::vector<Request>& all) const {
    return std::ranges::none_of(all,
                                [&](const Request& r) { return as_written(r).found() == 2; }) &&
           std::ranges::count_if(all, [&](const Request& r) { return turned(r).found() == 2; }) > 1;
  }

  /// As written, unless more is found the other way round. But where both molecules have a chain
  /// and number it alike, a missing residue says nothing: it may just not be modelled.
  Ends find(const Request& r, bool are_swapped) const {
    const Ends written = as_written(r);
    if (turned(r).found() <= written.found()) return written;
    const bool is_ambiguous =
        receptor.has_chain(r.first.chain) && ligand.has_chain(r.second.chain) &&
        (receptor.overlaps(ligand, r.first.chain) || receptor.overlaps(ligand, r.second.chain));
    return is_ambiguous && !are_swapped ? written : turned(r);
  }

  bool have_chains_of(const Request& r) const {
    const auto has = [&](const AtomAddress& end) {
      return receptor.has_chain(end.chain) || ligand.has_chain(end.chain);
    };
    return has(r.first) && has(r.second);
  }

  std::string explain(const Ends& ends) const {
    std::string text = ends.receptor != nullptr ? "" : receptor.explain(ends.in_receptor);
    if (ends.found() == 0) text += ", and ";
    return ends.ligand != nullptr ? text : text + ligand.explain(ends.in_ligand);
  }
};

std::vector<Restraint> read_disvis(const InputFile& file, const std::vector<NumberedLine>& lines,
                                   const Structure& receptor, const Structure& ligand,
                                   const RestraintFileOptions& options, const Log& log) {
  const std::vector<Request> requests = read_requests(file, lines, log);
  const Partners partners{AtomIndex(receptor), AtomIndex(ligand)};
  const bool are_swapped = partners.are_swapped_in(requests);
  if (are_swapped) {
    warn(log, file.name() +
                  ": the lines name the ligand's atom first, so all are read the other way round. "
                  "The receptor and the ligand may have been given in the wrong order");
  }
  std::vector<Restraint> restraints;
  std::string missing;
  for (const Request& request : requests) {
    const int number = static_cast<int>(&request - requests.data()) + 1;
    const std::string where = file.at(request.line);
    if (options.allow_other_chains && !partners.have_chains_of(request)) {
      restraints.push_back({.line = request.line, .number = number});
      continue;
    }
    const Ends ends = partners.find(request, are_swapped);
    if (ends.receptor == nullptr || ends.ligand == nullptr) {
      const std::string reason = partners.explain(ends);
      const std::string line = file.line_name(request.line);
      missing.append(" ").append(upper(line.substr(0, 1))).append(line, 1);
      missing.append(": ").append(reason) += '.';
      if (options.skip_missing) warn(log, std::string(where).append("left out: ").append(reason));
      continue;
    }
    if (!are_swapped && &ends.in_receptor != &request.first) {
      warn(log, where + "read the other way round: its first atom is the ligand's");
    }
    const AtomPair pair{end_at(*ends.receptor, receptor, 0), end_at(*ends.ligand, ligand, 1)};
    restraints.push_back({{pair},
                          request.min_distance,
                          request.max_distance,
                          atom_label(*ends.receptor) + " - " + atom_label(*ends.ligand),
                          request.line,
                          number});
    inform(log, "Restraint " + std::to_string(number) + ": " + restraints.back().label + ", " +
                    brief(request.min_distance) + " to " + brief(request.max_distance) + " A");
  }
  if (restraints.empty()) file.fail("no restraint has both its atoms." + missing);
  if (!missing.empty() && !options.skip_missing) {
    file.fail("some atoms were not found; mend these lines, or go on without them with " +
              option("skip_missing=True") + "." + missing);
  }
  return restraints;
}

void warn_of_repeats(const InputFile& file, const std::vector<Restraint>& restraints,
                     const Log& log) {
  for (auto later = restraints.begin(); later != restraints.end(); ++later) {
    const auto first = std::find_if(restraints.begin(), later, [&](const Restraint& earlier) {
      return joins_same_atoms(earlier, *later);
    });
    if (first == later || later->pairs.empty()) continue;
    const bool same_bounds =
        first->min_distance == later->min_distance && first->max_distance == later->max_distance;
    warn(log, file.at(later->line) + "it repeats " + file.line_name(first->line) +
                  (same_bounds ? "" : ", with other bounds") + "; both are counted");
  }
}

std::vector<Restraint> read_between(InputFile file, const Structure& receptor,
                                    const Structure& ligand, const RestraintFileOptions& options,
                                    const Log& log) {
  file.expect({Content::text}, "a restraints file");
  const std::vector<NumberedLine> lines = read_table_lines(file, '#');
  std::vector<Restraint> restraints =
      std::any_of(lines.begin(), lines.end(), starts_tbl_statement)
          ? read_tbl(file, lines, receptor, ligand, options, log)
          : read_disvis(file, lines, receptor, ligand, options, log);
  warn_of_repeats(file, restraints, log);
  for (Restraint& restraint : restraints) {
    const auto line = std::ranges::lower_bound(lines, restraint.line, {}, &NumberedLine::number);
    if (line == lines.end() || line->note.empty()) continue;
    restraint.label += "; " + line->note;
    restraint.fdr = fdr_in_note(line->note);
  }
  return restraints;
}

/// Whether the line is of a restraints file, if it shows that. A table of links may have the same
/// columns, with kinds of residue in place of the atoms.
std::optional<bool> is_of_restraints(const NumberedLine& line) {
  const auto is_atom = [](const std::string& name) {
    return name.size() <= 4 && upper(name).find_first_of("CNOPSH") == 0;
  };
  RestraintColumns columns;
  if (starts_tbl_statement(line) || columns.take_header(line.text)) return true;
  const std::optional<Fields> row = columns.fields(line.text);
  if (!row || !parse_residue_number((*row)[1]) || !parse_residue_number((*row)[4])) return {};
  return is_atom((*row)[2]) && is_atom((*row)[5]);
}

bool may_hold_links(InputFile file) {
  constexpr std::size_t first_lines = 200;
  if (file.content() != Content::text) return file.content() == Content::binary;
  bool has_text = false;
  while (file.line_number() < first_lines) {
    const auto line = file.read_line();
    if (!line) break;
    if (trim(*line).starts_with('<')) return true;  // The lines of XML can be of any length.
    const NumberedLine row{0, with_plain_punctuation(line->substr(0, line->find('#')))};
    if (const auto is_restraint = is_of_restraints(row)) return !*is_restraint;
    has_text = has_text || !trim(*line).empty();
  }
  return has_text;
}

/// The atoms of several models, with one for all that have the same chain, residue and name.
struct DistinctAtoms {
  Structure atoms{"the models", {}};
  std::vector<std::vector<RestraintEnd>> namesakes;  ///< For each of those, all that it stands for.

  explicit DistinctAtoms(const std::vector<Structure>& models) {
    std::map<std::tuple<std::string, std::string, int, char, std::string>, std::size_t> indices;
    for (std::size_t model = 0; model < models.size(); ++model) {
      const std::vector<Atom>& dropped = models[model].dropped;
      atoms.dropped.insert(atoms.dropped.end(), dropped.begin(), dropped.end());
      for (const Atom& atom : models[model].atoms) {
        const auto [found, is_new] =
            indices.try_emplace({atom.chain, atom.chain.empty() ? atom.segment : "",
                                 atom.residue_number, atom.insertion_code, atom.name},
                                namesakes.size());
        if (is_new) {
          atoms.atoms.push_back(atom);
          namesakes.emplace_back();
        }
        namesakes[found->second].push_back(end_at(atom, models[model], model));
      }
    }
  }
};

std::vector<Restraint> read_among(InputFile file, const std::vector<Structure>& models,
                                  RestraintFileOptions options, const Log& log) {
  const DistinctAtoms distinct(models);
  options.allow_other_chains = true;
  std::vector<Restraint> restraints =
      read_between(std::move(file), distinct.atoms, distinct.atoms, options, log);
  for (Restraint& restraint : restraints) {
    for (const auto& [first, second] : std::exchange(restraint.pairs, {})) {
      for (const RestraintEnd& a : distinct.namesakes[first.atom]) {
        for (const RestraintEnd& b : distinct.namesakes[second.atom]) {
          restraint.pairs.push_back({a, b});
        }
      }
    }
  }
  return restraints;
}

}  // namespace
}  // namespace detail

bool links::may_be_link_table(const std::filesystem::path& path) {
  return detail::may_hold_links(detail::InputFile(path));
}

bool links::may_be_link_table(const FileContent& file) {
  return detail::may_hold_links(detail::InputFile(file));
}

std::vector<Restraint> read_restraints(const std::filesystem::path& path, const Structure& receptor,
                                       const Structure& ligand, const RestraintFileOptions& options,
                                       const Log& log) {
  return detail::read_between(detail::InputFile(path), receptor, ligand, options, log);
}

std::vector<Restraint> read_restraints(const FileContent& file, const Structure& receptor,
                                       const Structure& ligand, const RestraintFileOptions& options,
                                       const Log& log) {
  return detail::read_between(detail::InputFile(file), receptor, ligand, options, log);
}

std::vector<Restraint> read_restraints(const std::filesystem::path& path,
                                       const std::vector<Structure>& models,
                                       const RestraintFileOptions& options, const Log& log) {
  return detail::read_among(detail::InputFile(path), models, options, log);
}

std::vector<Restraint> read_restraints(const FileContent& file,
                                       const std::vector<Structure>& models,
                                       const RestraintFileOptions& options, const Log& log) {
  return detail::read_among(detail::InputFile(file), models, options, log);
}

}  // namespace sixdock
