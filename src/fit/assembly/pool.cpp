#include "fit/assembly/pool.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "fit/funnel.hpp"
#include "fit/search.hpp"
#include "fit/stored_numbers.hpp"
#include "judge/fit_limits.hpp"

namespace sixdock::fitting {
namespace {

/// Besides the sites, and a few for each copy.
constexpr std::size_t poses_kept = 40;

using Numbers = std::vector<double>;

// A record is a few numbers, and then two more with each motion.
constexpr std::size_t numbers_per_motion = 14;

void append(Numbers& record, double first, double second, const Motion& motion) {
  record.insert(record.end(), {first, second});
  for (const Vec3& v : {motion.rotation.x, motion.rotation.y, motion.rotation.z, motion.shift}) {
    record.insert(record.end(), {v.x, v.y, v.z});
  }
}

/// Calls visit(first, second, motion) for what follows the first `head` numbers.
template <class Visit>
void for_each_motion(const Numbers& record, std::size_t head, const Visit& visit) {
  for (std::size_t i = head; i + numbers_per_motion <= record.size(); i += numbers_per_motion) {
    const auto three = [&](std::size_t at) {
      return Vec3{record[i + at], record[i + at + 1], record[i + at + 2]};
    };
    visit(record[i], record[i + 1], Motion{{three(2), three(5), three(8)}, three(11)});
  }
}

/// Even a new result goes through its record, so that a resumed assembly is the same to the bit.
template <class Make>
Numbers recalled_or(const WorkStore& store, const std::string& key, const Make& make) {
  const auto unit = [&](std::size_t) {
    return WorkUnit{key, [&] { return WorkOutcome{stored_bytes(make())}; }};
  };
  return stored_numbers(run_work({1, unit}, store).front().bytes);
}

SearchInput input_for(const PartialAssembly& assembly, std::size_t model) {
  const AssemblyTask& task = assembly.task();
  return {assembly.unexplained(), task.body(model), task.options, task.constraints,
          assembly.constraints_on(model)};
}

Numbers search_record(const PartialAssembly& assembly, std::size_t model, bool may_go_finer,
                      const Pool& earlier, const std::shared_ptr<const Backend>& backend) {
  SearchInput input = input_for(assembly, model);
  input.earlier_searches = earlier.searches;
  for (const ScoredPose& one : earlier.poses) {
    if (assembly.has_room_for(model, one.pose, 2)) input.seeds.push_back(one);
  }
  for (const Pose& one : assembly.task().models[model].expected) {
    std::ranges::copy(Funnel(input).from({one}), std::back_inserter(input.seeds));
  }
  const SearchResult found = Search(input).run(backend, may_go_finer);
  // As many poses as there are copies to come may be right, and so say nothing of wrong ones.
  const auto sites = static_cast<std::size_t>(found.confidence.copies);
  const std::size_t right =
      std::max(sites, std::min(assembly.missing(model), found.poses.size() / 2));
  const bool is_measured = right == sites || !input.constraints.links.empty();
  const WrongPoses wrong = is_measured ? found.wrong : wrong_poses_after(right, found.poses);
  input.constraints.link_weight = wrong.width;
  Numbers record{static_cast<double>(sites), wrong.reach, wrong.width};
  const std::size_t kept =
      std::min<std::size_t>(found.poses.size(), poses_kept + sites + 4 * assembly.missing(model));
  for (const auto& [pose, score] : std::span(found.poses).first(kept)) {
    append(record, score - input.constraints.gain_of_links(pose, input.map.resolution).value, 0,
           pose);
  }
  return record;
}

}  // namespace

Pool searched(const PartialAssembly& assembly, std::size_t model, bool may_go_finer,
              const Pool& earlier, const std::shared_ptr<const Backend>& backend) {
  Vec3 sum;
  for (const PlacedSubunit& one : assembly.subunits) sum = sum + one.pose(Vec3{10, 10, 10});
  const std::string key = "model " + std::to_string(model) + (may_go_finer ? " finer" : "") +
                          " search " + std::to_string(earlier.searches) + " among " +
                          std::to_string(assembly.subunits.size()) + " at " + point_text(sum);
  const Numbers record = recalled_or(assembly.task().store, key, [&] {
    return search_record(assembly, model, may_go_finer, earlier, backend);
  });
  Pool pool{{},
            static_cast<std::size_t>(record.at(0)),
            {record.at(1), record.at(2)},
            earlier.searches + 1,
            assembly.subunits.size(),
            assembly.unexplained().envelope.volume(),
            earlier.room_when_finer};
  if (may_go_finer) pool.room_when_finer = pool.room;
  for_each_motion(record, 3, [&](double score, double, const Pose& pose) {
    pool.poses.push_back({pose, score});
  });
  return pool;
}

// A search is worth repeating once a good part of the density that misled it has gone.
bool is_searched(const PartialAssembly& assembly, const Pool& pool, bool may_go_finer) {
  const double room = assembly.unexplained().envelope.volume();
  return may_go_finer ? room >= 0.6 * pool.room_when_finer : room >= 0.9 * pool.room;
}

void add_poses_among(const PartialAssembly& guessed, const PartialAssembly& assembly,
                     std::size_t model, Pool& pool, const std::shared_ptr<const Backend>& backend) {
  const Pool found = searched(guessed, model, false, pool, backend);
  const AssemblyTask& task = assembly.task();
  const PoseConstraints constraints = assembly.constraints_on(model);
  const Refiner refiner(assembly.unexplained(), 1, task.body(model), task.options, constraints);
  const std::size_t most = poses_kept / 4 + assembly.missing(model);
  for (std::size_t i = 0; i < std::min(found.poses.size(), most); ++i) {
    pool.poses.push_back(refiner.scored(found.poses[i].pose));
  }
  pool.searches = found.searches;
  pool.among = found.among;
}

bool can_go_finer(const PartialAssembly& assembly, std::size_t model) {
  return has_more_to_scan(input_for(assembly, model));
}

PlacedDomains best_shape(const AssemblyTask& task, const Domains& domains,
                         const std::shared_ptr<const Backend>& backend) {
  const std::string key = "shape " + std::to_string(task.models.size());
  const Numbers record = recalled_or(task.store, key, [&] {
    const RigidBody whole(domains.model(), domains.unmoved());
    const SearchInput input{task.map, whole, task.options, task.constraints};
    const auto unconstrained = [](const RigidBody&) { return PoseConstraints(); };
    const PlacedDomains placed =
        FlexibleFit(input, domains, task.fixed, unconstrained, backend).run().placed;
    Numbers made{static_cast<double>(placed.anchor)};
    for (const auto& [first, end, motion, refined] : placed.pieces) {
      append(made, static_cast<double>(first), static_cast<double>(end), motion);
    }
    return made;
  });
  PlacedDomains shape{.anchor = static_cast<std::size_t>(record.at(0))};
  for_each_motion(record, 1, [&](double first, double end, const Motion& motion) {
    shape.pieces.push_back(
        {static_cast<std::size_t>(first), static_cast<std::size_t>(end), motion});
  });
  return shape;
}

}  // namespace sixdock::fitting
