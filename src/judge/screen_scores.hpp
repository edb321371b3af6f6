// How far a screen's models stand out from its wrong ones.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <vector>

#include "judge/odds.hpp"
#include "sixdock/fit/screen.hpp"

namespace sixdock::judging {

/// What a glance or a fit reached.
struct ScreenScore {
  explicit ScreenScore(const Screened& fit) : atoms(fit.atoms), llg(fit.best.llg) {}
  auto operator<=>(const ScreenScore&) const = default;

  std::size_t atoms;
  double llg;
};

/// By the models' places in the library.
using Glances = std::map<std::size_t, ScreenScore>;

/// What glances at wrong models reach, by their size. They thin out as one model's wrong poses do.
class WrongModels {
 public:
  /// Nothing if too few of the glances differ. A model that is there twice counts once.
  static std::optional<WrongModels> among(const Glances& glances);

  /// How many wrong models are expected to stand out as much from those of their size.
  double e_value(const ScreenScore& score) const;

 private:
  struct Law {
    std::size_t most_atoms;
    WrongPoses scores;
  };

  std::vector<Law> laws_;
};

/// Of the models not yet found right: the significant ones, and those that might yet pass `best`.
std::vector<std::size_t> worth_a_fit(const Glances& glances,
                                     const std::optional<WrongModels>& wrong, double best);

}  // namespace sixdock::judging
