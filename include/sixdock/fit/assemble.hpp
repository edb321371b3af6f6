// Placing many models in one map.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sixdock/fit/fit.hpp"
#include "sixdock/result_files.hpp"
#include "sixdock/work.hpp"

namespace sixdock {

struct AssemblyModel {
  static constexpr int as_many_as_fit = -1;  ///< For `copies`.

  /// One of several chains is broken up into those if the map has them arranged otherwise.
  Structure structure;
  int copies = 1;
};

/// What became of one copy of a model, or of a chain of one that was broken up.
struct Placement {
  std::size_t model = 0;             ///< Its index.
  std::string name;                  ///< Of its file: see subunit_names().
  std::optional<Solution> solution;  ///< Scored against the map less the other subunits.
  double gap = 0;  ///< In nats: its lead over the best other place that it might have had.
  /// That it is there: its share of the rival assemblies. Without a place, that of its guess.
  double probability = 0;
  int links = 0;  ///< Between its model and the placed ones.
  int links_met = 0;
  std::string doubt;  ///< Why it was not placed.
  Pieces pieces{};    ///< The solution is a pose of reshaped(model, pieces).
  /// For a model's first copy without a place: the poses among which it could not choose.
  std::vector<Solution> likely{};
  /// For a copy without a place: where it lies in the likeliest whole, if that has room for it.
  std::optional<Solution> guess{};
};

struct Assembly {
  Assessment assessment;
  /// One for each copy of each model: those placed, in the order of their placing, then the rest.
  std::vector<Placement> placements;
  std::optional<Validation> validation;  ///< Of those placed, if there are any.
  /// That in which the results lie. Its calibration() says how it differs from the one searched.
  std::optional<PreparedMap> map;
  double other_hand = 0;  ///< The probability that the mirror image of that map is the right one.
  /// The indices of the links that join placed subunits and do not hold.
  std::vector<std::size_t> missed_links;
};

/// Places the copies that reach a probability of 0.9, and validates and judges the whole.
Assembly assemble(const PreparedMap& given, const std::vector<AssemblyModel>& models,
                  const SearchOptions& options = {}, const Constraints& constraints = {},
                  const std::shared_ptr<const Backend>& backend = open_backend(),
                  const Log& log = {}, const WorkStore& store = {});

/// Gives the structure's chains these ids, in the order in which they first come.
Structure with_chain_ids(Structure structure, const std::vector<std::string>& ids);

/// For so many copies of the models from these sources, the names of their result files. Each is
/// its own file's name, with a number if another wants that too.
std::vector<std::vector<std::string>> subunit_names(const std::vector<std::string>& sources,
                                                    const std::vector<int>& copies);

/// Adds assembly.csv, each placed subunit under its name, all of them as assembly.pdb, the likely
/// poses of the others, the whole guess, and the files of the validation. Returns the placed
/// subunits' files.
std::vector<std::string> add_results(ResultFiles& files, const Assembly& assembly,
                                     const std::vector<AssemblyModel>& models,
                                     const std::string& delimiter = ",", bool as_mmcif = false);

}  // namespace sixdock
