#include "fit/screen/record.hpp"

#include <type_traits>

#include "fit/stored_numbers.hpp"

namespace sixdock::fitting {
namespace {

/// Hands pass() each number of a record in turn, to take or to fill. The misfits follow, as text.
template <class Pass>
void walk_record(Screened& fit, const Pass& pass) {
  const auto all = [&](auto&... numbers) { (pass(numbers), ...); };
  const auto points = [&](auto&... each) { (all(each.x, each.y, each.z), ...); };
  Solution& best = fit.best;
  Confidence& confidence = fit.confidence;
  std::size_t sites = fit.sites.size();
  std::size_t pieces = fit.pieces.size();
  all(best.rel_z, best.cc, confidence.gap, confidence.copies, fit.atoms);
  points(best.position, best.rotation.x, best.rotation.y, best.rotation.z, best.motion.shift);
  all(best.fish_z, confidence.share_in_density, confidence.is_sure, fit.is_coarse, sites, pieces);
  all(best.llg, confidence.probability, confidence.by_chance);
  fit.sites.resize(sites);
  for (Region& site : fit.sites) {
    points(site.centre);
    all(site.radius);
  }
  fit.pieces.resize(pieces);
  for (auto& [first, end, motion, unrefined] : fit.pieces) {
    all(first, end);
    points(motion.rotation.x, motion.rotation.y, motion.rotation.z, motion.shift);
  }
}

}  // namespace

std::string screen_record(const Screened& fit) {
  std::vector<double> numbers;
  Screened copy = fit;
  walk_record(copy, [&](auto number) { numbers.push_back(static_cast<double>(number)); });
  return stored_bytes(numbers) + fit.misfits;
}

Screened screened_from(std::string_view record) {
  const std::vector<double> numbers = stored_numbers(record);
  std::size_t next = 0;
  Screened fit;
  walk_record(fit, [&](auto& number) {
    if (next == numbers.size()) throw Error("a stored fit of the screen is cut short");
    number = static_cast<std::remove_reference_t<decltype(number)>>(numbers[next++]);
  });
  fit.best.motion.rotation = fit.best.rotation;
  fit.misfits = record.substr(next * sizeof(double));
  return fit;
}

}  // namespace sixdock::fitting
