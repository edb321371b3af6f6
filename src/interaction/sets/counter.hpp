// Compatible sets: tallying complexes during a scan, by the exact set of restraints that they meet.
#pragma once

#include <algorithm>
#include <limits>
#include <map>
#include <vector>

#include "interaction/counting/restraint_counter.hpp"
#include "interaction/sets/tally.hpp"

namespace sixdock::analysis {

/// Fills in a partial result's `sets`.
class SetCounter {
 public:
  SetCounter(const InteractionProblem& problem, std::vector<SetTally>& sets)
      : problem_(problem), sets_(sets), least_sizes_(problem.restraints.size()) {}

  void add(const TranslationBlock& block, const LevelRows& picked) {
    // Neighbours mostly meet the same set, so the rows of the previous set are kept at hand.
    std::vector<ComplexRow>* complex_rows = nullptr;
    for (const int row : picked.used()) {
      Word left = 0;
      for (const RestraintRows& meeting : block.restraints_met()) {
        if (picked.level >= least_sizes_[meeting.restraint])
          left |= meeting.rows[row] & picked.rows[row];
      }
      while (left != 0) {
        const Word alike = meeting_same_as_first(left, block.restraints_met(), row);
        if (complex_rows == nullptr || members_ != previous_)
          complex_rows = &found_[previous_ = members_];
        complex_rows->push_back({block.row_start(row), picked.level, alike});
        left &= ~alike;
      }
    }
  }

  /// After all the blocks of a rotation.
  void finish_rotation(std::size_t rotation, std::span<const BoxedShell> shells) {
    add_weighted(problem_.rotations.weight(rotation));
    for (const auto& [members, complex_rows] : found_) {
      SetTally* const set = find_set(sets_, members);
      if (set == nullptr || set->misses.empty()) continue;
      if (set->sample.empty()) start_misses(*set);
      sample(*set, rotation, complex_rows);
      measure_misses(*set, shells, complex_rows);
    }
    found_.clear();
  }

 private:
  /// Of the complexes in `bits`, those that meet the same restraints as the first. Those restraints
  /// are left in `members_`.
  Word meeting_same_as_first(Word bits, std::span<const RestraintRows> restraints, int row) {
    const int first = std::countr_zero(bits);
    members_.resize(restraints.size());
    std::size_t size = 0;
    for (const RestraintRows& meeting : restraints) {
      const Word met = meeting.rows[row] >> first & 1;
      bits &= meeting.rows[row] ^ (met - 1);
      members_[size] = static_cast<std::uint16_t>(meeting.restraint);
      size += met;
    }
    members_.resize(size);
    return bits;
  }

  void add_weighted(WeightSum weight) {
    const std::size_t known = sets_.size();
    for (const auto& [members, complex_rows] : found_) {
      std::uint64_t complexes = 0;
      for (const ComplexRow& complex_row : complex_rows)
        complexes += std::popcount(complex_row.bits);
      if (SetTally* const set = find_set({sets_.data(), known}, members)) {
        set->weight += weight * complexes;
      } else {
        // A set with misses counts as maximal. One placeholder will do, as most new sets turn out
        // not to be, and start_misses() fills in the others.
        sets_.push_back({members, weight * complexes, {}, {0.0}});
      }
    }
    if (sets_.size() > known) least_sizes_ = sort_in_new_sets(sets_, known, least_sizes_.size());
  }

  void start_misses(SetTally& set) const {
    set.misses.assign(least_sizes_.size(), std::numeric_limits<double>::infinity());
    for (const int i : set.members) set.misses[i] = 0;
  }

  void sample(SetTally& set, std::size_t rotation, std::span<const ComplexRow> complex_rows) const {
    const std::size_t before = set.sample.size();
    const std::uint64_t hash_limit =
        before < set_sample_size ? highest_hash : hash_of(set.sample.back());
    for (const ComplexRow& complex_row : complex_rows)
      add_to_sample(complex_row, rotation, problem_.shape, hash_limit, set.sample);
    if (set.sample.size() == before) return;
    trim_sample(set.sample);
    set.sample.shrink_to_fit();
  }

  /// In Å, a lower bound on how far the translations in the box miss the shell. Exact for one
  /// point.
  double least_miss(const Shell& shell, const Bounds& box) const {
    const auto root = [](std::int64_t square) { return std::sqrt(static_cast<double>(square)); };
    const DistanceRange range(shell, box);
    const double steps = range.greatest < shell.inner_squared
                             ? root(shell.inner_squared) - root(range.greatest)
                             : root(range.least) - root(shell.outer_squared);
    return steps * problem_.lattice.spacing / (1 << Shell::fraction_bits);
  }

  /// A box round many rows shows at once that most of them cannot lower a miss.
  void measure_misses(SetTally& set, std::span<const BoxedShell> shells,
                      std::span<const ComplexRow> complex_rows) const {
    constexpr std::size_t neighbours = 32;
    for (std::size_t first = 0; first < complex_rows.size(); first += neighbours) {
      const auto group =
          complex_rows.subspan(first, std::min(neighbours, complex_rows.size() - first));
      Bounds box = empty_bounds;
      for (const ComplexRow& complex_row : group) box = joined(box, complex_row.bounds());
      for (const Shell& shell : shells) {
        double& least = set.misses[shell.restraint];
        if (least == 0 || least_miss(shell, box) >= least) continue;
        for (const ComplexRow& complex_row : group) lower_miss(least, shell, complex_row);
      }
    }
  }

  void lower_miss(double& least, const Shell& shell, const ComplexRow& complex_row) const {
    if (least_miss(shell, complex_row.bounds()) >= least) return;
    for_each_bit(complex_row.bits, [&](int x) {
      const Int3 t = complex_row.start + Int3{x, 0, 0};
      least = std::min(least, least_miss(shell, {t, t}));
    });
  }

  const InteractionProblem& problem_;
  std::vector<SetTally>& sets_;
  std::vector<int> least_sizes_;                                   ///< As trim_sets() returns them.
  std::map<Members, std::vector<ComplexRow>, LargerFirst> found_;  ///< In the current rotation.
  Members members_;
  Members previous_;
};

}  // namespace sixdock::analysis
