// What the passes of a guided scan have found so far, and so what the next one has to test.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "interaction/guided/sweep.hpp"
#include "interaction/sets/tally.hpp"
#include "judge/links/evidence.hpp"

namespace sixdock::analysis {

struct Hits {
  std::vector<FoundComplex> complexes;
  WeightSum weight = 0;
};

struct Pass {
  int stride = 1;
  std::map<RestraintSet, Hits> hits{};  ///< By the exact set, of those that it tested.

  /// The translations that each tested one stands for.
  std::uint64_t scale() const { return static_cast<std::uint64_t>(stride) * stride * stride; }
};

/// What is left to do at the translations where a set holds.
struct Need {
  bool is_open = false;          ///< All of them are to be tested.
  std::uint64_t hash_limit = 0;  ///< Else those up to this are, for its sample; none if it is 0.

  bool is_any() const { return is_open || hash_limit > 0; }
};

constexpr bool contains(RestraintSet whole, RestraintSet part) {
  return (whole & part) == part;
}

class Census {
 public:
  /// A count from this many complexes has an error of 1.6% at most.
  static constexpr std::uint64_t enough_hits = 4000;

  explicit Census(std::size_t restraints) : most_evidence_(restraints) {}

  void add(Pass pass) {
    for (auto& [set, count] : counts_) {
      if (need_of(set, false).is_open) count = {count.least, count.least};
    }
    for (const auto& [set, found] : pass.hits) {
      const WeightSum estimate = found.weight * pass.scale();
      counts_[set] = {estimate, settles(pass, set) ? estimate : found.weight};
    }
    passes_.push_back(std::move(pass));
    if (passes_.back().stride > 1) rank_sets();
  }

  /// The best set, if a larger one would be worth looking for at once: the fewer restraints it
  /// leaves out, the less there is to search for a second site.
  std::optional<RestraintSet> set_to_extend() const {
    const int left_over = std::ssize(most_evidence_) - std::popcount(best_);
    const bool is_worth_it = floor_ > 0 && left_over >= site_links && !is_settled(best_);
    return is_worth_it ? std::optional(best_) : std::nullopt;
  }

  /// Takes a pass over all the translations at which that set holds.
  void add_extended(const Pass& pass) {
    for (const auto& [set, found] : pass.hits) counts_[set] = {found.weight, found.weight};
    rank_sets();
  }

  /// A set that contains one with a need has a need too.
  Need need_of(RestraintSet set, bool is_last_pass) const {
    if (is_hopeless(set)) return {};
    if (!is_settled(set)) return {true};
    const auto is_larger = [&](auto& one) { return one.first != set && contains(one.first, set); };
    if (!is_last_pass || set == 0 || std::ranges::any_of(counts_, is_larger)) return {};
    // With twice the sample expected, too few would be a matter of eight standard deviations.
    const auto settling =
        std::ranges::find_if(passes_, [&](auto& one) { return settles(one, set); });
    const std::uint64_t complexes = settling->hits.at(set).complexes.size() * settling->scale();
    return {false, highest_hash / complexes * 2 * set_sample_size};
  }

  /// Whether all that the verdicts ask about these kept restraints was looked for. It may not have
  /// been if the search off the grid has come to another answer than the grid.
  bool covers(RestraintSet kept) const {
    const int left_over = std::ssize(most_evidence_) - std::popcount(kept);
    return floor_ <= 0 || (!is_hopeless(kept) && (contains(kept, best_) || left_over < site_links));
  }

  /// An even sample of the complexes that meet a set and no more, from the pass that saw most.
  std::vector<FoundComplex> sample_of(RestraintSet set) const {
    std::vector<FoundComplex> sample;
    for (const Pass& pass : passes_) {
      const auto found = pass.hits.find(set);
      if (found == pass.hits.end() || found->second.complexes.size() < sample.size()) continue;
      sample = found->second.complexes;
    }
    sort_by_hash(sample);
    sample.resize(std::min<std::size_t>(sample.size(), enough_hits));
    return sample;
  }

  /// The weight of the complexes that meet each set and no more.
  std::map<RestraintSet, WeightSum> counts() const {
    std::map<RestraintSet, WeightSum> all;
    for (const auto& [set, count] : counts_) all.emplace(set, count.estimate);
    return all;
  }

 private:
  /// A second binding site takes this many links of its own.
  static constexpr int site_links = 3;

  /// A link that few complexes meet is counted on at least this fine a sublattice. Its evidence is
  /// then so large that the error hardly tells.
  static constexpr int rare_link_stride = 4;

  struct Count {
    WeightSum estimate = 0;
    WeightSum least = 0;  ///< The same if the set is settled, and else what one pass has seen.
  };

  static double complexes(WeightSum weight) {
    return static_cast<double>(weight) / RotationSet::weight_unit;
  }

  static bool settles(const Pass& pass, RestraintSet set) {
    std::uint64_t meeting = 0;
    for (const auto& [own, found] : pass.hits)
      meeting += contains(own, set) ? found.complexes.size() : 0;
    return meeting >= enough_hits;
  }

  bool is_settled(RestraintSet set) const {
    return std::ranges::any_of(passes_, [&](const Pass& pass) { return settles(pass, set); });
  }

  static double sum_over(RestraintSet set, const std::vector<double>& values) {
    double sum = 0;
    for_each_bit(set, [&](int i) { sum += values[i]; });
    return sum;
  }

  /// Too few restraints hold: however many complexes it still turns out to have, it will be no
  /// rival to the best set, nor a second site, nor a good start for the search off the grid.
  bool is_hopeless(RestraintSet set) const {
    if (floor_ <= 0 || std::popcount(set & ~best_) >= site_links) return false;
    const auto is_part = [&](RestraintSet leader) { return contains(set, leader); };
    return sum_over(set, most_evidence_) + most_uncounted_ < floor_ &&
           std::ranges::none_of(leaders_, is_part);
  }

  /// By the least evidence that they can have.
  void rank_sets() {
    const auto meeting = [&](RestraintSet set, WeightSum Count::*kind) {
      WeightSum sum = 0;
      for (const auto& [own, count] : counts_) sum += contains(own, set) ? count.*kind : 0;
      return complexes(sum);
    };
    const Pass& last = passes_.back();
    const double all = meeting(0, &Count::estimate);
    std::vector<double> least_evidence(most_evidence_.size());
    for (std::size_t i = 0; i < most_evidence_.size(); ++i) {
      const RestraintSet one = RestraintSet{1} << i;
      if (!is_settled(one) && last.stride > rare_link_stride) return;
      most_evidence_[i] = judging::evidence_of_link(meeting(one, &Count::least), all);
      least_evidence[i] = judging::evidence_of_link(meeting(one, &Count::estimate), all);
    }
    std::multimap<double, RestraintSet, std::greater<>> ranked;
    for (const auto& [set, count] : counts_) {
      ranked.emplace(sum_over(set, least_evidence) + std::log1p(complexes(count.least)), set);
    }
    if (ranked.size() <= judging::starting_sets) return;
    constexpr double leeway = 1;  // Far more than the estimates' errors add up to.
    best_ = ranked.begin()->second;
    // The next best sets are starts for the search off the grid. But one that lacks the evidence of
    // three or four links is a far worse start than the best set, which is there too.
    constexpr double far_behind = 20;
    const double best = ranked.begin()->first;
    const double last_start = std::next(ranked.begin(), judging::starting_sets - 1)->first;
    floor_ =
        best - std::clamp(best - last_start, std::log(judging::long_odds), far_behind) - leeway;
    most_uncounted_ = std::log(static_cast<double>(enough_hits * last.scale()));
    leaders_.clear();
    for (auto one = ranked.begin(); one != ranked.upper_bound(floor_); ++one) {
      leaders_.push_back(one->second);
    }
  }

  std::vector<Pass> passes_;
  std::map<RestraintSet, Count> counts_;
  std::vector<double> most_evidence_;  ///< That each restraint can have.
  RestraintSet best_ = 0;
  double floor_ = 0;           ///< The evidence that a set needs to matter; 0 until that is known.
  double most_uncounted_ = 0;  ///< What the complexes of a set that is still open can add to it.
  std::vector<RestraintSet> leaders_;  ///< Those that have it.
};

}  // namespace sixdock::analysis
