// How much each restraint counts for. Evidence is the natural logarithm of odds, and so it adds up.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "judge/link_limits.hpp"
#include "sixdock/interaction/result.hpp"
#include "structure/atom_index.hpp"

namespace sixdock::judging {

/// The search off the grid starts from this many of the grid's best sets.
inline constexpr std::size_t starting_sets = 5;

/// Of a link that this many of all the complexes meet.
inline double evidence_of_link(double meeting, double all) {
  return std::log(odds_of_truth) + std::log1p(all) - std::log1p(meeting);
}

/// The evidence that a restraint gives to the poses that meet it: the rarer those are among all
/// complexes, the more. True links agree, so each cuts the others' complexes by less than it cuts
/// all complexes. One that cuts them `odds_of_truth` times harder is not worth its price.
class LinkEvidence {
 public:
  LinkEvidence(const std::vector<Restraint>& restraints, const InteractionResult& result)
      : complexes_(result.at_least[0]) {
    for (const Restraint& one : restraints) {
      const auto first = std::ranges::find_if(restraints, [&](const Restraint& other) {
        return &other == &one || detail::joins_same_atoms(other, one);
      });
      firsts_.push_back(static_cast<int>(first - restraints.begin()));
      const double meeting = complexes_ * (1 - result.violated[0][weights_.size()]);
      weights_.push_back(evidence_of_link(meeting, complexes_));
    }
    for (const int link : firsts_) is_repeated_.push_back(std::ranges::count(firsts_, link) > 1);
  }

  /// The first restraint that joins the same atoms. Those are one link, whatever their bounds.
  int link_of(int restraint) const { return firsts_[restraint]; }
  std::size_t links_in(const std::vector<int>& members) const {
    return std::ranges::count_if(members, [&](int i) { return stands_for_link(i, members); });
  }

  double of(int restraint) const { return weights_[restraint]; }
  double of(const std::vector<int>& members) const {
    double sum = 0;
    for (const int i : members) sum += stands_for_link(i, members) ? weights_[i] : 0;
    return sum;
  }
  /// What all the grid's complexes together count for.
  double of_all() const { return std::log1p(complexes_); }

 private:
  /// Each link counts once, by the first of its tightest restraints.
  bool stands_for_link(int restraint, const std::vector<int>& members) const {
    if (!is_repeated_[restraint]) return true;
    return std::ranges::none_of(members, [&](int other) {
      return firsts_[other] == firsts_[restraint] &&
             std::pair(weights_[other], restraint) > std::pair(weights_[restraint], other);
    });
  }

  double complexes_;
  std::vector<int> firsts_;
  std::vector<bool> is_repeated_;
  std::vector<double> weights_;
};

}  // namespace sixdock::judging
