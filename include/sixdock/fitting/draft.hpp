// An assembly in the making.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <vector>

#include "sixdock/fitting/options.hpp"
#include "sixdock/fitting/search.hpp"

namespace sixdock::detail {

/// In sigma, for each link met: the true pose is a few times likelier to meet it than a false one.
inline constexpr double link_worth = 1;

/// What is to be assembled.
struct Job {
  RefineOptions options;
  Terrain terrain;
  std::vector<Subunit> subunits;
  std::vector<std::size_t> copies;  ///< Wanted of each.
};

struct Piece {
  std::size_t model = 0;
  Pose pose;
  double gap = 0;     ///< In sigma, when it was placed.
  Solution solution;  ///< Against the map less its neighbours.
};

/// How a model's last search ended.
struct Doubt {
  bool has_pose = false;
  bool is_faint = false;
  double gap = 0;
};

class Draft {
 public:
  std::vector<Piece> pieces;
  std::vector<Doubt> doubts;  ///< For each model.
  bool is_guess = false;      ///< Its first piece was not sure.
  double merit = 0;           ///< In sigma.

  /// The job must outlive it.
  explicit Draft(const Job& job) : doubts(job.subunits.size()), job_(&job) {}

  std::size_t missing(std::size_t model) const {
    return job_->copies[model] - std::ranges::count(pieces, model, &Piece::model);
  }

  /// Wrong pieces can prop one another up. So what began with a guess counts only if it ends with
  /// every piece placed, and accounts for most of the map.
  bool stands() const {
    const std::size_t wanted = std::reduce(job_->copies.begin(), job_->copies.end());
    return !is_guess || (pieces.size() == wanted && cc_ * cc_ > 0.5);
  }

  std::vector<PlacedCopy> copies() const {
    std::vector<PlacedCopy> all;
    for (const Piece& piece : pieces) {
      all.push_back({piece.model, piece.pose.motion(subunit(piece).shape.centre())});
    }
    return all;
  }

  Terrain free_terrain() const {
    return pieces.empty() ? job_->terrain : without(job_->terrain, atoms());
  }

  /// For one more copy of the model. A link binds only when no copy that could meet it is to come.
  Rules rules_for(std::size_t model) const {
    std::vector<Link> binding;
    for (const Link& link : job_->options.links) {
      const auto awaited = [&](const auto& two) {
        const auto to_come = [&](std::size_t m) { return missing(m) > (m == model ? 1U : 0U); };
        return to_come(two.first.model) || to_come(two.second.model);
      };
      if (std::ranges::none_of(link.pairs, awaited)) binding.push_back(link);
    }
    Rules rules;
    if (!pieces.empty()) rules.obstacle = std::make_shared<Body>(atoms());
    const double fraction = job_->options.link_fraction;
    const int links = rules.tie(binding, fraction, model, job_->subunits[model].shape, copies());
    // Nothing checks a lone link. If false, it would leave some wrong pose without a rival.
    if (links == 1 && fraction < 1) rules.needed = 0;
    return rules;
  }

  std::ptrdiff_t links_met() const {
    const std::vector<PlacedCopy> placed = copies();
    return std::ranges::count_if(job_->options.links,
                                 [&](const Link& link) { return is_met(link, placed); });
  }

  /// Whether a link joins the model to another of which copies are still to be placed.
  bool awaits_partner_of(std::size_t model) const {
    return std::ranges::any_of(job_->options.links, [&](const Link& link) {
      return std::ranges::any_of(link.pairs, [&](const auto& two) {
        const auto [a, b] = std::pair(two.first.model, two.second.model);
        return a != b && ((a == model && missing(b) > 0) || (b == model && missing(a) > 0));
      });
    });
  }

  bool allows(std::size_t model, const Pose& pose) const {
    return rules_for(model).allow(job_->subunits[model].shape, pose);
  }

  /// Whether it has that model in that place.
  bool holds(const Piece& piece) const {
    return std::ranges::any_of(pieces, [&](const Piece& own) {
      return own.model == piece.model &&
             subunit(own).shape.coincide(own.pose, piece.pose, job_->terrain.resolution / 2);
    });
  }

  bool is_same_as(const Draft& other) const {
    return pieces.size() == other.pieces.size() &&
           std::ranges::all_of(pieces, [&](const Piece& piece) { return other.holds(piece); });
  }

  /// Each piece in turn settles into the density that the others leave. This is for the end: until
  /// then a piece would be drawn into the density of a neighbour still to come.
  void refine_together() {
    constexpr std::size_t rounds = 2;
    for (std::size_t step = 0; step < rounds * pieces.size(); ++step) {
      const std::size_t i = step % pieces.size();
      Draft others = *this;
      others.pieces.erase(others.pieces.begin() + static_cast<std::ptrdiff_t>(i));
      pieces[i] = others.settled(pieces[i]);
    }
  }

  /// Sets the merit: the worth of the links met, and the rel-z of all the pieces against all the
  /// density, so that what is left unexplained counts.
  void weigh() {
    const Terrain& terrain = job_->terrain;
    const Grid<double> density = terrain.density_of(atoms());
    double product = 0;
    double model_squares = 0;
    double map_squares = 0;
    for (std::size_t i = 0; i < density.values.size(); ++i) {
      const double value = std::max(terrain.map.grid.values[i], 0.0F);
      product += value * density.values[i];
      model_squares += density.values[i] * density.values[i];
      map_squares += value * value;
    }
    cc_ = product > 0 ? product / std::sqrt(model_squares * map_squares) : 0;
    const double volume = static_cast<double>(std::ranges::count(terrain.dense().values, 1)) *
                          std::pow(terrain.map.lattice.spacing, 3);
    merit = make_solution({}, volume / terrain.resolution, cc_, {}, {}).rel_z +
            link_worth * static_cast<double>(links_met());
  }

 private:
  const Subunit& subunit(const Piece& piece) const { return job_->subunits[piece.model]; }

  Structure atoms() const {
    Structure all;
    for (const Piece& piece : pieces) {
      const Structure placed = subunit(piece).at(piece.pose);
      all.atoms.insert(all.atoms.end(), placed.atoms.begin(), placed.atoms.end());
    }
    return all;
  }

  Piece settled(Piece piece) const {
    const Terrain free = free_terrain();
    const Rules rules = rules_for(piece.model);
    const Refiner refiner(free.map, free.resolution, subunit(piece),
                          scoring(job_->options, subunit(piece), free, pieces.empty()), rules);
    // A later neighbour's links may be false. They are not let drag the piece off its density.
    if (rules.links_met(piece.pose) >= rules.needed) {
      const ScoredPose polished = refiner.polish(piece.pose);
      if (polished.score > 0) piece.pose = polished.pose;
    }
    piece.solution = refiner.solution({piece.pose, refiner.score(piece.pose)});
    return piece;
  }

  const Job* job_;
  double cc_ = 0;  ///< Of all the pieces with the whole map.
};

}  // namespace sixdock::detail
