#include "fit/domains.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "fit/pose.hpp"
#include "fit/score.hpp"
#include "sixdock/detail/validate.hpp"

namespace sixdock {
namespace fitting {
namespace {

using Indices = std::vector<std::size_t>;

/// Few folds are smaller, in residues.
constexpr std::size_t least_domain = 40;
/// A shorter stretch of a discontinuous domain is more likely an arm of its neighbour.
constexpr std::size_t least_stretch = 15;

/// The sums of a square matrix over any block, each in constant time.
class BlockSums {
 public:
  explicit BlockSums(std::size_t size) : side_(size + 1), sums_(side_ * side_) {}

  void add(std::size_t row, std::size_t column, double value) { at(row + 1, column + 1) += value; }
  /// After the last add().
  void accumulate() {
    for (std::size_t i = 1; i < side_; ++i) {
      for (std::size_t j = 1; j < side_; ++j) {
        at(i, j) += at(i - 1, j) + at(i, j - 1) - at(i - 1, j - 1);
      }
    }
  }
  /// Of the rows from i to before j, and the columns from k to before l.
  double block(std::size_t i, std::size_t j, std::size_t k, std::size_t l) {
    return at(j, l) - at(i, l) - at(j, k) + at(i, k);
  }

 private:
  double& at(std::size_t i, std::size_t j) { return sums_[i * side_ + j]; }

  std::size_t side_;
  std::vector<double> sums_;
};

/// Cuts a set of residues in two, again and again. One part is a stretch of the set and the other
/// is what lies before and after it, so a domain may be discontinuous.
class Splitter {
 public:
  Splitter(const Trace& trace, const ContactLists& contacts, const PredictedErrors& errors,
           std::size_t least)
      : trace_(trace), contacts_(contacts), errors_(errors), least_(least) {}

  /// Numbers the domains from `first` on, in `domain_of`.
  DomainGroup split(const Indices& set, std::size_t first, Indices& domain_of) const {
    const auto [start, end] = best_stretch(set);
    if (start == end) {
      for (const std::size_t residue : set) domain_of[residue] = first;
      return {first, first + 1};
    }
    Indices leading(set.begin() + start, set.begin() + end);
    Indices rest;
    std::ranges::set_difference(set, leading, std::back_inserter(rest));
    if (start > 0) std::swap(leading, rest);
    DomainGroup a = split(leading, first, domain_of);
    DomainGroup b = split(rest, a.end, domain_of);
    return {first, b.end, {std::move(a), std::move(b)}};
  }

 private:
  /// The places in the set at which it may be cut, with its two ends: wherever the chain leaves it,
  /// and between, but not so near that a crumb is left. In a large set, only every few residues.
  Indices cuts_in(const Indices& set) const {
    const std::size_t step = set.size() / 400 + 1;
    Indices cuts{0};
    for (std::size_t end = 1; end <= set.size(); ++end) {
      if (end < set.size() && set[end] == set[end - 1] + 1 &&
          trace_.in_one_chain(set[end], set[end - 1])) {
        continue;
      }
      for (std::size_t cut = cuts.back() + least_stretch; cut + least_stretch <= end; cut += step) {
        cuts.push_back(cut);
      }
      cuts.push_back(end);
    }
    // A model of thousands of fragments has too many cuts even so.
    constexpr std::size_t most_cuts = 1000;
    if (cuts.size() <= most_cuts + 1) return cuts;
    Indices fewer;
    for (std::size_t i = 0; i <= most_cuts; ++i)
      fewer.push_back(cuts[i * (cuts.size() - 1) / most_cuts]);
    return fewer;
  }

  /// Empty if the set is one domain.
  std::pair<std::size_t, std::size_t> best_stretch(const Indices& set) const {
    if (set.size() < 2 * least_) return {};
    const Indices cuts = cuts_in(set);
    const std::size_t last = cuts.size() - 1;
    BlockSums ties = ties_within(set, cuts);
    const double all = ties.block(0, last, 0, last);
    std::pair<std::size_t, std::size_t> best;
    double lowest = 1;
    for (std::size_t i = 0; i < last; ++i) {
      for (std::size_t j = i + 1; j <= last; ++j) {
        const std::size_t size = cuts[j] - cuts[i];
        if (std::min(size, set.size() - size) < least_) continue;
        const double inner = ties.block(i, j, i, j);
        const double across = ties.block(i, j, 0, last) - inner;
        const double cost =
            cost_of(across, {inner, all - inner - 2 * across}, {size, set.size() - size});
        if (cost >= lowest) continue;
        lowest = cost;
        best = {cuts[i], cuts[j]};
      }
    }
    return best;
  }

  /// Between the segments that the cuts make. A contact is a tie of 1. So is a PAE of 4 Å or less,
  /// which a rigid domain has throughout.
  BlockSums ties_within(const Indices& set, const Indices& cuts) const {
    constexpr std::size_t outside = -1;
    Indices segment_of(trace_.size(), outside);
    for (std::size_t i = 0, segment = 0; i < set.size(); ++i) {
      segment += i == cuts[segment + 1] ? 1 : 0;
      segment_of[set[i]] = segment;
    }
    BlockSums ties(cuts.size() - 1);
    for (const std::size_t a : set) {
      for (const std::size_t b : errors_.size == 0 ? contacts_[a] : set) {
        if (segment_of[b] == outside) continue;
        ties.add(segment_of[a], segment_of[b],
                 errors_.size == 0 ? 1 : 4 / std::max(error(a, b), 4.0));
      }
    }
    ties.accumulate();
    return ties;
  }

  double error(std::size_t a, std::size_t b) const {
    const std::size_t i = trace_.indices[a];
    const std::size_t j = trace_.indices[b];
    return (errors_.values[i * errors_.size + j] + errors_.values[j * errors_.size + i]) / 2;
  }

  /// Under 1 for a cut that is worth making: by PAE, if the parts are tied to each other half as
  /// firmly as within themselves. By shape, a plane through a globule of 2n residues cuts about
  /// 22 n^(2/3) contacts, and the parts must have under a third as many.
  double cost_of(double across, std::pair<double, double> within,
                 std::pair<double, double> sizes) const {
    const auto [a, b] = sizes;
    if (errors_.size == 0) return across / (22.0 / 3 * std::cbrt(std::min(a, b) * std::min(a, b)));
    return 2 * across / (a * b) / std::min(within.first / (a * a), within.second / (b * b));
  }

  const Trace& trace_;
  const ContactLists& contacts_;
  const PredictedErrors& errors_;
  std::size_t least_;
};

/// An amino acid or nucleotide moves by itself, and a ligand with the nearest of those.
Indices hosts_in(const Trace& trace) {
  Indices hosts(trace.residues.size());
  for (std::size_t i = 0, next = 0; i < hosts.size(); ++i) {
    if (next < trace.size() && trace.indices[next] == i) {
      hosts[i] = next++;
      continue;
    }
    const auto distance = [&](const Vec3& p) { return length(p - trace.residues[i][0].position); };
    hosts[i] = std::ranges::min_element(trace.places, {}, distance) - trace.places.begin();
  }
  return hosts;
}

/// What is trimmed of one chain is trimmed of all with its sequence. A homomer then stays
/// symmetric, and the poses that swap its chains are not taken for rivals.
std::vector<bool> alike_in_like_chains(std::vector<bool> trimmed, const Trace& trace) {
  std::map<std::string, Indices> starts;  // Of the chains, by their sequences.
  for (std::size_t first = 0, end = 0; first < trace.size(); first = end) {
    std::string sequence;
    for (; end < trace.size() && trace.in_one_chain(first, end); ++end) {
      sequence += trace.atoms[end]->residue_name + " ";
    }
    Indices& earlier = starts[sequence];
    for (const std::size_t other : earlier) {
      for (std::size_t i = 0; i < end - first; ++i) {
        trimmed[first + i] = trimmed[other + i] = trimmed[first + i] || trimmed[other + i];
      }
    }
    earlier.push_back(first);
  }
  return trimmed;
}

/// The run of at least `least` of the values that falls farthest short of `bar` in sum.
std::pair<std::size_t, std::size_t> lowest_run(const std::vector<double>& values, double bar,
                                               std::size_t least) {
  std::vector<double> shortfall{0};  // Of the values before each.
  for (const double value : values) shortfall.push_back(shortfall.back() + bar - value);
  std::pair<std::size_t, std::size_t> run;
  for (std::size_t end = least, start = 0; end < shortfall.size(); ++end) {
    if (shortfall[end - least] < shortfall[start]) start = end - least;
    if (shortfall[end] - shortfall[start] > shortfall[run.second] - shortfall[run.first]) {
      run = {start, end};
    }
  }
  return run;
}

}  // namespace

Domains::Domains(const Structure& model, double resolution, const PredictedErrors& errors)
    : model_(&model), trace_(model), domain_of_(trace_.size(), none), host_of_(hosts_in(trace_)) {
  require_atoms(model, "model");
  if (errors.size != 0 && (errors.size != trace_.residues.size() ||
                           errors.values.size() != errors.size * errors.size)) {
    throw Error("the PAE is not that of " + model.source);
  }
  const ContactLists contacts = contacts_of(trace_);
  const std::vector<bool> bad = alike_in_like_chains(badly_predicted(trace_, contacts), trace_);
  const bool trims = std::ranges::count(bad, false) >= static_cast<int>(least_domain);
  Indices kept;
  for (std::size_t i = 0; i < trace_.size(); ++i) {
    if (!trims || !bad[i]) kept.push_back(i);
  }
  // A model can just be found at two resolutions across. A domain is to have twice that volume.
  constexpr double residue_volume = 140;
  const auto least = static_cast<std::size_t>(14 * std::pow(resolution, 3) / residue_volume);
  least_size_ = std::max(least, least_domain);
  all_ = Splitter(trace_, contacts, errors, least_size_).split(kept, 0, domain_of_);
}

std::size_t Domains::size_of(const DomainGroup& group) const {
  return std::ranges::count_if(domain_of_, [&](std::size_t one) { return group.holds(one); });
}

std::size_t Domains::trimmed() const {
  return std::ranges::count(domain_of_, none);
}

std::string Domains::ranges_of(std::size_t domain) const {
  std::string text;
  for (std::size_t i = 0, last = 0; i < trace_.size(); i = ++last) {
    if (domain_of_[i] != domain) continue;
    while (last + 1 < trace_.size() && domain_of_[last + 1] == domain &&
           trace_.in_one_chain(i, last + 1)) {
      ++last;
    }
    text += (text.empty() ? "" : ",") + trace_.range_text(i, last);
  }
  return text.empty() ? "all" : text;
}

DomainMotions Domains::only(const DomainGroup& group, const Motion& motion) const {
  DomainMotions motions(count());
  for (std::size_t i = group.first; i < group.end; ++i) motions[i] = motion;
  return motions;
}

Pieces Domains::pieces(const DomainMotions& motions) const {
  Pieces made;
  for (std::size_t i = 0; i < trace_.residues.size(); ++i) {
    const std::size_t domain = trace_.size() == 0 ? 0 : domain_of_[host_of_[i]];
    if (domain == none) continue;
    const std::optional<Motion>& motion = motions[domain];
    if (!motion) continue;
    const auto first = static_cast<std::size_t>(trace_.residues[i].data() - model_->atoms.data());
    if (made.empty() || made.back().end != first || !is_same(made.back().motion, *motion)) {
      made.push_back({first, first, *motion});
    }
    made.back().end += trace_.residues[i].size();
  }
  return made;
}

std::vector<Restraint> Domains::linkers(const DomainMotions& moving,
                                        const DomainMotions& placed) const {
  std::vector<Restraint> all;
  const auto tie = [&](std::size_t own, std::size_t other) {
    const std::optional<Motion>& motion = placed[domain_of_[other]];
    if (!moving[domain_of_[own]] || moving[domain_of_[other]] || !motion) return;
    const Atom& a = *trace_.atoms[own];
    const Atom& b = *trace_.atoms[other];
    const double step = a.name == "CA" ? 3.8 : 7;  // Å, from one residue to the next.
    const double stretched = step * std::max(std::abs(a.residue_number - b.residue_number), 1);
    const double longest = std::max(stretched, length(a.position - b.position));
    all.push_back({{{(*motion)(b.position), a.position}}, 0, longest});
  };
  for (std::size_t i = 0, last = none; i < trace_.size(); ++i) {
    if (domain_of_[i] == none || !(moving[domain_of_[i]] || placed[domain_of_[i]])) continue;
    if (last != none && trace_.in_one_chain(last, i)) {
      tie(last, i);
      tie(i, last);
    }
    last = i;
  }
  return all;
}

Domains::Support Domains::support_of(const DomainMotions& motions,
                                     const InterpolatedMap& map) const {
  Support made;
  double sum = 0;
  for (std::size_t i = 0; i < trace_.size(); ++i) {
    if (domain_of_[i] == none || !motions[domain_of_[i]]) continue;
    std::vector<Vec3> places;
    for (const Atom& atom : trace_.residues[trace_.indices[i]]) places.push_back(atom.position);
    const WeightedPoints atoms(places);
    made.residues.push_back(i);
    std::vector<double>& row = made.values.emplace_back();
    for (const std::optional<Motion>& motion : motions) {
      row.push_back(motion ? map.sum(atoms, *motion).value : 0);
    }
    sum += row[domain_of_[i]];
  }
  if (sum == 0) return {};
  // This also undoes the sign of the Laplace filter.
  for (std::vector<double>& row : made.values) {
    for (double& value : row) value *= static_cast<double>(made.residues.size()) / sum;
  }
  return made;
}

// The best path along the chain, by dynamic programming. Costs are in residues that fit well.
void Domains::move_boundaries_to_hinges(const DomainMotions& motions, const InterpolatedMap& map) {
  constexpr double handing_over = 0.25;  // The first split is evidence too.
  constexpr double boundary = 2;         // So that noise makes no crumbs.
  constexpr double tearing = 0.5;        // For each Å by which a bond is stretched.
  const Support support = support_of(motions, map);
  if (support.residues.empty()) return;
  std::vector<double> totals(count());  // Of the best path that ends in each domain.
  std::vector<Indices> came_from;
  for (std::size_t row = 0; row < support.residues.size(); ++row) {
    const std::size_t i = support.residues[row];
    const std::size_t last = support.residues[row == 0 ? 0 : row - 1];
    const bool is_bonded =
        trace_.in_one_chain(last, i) &&
        trace_.atoms[i]->residue_number <= trace_.atoms[last]->residue_number + 1;
    std::vector<double> next(count(), -INFINITY);
    Indices& from = came_from.emplace_back(count());
    for (std::size_t to = 0; to < count(); ++to) {
      for (std::size_t before = 0; before < count(); ++before) {
        const std::optional<Motion>& a = motions[before];
        const std::optional<Motion>& b = motions[to];
        if (!a || !b) continue;
        double total = totals[before] + support.values[row][to];
        if (to != domain_of_[i]) total -= handing_over;
        if (!is_same(*a, *b)) total -= boundary;
        if (is_bonded) total -= tearing * length((*a)(trace_.places[i]) - (*b)(trace_.places[i]));
        if (total <= next[to]) continue;
        next[to] = total;
        from[to] = before;
      }
    }
    totals = next;
  }
  Indices drawn = domain_of_;
  std::size_t domain = std::ranges::max_element(totals) - totals.begin();
  for (std::size_t row = came_from.size(); row-- > 0; domain = came_from[row][domain]) {
    drawn[support.residues[row]] = domain;
  }
  for (std::size_t one = 0; one < count(); ++one) {
    if (std::ranges::count(drawn, one) < static_cast<int>(least_stretch)) return;
  }
  domain_of_ = drawn;
}

// Shape and PAE can miss a hinge, and a part that is right then hides one that is not.
std::vector<std::size_t> Domains::split_off_misfits(const DomainMotions& motions,
                                                    const InterpolatedMap& map) {
  const Support support = support_of(motions, map);
  Indices split;
  for (std::size_t domain = 0; domain < motions.size(); ++domain) {
    Indices members;
    std::vector<double> own;
    for (std::size_t row = 0; row < support.residues.size(); ++row) {
      if (domain_of_[support.residues[row]] != domain) continue;
      members.push_back(support.residues[row]);
      own.push_back(support.values[row][domain]);
    }
    const auto [start, end] = lowest_run(own, 0.5, least_size_);
    const double sum = std::accumulate(own.begin() + start, own.begin() + end, 0.0);
    const std::size_t size = end - start;
    if (3 * sum >= static_cast<double>(size) || size + least_stretch > own.size()) continue;
    const DomainGroup added{count(), count() + 1};
    for (std::size_t i = start; i < end; ++i) domain_of_[members[i]] = added.first;
    all_ = {0, added.end, {all_, added}};
    split.push_back(domain);
  }
  return split;
}

}  // namespace fitting

Structure reshaped(Structure model, const Pieces& pieces) {
  if (pieces.empty()) return model;
  const std::vector<Atom> given = std::exchange(model.atoms, {});
  for (const auto& [first, end, motion, refined] : pieces) {
    if (first >= end || end > given.size() || (!refined.empty() && refined.size() != end - first)) {
      throw Error("the pieces are not of " + model.source);
    }
    for (std::size_t i = first; i < end; ++i) {
      Atom& atom = model.atoms.emplace_back(given[i]);
      atom.position = motion(refined.empty() ? atom.position : refined[i - first].position);
      if (!refined.empty()) atom.b_factor = refined[i - first].b_factor;
    }
  }
  return model;
}

}  // namespace sixdock
