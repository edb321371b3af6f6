// The shares of an assembly's poses, against a sum over all assemblies.
#include "fit/assembly/sampler.hpp"

#include <cmath>
#include <random>

#include "library/helpers.hpp"

using sixdock::fitting::Choices;

namespace {

std::vector<double> exact_shares(const Choices& choices) {
  std::vector<double> sums(choices.gains.size());
  double total = 0;
  std::vector<std::size_t> taken;
  const auto go_on = [&](const auto& self, std::size_t copy, double gain) -> void {
    if (copy == choices.copies.size()) {
      total += std::exp(gain);
      for (const std::size_t i : taken) sums[i] += std::exp(gain);
      return;
    }
    self(self, copy + 1, gain);
    for (std::size_t i = choices.copies[copy].first; i < choices.copies[copy].end; ++i) {
      double more = choices.gains[i];
      for (const std::size_t j : taken) more += choices.pairs[i][j];
      taken.push_back(i);
      self(self, copy + 1, gain + more);
      taken.pop_back();
    }
  };
  go_on(go_on, 0, 0);
  for (double& sum : sums) sum /= total;
  return sums;
}

/// Four models, the first with two copies, that each have a pose at each of six sites.
Choices look_alikes(double usual_gain, unsigned seed) {
  constexpr std::size_t sites = 6;
  std::mt19937 random(seed);
  std::normal_distribution<float> normal;
  Choices made{.copies = {{0, sites}}};
  for (std::size_t model = 0; model < 4; ++model) {
    made.copies.push_back({model * sites, (model + 1) * sites});
  }
  made.pairs.assign(4 * sites, std::vector<float>(4 * sites, Choices::excluded));
  for (std::size_t i = 0; i < 4 * sites; ++i) {
    made.gains.push_back(usual_gain + 2 * normal(random));
    for (std::size_t j = 0; j < i; ++j) {
      if (i % sites != j % sites) made.pairs[i][j] = made.pairs[j][i] = normal(random) / 2;
    }
  }
  return made;
}

}  // namespace

TEST_CASE("sampled shares are those of a sum over all assemblies") {
  const double usual_gain = GENERATE(-2, 3, 100);
  const Choices choices = look_alikes(usual_gain, GENERATE(1, 2, 3));
  const std::vector<double> exact = exact_shares(choices);
  const std::vector<double> sampled = shares_of(choices);
  for (std::size_t i = 0; i < exact.size(); ++i) {
    CHECK(std::abs(sampled[i] - exact[i]) < 0.01 + 0.15 * std::sqrt(exact[i] * (1 - exact[i])));
  }
}

TEST_CASE("twins share two sites evenly, however well they fit") {
  constexpr float no = Choices::excluded;
  const Choices twins{{{0, 2}, {2, 4}},
                      {3000, 2000, 3000, 2000},
                      {{no, 0, no, 0}, {0, no, 0, no}, {no, 0, no, 0}, {0, no, 0, no}}};
  for (const double share : shares_of(twins)) CHECK(std::abs(share - 0.5) < 1e-3);
}

TEST_CASE("sites that every assembly takes are sure, whichever copy has them") {
  Choices ring{{6, {0, 6}}, std::vector<double>(6, 40), {6, std::vector<float>(6)}};
  for (std::size_t i = 0; i < 6; ++i) ring.pairs[i][i] = Choices::excluded;
  for (const double share : shares_of(ring)) CHECK(std::abs(share - 1) < 1e-6);
}
