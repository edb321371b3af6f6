// Placing many models in one map.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sixdock/fit/fit.hpp"
#include "sixdock/result_files.hpp"
#include "sixdock/work.hpp"

namespace sixdock {

struct AssemblyModel {
  Structure structure;
  int copies = 1;
};

/// What became of one copy of a model.
struct Placement {
  std::size_t model = 0;             ///< Its index.
  std::optional<Solution> solution;  ///< Scored against the map less the other subunits.
  double gap = 0;  ///< In sigma, over the best other place that it might have had.
  int links = 0;   ///< Between its model and the placed ones.
  int links_met = 0;
  std::string doubt;  ///< Why it was not placed.
  Pieces pieces{};    ///< The solution is a pose of reshaped(model, pieces).
  std::vector<DomainFit> domains{};
  /// For a model's first copy without a place: its best poses, which are within 5 sigma of another.
  std::vector<Solution> likely{};
};

/// One row for each copy of each model: those placed, in the order of their placing, then the rest.
std::vector<Placement> assemble(const PreparedMap& map, const std::vector<AssemblyModel>& models,
                                const SearchOptions& options = {},
                                const Constraints& constraints = {},
                                const std::shared_ptr<const Backend>& backend = open_backend(),
                                const Log& log = {}, const WorkStore& store = {});

/// Gives the structure's chains these ids, in the order in which they first come.
Structure with_chain_ids(Structure structure, const std::vector<std::string>& ids);

/// Adds the table assembly.csv, all the placed subunits as assembly.pdb, and each of them under
/// one of its model's `names`, which has one for each copy. Returns the names of those files.
std::vector<std::string> add_assembly(ResultFiles& files, const std::vector<AssemblyModel>& models,
                                      const std::vector<std::vector<std::string>>& names,
                                      const std::vector<Placement>& placements,
                                      const std::string& delimiter = ",", bool as_mmcif = false);

/// Adds likely.csv and each of its poses, as likely_NAME_1.ent and so on, if there are any.
void add_likely_poses(ResultFiles& files, const std::vector<AssemblyModel>& models,
                      const std::vector<std::vector<std::string>>& names,
                      const std::vector<Placement>& placements, const std::string& delimiter = ",",
                      bool as_mmcif = false);

/// Writes the files of add_assembly(), by the rules of ResultFiles.
std::vector<std::string> write_assembly(const std::filesystem::path& directory,
                                        const std::vector<AssemblyModel>& models,
                                        const std::vector<std::vector<std::string>>& names,
                                        const std::vector<Placement>& placements,
                                        const std::string& delimiter = ",");

}  // namespace sixdock
