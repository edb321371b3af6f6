// The numbers that decide a screen's verdict, and which models get a fit, each with its reason.
#pragma once

#include <cstddef>

#include "judge/fit_limits.hpp"

namespace sixdock::judging {

/// A library of up to so many models shows too little of wrong ones. Each gets a whole fit.
inline constexpr std::size_t few_models = 20;
/// So many models of like size make one estimate of wrong scores.
inline constexpr std::size_t models_per_law = 80;
/// One screen in a hundred has a wrong model that stands out as much.
inline constexpr double significant_e_value = 1 - sure_probability;
/// In nats. Where many of the models are right, none stands out from them. A pose with this lead
/// over its own rivals then matches whatever its E-value.
inline constexpr double gap_without_e_value = 20;

/// A fit may find a pose that the glance just missed, or score more of the model. That can
/// multiply its gain by so much, but seldom by more.
inline constexpr double most_gain_of_a_fit = 4;
/// Of the models that might still lead but are not significant. A fit costs ten glances.
inline constexpr std::size_t most_contenders = 10;

}  // namespace sixdock::judging
