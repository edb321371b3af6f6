#include "fit/assembly/partial_assembly.hpp"

#include <algorithm>
#include <iterator>
#include <optional>

#include "fit/domain_placer.hpp"
#include "fit/together.hpp"
#include "sixdock/density/template.hpp"

namespace sixdock::fitting {
namespace {

struct Mate {
  std::size_t of = 0;  ///< An earlier subunit.
  Motion motion;       ///< From that one.
};

/// For each subunit. Copies that were refined one by one are never so near to exact.
std::vector<std::optional<Mate>> exact_mates(const std::vector<PlacedSubunit>& subunits,
                                             const AssemblyTask& task) {
  std::vector<std::optional<Mate>> mates(subunits.size());
  for (std::size_t i = 0; i < subunits.size(); ++i) {
    for (std::size_t j = i + 1; j < subunits.size() && !mates[i]; ++j) {
      if (subunits[j].model != subunits[i].model) continue;
      const Shape& shape = task.body(subunits[i].model).shape;
      for (const Motion& motion : task.map.symmetry.motions) {
        if (shape.rmsd(product(motion, subunits[i].pose), subunits[j].pose) < 1e-3)
          mates[j] = {i, motion};
      }
    }
  }
  return mates;
}

}  // namespace

std::size_t PartialAssembly::placed(std::size_t model) const {
  return std::ranges::count(subunits, model, &PlacedSubunit::model);
}

std::size_t PartialAssembly::missing(std::size_t model) const {
  if (model >= task_->models.size()) return 0;  // A fixed subunit.
  const SubunitModel& wanted = task_->models[model];
  if (placed(model) < wanted.copies) return wanted.copies - placed(model);
  return wanted.takes_more ? 1 : 0;
}

std::vector<PlacedCopy> PartialAssembly::copies() const {
  std::vector<PlacedCopy> all = fixed_copies(task_->constraints, task_->models.size());
  for (const PlacedSubunit& one : subunits) {
    all.push_back({one.model, body_of(one).shape.motion(one.pose), body_of(one).pieces});
  }
  return all;
}

void PartialAssembly::add(const PlacedSubunit& one) {
  subunits.push_back(one);
  unexplained_ = nullptr;
  volume_ = nullptr;
}

void PartialAssembly::remove(std::size_t subunit) {
  subunits.erase(subunits.begin() + static_cast<std::ptrdiff_t>(subunit));
  unexplained_ = nullptr;
  volume_ = nullptr;
}

const WorkingMap& PartialAssembly::unexplained() const {
  if (is_empty()) return task_->map;
  if (!unexplained_) unexplained_ = std::make_shared<WorkingMap>(task_->map.without(atoms()));
  return *unexplained_;
}

std::shared_ptr<const ExcludedVolume> PartialAssembly::volume() const {
  if (!volume_ && !is_empty()) volume_ = std::make_shared<ExcludedVolume>(atoms());
  return volume_;
}

bool PartialAssembly::has_room_for(std::size_t model, const Pose& pose, double leeway) const {
  return is_empty() || !volume()->clashes(task_->body(model).shape, pose, leeway);
}

bool PartialAssembly::allows(std::size_t model, const Pose& pose) const {
  if (!has_room_for(model, pose)) return false;
  if (!task_->constraints.link_fraction) return true;
  const PoseConstraints links = links_on(model, task_->body(model));
  return links.links_met(pose) >= links.needed;
}

PoseConstraints PartialAssembly::constraints_on(std::size_t model) const {
  PoseConstraints made = links_on(model, task_->body(model));
  made.placed = volume();
  return made;
}

bool PartialAssembly::binds(const Restraint& link, std::size_t model) const {
  const auto is_to_come = [&](std::size_t m) { return missing(m) > (m == model ? 1U : 0U); };
  return std::ranges::none_of(link.pairs, [&](const AtomPair& pair) {
    return is_to_come(pair.receptor.model) || is_to_come(pair.ligand.model);
  });
}

PoseConstraints PartialAssembly::links_on(std::size_t model, const RigidBody& body) const {
  std::vector<Restraint> binding;
  std::ranges::copy_if(task_->constraints.links, std::back_inserter(binding),
                       [&](const Restraint& link) { return binds(link, model); });
  PoseConstraints made;
  made.add_links(binding, task_->constraints.link_fraction, model, body, copies());
  return made;
}

void PartialAssembly::refine_together(const std::shared_ptr<const Backend>& backend) {
  const std::vector<std::optional<Mate>> mates = exact_mates(subunits, *task_);
  const auto others_than = [&](std::size_t i) {
    const Progress& progress = task_->options.progress;
    if (progress && !progress(0, 0)) throw Cancelled();
    PartialAssembly others = *this;
    others.remove(i);
    return others;
  };
  const auto each_among_the_others = [&](const auto& change) {
    for (std::size_t i = 0; i < subunits.size(); ++i) {
      if (mates[i]) continue;
      subunits[i] = change(others_than(i), subunits[i]);
      for (std::size_t j = i + 1; j < subunits.size(); ++j) {
        if (!mates[j] || mates[j]->of != i) continue;
        subunits[j].pose = product(mates[j]->motion, subunits[i].pose);
        subunits[j].body = subunits[i].body;
        subunits[j].domains = subunits[i].domains;
      }
    }
  };
  if (task_->options.domains) {
    each_among_the_others([&](const PartialAssembly& others, const PlacedSubunit& one) {
      return others.reshaped_among_these(one, backend);
    });
  }
  for (int round = 0; round < 2; ++round) {
    each_among_the_others([](const PartialAssembly& others, const PlacedSubunit& one) {
      return others.refined_among_these(one, true);
    });
  }
  for (std::size_t i = 0; i < subunits.size(); ++i) {
    PlacedSubunit& one = subunits[i];
    if (mates[i]) one = others_than(i).refined_among_these(one, false);
    if (!one.domains.empty()) continue;
    one.domains = fits_of(task_->models[one.model].domains, one.solution.motion, task_->map,
                          scoring_for(task_->options, true));
  }
}

double PartialAssembly::settle(std::size_t first) {
  constexpr double firm = 30;  // In nats: a subunit that gains this much holds its own place.
  const std::vector<std::optional<Mate>> mates = exact_mates(subunits, *task_);
  double farthest = 0;
  for (std::size_t i = 0; i < first; ++i) {
    const auto follows = [&](const std::optional<Mate>& mate) { return mate && mate->of == i; };
    if (subunits[i].gain > firm || mates[i] || std::ranges::any_of(mates, follows)) continue;
    PartialAssembly others = *this;
    others.remove(i);
    const Pose before = subunits[i].pose;
    subunits[i] = others.refined_among_these(subunits[i], true);
    farthest = std::max(farthest, body_of(subunits[i]).shape.rmsd(before, subunits[i].pose));
  }
  unexplained_ = nullptr;
  volume_ = nullptr;
  return farthest;
}

Structure PartialAssembly::atoms(const PlacedSubunit* near) const {
  Structure all = task_->fixed;
  for (const PlacedSubunit& one : subunits) {
    // Their density and the other's mask reach beyond their atoms.
    const double reach = body_of(one).shape.reach() + 2 * (mask_radius + task_->map.resolution);
    if (near != nullptr &&
        length(one.pose.shift - near->pose.shift) > reach + body_of(*near).shape.reach())
      continue;
    Structure placed = body_of(one).at(one.pose);
    std::ranges::move(placed.atoms, std::back_inserter(all.atoms));
  }
  return all;
}

// Copies of a model may differ in shape, and a model that was placed late has had none yet.
PlacedSubunit PartialAssembly::reshaped_among_these(
    PlacedSubunit one, const std::shared_ptr<const Backend>& backend) const {
  const Domains& domains = task_->models[one.model].domains;
  if (domains.count() == 1) return one;
  const SearchInput input{task_->map, body_of(one), task_->options, task_->constraints};
  const Structure neighbours = atoms();
  const std::size_t anchor = task_->models[one.model].anchor;
  PlacedDomains placed = DomainPlacer(input, domains, neighbours, backend)
                             .place({anchor, anchor + 1}, body_of(one).shape.motion(one.pose));
  one.body = std::make_shared<RigidBody>(domains.model(), placed.pieces);
  one.pose = one.body->shape.pose(placed.motion);
  one.domains = std::move(placed.fits);
  return one;
}

PlacedSubunit PartialAssembly::refined_among_these(PlacedSubunit one, bool may_move) const {
  PoseConstraints links = links_on(one.model, body_of(one));
  links.link_weight = 1;
  one.solution = refined_among(atoms(&one), task_->map, body_of(one), one.pose, task_->options,
                               is_empty(), std::move(links), may_move);
  one.pose = pose_of(one.solution);
  return one;
}

}  // namespace sixdock::fitting
