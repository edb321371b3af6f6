// What is known of each restraint before any pose is looked at.
#pragma once

#include <vector>

#include "judge/links/link_model.hpp"
#include "sixdock/interaction/result.hpp"

namespace sixdock::judging {

struct LinkPrior {
  double fdr = 0;
  /// Of the grid's complexes, the share that meet a restraint with such bounds.
  double share_in_reach = usual_share_in_reach;
  /// Restraints that join the same atoms share the weight of one. One that is set aside has none.
  double weight = 1;

  /// In a list with that rate of false links, to which the row's own FDR adds.
  LinkModel model(double false_rate = usual_false_rate) const {
    return {false_rate + (1 - false_rate) * fdr, share_in_reach};
  }
  double gain() const { return weight * model().gain(); }
};

/// The result must have its counts.
std::vector<LinkPrior> link_priors(const std::vector<Restraint>& restraints,
                                   const InteractionResult& result);

/// From logarithms, to weights that add up to 1. Returns the logarithm of their sum.
double normalise(std::vector<double>& logs);

}  // namespace sixdock::judging
