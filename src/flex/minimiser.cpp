#include "flex/minimiser.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

namespace sixdock::flex {
namespace {

float inner(const Points& a, const Points& b) {
  Float4 even{};
  Float4 odd{};  // Two sums, so that each need not wait for the last.
  std::size_t i = 0;
  for (; i + 1 < a.size(); i += 2) {
    even += a[i] * b[i];
    odd += a[i + 1] * b[i + 1];
  }
  if (i < a.size()) even += a[i] * b[i];
  return dot(even + odd, Float4{1, 1, 1, 0});
}

void add_to(Points& sum, const Points& term, float factor) {
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += factor * term[i];
}

/// What the last few steps have shown of the curvature.
class Curvature {
 public:
  explicit Curvature(const Compliance& compliance) : compliance_(compliance) {}

  void learn(Points step, Points change) {
    constexpr std::size_t remembered = 6;
    const float overlap = inner(step, change);
    if (!(overlap > 0)) return;
    scale_ = overlap / inner(change, compliance_.step_for(change));
    if (lessons_.size() == remembered) lessons_.pop_front();
    lessons_.push_back({std::move(step), std::move(change), overlap});
  }

  /// Uphill.
  Points step_for(Points gradient) const {
    std::vector<float> parts(lessons_.size());
    for (std::size_t i = lessons_.size(); i-- > 0;) {
      parts[i] = inner(lessons_[i].step, gradient) / lessons_[i].overlap;
      add_to(gradient, lessons_[i].change, -parts[i]);
    }
    Points step = compliance_.step_for(gradient);
    for (Float4& one : step) one *= scale_;
    for (std::size_t i = 0; i < lessons_.size(); ++i) {
      add_to(step, lessons_[i].step,
             parts[i] - inner(lessons_[i].change, step) / lessons_[i].overlap);
    }
    return step;
  }

 private:
  struct Lesson {
    Points step;
    Points change;  ///< Of the gradient.
    float overlap;
  };

  const Compliance& compliance_;
  std::deque<Lesson> lessons_;
  float scale_ = 0.2F;
};

}  // namespace

Compliance::Compliance(const Atoms& atoms, const Points& at, float held)
    : atoms_(atoms), at_(at), of_atoms_(at.size(), held) {
  const std::vector<Group>& groups = atoms.groups;
  for (std::size_t size = 1; size < 4 * groups.size(); size *= 4) {
    std::vector<Run>& runs = levels_.emplace_back();
    for (std::size_t i = 0; i < groups.size(); i += size) {
      const Index first = groups[i].first;
      const Index end = groups[std::min(i + size, groups.size()) - 1].end;
      Run& run = runs.emplace_back(Run{{}, held * static_cast<float>(end - first), held});
      for (Index a = first; a < end; ++a) run.centre += at[a] / static_cast<float>(end - first);
      for (Index a = first; a < end; ++a) {
        run.against_turn += held * dot(at[a] - run.centre, at[a] - run.centre) * 2 / 3;
      }
    }
  }
}

// A spring resists along one axis of the three, and only a run that holds one of its ends.
void Compliance::add(const std::vector<Spring>& springs, float weight) {
  for (const Spring& spring : springs) {
    const float stiffness = weight * spring.stiffness / 3;
    of_atoms_[spring.a] += stiffness;
    of_atoms_[spring.b] += stiffness;
    const Float4 along = (at_[spring.a] - at_[spring.b]) / spring.length;
    Index a = atoms_.group_of[spring.a];
    Index b = atoms_.group_of[spring.b];
    for (std::size_t level = 0; a != b; ++level, a /= 4, b /= 4) {
      for (Run* const run : {&levels_[level][a], &levels_[level][b]}) {
        const Float4 lever = cross(at_[spring.a] - run->centre, along);
        run->against_shift += stiffness;
        run->against_turn += stiffness * dot(lever, lever);
      }
    }
  }
}

Points Compliance::step_for(const Points& gradient) const {
  // First each run's force and torque, and then its shift and turn. Both are about its centre.
  struct Screw {
    Float4 linear{};
    Float4 angular{};
  };
  std::vector<std::vector<Screw>> screws;
  for (const std::vector<Run>& runs : levels_) screws.emplace_back(runs.size());
  for (std::size_t i = 0; i < atoms_.groups.size(); ++i) {
    Screw sum;
    for (Index a = atoms_.groups[i].first; a < atoms_.groups[i].end; ++a) {
      sum.linear += gradient[a];
      sum.angular += cross(at_[a] - levels_[0][i].centre, gradient[a]);
    }
    screws[0][i] = sum;
  }
  for (std::size_t level = 0; level + 1 < levels_.size(); ++level) {
    for (std::size_t i = 0; i < levels_[level].size(); ++i) {
      const auto& [force, torque] = screws[level][i];
      const Float4 lever = levels_[level][i].centre - levels_[level + 1][i / 4].centre;
      screws[level + 1][i / 4].linear += force;
      screws[level + 1][i / 4].angular += torque + cross(lever, force);
    }
  }
  for (std::size_t level = levels_.size(); level-- > 0;) {
    for (std::size_t i = 0; i < levels_[level].size(); ++i) {
      const Run& run = levels_[level][i];
      Screw& own = screws[level][i];
      own = {own.linear / run.against_shift, own.angular / run.against_turn};
      if (level + 1 == levels_.size()) continue;
      const auto& [shift, turn] = screws[level + 1][i / 4];
      own.linear += shift + cross(turn, run.centre - levels_[level + 1][i / 4].centre);
      own.angular += turn;
    }
  }
  Points step(gradient.size());
  for (Index a = 0; a < step.size(); ++a) {
    const Index i = atoms_.group_of[a];
    step[a] = gradient[a] / of_atoms_[a] + screws[0][i].linear +
              cross(screws[0][i].angular, at_[a] - levels_[0][i].centre);
  }
  return step;
}

void minimise(const Cost& cost, const Compliance& compliance, Points& at, int steps,
              double enough) {
  constexpr float longest_move = 0.7F;  // Å. An atom that goes farther may pass through a bond.
  Curvature curvature(compliance);
  Points gradient(at.size());
  double value = cost(at, gradient);
  double earlier = value;
  for (int count = 1; count <= steps; ++count) {
    allow_interruption();
    Points step = curvature.step_for(gradient);
    float longest = 0;
    for (const Float4& one : step) longest = std::max(longest, dot(one, one));
    float part = std::min(1.0F, longest_move / std::sqrt(longest));
    Points next;
    Points change;
    for (int tries = 0;; ++tries, part /= 3) {
      if (tries == 6) return;
      add_to(next = at, step, -part);
      change.assign(at.size(), Float4{});
      const double reached = cost(next, change);
      if (!(reached < value)) continue;
      value = reached;
      break;
    }
    at.swap(next);
    gradient.swap(change);
    for (std::size_t i = 0; i < at.size(); ++i) {
      step[i] *= -part;
      change[i] = gradient[i] - change[i];
    }
    curvature.learn(std::move(step), std::move(change));
    if (count % 10 != 0) continue;
    if (earlier - value < enough) return;
    earlier = value;
  }
}

}  // namespace sixdock::flex
