// The order of a screen: a glance at every model, and a fit of those that might lead.
#include "sixdock/fit/screen.hpp"

#include <algorithm>
#include <atomic>
#include <new>
#include <numeric>
#include <set>
#include <utility>

#include "fit/calibration.hpp"
#include "fit/screen/record.hpp"
#include "flex/refine.hpp"
#include "judge/screen_limits.hpp"
#include "judge/screen_scores.hpp"
#include "sixdock/interruption.hpp"
#include "sixdock/resources.hpp"

namespace sixdock {
namespace fitting {
namespace {

/// Takes models through one stage of a screen, as units of work.
class ScreenStages {
 public:
  ScreenStages(const PreparedMap& map, const Library& library, const SearchOptions& options,
               const Constraints& constraints, const std::shared_ptr<const Backend>& backend,
               const Log& log, const WorkStore& store)
      : library_(library),
        progress_(options.progress),
        backend_(backend),
        log_(log),
        store_(store),
        threads_(options.threads > 0 ? options.threads : available_cores()),
        is_full_scan_(map.data().is_for_full_scan),
        calibration_(map.calibration()),
        screener_(map, ending_when_cancelled(options), constraints, log) {
    screener_.require_room(*backend);
  }

  std::vector<ScreenRow> run(ScreenStage stage, const Units& models) {
    const std::size_t total = models.size();
    // The boxes of a full scan are too large to have several at once.
    const bool is_large = is_full_scan_ && stage != ScreenStage::glance;
    const int at_once = is_large ? 1 : static_cast<int>(std::min<std::size_t>(threads_, total));
    std::size_t done = 0;
    const Work work{
        .count = total,
        .unit = [&](std::size_t i) { return unit(stage, models[i], threads_ / at_once); },
        .at_once = at_once,
        .done =
            [&](std::size_t i, const WorkOutcome& outcome) {
              const ScreenRow row = row_of(stage, models[i], outcome);
              if (!row.fit) detail::warn(log_, "left out: " + row.error);
              report({stage, ++done, total, row, outcome.is_recalled});
            },
        .cancel = [this] { is_cancelled_ = true; }};
    report({stage, 0, total});
    const std::vector<WorkOutcome> outcomes = run_work(work, store_);
    std::vector<ScreenRow> rows;
    rows.reserve(total);
    for (std::size_t i = 0; i < total; ++i) rows.push_back(row_of(stage, models[i], outcomes[i]));
    return rows;
  }

 private:
  SearchOptions ending_when_cancelled(SearchOptions options) const {
    options.progress = [this](std::size_t /*done*/, std::size_t /*total*/) {
      detail::allow_interruption();
      return !is_cancelled_;
    };
    return options;
  }

  void report(const ScreenStep& step) const {
    if (library_.watch) library_.watch(step);
    if (progress_ && !progress_(step.done, step.total)) throw Cancelled();
  }

  std::string key_ending(ScreenStage stage) const {
    std::string ending = calibration_.flipped ? "-mirrored" : "";
    if (calibration_.given_voxel_size) ending += "-" + short_text(calibration_.voxel_size);
    if (stage == ScreenStage::fit) return ending;
    return ending + (stage == ScreenStage::glance ? "-glance" : "-follow-up");
  }

  WorkUnit unit(ScreenStage stage, std::size_t index, int threads) const {
    LibraryModel model = library_.open(index);
    return {
        model.key.empty() ? "" : model.key + key_ending(stage),
        [=, this, read = std::move(model.read)] { return attempt(stage, index, read, threads); }};
  }

  /// A bad model is an answer. A lack of memory or a device's fault says nothing of the model.
  WorkOutcome attempt(ScreenStage stage, std::size_t index, const std::function<Structure()>& read,
                      int threads) const {
    const std::string& name = library_.names[index];
    try {
      const Structure model = read();
      if (stage == ScreenStage::glance) return {screen_record(screener_.glance(model, backend_))};
      return {screen_record(screener_.fit(model, backend_, threads, stage == ScreenStage::fit))};
    } catch (const Error& error) {
      if (error.kind == Error::Kind::input) return {.refusal = error.what()};
      throw Error(error.kind, "the screen failed at " + name + ": " + error.what());
    } catch (const std::bad_alloc&) {
      throw Error(Error::Kind::memory, "the screen ran out of memory at " + name +
                                           "; leave that model out, or lower " +
                                           option("threads", "-p"));
    }
  }

  ScreenRow row_of(ScreenStage stage, std::size_t index, const WorkOutcome& outcome) const {
    ScreenRow row{.model = library_.names[index], .index = index, .error = outcome.refusal};
    if (!outcome.refusal.empty()) return row;
    row.fit = screened_from(outcome.bytes);
    row.key = outcome.key.substr(0, outcome.key.rfind(key_ending(stage)));
    return row;
  }

  const Library& library_;
  const Progress& progress_;
  const std::shared_ptr<const Backend>& backend_;
  const Log& log_;
  const WorkStore& store_;
  int threads_;
  bool is_full_scan_;
  Calibration calibration_;
  std::atomic<bool> is_cancelled_ = false;
  Screener screener_;
};

/// Gives a fit to those of the glances that are worth one, and an E-value to all.
void follow_up(std::vector<ScreenRow>& rows, ScreenStages& stages) {
  using namespace judging;
  Glances glances;
  double best = 0;
  for (const ScreenRow& row : rows) {
    if (!row.fit) continue;
    glances.emplace(row.index, *row.fit);
    best = std::max(best, row.fit->best.llg);
  }
  // Files that could not be read make no library large.
  const ScreenStage stage =
      glances.size() <= few_models ? ScreenStage::fit : ScreenStage::follow_up;
  Glances unproven = glances;
  std::set<std::size_t> tried;
  std::optional<WrongModels> wrong;
  // Models that find a place are no guide to wrong ones. Without them, more may stand out.
  for (;;) {
    wrong = WrongModels::among(unproven);
    Units next = worth_a_fit(unproven, wrong, best);
    std::erase_if(next, [&](std::size_t model) { return tried.contains(model); });
    if (next.empty()) break;
    tried.insert(next.begin(), next.end());
    for (const ScreenRow& row : stages.run(stage, next)) {
      if (!row.fit) continue;  // It keeps its glance.
      if (row.fit->confidence.probability >= sure_probability) unproven.erase(row.index);
      rows[row.index] = row;
    }
  }
  if (!wrong) return;
  const auto count = static_cast<double>(glances.size());
  for (const auto& [model, glance] : glances) {
    // A fit may have found what the glance missed. It also finds better wrong poses than glances
    // do, so it must stand out from its own too.
    const Screened& fit = *rows[model].fit;
    const double of_fit =
        std::max(wrong->e_value(ScreenScore(fit)), count * fit.confidence.by_chance);
    rows[model].e_value = std::min({wrong->e_value(glance), of_fit, count});
  }
}

ScreenResult screen_in(const PreparedMap& map, const Library& library, const SearchOptions& options,
                       const Constraints& constraints,
                       const std::shared_ptr<const Backend>& backend, const Log& log,
                       const WorkStore& store) {
  ScreenStages stages(map, library, options, constraints, backend, log, store);
  Units all(library.names.size());
  std::iota(all.begin(), all.end(), 0);
  const bool is_small = all.size() <= judging::few_models;
  std::vector<ScreenRow> rows = stages.run(is_small ? ScreenStage::fit : ScreenStage::glance, all);
  if (!is_small) follow_up(rows, stages);
  ScreenResult result = screen_result(std::move(rows), map.calibration());
  result.map = map;
  return result;
}

/// The models' scores stay those of their rigid domains, by which all were ranked.
void refine_answer(ScreenResult& result, const Library& library, const Constraints& constraints) {
  for (const std::size_t rank : result.answer) {
    ScreenRow& row = result.rows[rank];
    if (!row.fit || row.fit->is_coarse || !result.map) continue;
    const LibraryModel now = library.open(row.index);
    if (now.key != row.key) continue;  // Its file has changed since.
    const Structure model = now.read();
    flex::refine_placed(result.map->data(), {{&model, &row.fit->pieces, &row.fit->best}},
                        constraints.fixed);
  }
}

}  // namespace
}  // namespace fitting

Library library_of(const std::vector<std::filesystem::path>& files, const Log& log) {
  Library library{.open = [files, log](std::size_t i) {
    return LibraryModel{files[i].string(),
                        [file = files[i], log] { return read_structure(file, log); }};
  }};
  for (const std::filesystem::path& file : files) library.names.push_back(file.string());
  return library;
}

ScreenResult screen(const PreparedMap& map, const Library& library, const SearchOptions& options,
                    const Constraints& constraints, const std::shared_ptr<const Backend>& backend,
                    const Log& log, const WorkStore& store) {
  if (library.names.empty()) throw Error("a screen needs at least one model");
  const auto in = [&](const PreparedMap& own, const Log& own_log) {
    return fitting::screen_in(own, library, options, constraints, backend, own_log, store);
  };
  ScreenResult result = in(map, log);
  if (const ScreenRow& first = result.rows.front(); !first.fit) {
    throw Error("no model could be fitted; the first: " + first.error);
  }
  if (fitting::is_movable(constraints)) {
    if (result.answer.empty()) {
      detail::inform(log, "Nothing matches the map as it is; trying its mirror image");
      if (ScreenResult mirrored = in(map.flipped(), {}); !mirrored.answer.empty()) {
        result = std::move(mirrored);
      }
    }
    // The best match then shows whether the hand and the voxel size are right.
    if (!result.answer.empty()) {
      const Structure best = library.open(result.rows[result.answer.front()].index).read();
      SearchOptions quiet = options;
      quiet.progress = {};
      const PreparedMap used = result.map.value_or(map);
      const PreparedMap better = fitting::trial_fit(used, best, quiet, backend).map.value_or(used);
      if (better.calibration() != used.calibration()) result = in(better, {});
    }
  }
  if (options.domains && options.refine_atoms) fitting::refine_answer(result, library, constraints);
  return result;
}

}  // namespace sixdock
