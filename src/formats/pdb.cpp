// The PDB format. gemmi reads what it cannot parse as zero, so each line is checked first.
#include <algorithm>
#include <array>
#include <gemmi/pdb.hpp>
#include <utility>

#include "formats/pdb_numbers.hpp"
#include "formats/structure_file.hpp"
#include "formats/text.hpp"

namespace sixdock {
namespace detail {
namespace {

constexpr std::size_t line_width = 80;

/// Columns count from 1, as in the format's description.
std::string_view columns(std::string_view line, std::size_t first, std::size_t last) {
  return line.substr(std::min(first - 1, line.size()), last - first + 1);
}

constexpr std::size_t serial_width = 5;
constexpr std::size_t residue_number_width = 4;

/// A sixth digit spills into the record's name, or into the blank column that follows.
std::string_view serial_field(std::string_view line) {
  const std::string_view field = columns(line,
                                         is_letter(line[5])   ? 7
                                         : is_letter(line[4]) ? 6
                                                              : 5,
                                         12);
  return trim(is_digit(field.back()) ? field : field.substr(0, field.size() - 1));
}

/// A fifth digit takes the place of the insertion code.
bool has_wide_residue_number(std::string_view line) {
  return std::ranges::all_of(columns(line, 23, 27), is_digit);
}

std::string_view residue_number_field(std::string_view line) {
  return trim(columns(line, 23, has_wide_residue_number(line) ? 27 : 26));
}

void check_atom_line(const InputFile& file, std::string_view line, std::string_view last_number) {
  const std::string_view used = columns(line, 1, 76);
  if (!std::all_of(used.begin(), used.end(), is_printable)) {
    file.fail_in_line("a tab or a character outside ASCII upsets the PDB format's fixed columns");
  }
  if (line.size() < 54) {
    file.fail_in_line("the atom's line is cut off, or does not keep to the PDB format's columns");
  }
  const auto refuse = [&](std::size_t first, std::size_t last, const std::string& wanted) {
    file.fail_in_line("columns " + std::to_string(first) + "-" + std::to_string(last) + " hold " +
                      in_quotes(columns(line, first, last)) + ", not " + wanted);
  };
  const std::string_view number = residue_number_field(line);
  // After residue 271, 271A is an insertion code in the wrong column, and no hexadecimal number.
  const bool is_shifted = !parse<int>(number) && parse<int>(last_number) &&
                          last_number.size() == 3 && number.starts_with(last_number);
  if (!is_pdb_number(number, residue_number_width) || is_shifted)
    refuse(23, 26, "a residue number");
  // A wider number would lose its sign or its first digit.
  if (line[29] == '-' || is_digit(line[29])) refuse(28, 38, "an x that starts in column 31");
  for (const std::size_t first : {31, 39, 47}) {
    const auto value = parse<double>(columns(line, first, first + 7));
    if (!value || !is_coordinate(*value)) refuse(first, first + 7, coordinate_rule);
  }
}

/// Pads the line, and blanks what stands in place of a segment, element or charge and is none.
std::string tidy_atom_line(std::string_view raw) {
  std::string line(columns(raw, 1, line_width));
  line.resize(line_width, ' ');
  const auto blank = [&](std::size_t first, std::size_t last) {
    line.replace(first - 1, last - first + 1, last - first + 1, ' ');
  };
  // Before 1996, lines ended in the entry's code and their own number.
  const std::string_view tail = trim(columns(line, 77, 80));
  if (is_digit(line[72]) && is_digit(line[79]) && parse<unsigned>(tail)) blank(73, 80);
  const std::string_view symbol = trim(columns(line, 77, 78));
  if (is_letter(line[78]) || atomic_number_of(symbol) == 0) line.replace(76, 2, " X");
  const auto is_sign = [](char c) { return c == '+' || c == '-'; };
  const bool is_charge =
      (is_digit(line[78]) && is_sign(line[79])) || (is_sign(line[78]) && is_digit(line[79]));
  if (!is_charge) blank(79, 80);
  if (trim(columns(line, 55, 60)).empty()) line.replace(54, 6, "  1.00");
  return line;
}

/// Collects lines and hands them to gemmi a residue at a time. Given more, it would gather
/// residues that share a number, and so reorder the atoms.
class ResidueReader {
 public:
  ResidueReader(const InputFile& file, StructureFile& model) : file_(file), model_(model) {}

  void add(const std::string& line) {
    const auto same = [&](std::size_t first, std::size_t last) {
      return columns(line, first, last) == columns(lines_, first, last);
    };
    // Where numbers are stars, only the return of its first atom shows that a residue has ended.
    const bool is_next = line[22] == '*' && same(13, 17);
    if (!same(1, 1) || !same(18, 27) || !same(73, 76) || is_next || lines_.size() > 1'000'000) {
      flush();
    }
    if (lines_.empty()) residue_numbers_.emplace_back(residue_number_field(line));
    serials_.emplace_back(serial_field(line));
    lines_ += line;
    lines_ += '\n';
  }

  /// That of the residue last added, as the file has it.
  std::string_view last_number() const {
    return residue_numbers_.empty() ? std::string_view() : residue_numbers_.back();
  }

  /// Ends the residue, and returns the index that the next atom will have.
  std::size_t boundary() {
    flush();
    return model_.atoms.size();
  }

  void finish() {
    flush();
    const std::vector<int> serials = read_pdb_numbers(serials_, serial_width);
    const std::vector<int> numbers = read_pdb_numbers(residue_numbers_, residue_number_width);
    std::size_t residue = 0;
    for (std::size_t i = 0; i < model_.atoms.size(); ++i) {
      if (i == residue_ends_[residue]) ++residue;
      model_.atoms[i].serial = serials[i];
      model_.atoms[i].residue_number = numbers[residue];
    }
  }

 private:
  void flush() {
    if (lines_.empty()) return;
    const gemmi::Structure parsed = gemmi::read_pdb_string(lines_, "");
    const gemmi::Chain& chain = parsed.models.at(0).chains.at(0);
    const gemmi::Residue& residue = chain.residues.at(0);
    Atom atom;
    atom.chain = chain.name;
    atom.residue_name = residue.name;
    // CHARMM's TIP3 and the like spill into column 21, which a two-letter chain also uses.
    if (lines_[20] != ' ' && lines_[21] == ' ') atom.residue_name += std::exchange(atom.chain, "");
    atom.insertion_code = has_wide_residue_number(lines_) ? ' ' : residue.seqid.icode;
    atom.segment = residue.segment;
    atom.hetero = residue.het_flag == 'H';
    add_atoms(residue, atom);
    residue_ends_.push_back(model_.atoms.size());
    lines_.clear();
  }

  bool name_starts_in_column_13(std::size_t i) const {
    return is_letter(lines_[i * (line_width + 1) + 12]);
  }

  void add_atoms(const gemmi::Residue& residue, Atom atom) {
    // Column 13 marks a two-letter element, unless the writer starts every name there.
    bool aligned = false;
    for (std::size_t i = 0; i < residue.atoms.size(); ++i) aligned |= !name_starts_in_column_13(i);
    for (std::size_t i = 0; i < residue.atoms.size(); ++i) {
      const gemmi::Atom& read = residue.atoms[i];
      atom.position = {read.pos.x, read.pos.y, read.pos.z};
      atom.name = read.name;
      atom.charge = int{read.charge};
      atom.occupancy = read.occ;
      atom.b_factor = read.b_iso;
      atom.atomic_number = read.element.atomic_number();
      if (atom.atomic_number == 0) {
        atom.atomic_number =
            atomic_number_from_name(atom, atom.hetero && aligned && name_starts_in_column_13(i));
      }
      model_.add(file_, atom, read.altloc);
    }
  }

  const InputFile& file_;
  StructureFile& model_;
  std::string lines_;
  std::vector<std::string> serials_;          ///< Of each atom.
  std::vector<std::string> residue_numbers_;  ///< Of each residue.
  std::vector<std::size_t> residue_ends_;     ///< The number of atoms up to each residue's end.
};

/// The letters that start the line, in capitals. An atom's serial number may follow at once.
std::string record_name(std::string_view line) {
  const std::string_view start = columns(line, 1, 6);
  return upper({start.begin(), std::ranges::find_if_not(start, is_letter)});
}

bool is_annotation(std::string_view record) {
  constexpr std::array<std::string_view, 7> kept{"DBREF",  "SEQRES", "HELIX", "SHEET",
                                                 "SSBOND", "LINK",   "CISPEP"};
  return std::ranges::find(kept, record) != kept.end();
}

/// Whether the file stops partway through an atom's line.
bool is_cut_off(const InputFile& file, std::string_view line, std::size_t usual_size) {
  if (file.line_was_ended() || trim(line).empty() || line.size() + 2 >= usual_size) return false;
  const std::string_view start = columns(line, 1, 4);
  return std::ranges::any_of(std::array<std::string_view, 3>{"ATOM", "HETATM", "ANISOU"},
                             [&](std::string_view record) { return record.starts_with(start); });
}

void append_right(std::string& text, std::string_view field, std::size_t width) {
  text.append(width - std::min(width, field.size()), ' ').append(field);
}

void append_left(std::string& text, std::string_view field, std::size_t width) {
  text.append(field).append(width - std::min(width, field.size()), ' ');
}

/// An occupancy or B-factor, with fewer decimals if it is large.
std::string in_six_columns(double value) {
  std::string text = with_decimals(value, 2);
  if (text.size() > 6) text = with_decimals(value, 1);
  return text.size() > 6 ? with_decimals(value, 0) : text;
}

void append_atom(std::string& text, const Atom& atom) {
  const std::string symbol = element_symbol(atom.atomic_number);
  text += atom.hetero ? "HETATM" : "ATOM  ";
  append_right(text, std::to_string(atom.serial), 5);
  const bool indent = symbol.size() == 1 && atom.name.size() < 4 && !is_digit(atom.name.c_str()[0]);
  text += indent ? "  " : " ";
  append_left(text, atom.name, indent ? 4 : 5);
  append_right(text, atom.residue_name, 3);
  append_right(text, atom.chain, 2);
  append_right(text, std::to_string(atom.residue_number), 4);
  append_left(text, {&atom.insertion_code, 1}, 4);
  for (int a = 0; a < 3; ++a) append_right(text, with_decimals(atom.position[a], 3), 8);
  append_right(text, in_six_columns(atom.occupancy), 6);
  append_right(text, in_six_columns(atom.b_factor), 6);
  text.append(6, ' ');
  append_left(text, atom.segment, 4);
  append_right(text, symbol, 2);
  text += atom.charge == 0 ? "  "
                           : std::to_string(std::abs(atom.charge)) + (atom.charge > 0 ? '+' : '-');
  text += '\n';
}

bool fits_columns(const Atom& atom) {
  const auto within = [](double value, double low, double high) {
    return value >= low && value <= high;
  };
  for (int a = 0; a < 3; ++a) {
    if (!within(atom.position[a], -999.999, 9999.999)) return false;
  }
  return atom.name.size() <= 4 && atom.residue_name.size() <= 3 && atom.chain.size() <= 1 &&
         atom.segment.size() <= 4 && !is_digit(atom.insertion_code) &&
         within(atom.residue_number, -999, 9999) && within(atom.serial, -9999, 99999) &&
         within(atom.charge, -9, 9) && within(atom.occupancy, -99999, 999999) &&
         within(atom.b_factor, -99999, 999999);
}

}  // namespace

StructureFile read_pdb(InputFile& file, bool all_models, const Log& log) {
  StructureFile model;
  ResidueReader reader(file, model);
  std::string first_atom;
  std::size_t usual_size = 0;
  bool after_model = false;
  bool after_end = false;
  while (const auto line = file.read_line()) {
    if (is_cut_off(file, *line, usual_size)) file.fail_in_line("the file is cut off");
    const std::string record = record_name(*line);
    if (record != "ATOM" && !record.starts_with("HETAT")) {
      const std::string_view start = trim(*line);
      if (line->size() >= 54 && (start.starts_with("ATOM  ") || start.starts_with("HETATM"))) {
        file.fail_in_line("an atom's line must start in column 1");
      }
      if (is_annotation(record)) {
        // gemmi reads fixed columns, even past the end of a short line.
        const std::size_t blanks = 80 - std::min<std::size_t>(line->size(), 80);
        model.records.append(*line).append(blanks, ' ') += '\n';
      }
      if (record == "TER" || record == "END") model.boundaries.chains.push_back(reader.boundary());
      after_model |= !first_atom.empty() && (record == "ENDMDL" || record == "MODEL");
      after_end |= !first_atom.empty() && record == "END";
      continue;
    }
    // END parts both the frames of a trajectory and files that were joined into one.
    if (after_model || (after_end && columns(*line, 13, 27) == first_atom)) {
      const std::size_t start = reader.boundary();
      if (!all_models && is_ensemble(model.atoms, model.boundaries.models)) break;
      model.boundaries.models.push_back(start);
      after_model = after_end = false;
    }
    if (std::exchange(after_end, false)) {
      inform(log, file.name() + ": the atoms after END, from line " +
                      std::to_string(file.line_number()) + ", are used too");
    }
    check_atom_line(file, *line, reader.last_number());
    if (first_atom.empty()) first_atom = columns(*line, 13, 27);
    usual_size = trim(*line).size();
    reader.add(tidy_atom_line(*line));
  }
  reader.finish();
  file.finish();
  return model;
}

std::string pdb_text(const Structure& structure) {
  std::string text;
  text.reserve((structure.atoms.size() + 100) * (line_width + 1));
  const Atom* previous = nullptr;
  for (const Atom& atom : structure.atoms) {
    if (previous != nullptr && !previous->hetero &&
        (previous->chain != atom.chain || previous->segment != atom.segment)) {
      text += "TER\n";
    }
    append_atom(text, atom);
    previous = &atom;
  }
  text += "END\n";
  return text;
}

}  // namespace detail

bool fits_pdb_format(const Structure& structure) {
  return std::all_of(structure.atoms.begin(), structure.atoms.end(), detail::fits_columns);
}

}  // namespace sixdock
