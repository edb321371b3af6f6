// The result files of a fit, an assembly and a validation.
#include "sixdock/density/files.hpp"

#include <cmath>
#include <map>
#include <set>
#include <string_view>
#include <utility>

#include "fit/pose.hpp"
#include "sixdock/csv.hpp"
#include "sixdock/fit/assemble.hpp"
#include "structure/atom_index.hpp"
#include "structure/chains.hpp"

namespace sixdock {
namespace fitting {
namespace {

/// Gives each chain of a subunit an id that no earlier subunit has, keeping its own if it can.
class ChainIds {
 public:
  explicit ChainIds(const std::vector<AssemblyModel>& models) {
    for (const AssemblyModel& model : models) spare_.avoid(model.structure.atoms);
  }

  /// Returns the ids.
  std::string assign(Structure& subunit) {
    std::map<std::string, std::string> by_name;  // A chain without an id goes by its segment.
    std::map<std::string, std::string> by_id;
    std::string listed;
    for (Atom& atom : subunit.atoms) {
      const auto [id, is_new] = by_name.try_emplace(detail::chain_name(atom));
      if (is_new) {
        id->second = used_.insert(id->first).second ? atom.chain : spare_.next();
        by_id.try_emplace(atom.chain, id->second);
        listed += (listed.empty() ? "" : " ") + id->second;
      }
      atom.chain = id->second;
    }
    rename_in_annotations(subunit, by_id);
    return listed;
  }

 private:
  detail::SpareChainIds spare_;
  std::set<std::string> used_;
};

/// As mmCIF if the name says so or the PDB format can't hold it. Returns the name used.
std::string add_structure(ResultFiles& files, std::filesystem::path name,
                          const Structure& structure, bool as_mmcif) {
  if (as_mmcif || !fits_pdb_format(structure)) name.replace_extension(".cif");
  write_structure(files.stage() / name, structure);
  return name.string();
}

/// The formats' other endings, so that a script which takes *.pdb or *.cif gets no guess.
std::string add_guess(ResultFiles& files, const std::string& stem, const Structure& structure,
                      bool as_mmcif) {
  std::string name = stem + (as_mmcif || !fits_pdb_format(structure) ? ".mmcif" : ".ent");
  write_structure(files.stage() / name, structure);
  return name;
}

void append_subunit(Structure& whole, const Structure& subunit) {
  for (const Atom& atom : subunit.atoms) {
    const int serial = static_cast<int>(whole.atoms.size()) + 1;
    whole.atoms.emplace_back(atom).serial = serial;
  }
  whole.annotations.insert(whole.annotations.end(), subunit.annotations.begin(),
                           subunit.annotations.end());
}

/// Adds likely.csv and each of its poses, as likely_NAME_1.ent and so on, if there are any.
void add_likely_poses(ResultFiles& files, const std::vector<AssemblyModel>& models,
                      const std::vector<Placement>& placements, const std::string& delimiter,
                      bool as_mmcif) {
  std::vector<Row> lines;
  for (const Placement& one : placements) {
    const std::filesystem::path name = one.name;
    for (std::size_t i = 0; i < one.likely.size(); ++i) {
      const Solution& pose = one.likely[i];
      const std::string rank = std::to_string(i + 1);
      const Structure posed =
          moved(reshaped(models.at(one.model).structure, one.pieces), pose.motion);
      const std::string file = add_guess(files, "likely_" + name.stem().string() + "_" + rank,
                                         posed, as_mmcif || name.extension() != ".pdb");
      lines.push_back({file, one.name, rank, fixed_text(pose.rel_z, 2), fixed_text(pose.cc, 3)});
    }
  }
  if (lines.empty()) return;
  files.add_text("likely.csv",
                 csv_text({"file", "subunit", "rank", "rel-z", "cc"}, lines, delimiter));
}

/// Rounded down, so that none reads as surer than it is.
std::string probability_cell(double probability) {
  return fixed_text(std::floor(probability * 1e4) / 1e4, 4);
}

bool is_validation_file(const std::string& name) {
  return name == "residues.csv" || name == "domains.csv" || name == "clashes.csv" ||
         name == "fsc.csv" || name == "probabilities.csv" || name == "unexplained.mrc" ||
         name == "refinement.csv" || name == "refined_residues.csv" || name == "rebuild.csv";
}

std::string code_text(char insertion_code) {
  return std::string(insertion_code == ' ' ? 0 : 1, insertion_code);
}

void add_refinement(ResultFiles& files, const Refinement& refinement,
                    const std::vector<std::string>& names, const std::string& delimiter) {
  std::vector<Row> rows;
  const auto add = [&](const std::string& name, const Row& columns) {
    files.add_text(name, csv_text(columns, std::exchange(rows, {}), delimiter));
  };
  for (const ModelQuality* one : {&refinement.before, &refinement.after}) {
    rows.push_back({rows.empty() ? "before" : "after", fixed_text(one->held_out_fsc, 3),
                    fixed_text(one->q_score, 3), fixed_text(one->bond_deviation, 3),
                    std::to_string(one->broken_bonds), std::to_string(one->clashes),
                    std::to_string(one->ramachandran_outliers)});
  }
  add("refinement.csv", {"when", "held_out_fsc", "q_score", "bond_deviation", "broken_bonds",
                         "clashes", "ramachandran_outliers"});
  for (std::size_t i = 0; i < refinement.residues.size(); ++i) {
    for (const RefinedResidue& one : refinement.residues[i]) {
      rows.push_back({names.at(i), one.chain, std::to_string(one.number),
                      code_text(one.insertion_code), one.name, fixed_text(one.shift, 2),
                      fixed_text(one.q_score, 2), fixed_text(one.b_factor, 0),
                      one.is_restored ? "yes" : "no", one.is_doubtful ? "yes" : "no"});
    }
  }
  add("refined_residues.csv", {"model", "chain", "number", "insertion", "residue", "shift",
                               "q_score", "b_factor", "restored", "rebuild"});
  for (const Stretch& one : refinement.stretches) {
    rows.push_back({names.at(one.subunit), one.residues, std::to_string(one.size), one.verdict()});
  }
  add("rebuild.csv", {"model", "residues", "size", "verdict"});
}

}  // namespace
}  // namespace fitting

void add_results(ResultFiles& files, const FitResult& result, const Structure& model, int fits,
                 const std::string& delimiter, bool with_lcc, bool as_mmcif) {
  add_results(files, static_cast<const DensityResult&>(result), reshaped(model, result.pieces),
              fits, delimiter, with_lcc, as_mmcif);
  if (result.validation) {
    add_validation(files, *result.validation, delimiter);
    std::vector<fitting::Row> rows;
    for (const Solution& one : result.solutions) {
      rows.push_back(
          {"fit_" + std::to_string(rows.size() + 1), detail::fixed_text(one.llg, 1),
           rows.empty() ? fitting::probability_cell(result.confidence.probability) : ""});
    }
    // A file of its own, since programs rely on the columns of the others.
    files.add_text("probabilities.csv", csv_text({"file", "llg", "probability"}, rows, delimiter));
  }
  files.outdate(fitting::is_validation_file);
}

void write_results(const std::filesystem::path& directory, const FitResult& result,
                   const Structure& model, int fits, const std::string& delimiter, bool with_lcc) {
  write_together(directory, "powerfit", [&](ResultFiles& files) {
    add_results(files, result, model, fits, delimiter, with_lcc);
  });
}

std::vector<std::string> add_results(ResultFiles& files, const Assembly& assembly,
                                     const std::vector<AssemblyModel>& models,
                                     const std::string& delimiter, bool as_mmcif) {
  using namespace fitting;
  ChainIds ids(models);
  Structure whole;
  Structure guess;
  std::vector<std::string> written;
  std::vector<Row> lines;
  std::vector<Row> probabilities;
  for (const Placement& one : assembly.placements) {
    const std::optional<Solution>& pose = one.solution ? one.solution : one.guess;
    const std::string gap = fixed_text(one.gap, 1);
    std::string name = one.name;
    std::string chains;
    if (pose) {
      Structure posed = moved(reshaped(models.at(one.model).structure, one.pieces), pose->motion);
      if (one.solution) name = written.emplace_back(add_structure(files, name, posed, as_mmcif));
      chains = ids.assign(posed);
      append_subunit(guess, posed);
      if (one.solution) append_subunit(whole, posed);
    }
    probabilities.push_back(
        {name, pose ? fixed_text(pose->llg, 1) : "", probability_cell(one.probability), chains});
    if (one.solution) {
      lines.push_back({name, "yes", chains, fixed_text(pose->rel_z, 2), fixed_text(pose->cc, 3),
                       gap, std::to_string(one.links_met), std::to_string(one.links), ""});
    } else {
      lines.push_back({name, "no", "", "", "", gap, "", "", one.doubt});
    }
  }
  if (!whole.atoms.empty()) add_structure(files, "assembly.pdb", whole, as_mmcif);
  if (guess.atoms.size() > whole.atoms.size()) add_guess(files, "guess", guess, as_mmcif);
  const Row columns{"file", "placed",    "chains", "rel-z", "cc",
                    "gap",  "links_met", "links",  "doubt"};
  files.add_text("assembly.csv", csv_text(columns, lines, delimiter));
  files.add_text("probabilities.csv",
                 csv_text({"file", "llg", "probability", "chains"}, probabilities, delimiter));
  add_likely_poses(files, models, assembly.placements, delimiter, as_mmcif);
  if (assembly.validation) add_validation(files, *assembly.validation, delimiter);
  files.outdate([](const std::string& name) {
    const bool is_likely_pose = (name.starts_with("likely_") || name.starts_with("guess.")) &&
                                (name.ends_with(".ent") || name.ends_with(".mmcif"));
    return name == "assembly.pdb" || name == "assembly.cif" || name == "likely.csv" ||
           is_likely_pose || is_validation_file(name);
  });
  return written;
}

void add_validation(ResultFiles& files, const Validation& validation,
                    const std::string& delimiter) {
  using namespace fitting;
  const std::vector<std::string>& names = validation.names;
  std::vector<Row> rows;
  const auto add = [&](const std::string& name, const Row& columns) {
    files.add_text(name, csv_text(columns, std::exchange(rows, {}), delimiter));
  };
  for (std::size_t i = 0; i < validation.residues.size(); ++i) {
    for (const ResidueFit& one : validation.residues[i]) {
      rows.push_back({names.at(i), one.chain, std::to_string(one.number),
                      code_text(one.insertion_code), one.name, fixed_text(one.cc, 3)});
    }
  }
  add("residues.csv", {"model", "chain", "number", "insertion", "residue", "cc"});
  for (std::size_t i = 0; i < validation.domains.size(); ++i) {
    for (const DomainFit& one : validation.domains[i]) {
      Row& row = rows.emplace_back(
          Row{names.at(i), one.residues, std::to_string(one.size), one.verdict(), "", "", ""});
      if (!one.is_placed) continue;
      row[4] = fixed_text(one.cc, 3);
      row[5] = fixed_text(one.share_in_density, 2);
      row[6] = fixed_text(one.turn, 1);
    }
  }
  add("domains.csv", {"model", "residues", "size", "verdict", "cc", "in_density", "turn"});
  for (const auto& [first, second, pairs, backbone_pairs] : validation.clashes) {
    rows.push_back(
        {names.at(first), names.at(second), std::to_string(pairs), std::to_string(backbone_pairs)});
  }
  add("clashes.csv", {"model", "other", "atom_pairs", "backbone_pairs"});
  for (const auto& [resolution, correlation] : validation.fsc) {
    rows.push_back({fixed_text(resolution, 2), fixed_text(correlation, 3)});
  }
  add("fsc.csv", {"resolution", "fsc"});
  if (validation.refinement) add_refinement(files, *validation.refinement, names, delimiter);
  write_map(files.stage() / "unexplained.mrc", validation.unexplained, MapFormat::mrc);
}

}  // namespace sixdock
