#include "links/check.hpp"

#include <algorithm>
#include <limits>
#include <random>

#include "links/solvent_paths.hpp"
#include "structure/clashes.hpp"

namespace sixdock::links {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();

struct Span {
  const Anchor* from = nullptr;
  const Anchor* to = nullptr;
  double distance = endless;

  double slack() const { return from->slack + to->slack; }
};

/// Measures along a straight line, or through the solvent.
class Ruler {
 public:
  Ruler(const Structure& model, bool through_solvent) {
    if (!through_solvent) return;
    if (is_coarse(model)) {
      throw Error(model.source + ": paths through solvent need a model with all its atoms");
    }
    paths_.emplace(model);
  }

  /// Between the nearest copies. It has no anchors if the ends can only be the same atom, and its
  /// distance may be infinite if it is over `limit`.
  Span shortest(const Anchors& first, const Anchors& second, double limit) {
    std::vector<Span> spans;
    for (const Anchor& a : first) {
      for (const Anchor& b : second) {
        if (a.atom != b.atom)
          spans.push_back({&a, &b, length(a.atom->position - b.atom->position)});
      }
    }
    if (spans.empty()) return {};
    std::ranges::stable_sort(spans, {}, &Span::distance);
    if (!paths_) return spans.front();
    Span best{spans.front().from, spans.front().to};
    for (const auto& [a, b, straight] : spans) {
      const double most = std::min(limit, best.distance);
      if (straight > most) break;
      const double distance = paths_->shortest(exits(*a), exits(*b), most);
      if (distance < best.distance) best = {a, b, distance};
    }
    return best;
  }

  bool is_buried(const Anchors& end) {
    return paths_ && std::ranges::all_of(end, [&](auto& one) { return exits(one).points.empty(); });
  }

 private:
  const Exits& exits(const Anchor& anchor) {
    if (!exits_.contains(anchor.atom)) {
      exits_.emplace(anchor.atom, paths_->exits(*anchor.atom, anchor.residue));
    }
    return exits_.at(anchor.atom);
  }

  std::optional<SolventPaths> paths_;
  std::map<const Atom*, Exits> exits_;
};

/// Draws pairs of residues of the same kinds, in the same proteins, as a link's own.
class RandomPairs {
 public:
  RandomPairs(const Mapping& mapping, Ruler& ruler) : mapping_(mapping), ruler_(ruler) {}

  double share_within(const Link& link, const Span& own, double bound, int draws) {
    const std::vector<Anchors>& first = ends_like(link.row.ends[0], *own.from);
    const std::vector<Anchors>& second = ends_like(link.row.ends[1], *own.to);
    int drawn = 0;
    int within = 0;
    for (int i = 0; i < draws; ++i) {
      const Anchors& a = first[random_() % first.size()];
      const Span span = ruler_.shortest(a, second[random_() % second.size()], bound);
      drawn += span.from != nullptr ? 1 : 0;
      within += span.distance <= bound ? 1 : 0;
    }
    return drawn == 0 ? 1 : static_cast<double>(within) / drawn;
  }

 private:
  const std::vector<Anchors>& ends_like(const RowEnd& end, const Anchor& anchor) {
    const auto [entry, is_new] = known_.try_emplace(
        {end.sites.front().protein, anchor.atom->residue_name, anchor.slack > 0});
    if (is_new) entry->second = mapping_.ends_like(end);
    return entry->second;
  }

  const Mapping& mapping_;
  Ruler& ruler_;
  std::mt19937_64 random_{1};  // NOLINT(cert-msc32-c, cert-msc51-cpp): a run must repeat exactly.
  std::map<std::tuple<std::string, std::string, bool>, std::vector<Anchors>> known_;
};

bool share_a_chain(const Anchors& first, const Anchors& second) {
  return std::ranges::any_of(first, [&](const Anchor& a) {
    return std::ranges::any_of(
        second, [&](const Anchor& b) { return a.chain == b.chain && a.atom != b.atom; });
  });
}

}  // namespace

std::vector<MeasuredLink> measure_links(const LinkTable& table, const Structure& model,
                                        const MappingOptions& options, bool through_solvent,
                                        const Log& log, Account& account) {
  const Mapping mapping(table, {&model, 1}, options, log);
  Ruler ruler(model, through_solvent);
  RandomPairs random_pairs(mapping, ruler);
  // What counts is the sum over the links. With this many draws, it is good to a few percent.
  const std::ptrdiff_t all_draws = through_solvent ? 2000 : 40000;
  const auto mapped = std::ranges::count(mapping.links(), "", &MappedLink::left_out);
  const int draws = static_cast<int>(all_draws / std::max<std::ptrdiff_t>(mapped, 1)) + 1;
  std::vector<MeasuredLink> all;
  for (const auto& [ends, left_out, link] : mapping.links()) {
    MeasuredLink& measured = all.emplace_back(MeasuredLink{*link, left_out});
    if (!left_out.empty()) continue;
    const Span span = ruler.shortest(ends[0], ends[1], endless);
    if (span.from == nullptr) {
      measured.left_out = "in need of a second copy";
      continue;
    }
    measured.distance = span.distance;
    measured.bound = link->bound + span.slack();
    measured.chance = random_pairs.share_within(*link, span, measured.bound, draws);
    const auto label = [&](const Anchor& anchor, const Anchors& end) {
      return detail::atom_label(*anchor.atom) + (ruler.is_buried(end) ? " (buried)" : "");
    };
    measured.atoms = label(*span.from, ends[0]) + " - " + label(*span.to, ends[1]);
    measured.ends = {span.from->atom->position, span.to->atom->position};
    measured.is_between_chains = !share_a_chain(ends[0], ends[1]);
  }
  account = mapping.account();
  for (const MeasuredLink& one : all) account.add(one.link, one.left_out);
  return all;
}

std::size_t clashes_between_chains(const Structure& model) {
  constexpr double too_close = 3;  // Å
  std::vector<detail::AtomList> chains;
  for (const Chain& chain : protein_chains(model, 0)) chains.push_back(chain.alpha_carbons);
  std::size_t clashes = 0;
  for (const Clash& clash : detail::clashes_among(chains, too_close)) clashes += clash.pairs;
  return clashes;
}

}  // namespace sixdock::links
