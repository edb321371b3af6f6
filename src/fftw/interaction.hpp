// The interaction-space search, one rotation at a time.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "fftw/transform.hpp"
#include "interaction/analyser.hpp"
#include "sixdock/backend.hpp"
#include "sixdock/detail/resample.hpp"

namespace sixdock::fftw {

/// How far from point 0 the ligand can go, however it is turned and rounded.
inline int ligand_radius(const detail::Patch<std::uint8_t>& ligand) {
  double radius = 0;
  detail::for_each_point(ligand.low, ligand.high(), [&](const Int3& u) {
    if (ligand.at(u) != 0) radius = std::max(radius, length(to_vec3(u)));
  });
  return static_cast<int>(radius + 1);
}

/// Contacts arise up to the ligand's radius from the reach's box, and so outside the grid too. In
/// this box none of those wraps round into the grid.
inline Int3 interaction_box(const InteractionProblem& problem) {
  const int radius = ligand_radius(problem.ligand);
  Int3 box;
  for (int a = 0; a < 3; ++a) {
    const int below = radius - problem.reach.low[a];
    const int above = problem.reach.high()[a] + radius + 1 - problem.shape[a];
    const int least = problem.shape[a] + std::max({below, above, 0});
    box[a] = 2 * detail::next_smooth((least + 1) / 2, 7);  // FFTW is faster on even lengths.
  }
  return box;
}

struct InteractionPlan : detail::Plan<InteractionProblem> {
  const InteractionProblem& problem;
  Int3 box;
  Transform transform;
  Spectrum core;
  Spectrum reach;

  explicit InteractionPlan(const InteractionProblem& problem)
      : problem(problem),
        box(interaction_box(problem)),
        transform(box),
        core(spectrum_of(problem.core)),
        reach(spectrum_of(problem.reach)) {}

  Spectrum spectrum_of(const detail::Patch<std::uint8_t>& body) const {
    Field field(box);
    detail::for_each_point(body.low, body.high(), [&](const Int3& t) { field.add(t, body.at(t)); });
    Spectrum spectrum;
    transform.forward(field, spectrum);
    return spectrum;
  }

  std::unique_ptr<detail::Worker<InteractionProblem>> worker(int index) const override;
};

class InteractionWorker : public detail::Worker<InteractionProblem> {
 public:
  explicit InteractionWorker(const InteractionPlan& plan)
      : plan_(plan),
        problem_(plan.problem),
        clash_(plan.box),
        contact_(plan.box),
        found_(problem_) {
    if (analysis::needs_analyser(problem_)) analyser_.emplace(problem_);
  }

  void scan(std::size_t unit, const detail::StopFlag& stop) override {
    const std::size_t orbit = problem_.rotations.orbit_size;
    for (std::size_t rotation = unit * orbit; rotation < (unit + 1) * orbit; ++rotation) {
      stop.throw_if_raised();
      transform_ligand(problem_.rotations.matrix(rotation));
      stop.throw_if_raised();
      plan_.transform.correlate(ligand_, plan_.core, scratch_, clash_);
      stop.throw_if_raised();
      plan_.transform.correlate(ligand_, plan_.reach, scratch_, contact_);
      if (analyser_) {
        analyser_->add(rotation, complexes());
      } else {
        tally_complexes(rotation);
      }
    }
  }

  InteractionPartial finish() override {
    return analyser_ ? analyser_->finish() : std::move(found_);
  }

 private:
  void transform_ligand(const Mat3& rotation) {
    Field& turned = clash_;  // Free until the first correlation.
    turned.clear();
    const detail::NearestPoint nearest(rotation);
    detail::for_each_point_under(problem_.ligand, rotation, [&](const Int3& u) {
      if (problem_.ligand.at(nearest(u)) != 0) turned.add(u, 1);
    });
    plan_.transform.forward(turned, ligand_);
  }

  template <class Visit>
  void for_each_complex(Visit&& visit) const {
    // The sums are whole numbers but for rounding, so the bounds lie halfway between two.
    const double clash_bound = problem_.max_clash + 0.5;
    const double contact_bound = problem_.min_contact - 0.5;
    detail::for_each_point(problem_.shape, [&](const Int3& t) {
      const std::size_t i = clash_.index(t);
      if (contact_.values[i] > contact_bound && clash_.values[i] < clash_bound) visit(t);
    });
  }

  detail::BitGrid complexes() const {
    detail::BitGrid bits(problem_.shape);
    for_each_complex([&](const Int3& t) { bits.row(t.y, t.z)[t.x / 64] |= 1ULL << t.x % 64; });
    return bits;
  }

  void tally_complexes(std::size_t rotation) {
    const std::vector<detail::Shell> shells = detail::shells(problem_, rotation);
    for_each_complex([&](const Int3& t) { tally(t, shells, problem_.rotations.weight(rotation)); });
  }

  void tally(const Int3& t, const std::vector<detail::Shell>& shells, std::uint32_t weight) {
    met_.clear();
    for (const detail::Shell& shell : shells) {
      const bool already = !met_.empty() && met_.back() == shell.restraint;
      if (!already && shell.contains(t)) met_.push_back(shell.restraint);
    }
    const std::size_t level = met_.size();
    found_.count[level] += weight;
    for (const int restraint : met_) {
      found_.met[level * problem_.restraints.size() + restraint] += weight;
    }
    found_.space[t] = std::max(found_.space[t], static_cast<std::int16_t>(level));
  }

  const InteractionPlan& plan_;
  const InteractionProblem& problem_;
  Spectrum ligand_;
  Spectrum scratch_;
  Field clash_;
  Field contact_;
  std::vector<int> met_;  ///< The restraints that the complex in hand meets.
  InteractionPartial found_;
  std::optional<analysis::Analyser> analyser_;  ///< Takes the place of `found_`.
};

inline std::unique_ptr<detail::Worker<InteractionProblem>> InteractionPlan::worker(int) const {
  return std::make_unique<InteractionWorker>(*this);
}

}  // namespace sixdock::fftw
