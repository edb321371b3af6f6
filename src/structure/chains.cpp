#include "structure/chains.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "formats/text.hpp"
#include "structure/atom_index.hpp"
#include "structure/atoms.hpp"
#include "structure/neighbours.hpp"

namespace sixdock {
namespace detail {
namespace {

/// One atom or bead of each amino acid and nucleotide. It goes by names, as elements may be
/// unknown.
bool marks_a_residue(const Atom& atom) {
  if (atom.name == "CA") return atom.residue_name != "CA";
  return atom.name == "BB" || (!atom.hetero && (atom.name == "C4'" || atom.name == "C4*"));
}

/// The start of the first part that lies on top of those before it, or else the number of atoms.
std::size_t first_alternative(std::span<const Atom> atoms, const std::vector<std::size_t>& starts) {
  // Backbones that only touch never come this near (Å). Of superposed ones, most residues do.
  constexpr double too_near = 3;
  constexpr double least_share = 0.25;
  constexpr std::size_t sample = 300;
  if (starts.empty()) return atoms.size();
  AtomList points = heavy_atoms(atoms);
  const auto is_marker = [](const Atom* atom) { return marks_a_residue(*atom); };
  if (std::ranges::any_of(points, is_marker)) std::erase_if(points, std::not_fn(is_marker));
  const NeighbourSearch search(positions_of(points), too_near);
  const auto point_at = [&](std::size_t atom) -> std::size_t {
    return std::ranges::lower_bound(points, atoms.data() + atom) - points.begin();
  };
  for (std::size_t part = 0; part < starts.size(); ++part) {
    const std::size_t first = point_at(starts[part]);
    const std::size_t end = part + 1 < starts.size() ? point_at(starts[part + 1]) : points.size();
    double tested = 0;
    double covered = 0;
    for (std::size_t i = first; i < end; i += (end - first) / sample + 1, ++tested) {
      bool is_covered = false;
      search.for_each_near(points[i]->position,
                           [&](std::size_t other, const Vec3&) { is_covered |= other < first; });
      if (is_covered) ++covered;
    }
    if (covered > least_share * tested) return starts[part];
  }
  return atoms.size();
}

/// Where a chain starts under an id that an earlier chain has, or that is blank.
struct ChainStart {
  std::size_t atom = 0;
  bool is_copy = false;  ///< It is in a later model, or its numbers start again.
};

/// Within a model, an id is trusted unless it is blank or its residue numbers repeat. TER alone
/// proves nothing, since many programs write it at a gap in a chain.
class ChainFinder {
 public:
  ChainFinder(std::span<const Atom> atoms, const std::string& locations,
              const std::vector<std::size_t>& ends)
      : atoms_(atoms), locations_(locations), ends_(ends) {}

  /// Adds the starts among the atoms of one model, which are those from `first` up to `end`.
  void search(std::size_t first, std::size_t end) {
    std::map<std::string, std::vector<std::size_t>> residues_by_id;
    std::vector<std::size_t>* own = nullptr;
    for (std::size_t i = first; i < end; ++i) {
      const Atom& atom = atoms_[i];
      if (i == first || atom.chain != atoms_[i - 1].chain ||
          atom.segment != atoms_[i - 1].segment) {
        const auto [entry, is_new] = residues_by_id.try_emplace(chain_name(atom));
        if (is_new && !seen_.insert(entry->first).second) starts.push_back({i, true});
        own = &entry->second;
      }
      const bool is_first_location =
          std::string_view(" A1").find(locations_[i]) != std::string::npos;
      if (is_first_location && marks_a_residue(atom)) own->push_back(i);
    }
    for (const auto& [id, residues] : residues_by_id) {
      if (id == "_" || has_repeated_numbers(residues)) split(residues);
    }
  }

  std::vector<ChainStart> starts;

 private:
  bool has_repeated_numbers(const std::vector<std::size_t>& residues) const {
    constexpr int slips = 2;  // Such as a lost insertion code.
    std::set<std::pair<int, char>> numbers;
    const auto repeats = [&](std::size_t i) {
      const Atom& atom = atoms_[i];
      return !atom.hetero && !numbers.emplace(atom.residue_number, atom.insertion_code).second;
    };
    return std::ranges::count_if(residues, repeats) > slips;
  }

  void split(const std::vector<std::size_t>& residues) {
    for (std::size_t r = 1; r < residues.size(); ++r) {
      const Atom& last = atoms_[residues[r - 1]];
      const Atom& next = atoms_[residues[r]];
      std::size_t start = residues[r];
      while (start - 1 > residues[r - 1] && in_one_residue(atoms_[start - 1], next)) --start;
      const bool starts_again = next.residue_number <= last.residue_number;
      // Beads and dummy atoms are numbered in a row without being bonded.
      const bool numbers_go_on =
          next.residue_number - 1L == last.residue_number && start < residues[r];
      const auto after_end = std::ranges::upper_bound(ends_, residues[r]);
      if (after_end != ends_.begin() && after_end[-1] > residues[r - 1]) {
        // A cap, such as ACE, belongs to the chain that follows it.
        const bool has_cap = chain_name(atoms_[after_end[-1]]) == chain_name(next);
        starts.push_back({has_cap ? after_end[-1] : start, starts_again});
      } else if ((starts_again || numbers_go_on) && !are_consecutive(last, next)) {
        starts.push_back({start, starts_again});
      }
    }
  }

  std::span<const Atom> atoms_;
  const std::string& locations_;
  const std::vector<std::size_t>& ends_;
  std::set<std::string> seen_;
};

/// The first chain with an id keeps it, unless it is blank. Returns the changes, such as "A no. 2
/// is B".
std::vector<std::string> give_own_ids(std::vector<Atom>& atoms,
                                      const std::vector<ChainStart>& starts) {
  SpareChainIds spare;
  spare.avoid(atoms);
  std::map<std::string, std::string> new_ids;
  std::map<std::string, int> counts;
  std::vector<std::string> changes;
  const auto start_chain = [&](const std::string& id) {
    new_ids[id] = spare.next();
    changes.push_back(id + " no. " + std::to_string(++counts.try_emplace(id, 1).first->second));
    changes.back() += " is " + new_ids[id];
  };
  const auto is_blank = [&](const ChainStart& one) { return chain_name(atoms[one.atom]) == "_"; };
  if (std::ranges::any_of(starts, is_blank)) {
    counts["_"] = 0;
    start_chain("_");
  }
  auto next = starts.begin();
  for (std::size_t i = 0; i < atoms.size(); ++i) {
    const std::string id = chain_name(atoms[i]);
    if (next != starts.end() && next->atom == i) {
      start_chain(id);
      ++next;
    }
    if (const auto found = new_ids.find(id); found != new_ids.end()) atoms[i].chain = found->second;
  }
  return changes;
}

}  // namespace

void SpareChainIds::avoid(const std::vector<Atom>& atoms) {
  for (const Atom& atom : atoms) used_.insert(chain_name(atom));
}

std::string SpareChainIds::next() {
  constexpr std::string_view letters =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
  std::string id;
  do {
    id.clear();
    for (std::size_t n = ++tried_; n > 0; n = (n - 1) / letters.size()) {
      id.insert(id.begin(), letters[(n - 1) % letters.size()]);
    }
  } while (used_.contains(id));
  return id;
}

void settle_chains(std::vector<Atom>& atoms, const std::string& locations,
                   const Boundaries& boundaries, bool all_models, const std::string& source,
                   const Log& log) {
  const std::vector<std::size_t>& models = boundaries.models;
  if (!std::ranges::is_sorted(models) || (!models.empty() && models.back() > atoms.size())) {
    throw Error(source + ": its models must start at atoms that it has, in order");
  }
  ChainFinder finder(atoms, locations, boundaries.chains);
  for (std::size_t i = 0; i <= models.size(); ++i) {
    finder.search(i == 0 ? 0 : models[i - 1], i < models.size() ? models[i] : atoms.size());
  }
  std::vector<ChainStart>& starts = finder.starts;
  std::ranges::sort(starts, {}, &ChainStart::atom);

  // Whole models are alternatives to each other. Where a file marks none, copies of a chain may be.
  std::vector<std::size_t> parts = models;
  for (const ChainStart& start : starts) {
    if (models.empty() && start.is_copy) parts.push_back(start.atom);
  }
  if (const std::size_t end = first_alternative(atoms, parts); end < atoms.size()) {
    const std::string all = option("all_models=True");
    const auto kept = std::ranges::lower_bound(parts, end) - parts.begin() + 1;
    const std::string first = kept == 1 ? "the first of its models is"
                                        : "the first " + std::to_string(kept) + " of its parts are";
    if (all_models) {
      warn(log, source + ": its models lie on top of one another, but " + all + " takes them all");
    } else {
      warn(log, source + ": only " + first + " used, since the next lies on top, as in an " +
                    "ensemble or a trajectory; " + all + " takes them all as one body");
      atoms.resize(end);
      std::erase_if(starts, [&](const ChainStart& start) { return start.atom >= end; });
    }
  } else if (!models.empty()) {
    inform(log, source + ": its " + std::to_string(models.size() + 1) +
                    " models lie side by side, and are one body");
  }
  if (starts.empty()) return;
  inform(log, source + ": chains that share an id, or have none, get their own: " +
                  listed(give_own_ids(atoms, starts)));
}

}  // namespace detail

bool is_ensemble(std::span<const Atom> atoms, const std::vector<std::size_t>& later_models) {
  const auto is_in_range = [](const Atom& atom) { return length(atom.position) < 1e6; };
  return later_models.size() == 1 && std::ranges::all_of(atoms, is_in_range) &&
         detail::first_alternative(atoms, later_models) < atoms.size();
}

}  // namespace sixdock
