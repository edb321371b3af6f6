// Population annealing (Hukushima and Iba, 2003). Many assemblies cool side by side, and at each
// step the better ones are copied over the worse, so that none stays caught in a poor arrangement.
#include "fit/assembly/sampler.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

namespace sixdock::fitting {
namespace {

constexpr std::size_t population = 64;
constexpr double cooling = 1.3;
constexpr int counted_sweeps = 12;
/// In nats: a choice that is so far behind the best has no weight.
constexpr double negligible = 14;

class Sampler {
 public:
  explicit Sampler(const Choices& choices)
      : choices_(choices), none_(choices.gains.size()), most_of_pair_(none_ + 1) {
    for (std::size_t i = 0; i < none_; ++i) {
      most_of_pair_[i] = std::max(std::ranges::max(choices.pairs[i]), 0.0F);
    }
  }

  std::vector<double> shares() {
    std::vector<Sample> samples(
        population, {std::vector<std::size_t>(choices_.copies.size(), none_), choices_.gains});
    double coldness = 1 / std::max(std::ranges::max(choices_.gains), 8.0);
    for (int warming = 0; warming < 2; ++warming) sweep(samples, coldness);
    while (coldness < 1) {
      const double next = std::min(coldness * cooling, 1.0);
      samples = resampled(samples, next - coldness);
      coldness = next;
      sweep(samples, coldness);
    }
    shares_.resize(none_ + 1);
    for (int i = 0; i < counted_sweeps; ++i) sweep(samples, 1);
    shares_.pop_back();
    return shares_;
  }

 private:
  struct Sample {
    std::vector<std::size_t> taken;  ///< By each copy.
    std::vector<double> offers;      ///< What each pose would gain among those.
    double gain = 0;
  };
  struct Offer {
    std::size_t pose;
    double gain;
  };

  /// From 0 to 1. The standard's distributions differ between libraries.
  double uniform() { return std::ldexp(static_cast<double>(random_() >> 11U), -53); }

  std::vector<Sample> resampled(const std::vector<Sample>& samples, double colder) {
    const double best = std::ranges::max_element(samples, {}, &Sample::gain)->gain;
    const auto weight = [&](const Sample& one) { return std::exp(colder * (one.gain - best)); };
    double total = 0;
    for (const Sample& one : samples) total += weight(one);
    std::vector<Sample> made;
    double due = uniform();
    for (const Sample& one : samples) {
      due += weight(one) / total * population;
      while (made.size() < population && static_cast<double>(made.size() + 1) <= due + 1e-9) {
        made.push_back(one);
      }
    }
    return made;
  }

  void sweep(std::vector<Sample>& samples, double coldness) {
    const std::size_t count = choices_.copies.size();
    for (Sample& one : samples) {
      for (std::size_t a = 0; a < count; ++a) {
        const std::size_t step = count == 1 ? 0 : 1 + random_() % (count - 1);
        choose_anew(one, a, (a + step) % count, coldness);
      }
    }
  }

  double pair(std::size_t i, std::size_t j) const {
    return i == none_ || j == none_ ? 0 : choices_.pairs[i][j];
  }

  /// What is open to a copy once those two poses are given up.
  void list_offers(const Sample& sample, std::size_t copy, std::size_t first, std::size_t second,
                   std::vector<Offer>& offers) const {
    for (std::size_t i = choices_.copies[copy].first; i < choices_.copies[copy].end; ++i) {
      const double gain = sample.offers[i] - pair(first, i) - pair(second, i);
      if (gain > Choices::excluded / 2) offers.push_back({i, gain});
    }
  }

  // A choice of both gains at most what each does alone and the most that either gains in a pair.
  void drop_hopeless(double coldness) {
    const Offer best_a = std::ranges::max(of_a_, {}, &Offer::gain);
    const Offer best_b = std::ranges::max(of_b_, {}, &Offer::gain);
    const double both = best_a.gain + best_b.gain + pair(best_a.pose, best_b.pose);
    const double least = std::max({both, best_a.gain, best_b.gain}) - negligible / coldness;
    const auto drop = [&](std::vector<Offer>& offers, const Offer& other) {
      std::erase_if(offers, [&](const Offer& one) {
        return one.gain + other.gain + most_of_pair_[one.pose] < least;
      });
    };
    drop(of_a_, best_b);
    drop(of_b_, best_a);
  }

  // Two copies choose at once, so that they can change places.
  void choose_anew(Sample& sample, std::size_t a, std::size_t b, double coldness) {
    const std::size_t old_a = sample.taken[a];
    const std::size_t old_b = a == b ? none_ : sample.taken[b];
    of_a_.assign(1, {none_, 0});
    of_b_.assign(1, {none_, 0});
    list_offers(sample, a, old_a, old_b, of_a_);
    if (a != b) list_offers(sample, b, old_a, old_b, of_b_);
    drop_hopeless(coldness);
    weights_.clear();
    for (const Offer& one : of_a_) {
      for (const Offer& other : of_b_) {
        weights_.push_back(coldness * (one.gain + other.gain + pair(one.pose, other.pose)));
      }
    }
    const double best = std::ranges::max(weights_);
    double total = 0;
    for (double& weight : weights_) {
      weight = weight < best - negligible ? 0 : std::exp(static_cast<float>(weight - best));
      total += weight;
    }
    if (!shares_.empty()) count(sample, a, b, total);
    std::size_t drawn = 0;
    for (double left = uniform() * total; drawn + 1 < weights_.size(); ++drawn) {
      left -= weights_[drawn];
      if (left < 0) break;
    }
    const std::size_t new_a = of_a_[drawn / of_b_.size()].pose;
    const std::size_t new_b = of_b_[drawn % of_b_.size()].pose;
    if (a != b && new_b != old_b) take(sample, b, none_);
    take(sample, a, new_a);
    if (a != b) take(sample, b, new_b);
  }

  // Counting the odds, and not the draws, shows rivals that are too rare to be drawn. All copies
  // of a's model count, so that it makes no difference which of them has a pose.
  void count(const Sample& sample, std::size_t a, std::size_t b, double total) {
    const auto is_like_a = [&](const Choices::Copy& one) {
      return one.first == choices_.copies[a].first;
    };
    const double part = 1.0 / population / counted_sweeps /
                        static_cast<double>(std::ranges::count_if(choices_.copies, is_like_a));
    for (std::size_t i = 0; i < weights_.size(); ++i) {
      if (weights_[i] == 0) continue;
      const double share = part * weights_[i] / total;
      shares_[of_a_[i / of_b_.size()].pose] += share;
      if (is_like_a(choices_.copies[b])) shares_[of_b_[i % of_b_.size()].pose] += share;
    }
    for (std::size_t c = 0; c < choices_.copies.size(); ++c) {
      if (c != a && c != b && is_like_a(choices_.copies[c])) shares_[sample.taken[c]] += part;
    }
  }

  void take(Sample& sample, std::size_t copy, std::size_t pose) const {
    const std::size_t old = std::exchange(sample.taken[copy], pose);
    if (old == pose) return;
    if (old != none_) {
      for (std::size_t i = 0; i < none_; ++i) sample.offers[i] -= choices_.pairs[old][i];
      sample.gain -= sample.offers[old];
    }
    if (pose != none_) {
      sample.gain += sample.offers[pose];
      for (std::size_t i = 0; i < none_; ++i) sample.offers[i] += choices_.pairs[pose][i];
    }
  }

  const Choices& choices_;
  std::size_t none_;                  ///< In place of a pose's index.
  std::vector<double> most_of_pair_;  ///< For each pose, and none.
  std::mt19937_64 random_;  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same answer on every run.
  std::vector<double> shares_;  ///< Empty until the counting starts.
  // Room for choose_anew().
  std::vector<Offer> of_a_;
  std::vector<Offer> of_b_;
  std::vector<double> weights_;
};

}  // namespace

std::vector<double> shares_of(const Choices& choices) {
  return choices.gains.empty() ? std::vector<double>() : Sampler(choices).shares();
}

}  // namespace sixdock::fitting
