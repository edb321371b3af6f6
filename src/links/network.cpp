#include "links/network.hpp"

#include <algorithm>
#include <numeric>

#include "links/restraints.hpp"

namespace sixdock::links {
namespace {

class PairFinder {
 public:
  PairFinder(const Mapping& mapping, std::span<const Structure> subunits)
      : by_size_(subunits.size()), subunits_(subunits.size()) {
    std::iota(by_size_.begin(), by_size_.end(), 0);
    std::ranges::stable_sort(by_size_, std::greater{},
                             [&](int body) { return subunits[body].atoms.size(); });
    for (const int body : by_size_) {
      const std::set<std::string> proteins = mapping.proteins_in(body);
      subunits_[body] = {{proteins.begin(), proteins.end()},
                         *std::ranges::find_if(by_size_, [&](int other) {
                           return other == body || mapping.are_copies(body, other);
                         })};
    }
  }

  const std::vector<Subunit>& subunits() const { return subunits_; }

  /// Leaves the link only its anchors in one pair, as bodies 0 and 1. Or it says why there is none.
  std::pair<int, int> narrow(MappedLink& link, double bound) const {
    std::array<int, 2> bodies{};
    for (const int side : {0, 1}) {
      bodies[side] = subunits_[link.ends[side].front().body].copy_of;
      for (const Anchor& anchor : link.ends[side]) {
        if (subunits_[anchor.body].copy_of != bodies[side]) link.left_out = "of several subunits";
      }
    }
    if (bodies[0] == bodies[1]) {
      bodies[1] = next_copy(bodies[0]);
      if (bodies[1] < 0 || holds_within_a_body(link, bound)) link.left_out = "within one subunit";
    }
    if (!link.left_out.empty()) return {};
    std::ranges::sort(bodies, {}, [&](int body) { return std::ranges::find(by_size_, body); });
    for (Anchors& anchors : link.ends) {
      std::erase_if(anchors, [&](auto& one) { return std::ranges::count(bodies, one.body) == 0; });
      for (Anchor& anchor : anchors) anchor.body = anchor.body == bodies[0] ? 0 : 1;
    }
    return {bodies[0], bodies[1]};
  }

 private:
  int next_copy(int body) const {
    const auto found = std::ranges::find_if(
        by_size_, [&](int other) { return other != body && subunits_[other].copy_of == body; });
    return found == by_size_.end() ? -1 : *found;
  }

  std::vector<int> by_size_;  ///< The largest first.
  std::vector<Subunit> subunits_;
};

}  // namespace

Network link_network(const LinkTable& table, std::span<const Structure> subunits,
                     const MappingOptions& options, const Log& log) {
  const Mapping mapping(table, subunits, options, log);
  const PairFinder finder(mapping, subunits);
  std::map<std::pair<int, int>, RestraintList> lists;
  Account account = mapping.account();
  for (MappedLink mapped : mapping.links()) {
    const Link& link = *mapped.link;
    const auto pair = mapped.left_out.empty() ? finder.narrow(mapped, link.bound) : std::pair(0, 0);
    const Ways ways = mapped.left_out.empty() ? ways_between_bodies(mapped) : Ways{};
    if (ways.empty()) {
      account.add(link, mapped.left_out.empty() ? "not modelled" : mapped.left_out);
      continue;
    }
    RestraintList& list = lists.try_emplace(pair, table.min_distance).first->second;
    account.add(link, list.add(link, ways) ? "" : "repeated");
  }
  Network network{finder.subunits(), {}, account.text()};
  for (const auto& [pair, list] : lists) {
    network.pairs.push_back({pair.first, pair.second, list.text(true), list.notes()});
  }
  return network;
}

}  // namespace sixdock::links
