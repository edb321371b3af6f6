#include "fit/assembly/parts.hpp"

#include <algorithm>
#include <map>

#include "fit/funnel.hpp"
#include "sixdock/detail/residues.hpp"
#include "structure/atom_index.hpp"

namespace sixdock::fitting {
namespace {

/// A chain with fewer is too small to be found by itself.
constexpr std::size_t least_residues = 20;

std::vector<Part> chains_of(const Structure& model) {
  std::map<std::string, std::vector<Vec3>> traces;
  for (const Residue& residue : residues(model)) {
    if (const Atom* atom = trace_atom(residue)) traces[chain_name(*atom)].push_back(atom->position);
  }
  std::vector<Part> parts;
  for (const std::string& name : chain_names(model)) {
    if (traces[name].size() >= least_residues) parts.push_back({name});
  }
  if (parts.size() < 2) return {};

  std::map<std::string, Part*> owners;
  for (Part& part : parts) owners[part.chain] = &part;
  for (std::size_t i = 0; i < model.atoms.size(); ++i) {
    const Atom& atom = model.atoms[i];
    const auto distance = [&](const Part& part) {
      double least = INFINITY;
      for (const Vec3& one : traces[part.chain])
        least = std::min(least, length(one - atom.position));
      return least;
    };
    Part*& owner = owners[chain_name(atom)];
    if (owner == nullptr) owner = &*std::ranges::min_element(parts, {}, distance);
    if (owner->atoms.empty() || owner->atoms.back().end != i) owner->atoms.push_back({i, i});
    ++owner->atoms.back().end;
  }
  return parts;
}

/// The motions of the body's sites, if it is likely to have any.
std::vector<Motion> sites_of(const RigidBody& body, const PartialAssembly& start,
                             const std::shared_ptr<const Backend>& backend) {
  const AssemblyTask& task = start.task();
  const SearchResult found =
      Search({start.unexplained(), body, task.options, task.constraints}).run(backend, false);
  std::vector<Motion> sites;
  if (found.confidence.probability < judging::placing_probability) return sites;
  sites.reserve(found.confidence.copies);
  for (int i = 0; i < found.confidence.copies; ++i) {
    sites.push_back(body.shape.motion(found.poses[i].pose));
  }
  return sites;
}

}  // namespace

// The whole is sought, or else its largest chain. From there each chain is refined by itself.
std::vector<Part> parts_of(const Structure& model, std::size_t copies, const AssemblyTask& task,
                           const std::shared_ptr<const Backend>& backend) {
  std::vector<Part> parts = chains_of(model);
  if (parts.empty()) return {};
  std::vector<RigidBody> bodies;
  bodies.reserve(parts.size());
  for (const Part& part : parts) bodies.emplace_back(model, part.atoms);
  const auto size = [](const RigidBody& body) { return body.shape.volume(); };
  const PartialAssembly start(task);
  std::vector<Motion> sites = sites_of(RigidBody(model), start, backend);
  if (sites.empty()) sites = sites_of(*std::ranges::max_element(bodies, {}, size), start, backend);
  sites.resize(std::min(sites.size(), copies));
  if (sites.empty()) return {};

  constexpr double by_chance = 1.5;  // In nats: what six free parameters gain.
  bool is_whole = true;
  double gain_of_all = 0;
  std::vector<double> gains;  // For each Å³, where the model has the chain.
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const Shape& shape = bodies[i].shape;
    const SearchInput input{start.unexplained(), bodies[i], task.options, task.constraints};
    Funnel funnel(input);
    const ScoredPose given = funnel.refiner(1).scored(shape.pose(sites.front()));
    gains.push_back(given.score / shape.volume());
    for (const auto& [pose, score] : funnel.from({given.pose})) {
      const double gain = shape.rmsd(pose, given.pose) < 1 ? 0 : score - given.score;
      is_whole &= gain < judging::domain_freedom_cost;
      gain_of_all += gain - by_chance;
    }
    for (const Motion& site : sites) parts[i].expected.push_back(shape.pose(site));
  }
  // A chain that has no density where the model has it may have some elsewhere.
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const double due = std::ranges::max(gains) * size(bodies[i]);
    is_whole &= due < judging::domain_freedom_cost || gains[i] * size(bodies[i]) > due / 10;
  }
  return is_whole && gain_of_all < judging::domain_freedom_cost ? std::vector<Part>() : parts;
}

}  // namespace sixdock::fitting
