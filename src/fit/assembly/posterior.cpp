#include "fit/assembly/posterior.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "fit/assembly/footprint.hpp"
#include "fit/assembly/sampler.hpp"
#include "fit/refine.hpp"
#include "sixdock/detail/parallel.hpp"

namespace sixdock::fitting {
namespace {

struct Option {
  std::size_t model = 0;
  Pose pose;
  double density = 0;  ///< The gain of its density alone.
  bool is_site = false;
};

/// In nats, for a body whose atoms have this mean of a neighbour's halo. A larger body has fewer of
/// its atoms at its surface.
double gain_of_packing(const RigidBody& body, double touch) {
  return judging::packing_gain * touch * std::cbrt(body.shape.volume());
}

class Weigher {
 public:
  Weigher(const PartialAssembly& assembly, const std::vector<Pool>& pools)
      : assembly_(assembly), task_(assembly.task()) {
    std::vector<double> widths;
    for (std::size_t model = 0; model < pools.size(); ++model) {
      copies_.push_back(assembly.missing(model));
      if (copies_.back() > 0 && !pools[model].poses.empty())
        widths.push_back(pools[model].wrong.width);
    }
    if (widths.empty()) return;
    const std::size_t all = std::reduce(copies_.begin(), copies_.end()) + assembly.copies().size();
    nat_ = std::lerp(judging::rival_width, 1, 1 / static_cast<double>(all)) *
           std::reduce(widths.begin(), widths.end()) / static_cast<double>(widths.size());
    if (!assembly.is_empty()) halo_ = halo_of(*assembly.volume());
    for (std::size_t model = 0; model < pools.size(); ++model) add_options(model, pools[model]);
    add_pairs();
  }

  // A map may hold more copies than were asked for. Those are no rivals to the ones that were.
  Posterior posterior() {
    if (options_.empty()) return {};
    std::vector<std::size_t> guess = weigh();
    bool has_spare_sites = false;
    for (std::size_t i = 0; i < options_.size(); ++i) {
      if (!options_[i].is_site || is_blocked(i, guess)) continue;
      ++copies_[options_[i].model];
      has_spare_sites = true;
    }
    if (has_spare_sites) weigh();
    const std::vector<double> gains = choices_.gains;
    for (int round = 0; round < 2; ++round) {
      choices_.gains = with_room_taken(gains);
      guess = weigh();
    }

    Posterior made;
    for (const std::size_t i : guess) made.guess.push_back(subunit(i, guess));
    std::vector<std::size_t> listed = guess;
    for (const std::size_t i : by_probability()) {
      if (std::ranges::find_first_of(listed, alike_[i]) != listed.end()) continue;
      listed.push_back(i);
      made.others.push_back(subunit(i, {}));
    }
    return made;
  }

 private:
  void add_options(std::size_t model, const Pool& pool) {
    const std::size_t first = options_.size();
    ranges_.push_back({first, first});
    if (copies_[model] == 0 || pool.poses.empty()) return;
    const RigidBody& body = task_.body(model);
    PoseConstraints links = assembly_.links_on(model, body);
    links.link_weight = 1;
    const Likelihood density(assembly_.unexplained().whitened(1), body,
                             task_.options.core_weighted);
    for (std::size_t i = 0; i < pool.poses.size(); ++i) {
      const auto& [pose, score] = pool.poses[i];
      if (!assembly_.allows(model, pose)) continue;
      options_.push_back({model, pose, std::max(density.at(pose).value, 0.0), i < pool.sites});
      choices_.gains.push_back((score - cost_of(model, pose, pool.wrong)) / nat_ +
                               links.gain_of_links(pose, task_.map.resolution).value);
    }
    ranges_.back().end = options_.size();
    if (first == options_.size()) return;
    footprints_.try_emplace(model, assembly_.unexplained().whitened(1), body);
    if (!assembly_.is_empty()) add_packing(first);
    // A pose that several searches have found, each a little differently, counts once.
    for (std::size_t i = first; i < options_.size(); ++i) {
      std::vector<std::size_t>& alike = alike_.emplace_back();
      for (std::size_t j = first; j < options_.size(); ++j) {
        if (body.shape.coincide(options_[i].pose, options_[j].pose, task_.map.resolution / 2)) {
          alike.push_back(j);
        }
      }
      choices_.gains[i] -= std::log(static_cast<double>(alike.size()));
    }
  }

  /// Against the placed subunits, for one model's options. Wrong poses touch those too, so only
  /// what is above the mean counts.
  void add_packing(std::size_t first) {
    const RigidBody& body = task_.body(options_[first].model);
    std::vector<double> gains;
    for (std::size_t i = first; i < options_.size(); ++i) {
      const double touch = halo_.sum(body.shape.atoms(), options_[i].pose).value;
      gains.push_back(gain_of_packing(body, touch));
    }
    const double mean = std::reduce(gains.begin(), gains.end()) / static_cast<double>(gains.size());
    for (std::size_t i = 0; i < gains.size(); ++i) choices_.gains[first + i] += gains[i] - mean;
  }

  /// What a pose must score to be as likely as that the copy's place has not been found.
  double cost_of(std::size_t model, const Pose& pose, WrongPoses wrong) const {
    // Where next to no density is left, wrong poses are too few to show what chance can do.
    wrong.reach = std::max(wrong.reach, judging::usual_wrong_reach);
    const SubunitModel& wanted = task_.models[model];
    // One that was not searched for has had few chances to score by luck.
    const auto is_near = [&](const Pose& expected) {
      return wanted.body.shape.rmsd(expected, pose) < wanted.body.shape.radius();
    };
    if (std::ranges::any_of(wanted.expected, is_near)) return wrong.reach / 2;
    // A copy that was asked for is probably there. Of a further one nothing is known.
    return assembly_.placed(model) < wanted.copies ? (wrong.reach + wrong.even()) / 2
                                                   : wrong.even();
  }

  void add_pairs() {
    const std::vector<PlacedCopy> placed = assembly_.copies();
    for (const Restraint& link : task_.constraints.links) {
      if (!holds_within_a_model(link) && !is_met(link, placed)) links_.push_back(&link);
    }
    const std::size_t count = options_.size();
    choices_.pairs.assign(count, std::vector<float>(count, Choices::excluded));
    for_each_in_parallel(count, task_.options.threads, [&](std::size_t i) {
      for (std::size_t j = 0; j < i; ++j) {
        const Option& a = options_[i];
        const Option& b = options_[j];
        if (a.model == b.model && copies_[a.model] == 1 && !a.is_site && !b.is_site) continue;
        const bool is_a_larger = task_.size_of(a.model) > task_.size_of(b.model);
        choices_.pairs[i][j] = choices_.pairs[j][i] =
            static_cast<float>(is_a_larger ? gain_of_pair(a, b) : gain_of_pair(b, a));
      }
    });
  }

  double gain_of_pair(const Option& larger, const Option& smaller) const {
    const RigidBody& host = task_.body(larger.model);
    const RigidBody& guest = task_.body(smaller.model);
    const double apart = length(larger.pose.shift - smaller.pose.shift);
    if (apart > host.shape.reach() + guest.shape.reach()) return gain_of_links(larger, smaller);
    const auto [overlap, touch, shared] =
        footprints_.at(larger.model)
            .with(footprints_.at(smaller.model), product(inverse(larger.pose), smaller.pose));
    if (overlap > most_clash) return Choices::excluded;
    // For z-scores a and b that correlate by c, the sum of their squares is 2abc too high.
    const double counted_twice = 2 * shared * std::sqrt(larger.density * smaller.density);
    const double side_by_side =
        gain_of_packing(guest, touch) - (counted_twice + judging::overlap_cost * overlap) / nat_;
    const double most = judging::most_pair_gain * std::min(larger.density, smaller.density);
    return gain_of_links(larger, smaller) + std::min(side_by_side, most);
  }

  bool has_several(std::size_t model) const {
    return task_.models[model].copies > 1 || task_.models[model].takes_more;
  }

  double gain_of_links(const Option& a, const Option& b) const {
    if (links_.empty()) return 0;
    const auto copy = [&](const Option& one) {
      const RigidBody& body = task_.body(one.model);
      return PlacedCopy{one.model, body.shape.motion(one.pose), body.pieces};
    };
    const std::vector<PlacedCopy> both{copy(a), copy(b)};
    // If there are further copies, one of those may meet a link that these two miss.
    const bool has_copies = has_several(a.model) || has_several(b.model);
    double sum = 0;
    for (const Restraint* link : links_) {
      const std::optional<LinkSpan> span = best_span(*link, both);
      if (!span) continue;
      const double gain = link_gain({span->miss * span->miss}, task_.map.resolution).value;
      sum += has_copies ? std::max(gain, 0.0) : gain;
    }
    return sum;
  }

  /// Sets the probabilities, and returns the guess.
  std::vector<std::size_t> weigh() {
    choices_.copies.clear();
    for (std::size_t model = 0; model < copies_.size(); ++model) {
      const Choices::Copy& range = ranges_[model];
      choices_.copies.insert(choices_.copies.end(),
                             std::min(copies_[model], range.end - range.first), range);
    }
    shares_ = shares_of(choices_);
    std::vector<std::size_t> left = copies_;
    std::vector<std::size_t> guess;
    for (const std::size_t i : by_probability()) {
      if (left[options_[i].model] == 0 || is_blocked(i, guess)) continue;
      --left[options_[i].model];
      guess.push_back(i);
    }
    return guess;
  }

  /// Wrong poses compete only where the other models leave room, and the fewer they are, the less
  /// they reach. A model's own options stand for them.
  std::vector<double> with_room_taken(std::vector<double> gains) const {
    for (const auto& [first, end] : ranges_) {
      double free = 1;  // One more, so that some room is always left.
      for (std::size_t i = first; i < end; ++i) {
        double taken = 0;
        for (std::size_t j = 0; j < options_.size(); ++j) {
          const bool is_other = j < first || j >= end;
          if (is_other && choices_.pairs[i][j] == Choices::excluded) taken += shares_[j];
        }
        free += std::max(1 - taken, 0.0);
      }
      const double relief = std::log(static_cast<double>(end - first + 1) / free);
      for (std::size_t i = first; i < end; ++i) gains[i] += relief;
    }
    return gains;
  }

  double probability(std::size_t i) const {
    double sum = 0;
    for (const std::size_t j : alike_[i]) sum += shares_[j];
    return std::min(sum, 1.0);
  }

  /// Of poses that count as one, that with the greatest share of its own comes first.
  std::vector<std::size_t> by_probability() const {
    std::vector<std::size_t> order(options_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{}, [&](std::size_t i) {
      return std::pair(probability(i) + shares_[i] / 10, choices_.gains[i]);
    });
    return order;
  }

  bool is_blocked(std::size_t i, const std::vector<std::size_t>& taken) const {
    return std::ranges::any_of(
        taken, [&](std::size_t j) { return choices_.pairs[i][j] == Choices::excluded; });
  }

  PlacedSubunit subunit(std::size_t i, const std::vector<std::size_t>& guess) const {
    const auto [first, end] = ranges_[options_[i].model];
    double rival = 0;
    for (std::size_t j = first; j < end; ++j) {
      const bool is_taken = std::ranges::find_first_of(guess, alike_[j]) != guess.end();
      if (j != i && !is_taken) rival = std::max(rival, choices_.gains[j]);
    }
    return {options_[i].model, options_[i].pose, probability(i),
            std::max(choices_.gains[i] - rival, 0.0), options_[i].density};
  }

  const PartialAssembly& assembly_;
  const AssemblyTask& task_;
  /// What the density must gain for each nat of odds. It is one for all models, so that their
  /// scores can be weighed against each other.
  double nat_ = 1;
  std::vector<const Restraint*> links_;  ///< Those that are still to be met.
  InterpolatedMap halo_;                 ///< Of the placed subunits.
  // For each model.
  std::vector<std::size_t> copies_;
  std::vector<Choices::Copy> ranges_;
  std::map<std::size_t, Footprint> footprints_;
  // For each option.
  std::vector<Option> options_;
  std::vector<std::vector<std::size_t>> alike_;  ///< With itself.
  std::vector<double> shares_;
  Choices choices_;
};

}  // namespace

Posterior posterior_of(const PartialAssembly& assembly, const std::vector<Pool>& pools) {
  return Weigher(assembly, pools).posterior();
}

}  // namespace sixdock::fitting
