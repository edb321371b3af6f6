// The BFGS method, for the nearest maximum of a function of the six variables of a pose.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <utility>

namespace sixdock::rigid::bfgs {

using Vector = std::array<double, 6>;

struct Evaluation {
  double value = 0;
  Vector gradient{};
};

/// The variables should be scaled so that a unit of each has about the same effect.
struct StepLimits {
  double longest = 1;
  double shortest = 0.01;  ///< The search ends when no longer step gains.
};

inline double inner(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// An estimate of the inverse of minus the Hessian.
class InverseHessian {
 public:
  explicit InverseHessian(double scale) {
    for (std::size_t i = 0; i < rows_.size(); ++i) rows_[i][i] = scale;
  }

  Vector operator*(const Vector& v) const {
    Vector result{};
    for (std::size_t i = 0; i < v.size(); ++i) result[i] = inner(rows_[i], v);
    return result;
  }

  /// `fall` is what the gradient lost over the step. A step that shows no peak ahead is ignored.
  void update(const Vector& step, const Vector& fall) {
    const double curvature = inner(step, fall);
    if (!(curvature > 1e-6 * std::sqrt(inner(step, step) * inner(fall, fall)))) return;
    const Vector expected = *this * fall;
    const double gain = 1 + inner(fall, expected) / curvature;
    const double per_curvature = 1 / curvature;
    for (std::size_t i = 0; i < step.size(); ++i) {
      for (std::size_t j = 0; j < step.size(); ++j) {
        rows_[i][j] += (gain * step[i] * step[j] - expected[i] * step[j] - step[i] * expected[j]) *
                       per_curvature;
      }
    }
  }

 private:
  std::array<Vector, 6> rows_{};
};

/// Returns the best point and its value. evaluate(point) gives an Evaluation, and move(point, step)
/// the point a step away; so a point need not be a vector, and may hold rotations.
template <class Point, class Evaluate, class Move>
std::pair<Point, double> maximise(Point point, const Evaluate& evaluate, const Move& move,
                                  const StepLimits& limits) {
  constexpr int most_trials = 80;
  Evaluation here = evaluate(point);
  // The first guess is a function that falls by a half over twice the longest step.
  InverseHessian inverse(4 * limits.longest * limits.longest);
  double limit = limits.longest;
  for (int trial = 0; trial < most_trials; ++trial) {
    Vector step = inverse * here.gradient;
    const double wanted = std::sqrt(inner(step, step));
    const double size = std::min(wanted, limit);
    if (!(size > limits.shortest)) break;
    for (double& part : step) part *= size / wanted;
    Point next = move(point, step);
    Evaluation there = evaluate(next);
    Vector fall = here.gradient;
    for (std::size_t i = 0; i < fall.size(); ++i) fall[i] -= there.gradient[i];
    inverse.update(step, fall);
    const bool gained = there.value > here.value;
    limit = gained ? std::min(2 * limit, limits.longest) : size / 2;
    if (gained) {
      point = std::move(next);
      here = there;
    }
  }
  return {point, here.value};
}

}  // namespace sixdock::rigid::bfgs
