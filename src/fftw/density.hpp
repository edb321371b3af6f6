// The density fit, one rotation at a time.
#pragma once

#include <algorithm>
#include <memory>
#include <utility>

#include "fftw/transform.hpp"
#include "sixdock/backend.hpp"
#include "sixdock/detail/resample.hpp"

namespace sixdock::fftw {

struct DensityPlan : detail::Plan<DensityProblem> {
  const DensityProblem& problem;
  Transform transform;
  Spectrum target;
  Spectrum squared_target;

  explicit DensityPlan(const DensityProblem& problem)
      : problem(problem), transform(problem.target.shape) {
    Field field(problem.target.shape);
    std::copy(problem.target.values.begin(), problem.target.values.end(), field.values.begin());
    transform.forward(field, target);
    for (double& value : field.values) value *= value;
    transform.forward(field, squared_target);
  }

  std::unique_ptr<detail::Worker<DensityProblem>> worker(int index) const override;
};

class DensityWorker : public detail::Worker<DensityProblem> {
 public:
  explicit DensityWorker(const DensityPlan& plan)
      : plan_(plan),
        problem_(plan.problem),
        pattern_(problem_.target.shape),
        weights_(problem_.target.shape),
        squared_weights_(problem_.target.shape),
        found_(problem_) {}

  void scan(std::size_t unit, const detail::StopFlag& stop) override {
    const std::size_t orbit = problem_.rotations.orbit_size;
    for (std::size_t rotation = unit * orbit; rotation < (unit + 1) * orbit; ++rotation) {
      turn_template(problem_.rotations.matrix(rotation));
      correlate(pattern_, plan_.target, stop);
      correlate(weights_, plan_.target, stop);
      correlate(squared_weights_, plan_.squared_target, stop);
      score_candidates(rotation);
    }
  }

  DensityPartial finish() override { return std::move(found_); }

 private:
  void turn_template(const Mat3& rotation) {
    for (Field* field : {&pattern_, &weights_, &squared_weights_}) field->clear();
    const Mat3 inverse = transpose(rotation);
    const detail::NearestPoint nearest(rotation);
    detail::for_each_point_under(problem_.pattern, rotation, [&](const Int3& u) {
      const double value = detail::interpolate(problem_.pattern, inverse * to_vec3(u));
      if (value != 0) pattern_.add(u, value);
      if (const double weight = problem_.weights.at(nearest(u)); weight != 0) {
        weights_.add(u, weight);
        squared_weights_.add(u, weight * weight);
      }
    });
  }

  /// Replaces the field by its correlation with `fixed`.
  void correlate(Field& field, const Spectrum& fixed, const detail::StopFlag& stop) {
    stop.throw_if_raised();
    plan_.transform.forward(field, spectrum_);
    plan_.transform.correlate(spectrum_, fixed, scratch_, field);
  }

  void score_candidates(std::uint32_t rotation) {
    for (std::size_t i = 0; i < problem_.candidates.size(); ++i) {
      const std::size_t voxel = problem_.candidates[i];
      const double product = pattern_.values[voxel];
      const double sum = weights_.values[voxel];
      const double variance = problem_.mask_size * squared_weights_.values[voxel] - sum * sum;
      if (product <= 0 || variance < problem_.least_variance) continue;
      found_.best[i].offer({static_cast<float>(product * product / variance), rotation});
    }
  }

  const DensityPlan& plan_;
  const DensityProblem& problem_;
  Field pattern_;
  Field weights_;
  Field squared_weights_;
  Spectrum spectrum_;
  Spectrum scratch_;
  DensityPartial found_;
};

inline std::unique_ptr<detail::Worker<DensityProblem>> DensityPlan::worker(int) const {
  return std::make_unique<DensityWorker>(*this);
}

}  // namespace sixdock::fftw
