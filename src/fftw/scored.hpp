// The scored scan, one rotation at a time.
#pragma once

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "fftw/transform.hpp"
#include "sixdock/backend.hpp"
#include "sixdock/detail/scored.hpp"

namespace sixdock::fftw {

struct ScoredPlan : detail::Plan<ScoredProblem> {
  const ScoredProblem& problem;
  Transform transform;
  std::vector<Spectrum> fields;

  explicit ScoredPlan(const ScoredProblem& problem) : problem(problem), transform(problem.shape()) {
    Field field(problem.shape());
    for (const ScoredProblem::Channel& channel : problem.channels) {
      std::ranges::copy(channel.field.values, field.values.begin());
      transform.forward(field, fields.emplace_back());
    }
  }

  std::unique_ptr<detail::Worker<ScoredProblem>> worker(int index) const override;
};

class ScoredWorker : public detail::Worker<ScoredProblem> {
 public:
  explicit ScoredWorker(const ScoredPlan& plan)
      : plan_(plan), problem_(plan.problem), field_(problem_.shape()), found_(problem_) {}

  void scan(std::size_t unit, const detail::StopFlag& stop) override {
    const std::size_t orbit = problem_.rotations.orbit_size;
    for (std::size_t rotation = unit * orbit; rotation < (unit + 1) * orbit; ++rotation) {
      stop.throw_if_raised();
      const Mat3 matrix = problem_.rotations.matrix(rotation);
      correlate(matrix);
      const std::vector<double> gains = link_gains(matrix);
      for (std::size_t i = 0; i < gains.size(); ++i) {
        if (gains[i] < problem_.least_link_gain) continue;
        const double score =
            problem_.scale(i) * field_.values[problem_.places[i]] + problem_.offset(i) + gains[i];
        found_.peaks[i].offer({static_cast<float>(score), static_cast<std::uint32_t>(rotation)});
      }
    }
  }

  ScoredPartial finish() override { return std::move(found_); }

 private:
  /// Leaves the sum of the channels' correlations in the field.
  void correlate(const Mat3& rotation) {
    sum_.clear();
    for (std::size_t c = 0; c < problem_.channels.size(); ++c) {
      field_.clear();
      detail::for_each_share(problem_.channels[c], rotation, problem_.lattice.spacing,
                             [&](const Int3& u, double share) { field_.add(u, share); });
      plan_.transform.forward(field_, spectrum_);
      add_product(spectrum_, plan_.fields[c], sum_);
    }
    plan_.transform.back(sum_, field_);
  }

  /// For each place.
  std::vector<double> link_gains(const Mat3& rotation) const {
    std::vector<double> gains(problem_.places.size());
    for (const ScoredProblem::Link& link : problem_.links) {
      const detail::LinkEdges edges(link, problem_.lattice.spacing);
      std::vector<double> met(gains.size());
      for (const ScoredProblem::Ends& pair : link.pairs) {
        const Vec3 meeting = detail::meeting_place(pair, rotation, problem_.lattice);
        for (std::size_t i = 0; i < met.size(); ++i) {
          const Vec3 span = to_vec3(problem_.point(i)) - meeting;
          met[i] = std::max(met[i], edges.met(dot(span, span)));
        }
      }
      for (std::size_t i = 0; i < met.size(); ++i) gains[i] += link.gain * met[i];
    }
    return gains;
  }

  const ScoredPlan& plan_;
  const ScoredProblem& problem_;
  Field field_;
  Spectrum spectrum_;
  Spectrum sum_;
  ScoredPartial found_;
};

inline std::unique_ptr<detail::Worker<ScoredProblem>> ScoredPlan::worker(int) const {
  return std::make_unique<ScoredWorker>(*this);
}

}  // namespace sixdock::fftw
