// How well placed models agree with the map, and with one another.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "sixdock/clash.hpp"
#include "sixdock/fit/domains.hpp"
#include "sixdock/fit/prepared_map.hpp"
#include "sixdock/fit/refinement.hpp"
#include "sixdock/result_files.hpp"

namespace sixdock {

struct ResidueFit {
  std::string chain;
  int number = 0;
  char insertion_code = ' ';
  std::string name;
  Vec3 position;  ///< Of the atom that the backbone passes through.
  double cc = 0;  ///< Of the unfiltered densities round the residue.
};

struct FscShell {
  double resolution = 0;  ///< Å
  double correlation = 0;
};

struct Validation {
  /// Of the subunits, by their structures' `source`: the fitted ones first, and then the fixed.
  std::vector<std::string> names;
  /// For each subunit of an assembly, or for the best solution of a fit. validate() gives none.
  std::vector<std::vector<DomainFit>> domains;
  /// For each subunit that was fitted, its amino acids and nucleotides.
  std::vector<std::vector<ResidueFit>> residues;
  std::vector<Clash> clashes;  ///< They number the subunits as `names` does.
  std::vector<FscShell> fsc;   ///< Of map and models, in a soft mask round the models.
  /// In Å: that of the last shell before it falls below 0.5 for good; 0 if no shell reaches that.
  double fsc_resolution = 0;
  /// The prepared map, whose background is 0 and whose peak is 1, less the models' density.
  Map unexplained;
  /// Of the first subunits, if their atoms were refined. A fit's copies have the shape of the
  /// first.
  std::optional<Refinement> refinement{};
};

/// The models are where they were placed. There must be a fitted one.
Validation validate(const PreparedMap& prepared, const std::vector<Structure>& fitted,
                    const std::vector<Structure>& fixed = {});

/// The prepared map within a few Å of a placed model, and zero elsewhere.
Map density_round(const PreparedMap& prepared, const Structure& placed);

/// Adds residues.csv, domains.csv, clashes.csv, fsc.csv and unexplained.mrc. A refinement adds
/// refinement.csv, refined_residues.csv and rebuild.csv.
void add_validation(ResultFiles& files, const Validation& validation,
                    const std::string& delimiter = ",");

}  // namespace sixdock
