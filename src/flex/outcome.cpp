#include "flex/outcome.hpp"

#include <algorithm>
#include <cmath>

#include "judge/refinement_limits.hpp"
#include "structure/trace.hpp"

namespace sixdock::flex {
namespace {

enum class State { sound, doubtful, left_out };

/// `states` has an entry for each of the model's residues.
void add_stretches(Refinement& made, std::size_t subunit, const Trace& trace,
                   const std::vector<State>& states) {
  for (std::size_t i = 0, last = 0; i < trace.size(); i = ++last) {
    const State state = states[trace.indices[i]];
    if (state == State::sound) continue;
    while (last + 1 < trace.size() && states[trace.indices[last + 1]] == state &&
           trace.in_one_chain(i, last + 1)) {
      ++last;
    }
    made.stretches.push_back(
        {subunit, trace.range_text(i, last), last - i + 1, state == State::left_out});
  }
}

}  // namespace

std::vector<bool> staying_groups(const Atoms& atoms, const Pull& pull,
                                 const std::vector<bool>& flawed) {
  const std::vector<Group>& groups = atoms.groups;
  std::vector<bool> stays;
  stays.reserve(groups.size());
  for (const Group& one : groups) stays.push_back(!one.is_optional);
  // As far as gains the most density above the least, so that one weak residue ends nothing.
  const auto extend = [&](std::ptrdiff_t from, std::ptrdiff_t direction) {
    double surplus = 0;
    std::ptrdiff_t reached = from;
    for (std::ptrdiff_t i = from + direction; i >= 0 && i < std::ssize(groups); i += direction) {
      if (!groups[i].is_optional || flawed[i]) break;
      if (!atoms.are_in_a_row(std::min(from, i), std::max(from, i))) break;
      surplus += std::min(pull.support[i], 1.0F) - judging::least_restored_support;
      if (surplus < 0) continue;
      surplus = 0;
      while (reached != i) stays[reached += direction] = true;
    }
  };
  for (std::ptrdiff_t i = 0; i < std::ssize(groups); ++i) {
    if (groups[i].is_optional) continue;
    extend(i, 1);
    extend(i, -1);
  }
  return stays;
}

std::vector<bool> doubtful_groups(const Atoms& atoms, const Points& at,
                                  std::vector<double> q_scores, std::vector<bool> flawed) {
  std::vector<Vec3> measures;  // The shift and the Q-score.
  for (std::size_t i = 0; i < atoms.groups.size(); ++i) {
    const Index middle = atoms.groups[i].middle;
    measures.push_back({length(unpacked(at[middle] - atoms.start[middle])), q_scores[i], 0});
  }
  measures = atoms.smoothed_along_chains(measures);
  std::ranges::sort(q_scores);
  const double median = q_scores[q_scores.size() / 2];
  const auto is_doubted = [&](std::size_t i) {
    const double shortfall = (median - measures[i].y) / std::max(median, judging::least_usual_q);
    return measures[i].x / judging::doubtful_shift + shortfall / judging::doubtful_shortfall > 1;
  };
  // A stretch goes on across a short gap, and a very short one is noise.
  for (std::size_t first = 0, last = 0; first < measures.size(); first = ++last) {
    if (!is_doubted(first)) continue;
    for (std::size_t i = first + 1;
         i < std::min(last + 1 + judging::least_stretch, measures.size()); ++i) {
      if (atoms.are_in_a_row(first, i) && is_doubted(i)) last = i;
    }
    if (last + 1 - first < judging::least_stretch) continue;
    for (std::size_t i = first; i <= last; ++i) flawed[i] = true;
  }
  return flawed;
}

void add_residues(Refinement& made, const std::vector<Subunit>& subunits, const Atoms& atoms,
                  const Points& at, const std::vector<float>& b_factors,
                  const std::vector<double>& q_scores, const std::vector<bool>& doubtful) {
  for (std::size_t subunit = 0, i = 0; subunit < subunits.size(); ++subunit) {
    const Trace trace(*subunits[subunit].model);
    std::vector<State> states(trace.residues.size(), State::left_out);
    std::vector<RefinedResidue>& rows = made.residues.emplace_back();
    for (; i < atoms.groups.size() && atoms.groups[i].subunit == subunit; ++i) {
      const Group& group = atoms.groups[i];
      states[group.row] = doubtful[i] ? State::doubtful : State::sound;
      if (trace_atom(trace.residues[group.row]) == nullptr) continue;
      const Atom& atom = *atoms.given[group.middle];
      rows.push_back({atom.chain, atom.residue_number, atom.insertion_code, atom.residue_name,
                      length(unpacked(at[group.middle] - atoms.start[group.middle])), q_scores[i],
                      b_factors[i], group.is_optional, doubtful[i]});
    }
    add_stretches(made, subunit, trace, states);
  }
}

std::vector<Pieces> pieces_of(const std::vector<Subunit>& subunits, const Atoms& atoms,
                              const Points& at, const std::vector<float>& b_factors) {
  std::vector<Pieces> made(subunits.size());
  for (Index a = 0; a < atoms.size(); ++a) {
    const Subunit& subunit = subunits[atoms.group(a).subunit];
    Pieces& pieces = made[atoms.group(a).subunit];
    const auto index = static_cast<std::size_t>(atoms.given[a] - subunit.model->atoms.data());
    if (pieces.empty() || pieces.back().end != index) pieces.push_back({index, index});
    ++pieces.back().end;
    pieces.back().refined.push_back(
        {offset_at(subunit.motion, unpacked(at[a])), b_factors[atoms.group_of[a]]});
  }
  return made;
}

}  // namespace sixdock::flex
