#include "fit/assembly/choice.hpp"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <utility>

namespace sixdock::fitting {
namespace {

/// How many part-made choices are carried on side by side.
constexpr std::size_t beam_width = 32;

using Flags = std::vector<std::uint8_t>;

struct Option {
  std::size_t model = 0;
  Pose pose;
  double gain = 0;  ///< In nats.
  bool is_site = false;
};

/// Some of the options.
struct Selection {
  std::vector<std::size_t> taken;
  Flags is_blocked;  ///< For each option.
  double gain = 0;
  double hope = 0;  ///< That, and the most that the models still to come can add.
};

class Chooser {
 public:
  Chooser(const PartialAssembly& assembly, const std::vector<Pool>& pools,
          std::vector<Option> options)
      : assembly_(assembly),
        pools_(pools),
        options_(std::move(options)),
        placed_(assembly.copies()),
        clashes_(options_.size(), Flags(options_.size())),
        links_(pools.size()) {
    const AssemblyTask& task = assembly.task();
    for (std::size_t a = 0; a < options_.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        clashes_[a][b] = clashes_[b][a] = clash(task.models[options_[a].model], options_[a].pose,
                                                task.models[options_[b].model], options_[b].pose);
      }
    }
    for (std::size_t model = 0; model < pools.size(); ++model) {
      missing_.push_back(assembly.missing(model));
      for (const Restraint& link : task.constraints.links) {
        // An option's gain already holds the links that bind it.
        if (link.touches(model) && !holds_within_a_model(link) && !assembly.binds(link, model)) {
          links_[model].push_back(&link);
        }
      }
    }
  }

  std::vector<Chosen> with_margins() const {
    Selection best = best_without(Flags(options_.size()));
    // The beam may have missed a choice that it finds with one pose less to try.
    for (;;) {
      std::vector<Chosen> all;
      Selection better = best;
      for (const std::size_t i : best.taken) {
        if (!is_strong(i)) continue;
        const auto& [model, pose, gain, is_site] = options_[i];
        Flags barred = is_site ? spare_sites(model, best) : Flags(options_.size());
        const bool has_spare_sites = std::ranges::count(barred, 1) > 0;
        barred[i] = 1;
        const Selection other = best_without(std::move(barred));
        if (other.gain > better.gain + 1e-6) better = other;
        const double margin = std::min(best.gain - other.gain, lead_over_the_weak(i, best));
        all.push_back({model, pose, margin / pools_[model].wrong.width, has_spare_sites});
      }
      if (better.gain == best.gain) return all;
      best = std::move(better);
    }
  }

 private:
  bool is_strong(std::size_t i) const {
    return options_[i].gain >= placing_log_odds() * pools_[options_[i].model].wrong.width;
  }

  /// A copy whose place is not found takes some wrong pose in the best choice, which hides that
  /// pose as a rival and makes the copy look provided for. So a pose must also lead the case that
  /// its model belongs at its best weak pose, and the site to a model with no better.
  double lead_over_the_weak(std::size_t option, const Selection& best) const {
    Selection strong;
    std::ranges::copy_if(best.taken, std::back_inserter(strong.taken),
                         [&](std::size_t i) { return i != option && is_strong(i); });
    const std::size_t own = options_[option].model;
    double elsewhere = 0;
    double instead = 0;
    for (std::size_t i = 0; i < options_.size(); ++i) {
      const auto& [model, pose, gain, is_site] = options_[i];
      const auto is_in_the_way = [&](std::size_t j) { return clashes_[i][j] != 0; };
      if (is_strong(i) || std::ranges::any_of(strong.taken, is_in_the_way)) continue;
      if (model == own && missing_[own] > 1) elsewhere = std::max(elsewhere, gain);
      if (model != own && is_in_the_way(option) && left_of(model, strong) > 1) {
        instead = std::max(instead, gain);
      }
    }
    return options_[option].gain - elsewhere - instead;
  }

  /// The model's equal sites that nothing takes. They are no rivals to those that it does take.
  Flags spare_sites(std::size_t model, const Selection& best) const {
    Flags spare(options_.size());
    for (std::size_t i = 0; i < options_.size(); ++i) {
      const auto is_in_the_way = [&](std::size_t j) { return i == j || clashes_[i][j] != 0; };
      spare[i] = options_[i].model == model && options_[i].is_site &&
                 std::ranges::none_of(best.taken, is_in_the_way);
    }
    return spare;
  }

  // The options come model by model, and each model's by falling gain. Each is taken or left.
  Selection best_without(Flags barred) const {
    std::vector<Selection> beam{{{}, std::move(barred)}};
    for (std::size_t i = 0; i < options_.size(); ++i) {
      for (std::size_t k = 0, count = beam.size(); k < count; ++k) {
        if (beam[k].is_blocked[i] == 0) beam.push_back(with(beam[k], i));
      }
      if (beam.size() <= beam_width) continue;
      for (Selection& one : beam) one.hope = one.gain + most_from(i + 1, one);
      std::ranges::stable_sort(beam, std::greater{}, &Selection::hope);
      beam.resize(beam_width);
    }
    return std::move(*std::ranges::max_element(beam, {}, &Selection::gain));
  }

  std::size_t left_of(std::size_t model, const Selection& selection) const {
    if (model >= missing_.size()) return 0;  // A fixed subunit.
    return missing_[model] - std::ranges::count(selection.taken, model,
                                                [&](std::size_t i) { return options_[i].model; });
  }

  Selection with(Selection grown, std::size_t option) const {
    const std::size_t model = options_[option].model;
    grown.taken.push_back(option);
    grown.gain += options_[option].gain;
    const bool is_last_copy = left_of(model, grown) == 0;
    for (std::size_t j = option + 1; j < options_.size(); ++j) {
      grown.is_blocked[j] |=
          clashes_[option][j] | static_cast<int>(is_last_copy && options_[j].model == model);
    }
    if (is_last_copy) grown.gain -= link_weight(option) * cost_of_links(model, grown);
    return grown;
  }

  /// True sites of one model differ in gain by their local resolution, which says nothing of the
  /// ones that the links speak of. So between them, links count for more.
  double link_weight(std::size_t option) const {
    constexpr double spread_of_sites = 0.2;
    const Option& one = options_[option];
    return std::max(pools_[one.model].wrong.width, one.is_site ? spread_of_sites * one.gain : 0);
  }

  /// In nats: what those of the model's links cost that no copy is left to meet.
  double cost_of_links(std::size_t model, const Selection& selection) const {
    if (links_[model].empty()) return 0;
    std::vector<PlacedCopy> copies = placed_;
    for (const std::size_t i : selection.taken) {
      const RigidBody& body = assembly_.task().models[options_[i].model];
      copies.push_back({options_[i].model, body.shape.motion(options_[i].pose), body.pieces});
    }
    const auto is_to_come = [&](const AtomPair& pair) {
      return left_of(pair.receptor.model, selection) + left_of(pair.ligand.model, selection) > 0;
    };
    const double worth = link_gain({0}, 0).value - link_gain({1e6}, 0).value;
    double cost = 0;
    for (const Restraint* link : links_[model]) {
      if (std::ranges::any_of(link->pairs, is_to_come)) continue;
      const std::optional<LinkSpan> span = best_span(*link, copies);
      if (span && span->miss > 0) cost += worth;
    }
    return cost;
  }

  /// If none of the options from `first` on clashed with another.
  double most_from(std::size_t first, const Selection& selection) const {
    double most = 0;
    std::size_t left = 0;
    for (std::size_t i = first; i < options_.size(); ++i) {
      const std::size_t model = options_[i].model;
      if (i == first || model != options_[i - 1].model) {
        left = i == first ? left_of(model, selection) : missing_[model];
      }
      if (left == 0 || selection.is_blocked[i] != 0) continue;
      most += options_[i].gain;
      --left;
    }
    return most;
  }

  const PartialAssembly& assembly_;
  const std::vector<Pool>& pools_;
  std::vector<Option> options_;
  std::vector<PlacedCopy> placed_;
  std::vector<Flags> clashes_;
  // For each model.
  std::vector<std::vector<const Restraint*>> links_;
  std::vector<std::size_t> missing_;
};

/// Those that are possible and gain anything, the best first.
std::vector<Option> options_of(const PartialAssembly& assembly, std::size_t model,
                               const Pool& pool) {
  std::vector<Option> options;
  if (assembly.missing(model) == 0) return options;
  const std::vector<ScoredPose> poses = still_possible(assembly, model, pool);
  for (std::size_t i = 0; i < poses.size(); ++i) {
    const double gain = poses[i].score - pool.wrong.even();
    if (gain > 0) options.push_back({model, poses[i].pose, gain, i < pool.sites});
  }
  std::ranges::stable_sort(options, std::greater{}, &Option::gain);
  return options;
}

}  // namespace

std::vector<Chosen> best_choice(const PartialAssembly& assembly, const std::vector<Pool>& pools) {
  std::vector<std::vector<Option>> by_model;
  bool may_be_placed = false;
  for (std::size_t model = 0; model < pools.size(); ++model) {
    std::vector<Option> own = options_of(assembly, model, pools[model]);
    if (own.empty()) continue;
    may_be_placed |= own.front().gain >= placing_log_odds() * pools[model].wrong.width;
    by_model.push_back(std::move(own));
  }
  if (!may_be_placed) return {};
  std::ranges::stable_sort(by_model, std::greater{},
                           [](const auto& own) { return own.front().gain; });
  std::vector<Option> options;
  for (const auto& own : by_model) options.insert(options.end(), own.begin(), own.end());
  std::vector<Chosen> chosen = Chooser(assembly, pools, std::move(options)).with_margins();
  std::ranges::stable_sort(chosen, std::greater{}, &Chosen::log_odds);
  return chosen;
}

}  // namespace sixdock::fitting
