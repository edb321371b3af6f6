// The assessments of the jobs that start from a table of links.
#pragma once

#include <tuple>

#include "sixdock/links/check.hpp"
#include "sixdock/links/network.hpp"

namespace sixdock::judging {

/// Fills in the model's counts from its links and clashes.
void count_links(links::CheckedModel& model);

/// The better model has the higher: whether it is possible at all, and the likelihood of its links.
using ModelMerit = std::tuple<bool, double>;
ModelMerit merit_of(const links::CheckedModel& model);

/// Ranks the models, and assesses the best. `left_out` has a doubt for each that was not measured.
void assess(links::Check& check, std::vector<Doubt> left_out);

/// For a pair's subunit that has further copies.
void doubt_copies(const std::string& subunit, int copies, InteractionResult& result);

/// A line on one pair, as its search ends.
std::string pair_summary(const links::LinkedPair& pair);

void assess(links::Network& network);

}  // namespace sixdock::judging
