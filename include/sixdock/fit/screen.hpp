// Ranking many models against one map.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sixdock/assessment.hpp"
#include "sixdock/fit/fit.hpp"
#include "sixdock/result_files.hpp"
#include "sixdock/work.hpp"

namespace sixdock {

/// A model's best refined fit.
struct Screened {
  Solution best;
  Confidence confidence;
  std::size_t atoms = 0;  ///< That were scored: of a sprawling model, only some.
  Pieces pieces{};        ///< `best` is a pose of reshaped(model, pieces).
  /// The residues of the domains that are out or found no place, such as "A:1-148". Only a pose
  /// that leads for sure is looked at so closely.
  std::string misfits{};
  /// It had only the quick search: its scores are its best compact part's, and it has no gap.
  bool is_coarse = false;
  /// For the best pose and each copy: the centre of what was found, and its radius of gyration.
  std::vector<Region> sites{};
};

/// Does once what does not depend on the model, and keeps nothing of a model. Threads may share
/// one.
class Screener {
 public:
  explicit Screener(const PreparedMap& map, const SearchOptions& options = {},
                    const Constraints& constraints = {}, const Log& log = {});

  /// Refuses, before any model is read, a map that is too large to search in memory.
  void require_room(const Backend& backend) const;

  /// Only an error of the kind `input` is the model's fault.
  Screened fit(const Structure& model,
               const std::shared_ptr<const Backend>& backend = open_backend()) const;
  /// On so many threads, so that the caller can share the others among models. Unless it may go
  /// finer, it scans at one low resolution only, even if that leaves the answer in doubt.
  Screened fit(const Structure& model, const std::shared_ptr<const Backend>& backend, int threads,
               bool may_go_finer) const;
  /// A quick search, for picking the models that are worth a fit: the best pose of any of the
  /// model's compact parts, in a tenth of the time and on one thread.
  Screened glance(const Structure& model,
                  const std::shared_ptr<const Backend>& backend = open_backend()) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

/// What became of one of a screen's models.
struct ScreenRow {
  std::string model;      ///< Its name.
  std::size_t index = 0;  ///< Its place in the library.
  std::string key{};      ///< Of the LibraryModel that was fitted.
  std::optional<Screened> fit{};
  std::string error{};  ///< Why there is no fit.
  /// How many of the library's wrong models are expected to stand out as much, if that is known.
  std::optional<double> e_value{};
  bool is_match = false;
};

enum class ScreenStage {
  glance,     ///< The quick search of each model, in a large library.
  follow_up,  ///< A fit after that, which scans at one resolution only.
  fit,        ///< A whole fit, in a library that is small.
};

/// How far a stage of a screen has come.
struct ScreenStep {
  ScreenStage stage;
  std::size_t done;
  std::size_t total;
  std::optional<ScreenRow> row{};  ///< The latest model's. There is none at the start.
  bool is_recalled = false;        ///< A store knew it.
};

struct LibraryModel {
  /// What a store knows the model by, such as a digest of its file. If it is empty, none keeps it.
  std::string key;
  /// An `Error` of the kind `input` leaves the model out. Any other exception ends the screen.
  std::function<Structure()> read;
};

/// A screen's models. Each is opened at its turn, on any thread, and is not kept.
struct Library {
  std::vector<std::string> names{};
  std::function<LibraryModel(std::size_t)> open{};
  std::function<void(const ScreenStep&)> watch{};  ///< May be empty. Calls never overlap.
};

/// Of PDB and mmCIF files. Their paths are their keys.
Library library_of(const std::vector<std::filesystem::path>& files, const Log& log = {});

struct ScreenResult {
  std::vector<ScreenRow> rows;  ///< By falling gain, and then those that were left out.
  /// The rows that the verdict names: the best match, and its rivals for the same density.
  std::vector<std::size_t> answer{};
  Assessment assessment{};
  /// That in which the results lie. Its calibration() says how it differs from the one given.
  std::optional<PreparedMap> map{};

  /// "this one", "one of these few" or "nothing matches".
  std::string verdict() const;
};

/// Ranks the models, and says whether any matches the map. Of more than 20, each gets a quick
/// search, and only those that might lead a fit. Threads share the models; `progress` counts them.
ScreenResult screen(const PreparedMap& map, const Library& library,
                    const SearchOptions& options = {}, const Constraints& constraints = {},
                    const std::shared_ptr<const Backend>& backend = open_backend(),
                    const Log& log = {}, const WorkStore& store = {});

/// The last step of screen(): ranks these rows, marks the matches and gives the verdict.
ScreenResult screen_result(std::vector<ScreenRow> rows, const Calibration& calibration = {});

/// Adds screen.csv, verdicts.csv and matches.csv.
void add_screen(ResultFiles& files, const ScreenResult& result, const std::string& delimiter = ",");

/// Adds the model at a solution as STEM.pdb, or as STEM.cif if that format can't hold it.
void add_fit(ResultFiles& files, const std::string& stem, const Structure& model,
             const Solution& solution, bool as_mmcif = false);

}  // namespace sixdock
