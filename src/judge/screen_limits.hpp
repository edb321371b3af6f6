// The numbers that decide a screen's verdict, and which models get a fit, each with its reason.
#pragma once

#include <cstddef>

#include "judge/fit_limits.hpp"

namespace sixdock::judging {

// --- E-values

/// A library of up to so many models shows too little of wrong ones. Each gets a whole fit.
inline constexpr std::size_t few_models = 20;
/// So many models of like size make one estimate of wrong scores. Their top tenth then holds eight.
inline constexpr std::size_t models_per_law = 80;
/// The law of wrong scores is fitted to these two deciles, which a few right models don't move.
inline constexpr std::size_t lower_decile = 5;
inline constexpr std::size_t upper_decile = 9;
/// In sigma. The best of many normal scores spreads by about half their sigma.
inline constexpr double least_law_width = 0.5;
/// One screen in a hundred has a wrong model that stands out as much.
inline constexpr double significant_e_value = 0.01;

// --- Which glances get a fit

/// A fit may find a pose that the glance just missed, or score more of the model. That can double
/// a score, but seldom more.
inline constexpr double most_gain_of_a_fit = 2;
/// Of the models that might still lead but are not significant. A fit costs ten glances.
inline constexpr std::size_t most_contenders = 10;

// --- The verdict

/// In sigma. Where many of the models are right, none stands out from them. A pose with this lead
/// then matches whatever its E-value.
inline constexpr double gap_without_e_value = 2 * sure_gap;
/// Errors in a model can cost a quarter of its score. So another model at the same site is a rival
/// if it has this part of the best score, or is within `sure_gap` of it.
inline constexpr double least_rival_score = 0.75;

}  // namespace sixdock::judging
