#include "links/alignment.hpp"

#include <algorithm>
#include <set>

#include "sixdock/grid.hpp"
#include "sixdock/resources.hpp"
#include "structure/atom_index.hpp"
#include "structure/atoms.hpp"
#include "structure/residue_kinds.hpp"

namespace sixdock::links {
namespace {

/// A match gains 1. So a stretch counts against an alignment unless most of it matches.
constexpr float mismatch_cost = 1.5;
/// Of leaving the chain's numbering. Chance seldom matches this many residues in a row.
constexpr float jump_cost = 8;
/// The same where the backbone is broken but the numbers go on, as in a renumbered model.
constexpr float break_cost = 3;

/// From the residue before.
struct Step {
  std::int64_t by_number = 1;
  bool is_bonded = true;

  bool hides_gap() const { return !is_bonded && by_number == 1; }
};

Step step_to(const Chain& chain, std::size_t residue) {
  constexpr double longest_bond = 4.5;  // Å between alpha carbons, which are 3.8 apart.
  if (residue == 0) return {};
  const Atom& from = *chain.alpha_carbons[residue - 1];
  const Atom& to = *chain.alpha_carbons[residue];
  return {std::max<std::int64_t>(std::int64_t{to.residue_number} - from.residue_number, 1),
          length(to.position - from.position) <= longest_bond};
}

/// A residue of the chain, at a place in the protein. Both count from 0.
struct Pairing {
  int residue = 0;
  int place = 0;
  bool after_jump = false;
};

struct Reached {
  float score = 0;
  std::int64_t cell = -1;
};

/// Dynamic programming in which a jump of any length, in either sequence, costs the same. Where
/// one of the two starts or ends, the rest of the other is free: tags and lost ends cost nothing.
std::vector<Pairing> best_path(const std::string& protein, const Chain& chain, double& score) {
  const auto width = std::ssize(protein);
  const auto height = std::ssize(chain.letters);
  detail::require_memory(width * height * (sizeof(std::int64_t) + 1), "use fewer chains");
  std::vector<std::int64_t> from(width * height);
  std::vector<bool> jumped(from.size());
  std::vector<float> above(width);
  std::vector<float> row(width);
  std::vector<Reached> before(width);  // [i]: the best of earlier residues, at places below i.
  Reached end;
  for (std::int64_t j = 0; j < height; ++j) {
    detail::allow_interruption();
    const Step step = step_to(chain, j);
    const float cost = step.hides_gap() ? break_cost : jump_cost;
    Reached left;
    for (std::int64_t i = 0; i < width; ++i) {
      const std::int64_t cell = j * width + i;
      Reached best{before[i].score - (j == 0 ? 0 : cost), before[i].cell};
      if (i < step.by_number) best = best.score > 0 ? best : Reached{};
      bool is_jump = true;
      for (const std::int64_t by : {step.is_bonded ? 1 : step.by_number, step.by_number}) {
        if (j == 0 || i < by || above[i - by] < best.score) continue;
        best = {above[i - by], cell - width - by};
        is_jump = false;
      }
      const char letter = chain.letters[j];
      const bool is_known = letter != unknown && protein[i] != unknown;
      row[i] = best.score + (!is_known ? 0 : letter == protein[i] ? 1 : -mismatch_cost);
      from[cell] = best.cell;
      jumped[cell] = is_jump;
      const float finished = row[i] - (j + 1 == height || i + 1 == width ? 0 : jump_cost);
      if (finished > end.score) end = {finished, cell};
      if (left.score > before[i].score) before[i] = left;
      if (row[i] > left.score) left = {row[i], cell};
    }
    std::swap(above, row);
  }
  score = end.score;
  std::vector<Pairing> path;
  for (std::int64_t cell = end.cell; cell >= 0; cell = from[cell]) {
    path.push_back({static_cast<int>(cell / width), static_cast<int>(cell % width), jumped[cell]});
  }
  std::ranges::reverse(path);
  return path;
}

/// Whether the unbroken stretch of the chain from `first` to `end` has a sequence that came before.
bool repeats_sequence(const Chain& chain, std::size_t first, std::size_t end) {
  constexpr std::size_t window = 12;
  constexpr std::size_t least_variety = 5;  // A model of alanines repeats itself everywhere.
  if (end - first < window) return false;
  const std::string middle = chain.letters.substr((first + end - window) / 2, window);
  return std::set(middle.begin(), middle.end()).size() >= least_variety &&
         chain.letters.find(middle) + window <= first;
}

/// Copies of a protein are often merged under one id and numbered through, as for HADDOCK. They
/// keep that id and those numbers, which restraints go by, but each is aligned by itself.
void add_copies(Chain chain, std::vector<Chain>& chains) {
  const auto& alphas = chain.alpha_carbons;
  for (std::size_t first = 0, end = 1; first < alphas.size(); first = end++) {
    while (end < alphas.size() && detail::are_consecutive(*alphas[end - 1], *alphas[end])) ++end;
    if (!repeats_sequence(chain, first, end)) continue;
    const auto take_start = [first](auto& all) {
      std::remove_reference_t<decltype(all)> start(all.begin(), all.begin() + first);
      all.erase(all.begin(), all.begin() + first);
      return start;
    };
    chains.push_back({chain.name, chain.body, take_start(chain.residues),
                      take_start(chain.alpha_carbons), take_start(chain.letters)});
    end -= first;
  }
  chains.push_back(std::move(chain));
}

}  // namespace

std::vector<Chain> protein_chains(const Structure& structure, int body) {
  std::vector<Chain> chains;
  for (const detail::Residue& residue : detail::residues(structure)) {
    const auto alpha = std::ranges::find_if(residue, detail::is_alpha_carbon);
    if (alpha == residue.end()) continue;
    const std::string name = detail::chain_name(*alpha);
    const auto found = std::ranges::find(chains, name, &Chain::name);
    Chain& chain = found != chains.end() ? *found : chains.emplace_back(Chain{name, body});
    chain.residues.push_back(residue);
    chain.alpha_carbons.push_back(&*alpha);
    chain.letters += as_weighed(detail::amino_acid_letter(alpha->residue_name));
  }
  std::vector<Chain> copies;
  for (Chain& chain : chains) add_copies(std::move(chain), copies);
  return copies;
}

// Between two matches, a jump may lie anywhere. And past the last match, a gap that the numbers
// hide may be of any length. So the residues there are not placed.
Alignment align(const std::string& protein, const Chain& chain) {
  Alignment found;
  const std::vector<Pairing> path = best_path(protein, chain, found.score);
  std::vector<Pairing> since_match;
  bool has_jumped = false;
  const auto place = [&](const Pairing& one) { found.residues[one.place + 1] = one.residue; };
  const auto hides_gap = [&](const Pairing& one) {
    return one.after_jump || step_to(chain, one.residue).hides_gap();
  };
  for (const Pairing& one : path) {
    has_jumped = has_jumped || one.after_jump;
    since_match.push_back(one);
    const char letter = chain.letters[one.residue];
    if (letter == unknown || protein[one.place] == unknown) continue;
    if (letter != protein[one.place]) {
      ++found.mismatches;
      place(one);
      continue;
    }
    std::ranges::reverse(since_match);
    for (const Pairing& back : since_match) {
      place(back);
      if (found.matches == 0 ? hides_gap(back) : has_jumped) break;
    }
    ++found.matches;
    since_match.clear();
    has_jumped = false;
  }
  std::for_each(since_match.begin(), std::ranges::find_if(since_match, hides_gap), place);
  return found;
}

}  // namespace sixdock::links
