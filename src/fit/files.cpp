// The result files of a screen, an assembly and a validation.
#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <set>
#include <string_view>
#include <utility>

#include "fit/pose.hpp"
#include "sixdock/detail/table.hpp"
#include "sixdock/detail/text.hpp"
#include "sixdock/fit/assemble.hpp"
#include "sixdock/fit/screen.hpp"
#include "sixdock/fit/validation.hpp"
#include "sixdock/result_files.hpp"

namespace sixdock {
namespace fitting {
namespace {

/// A user's text as a cell that a spreadsheet neither splits nor takes for a formula. One that is
/// set to another delimiter pays no heed to the quotes, so no piece may start a formula either.
std::string text_cell(const std::string& text, const std::string& delimiter) {
  const auto is_in = [](std::string_view set, char c) { return set.find(c) != set.npos; };
  std::string cell;
  bool may_start_cell = true;
  for (const char c : text) {
    if (may_start_cell && is_in("=+-@\t\r", c)) cell += '\'';
    cell.append(c == '"' ? 2 : 1, c);
    may_start_cell = is_in(",;\t\r\n", c) || (may_start_cell && c == '"');
  }
  const bool plain = cell.find_first_of(delimiter + ",;\t\"\r\n") == std::string::npos;
  return plain ? cell : '"' + cell + '"';
}

void add_scores(Row& row, const Solution& solution, double gap) {
  row.insert(row.end(),
             {fixed_text(solution.rel_z, 2), fixed_text(solution.cc, 3), fixed_text(gap, 1)});
}

std::string two_digits(double value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value,
                                     std::chars_format::scientific, 1)
                           .ptr};
}

std::string csv_text(const Row& names, std::vector<Row> rows, const std::string& delimiter) {
  return table_text({.names = names, .rows = std::move(rows)}, delimiter.empty() ? "," : delimiter);
}

/// Gives each chain of a subunit an id that no earlier subunit has, keeping its own if it can.
class ChainIds {
 public:
  explicit ChainIds(const std::vector<AssemblyModel>& models) {
    for (const AssemblyModel& model : models) {
      for (const Atom& atom : model.structure.atoms) spoken_for_.insert(atom.chain);
    }
  }

  /// Returns the ids.
  std::string assign(Structure& subunit) {
    std::map<std::string, std::string> ids;
    std::string listed;
    for (Atom& atom : subunit.atoms) {
      const auto [id, is_new] = ids.try_emplace(atom.chain);
      if (is_new) {
        id->second = used_.insert(atom.chain).second ? atom.chain : fresh();
        listed += (listed.empty() ? "" : " ") + id->second;
      }
      atom.chain = id->second;
    }
    rename_in_annotations(subunit, ids);
    return listed;
  }

 private:
  std::string fresh() {
    constexpr std::string_view letters =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
    for (;;) {
      std::string id;
      for (std::size_t n = ++tried_; n > 0; n = (n - 1) / letters.size()) {
        id.insert(id.begin(), letters[(n - 1) % letters.size()]);
      }
      if (!spoken_for_.contains(id)) return id;
    }
  }

  std::set<std::string> spoken_for_;
  std::set<std::string> used_;
  std::size_t tried_ = 0;
};

/// As mmCIF if the name says so or the PDB format can't hold it. Returns the name used.
std::string add_structure(ResultFiles& files, std::filesystem::path name,
                          const Structure& structure, bool as_mmcif) {
  if (as_mmcif || !fits_pdb_format(structure)) name.replace_extension(".cif");
  write_structure(files.stage() / name, structure);
  return name.string();
}

}  // namespace
}  // namespace fitting

void add_screen(ResultFiles& files, std::vector<ScreenRow> rows, const std::string& delimiter) {
  using namespace fitting;
  std::ranges::stable_sort(rows, std::greater{}, [](const ScreenRow& row) {
    return row.fit ? row.fit->best.rel_z : -INFINITY;
  });
  const Row names{"rank", "model", "rel-z", "cc",  "gap", "copies", "atoms", "x",   "y",   "z",
                  "a11",  "a12",   "a13",   "a21", "a22", "a23",    "a31",   "a32", "a33", "error"};
  std::vector<Row> lines;
  std::vector<Row> verdicts;  // A file of their own, since programs rely on screen.csv's columns.
  std::vector<Row> matches;
  for (const auto& [model, fit, error, e_value, is_match] : rows) {
    Row line{fit ? std::to_string(lines.size() + 1) : "", text_cell(model, delimiter)};
    if (fit) {
      verdicts.push_back({line[0], line[1], fit->confidence.is_sure ? "yes" : "no",
                          fixed_text(fit->confidence.share_in_density, 2),
                          text_cell(fit->misfits, delimiter)});
      matches.push_back({line[0], line[1], is_match ? "yes" : "no",
                         e_value ? two_digits(*e_value) : "", fit->is_coarse ? "glance" : "fit"});
      const Solution& best = fit->best;
      add_scores(line, best, fit->confidence.gap);
      line.insert(line.end(), {std::to_string(fit->confidence.copies), std::to_string(fit->atoms)});
      for (const Vec3& three : {best.position, best.rotation.x, best.rotation.y, best.rotation.z}) {
        for (int i = 0; i < 3; ++i) line.push_back(fixed_text(three[i], 3));
      }
    }
    line.resize(names.size());
    line.back() = text_cell(error, delimiter);
    lines.push_back(line);
  }
  files.add_text("screen.csv", csv_text(names, std::move(lines), delimiter));
  files.add_text("verdicts.csv", csv_text({"rank", "model", "sure", "in_density", "misfits"},
                                          std::move(verdicts), delimiter));
  files.add_text("matches.csv", csv_text({"rank", "model", "match", "e_value", "stage"},
                                         std::move(matches), delimiter));
}

void add_fit(ResultFiles& files, const std::string& stem, const Structure& model,
             const Solution& solution, bool as_mmcif) {
  const Motion motion = motion_to(centre(model), solution.position, solution.rotation);
  fitting::add_structure(files, stem + ".pdb", moved(model, motion), as_mmcif);
}

std::vector<std::string> add_assembly(ResultFiles& files, const std::vector<AssemblyModel>& models,
                                      const std::vector<std::vector<std::string>>& names,
                                      const std::vector<Placement>& placements,
                                      const std::string& delimiter, bool as_mmcif) {
  using namespace fitting;
  ChainIds ids(models);
  Structure whole;
  std::vector<std::size_t> copies(models.size());
  std::vector<std::string> written;
  std::vector<Row> lines;
  for (const auto& [model, solution, gap, links, links_met, doubt, pieces, domains, likely] :
       placements) {
    const std::string& name = names.at(model).at(copies[model]++);
    if (!solution) {
      lines.push_back({text_cell(name, delimiter), "no", "", "", "", fixed_text(gap, 1), "", "",
                       text_cell(doubt, delimiter)});
      continue;
    }
    Structure placed = moved(reshaped(models[model].structure, pieces), solution->motion);
    written.push_back(add_structure(files, name, placed, as_mmcif));
    Row line{text_cell(written.back(), delimiter), "yes", text_cell(ids.assign(placed), delimiter)};
    add_scores(line, *solution, gap);
    line.insert(line.end(), {std::to_string(links_met), std::to_string(links), ""});
    lines.push_back(line);
    whole.atoms.insert(whole.atoms.end(), placed.atoms.begin(), placed.atoms.end());
    whole.annotations.insert(whole.annotations.end(), placed.annotations.begin(),
                             placed.annotations.end());
  }
  for (std::size_t i = 0; i < whole.atoms.size(); ++i)
    whole.atoms[i].serial = static_cast<int>(i + 1);
  if (!whole.atoms.empty()) add_structure(files, "assembly.pdb", whole, as_mmcif);
  const Row columns{"file", "placed",    "chains", "rel-z", "cc",
                    "gap",  "links_met", "links",  "doubt"};
  files.add_text("assembly.csv", csv_text(columns, std::move(lines), delimiter));
  return written;
}

void add_likely_poses(ResultFiles& files, const std::vector<AssemblyModel>& models,
                      const std::vector<std::vector<std::string>>& names,
                      const std::vector<Placement>& placements, const std::string& delimiter,
                      bool as_mmcif) {
  using namespace fitting;
  std::vector<std::size_t> copies(models.size());
  std::vector<Row> lines;
  for (const Placement& one : placements) {
    const std::filesystem::path name = names.at(one.model).at(copies[one.model]++);
    for (std::size_t i = 0; i < one.likely.size(); ++i) {
      const Solution& pose = one.likely[i];
      const std::string rank = std::to_string(i + 1);
      const Structure posed = moved(reshaped(models[one.model].structure, one.pieces), pose.motion);
      // The formats' other endings, so that a script which takes *.pdb or *.cif gets no guess.
      const bool is_pdb = !as_mmcif && name.extension() == ".pdb" && fits_pdb_format(posed);
      const std::string file =
          "likely_" + name.stem().string() + "_" + rank + (is_pdb ? ".ent" : ".mmcif");
      write_structure(files.stage() / file, posed);
      lines.push_back({text_cell(file, delimiter), text_cell(name.string(), delimiter), rank,
                       fixed_text(pose.rel_z, 2), fixed_text(pose.cc, 3)});
    }
  }
  if (lines.empty()) return;
  files.add_text("likely.csv",
                 csv_text({"file", "subunit", "rank", "rel-z", "cc"}, std::move(lines), delimiter));
}

void add_validation(ResultFiles& files, const Validation& validation,
                    const std::vector<std::string>& names,
                    const std::vector<std::vector<DomainFit>>& domains,
                    const std::string& delimiter) {
  using namespace fitting;
  const auto text = [&](const std::string& given) { return text_cell(given, delimiter); };
  std::vector<Row> rows;
  const auto add = [&](const std::string& name, const Row& columns) {
    files.add_text(name, csv_text(columns, std::exchange(rows, {}), delimiter));
  };
  for (std::size_t i = 0; i < validation.residues.size(); ++i) {
    for (const ResidueFit& one : validation.residues[i]) {
      const std::string code(one.insertion_code == ' ' ? 0 : 1, one.insertion_code);
      rows.push_back({text(names.at(i)), text(one.chain), std::to_string(one.number), text(code),
                      text(one.name), fixed_text(one.cc, 3)});
    }
  }
  add("residues.csv", {"model", "chain", "number", "insertion", "residue", "cc"});
  for (std::size_t i = 0; i < domains.size(); ++i) {
    for (const DomainFit& one : domains[i]) {
      const char* const verdict = one.is_out ? "out" : one.is_placed ? "fits" : "no place";
      Row& row = rows.emplace_back(Row{text(names.at(i)), text(one.residues),
                                       std::to_string(one.size), verdict, "", "", ""});
      if (!one.is_placed) continue;
      row[4] = fixed_text(one.cc, 3);
      row[5] = fixed_text(one.share_in_density, 2);
      row[6] = fixed_text(one.turn, 1);
    }
  }
  add("domains.csv", {"model", "residues", "size", "verdict", "cc", "in_density", "turn"});
  for (const auto& [first, second, pairs, backbone_pairs] : validation.clashes) {
    rows.push_back({text(names.at(first)), text(names.at(second)), std::to_string(pairs),
                    std::to_string(backbone_pairs)});
  }
  add("clashes.csv", {"model", "other", "atom_pairs", "backbone_pairs"});
  for (const auto& [resolution, correlation] : validation.fsc) {
    rows.push_back({fixed_text(resolution, 2), fixed_text(correlation, 3)});
  }
  add("fsc.csv", {"resolution", "fsc"});
  write_mrc(files.stage() / "unexplained.mrc", validation.unexplained.grid,
            validation.unexplained.lattice);
}

void write_screen(const std::filesystem::path& directory, std::vector<ScreenRow> rows,
                  const std::string& delimiter) {
  write_together(directory, "screen",
                 [&](ResultFiles& files) { add_screen(files, std::move(rows), delimiter); });
}

void write_fit(const std::filesystem::path& directory, const std::string& stem,
               const Structure& model, const Solution& solution) {
  write_together(directory, "screen",
                 [&](ResultFiles& files) { add_fit(files, stem, model, solution); });
}

std::vector<std::string> write_assembly(const std::filesystem::path& directory,
                                        const std::vector<AssemblyModel>& models,
                                        const std::vector<std::vector<std::string>>& names,
                                        const std::vector<Placement>& placements,
                                        const std::string& delimiter) {
  std::vector<std::string> written;
  write_together(directory, "assemble", [&](ResultFiles& files) {
    written = add_assembly(files, models, names, placements, delimiter);
  });
  return written;
}

}  // namespace sixdock
