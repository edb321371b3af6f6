#include "sixdock/links/check.hpp"

#include <algorithm>
#include <limits>
#include <mutex>
#include <random>

#include "judge/link_limits.hpp"
#include "judge/links/tables.hpp"
#include "links/mapping.hpp"
#include "links/solvent_paths.hpp"
#include "sixdock/detail/parallel.hpp"
#include "sixdock/interruption.hpp"
#include "structure/clashes.hpp"
#include "structure/neighbours.hpp"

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
    Span nearest;
    std::vector<Span> spans;
    for (const Anchor& a : first) {
      for (const Anchor& b : second) {
        if (a.atom == b.atom) continue;
        const Span span{&a, &b, length(a.atom->position - b.atom->position)};
        if (span.distance < nearest.distance) nearest = span;
        if (paths_ && span.distance <= limit) spans.push_back(span);
      }
    }
    if (!paths_) return nearest;
    std::ranges::stable_sort(spans, {}, &Span::distance);
    Span best{nearest.from, nearest.to};
    for (const auto& [a, b, straight] : spans) {
      const double most = std::min(limit, best.distance);
      if (straight > most) break;
      const double distance = paths_->shortest(exits(*a), exits(*b), most);
      if (distance < best.distance) best = {a, b, distance};
    }
    return best;
  }

  bool is_straight() const { return !paths_; }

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

/// The residues of one kind in one protein, each with its anchors in all the protein's copies.
class LikeEnds {
 public:
  explicit LikeEnds(std::vector<Anchors> ends) : ends_(std::move(ends)) {
    for (std::size_t i = 0; i < ends_.size(); ++i) {
      for (const Anchor& anchor : ends_[i]) {
        atoms_.push_back(anchor.atom);
        end_of_atom_.push_back(i);
      }
    }
  }

  const std::vector<Anchors>& ends() const { return ends_; }

  /// For each: whether some copy of it is within the bound of some copy of `other`, in a straight
  /// line. A neighbour search spares trying all pairs of copies.
  const std::vector<bool>& within(double bound, const Anchors& other) {
    const auto [entry, is_new] = within_.try_emplace({bound, &other}, ends_.size());
    std::vector<bool>& are_within = entry->second;
    if (!is_new) return are_within;
    if (!searches_.contains(bound)) {
      constexpr double hair = 1e-6;  // Å. The search leaves out what lies at its very reach.
      searches_.try_emplace(bound, detail::positions_of(atoms_), bound + hair);
    }
    for (const Anchor& anchor : other) {
      searches_.at(bound).for_each_near(anchor.atom->position, [&](std::size_t i, const Vec3&) {
        if (atoms_[i] != anchor.atom) are_within[end_of_atom_[i]] = true;
      });
    }
    return are_within;
  }

 private:
  std::vector<Anchors> ends_;
  detail::AtomList atoms_;
  std::vector<std::size_t> end_of_atom_;
  std::map<double, detail::NeighbourSearch> searches_;
  std::map<std::pair<double, const Anchors*>, std::vector<bool>> within_;
};

/// Draws pairs of residues of the same kinds, in the same proteins, as a link's own.
class RandomPairs {
 public:
  RandomPairs(const Mapping& mapping, Ruler& ruler) : mapping_(mapping), ruler_(ruler) {}

  double share_within(const Link& link, const Span& own, double bound, int draws) {
    const std::vector<Anchors>& first = ends_like(link.row.ends[0], *own.from).ends();
    LikeEnds& second = ends_like(link.row.ends[1], *own.to);
    int drawn = 0;
    int within = 0;
    for (int i = 0; i < draws; ++i) {
      const Anchors& a = first[random_() % first.size()];
      const std::size_t index = random_() % second.ends().size();
      const Anchors& b = second.ends()[index];
      if (a.size() == 1 && b.size() == 1 && a[0].atom == b[0].atom) continue;
      ++drawn;
      if (!second.within(bound, a)[index]) continue;
      if (ruler_.is_straight() || ruler_.shortest(a, b, bound).distance <= bound) ++within;
    }
    return drawn == 0 ? 1 : static_cast<double>(within) / drawn;
  }

 private:
  LikeEnds& ends_like(const RowEnd& end, const Anchor& anchor) {
    const Kind kind{end.sites.front().protein, anchor.atom->residue_name, anchor.slack > 0};
    if (!known_.contains(kind)) known_.try_emplace(kind, mapping_.ends_like(end));
    return known_.at(kind);
  }

  /// A protein, a residue's name, and whether the end has moved.
  using Kind = std::tuple<std::string, std::string, bool>;

  const Mapping& mapping_;
  Ruler& ruler_;
  std::mt19937_64 random_{1};  // NOLINT(cert-msc32-c, cert-msc51-cpp): a run must repeat exactly.
  std::map<Kind, LikeEnds> known_;
};

bool share_a_chain(const Anchors& first, const Anchors& second) {
  return std::ranges::any_of(first, [&](const Anchor& a) {
    return std::ranges::any_of(
        second, [&](const Anchor& b) { return a.chain == b.chain && a.atom != b.atom; });
  });
}

MeasuredLink measured_link(const MappedLink& mapped, Ruler& ruler, RandomPairs& random_pairs,
                           int draws) {
  if (!mapped.left_out.empty()) return {mapped.left_out};
  const auto& ends = mapped.ends;
  const Span span = ruler.shortest(ends[0], ends[1], endless);
  if (span.from == nullptr) return {"in need of a second copy"};
  const auto label = [&](const Anchor& anchor, const Anchors& end) {
    return detail::atom_label(*anchor.atom) + (ruler.is_buried(end) ? " (buried)" : "");
  };
  const double bound = mapped.link->bound + span.slack();
  return {.distance = span.distance,
          .bound = bound,
          .chance = random_pairs.share_within(*mapped.link, span, bound, draws),
          .atoms = label(*span.from, ends[0]) + " - " + label(*span.to, ends[1]),
          .ends = {span.from->atom->position, span.to->atom->position},
          .is_between_chains = !share_a_chain(ends[0], ends[1])};
}

std::size_t clashes_between_chains(const Structure& model) {
  std::vector<detail::AtomList> chains;
  for (const Chain& chain : protein_chains(model, 0)) chains.push_back(chain.alpha_carbons);
  std::size_t clashes = 0;
  for (const Clash& clash : detail::clashes_among(chains, judging::alpha_carbon_clash))
    clashes += clash.pairs;
  return clashes;
}

ListedLink listed_link(const Link& link) {
  std::string rows;
  for (const std::string& row : link.rows) rows += (rows.empty() ? "" : "; ") + row;
  return {link.end_text(0),          link.end_text(1),
          link.row.linker,           link.row.score.value_or(""),
          link.row.fdr.value_or(""), rows};
}

/// Measures models on any threads, and gathers what they have in common.
class Checker {
 public:
  Checker(const LinkTable& table, const CheckOptions& options, std::size_t models)
      : table_(table), options_(options), trials_(models) {}

  void measure(std::size_t index, const ModelToCheck& source) {
    Trial& trial = trials_[index];
    trial.model.name = source.name;
    try {
      measure_in(source.read(), index);
    } catch (const Error& error) {
      if (error.kind != Error::Kind::input) throw;
      trial.fault = error.what();
    }
  }

  Check finish(const Log& log) {
    std::set<std::string> told;
    std::vector<Doubt> left_out;
    for (Trial& trial : trials_) {
      for (const auto& [severity, line] : trial.remarks) {
        if (log && told.insert(line).second) log(severity, line);
      }
      if (trial.fault.empty()) {
        check_.models.push_back(with_all_links(trial));
      } else {
        const std::string& name = trial.model.name;
        left_out.push_back({"left_out", {}, {}, name, name + " is left out: " + trial.fault});
      }
    }
    if (!best_) throw Error(trials_.front().fault);
    for (auto& [id, link] : links_) check_.links.push_back(std::move(link));
    judging::assess(check_, std::move(left_out));
    const CheckedModel& best = check_.models.front();
    if (best.all.tested == 0) {
      throw Error("no link can be tested in " + best.name + " (" + check_.account + ")");
    }
    detail::inform(log, check_.account);
    return std::move(check_);
  }

 private:
  struct Trial {
    CheckedModel model;            ///< With only the links whose proteins it has.
    std::vector<std::size_t> ids;  ///< Of those.
    std::vector<std::pair<Severity, std::string>> remarks;
    std::string fault;
  };

  void measure_in(Structure structure, std::size_t index) {
    Trial& trial = trials_[index];
    const Log keep = [&](Severity how, const std::string& line) {
      trial.remarks.emplace_back(how, line);
    };
    const Mapping mapping(table_, {&structure, 1}, options_.mapping, keep);
    Ruler ruler(structure, options_.through_solvent);
    RandomPairs random_pairs(mapping, ruler);
    // What counts is the sum over the links. With this many draws, it is good to a few percent.
    const std::ptrdiff_t all_draws = options_.through_solvent ? 2000 : 40000;
    const auto placed = std::ranges::count(mapping.links(), "", &MappedLink::left_out);
    const int draws = static_cast<int>(all_draws / std::max<std::ptrdiff_t>(placed, 1)) + 1;
    Account account = mapping.account();
    for (const MappedLink& mapped : mapping.links()) {
      detail::allow_interruption();
      trial.model.links.push_back(measured_link(mapped, ruler, random_pairs, draws));
      trial.ids.push_back(mapped.link->id);
      account.add(*mapped.link, trial.model.links.back().left_out);
    }
    trial.model.clashes = clashes_between_chains(structure);
    judging::count_links(trial.model);
    // Of equals, the first that was given is the best.
    const auto merit = std::pair(judging::merit_of(trial.model), trials_.size() - index);

    const std::scoped_lock lock(mutex_);
    for (const MappedLink& mapped : mapping.links()) {
      if (!links_.contains(mapped.link->id)) links_[mapped.link->id] = listed_link(*mapped.link);
    }
    if (best_ && *best_ > merit) return;
    best_ = merit;
    check_.best = std::move(structure);
    check_.account = account.text();
  }

  CheckedModel with_all_links(Trial& trial) const {
    std::map<std::size_t, MeasuredLink> own;
    for (std::size_t i = 0; i < trial.ids.size(); ++i)
      own[trial.ids[i]] = std::move(trial.model.links[i]);
    CheckedModel model = std::move(trial.model);
    model.links.clear();
    for (const auto& [id, link] : links_) {
      model.links.push_back(own.contains(id) ? std::move(own[id])
                                             : MeasuredLink{"of other proteins"});
    }
    return model;
  }

  const LinkTable& table_;
  const CheckOptions& options_;
  std::vector<Trial> trials_;
  std::mutex mutex_;  ///< For the rest.
  std::map<std::size_t, ListedLink> links_;
  std::optional<std::pair<judging::ModelMerit, std::size_t>> best_;
  Check check_;
};

}  // namespace

std::string MeasuredLink::state() const {
  if (!is_tested()) return left_out;
  if (holds()) return "holds";
  return distance == endless ? "buried" : "too long";
}

Check check(const LinkTable& table, const std::vector<ModelToCheck>& models,
            const CheckOptions& options, const Log& log) {
  if (models.empty()) throw Error("no models: name files, or folders with .pdb or .cif files");
  Checker checker(table, options, models.size());
  detail::for_each_in_parallel(models.size(), options.threads,
                               [&](std::size_t i) { checker.measure(i, models[i]); });
  return checker.finish(log);
}

Check check(const LinkTable& table, const std::vector<std::filesystem::path>& models,
            const CheckOptions& options, const Log& log) {
  std::vector<ModelToCheck> sources(models.size());
  std::ranges::transform(models, sources.begin(), [](const std::filesystem::path& path) {
    return ModelToCheck{path.string(), [&path] { return read_structure(path); }};
  });
  return check(table, sources, options, log);
}

}  // namespace sixdock::links
