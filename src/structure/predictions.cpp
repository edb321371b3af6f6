// What a predictor says of its own model: pLDDT and PAE.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "sixdock/detail/moments.hpp"
#include "sixdock/fit/domains.hpp"
#include "structure/neighbours.hpp"
#include "structure/trace.hpp"

namespace sixdock {
namespace detail {
namespace {

// AlphaFold's own bands: under 70 is low, and under 50 should not be interpreted.
constexpr double confident_plddt = 70;
constexpr double meaningless_plddt = 50;

/// What takes the B-factor column to pLDDT from 0 to 100, or 0 if it holds none. A pLDDT is
/// highest where a B-factor is lowest: in the core.
double plddt_scale(const Structure& model, const Trace& trace, const ContactLists& contacts) {
  if (trace.size() == 0) return 0;
  const auto [low, high] = std::ranges::minmax_element(model.atoms, {}, &Atom::b_factor);
  const double scale = high->b_factor <= 1 ? 100 : 1;
  if (low->b_factor < 0 || high->b_factor > 100 || scale * high->b_factor < meaningless_plddt) {
    return 0;
  }
  std::vector<double> values;
  values.reserve(trace.size());
  for (const Atom* atom : trace.atoms) values.push_back(atom->b_factor);
  const double mean = moments(values).mean;
  double with_burial = 0;
  for (std::size_t i = 0; i < trace.size(); ++i) {
    with_burial += (values[i] - mean) * static_cast<double>(contacts[i].size());
  }
  return low->b_factor < high->b_factor && with_burial > 0 ? scale : 0;
}

double plddt_scale(const Structure& model) {
  const Trace trace(model);
  return plddt_scale(model, trace, contacts_of(trace));
}

/// The mean of the values of the residues within `reach` of residue i, in its chain.
double mean_about(const Trace& trace, const std::vector<double>& values, std::size_t i,
                  std::size_t reach) {
  double sum = 0;
  double count = 0;
  for (std::size_t j = i - std::min(i, reach); j < std::min(i + reach + 1, trace.size()); ++j) {
    if (!trace.in_one_chain(i, j)) continue;
    sum += values[j];
    count += 1;
  }
  return sum / count;
}

}  // namespace

ContactLists contacts_of(const Trace& trace) {
  const NeighbourSearch search(trace.places, 10);
  ContactLists all(trace.size());
  for (std::size_t i = 0; i < trace.size(); ++i) {
    search.for_each_near(trace.places[i], [&](std::size_t j, const Vec3&) {
      if (j != i) all[i].push_back(j);
    });
  }
  return all;
}

// A stretch of low confidence is kept if it packs against a confident part: it is then usually
// near its place. Whole stretches are judged, so that a loop is not cut into crumbs.
std::vector<bool> badly_predicted(const Structure& model, const Trace& trace,
                                  const ContactLists& contacts) {
  constexpr std::size_t turn_and_a_half = 6;  // Of a helix. Nearer residues touch in any shape.
  const double scale = plddt_scale(model, trace, contacts);
  std::vector<bool> bad(trace.size());
  if (scale == 0) return bad;
  std::vector<double> plddt;
  plddt.reserve(trace.size());
  for (const Atom* atom : trace.atoms) plddt.push_back(scale * atom->b_factor);
  std::vector<double> packing(trace.size());
  for (std::size_t i = 0; i < trace.size(); ++i) {
    packing[i] = static_cast<double>(std::ranges::count_if(contacts[i], [&](std::size_t j) {
      return std::max(i, j) - std::min(i, j) > turn_and_a_half && plddt[j] >= confident_plddt;
    }));
  }
  std::vector<double> doubts(trace.size());
  for (std::size_t i = 0; i < trace.size(); ++i) {
    const double smooth = mean_about(trace, plddt, i, 2);
    const bool is_loose = mean_about(trace, packing, i, 2) < 1;
    doubts[i] = smooth < (is_loose ? confident_plddt : meaningless_plddt) ? 1 : 0;
  }
  for (std::size_t i = 0; i < trace.size(); ++i) bad[i] = mean_about(trace, doubts, i, 3) > 0.5;
  return bad;
}

}  // namespace detail

// By way of the error that a pLDDT stands for: Oeffner and others, Acta Cryst. D78:1303 (2022).
Structure with_plddt_as_b_factors(Structure model, const Log& log) {
  const double scale = detail::plddt_scale(model);
  if (scale == 0) {
    detail::warn(log, model.source + " holds no pLDDT, so its B-factors stay as they are");
    return model;
  }
  for (Atom& atom : model.atoms) {
    const double error = 1.5 * std::exp(4 * (0.7 - scale * atom.b_factor / 100));
    const double b_factor = 8 * std::numbers::pi * std::numbers::pi / 3 * error * error;
    atom.b_factor = static_cast<float>(std::min(b_factor, 999.99));
  }
  return model;
}

PredictedErrors predicted_errors_of(const Structure& part, const Structure& whole,
                                    std::span<const float> matrix, const std::string& source) {
  using namespace detail;
  const auto size = static_cast<std::size_t>(std::llround(std::sqrt(matrix.size())));
  const auto is_error = [](float value) { return value >= 0 && std::isfinite(value); };
  if (size * size != matrix.size() || !std::ranges::all_of(matrix, is_error)) {
    throw Error(source + ": its PAE is not a square of numbers from 0 up");
  }
  const std::vector<Residue> all = residues(whole);
  std::vector<std::size_t> first_rows{0};
  for (const Residue& residue : all) {
    const bool is_by_atom = size != all.size() && residue.front().hetero;
    first_rows.push_back(first_rows.back() + (is_by_atom ? residue.size() : 1));
  }
  if (first_rows.back() != size) {
    throw Error(source + " has the PAE of " + std::to_string(size) + " residues, but " +
                whole.source + " has " + std::to_string(all.size()) +
                "; give the model as it was predicted, and pick a part with " + option("residues"));
  }
  // Its chains may have been renamed, so a residue is known by its place.
  std::vector<std::size_t> rows;
  auto next = all.begin();
  for (const Residue& residue : residues(part)) {
    next = std::find_if(next, all.end(), [&](const Residue& one) {
      return one.front().position == residue.front().position;
    });
    if (next == all.end()) throw Error(part.source + " is no part of " + whole.source);
    rows.push_back(first_rows[next - all.begin()]);
  }
  PredictedErrors made{rows.size()};
  for (const std::size_t row : rows) {
    for (const std::size_t column : rows) made.values.push_back(matrix[row * size + column]);
  }
  return made;
}

}  // namespace sixdock
