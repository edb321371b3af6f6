// A change of these bytes needs a new number for "network" in _commands/cluster/store.py.
#include "links/pair_bytes.hpp"

#include <bit>
#include <cstdint>
#include <limits>
#include <tuple>

#include "formats/number_stream.hpp"

namespace sixdock::links {
namespace {

// clang-format off
auto stored(Vec3& v) { return std::tie(v.x, v.y, v.z); }
auto stored(Motion& m) { return std::tie(m.rotation[0], m.rotation[1], m.rotation[2], m.shift); }
auto stored(Doubt& d) { return std::tie(d.kind, d.value, d.limit, d.subject, d.text); }
auto stored(Assessment& a) { return std::tie(a.tone, a.headline, a.findings, a.doubts); }
auto stored(DockedPose& p) { return std::tie(p.pose, p.score, p.clash, p.contact, p.members, p.probability); }
auto stored(ResidueContacts& c) { return std::tie(c.atom, c.at_best); }
// clang-format on

auto stored(CompatibleSet& s) {
  return std::tie(s.members, s.count, s.pose, s.spread, s.least_miss, s.median_miss,
                  s.is_second_site);
}

auto stored(LinkedPair& pair) {
  InteractionResult& r = pair.result;
  Findings& f = *r.findings;
  return std::tie(pair.angle, pair.warnings, r.count, r.at_least, r.violated, r.mean_violation,
                  r.std_violation, r.z_score, r.space.shape.x, r.space.shape.y, r.space.shape.z,
                  r.lattice.origin, r.lattice.spacing, r.link_probabilities, r.verdicts, r.reasons,
                  r.numbers, r.doubts, r.assessment, f.cutoff, f.sets, f.receptor_contacts,
                  f.ligand_contacts, f.poses, f.pose_is_fixed, f.pose_basis, f.kept_by_chance);
}

/// Hands each number of a value to `pass`, which either takes it or fills it in.
template <class Pass, class T>
void walk_numbers(const Pass& pass, T& value) {
  if constexpr (std::is_same_v<T, double>) {
    value = std::bit_cast<double>(pass(std::bit_cast<std::uint64_t>(value), false));
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    value = static_cast<T>(pass(static_cast<std::uint64_t>(value), false));
  } else if constexpr (requires { value.has_value(); }) {
    if (pass(value ? 1 : 0, false) != 0) walk_numbers(pass, value ? *value : value.emplace());
  } else if constexpr (requires { value.resize(0); }) {
    value.resize(pass(value.size(), true));
    for (auto& item : value) walk_numbers(pass, item);
  } else {
    std::apply([&](auto&... member) { (walk_numbers(pass, member), ...); }, stored(value));
  }
}

/// So that no index leads astray.
bool is_consistent(const InteractionResult& result) {
  const Findings& findings = *result.findings;
  const std::size_t n = findings.restraints.size();
  const auto has_n = [n](const auto& list) { return list.size() == n; };
  const auto is_whole = [&](const CompatibleSet& set) {
    return has_n(set.least_miss) && has_n(set.median_miss) &&
           std::ranges::all_of(set.members, [n](std::size_t i) { return i < n; });
  };
  const auto are_in = [](const Structure& molecule, const std::vector<ResidueContacts>& all) {
    return std::ranges::all_of(all, [&](auto& one) { return one.atom < molecule.atoms.size(); });
  };
  const Int3& shape = result.space.shape;
  return has_n(result.link_probabilities) && has_n(result.verdicts) && has_n(result.reasons) &&
         has_n(result.numbers) && has_n(result.z_score) && result.at_least.size() == n + 1 &&
         result.violated.size() == n + 1 && std::ranges::all_of(findings.sets, is_whole) &&
         are_in(findings.receptor, findings.receptor_contacts) &&
         are_in(findings.ligand, findings.ligand_contacts) &&
         std::max<unsigned>({0U + shape.x, 0U + shape.y, 0U + shape.z}) <=
             InteractionProblem::longest_axis;
}

}  // namespace

std::string pair_bytes(LinkedPair pair) {
  detail::NumberWriter out;
  const auto write = [&](std::uint64_t number, bool /*is_length*/) {
    out.put(number);
    return number;
  };
  walk_numbers(write, pair);
  out.put_array(pair.result.space.values);
  return out.finish();
}

void read_pair_bytes(std::string_view bytes, LinkedPair& pair) {
  detail::NumberReader in(bytes);
  const auto read = [&](std::uint64_t /*number*/, bool is_length) -> std::uint64_t {
    if (is_length) return in.length("a list's length");
    return in.at_most(std::numeric_limits<std::uint64_t>::max(), "a number");
  };
  walk_numbers(read, pair);
  detail::NumberReader::require(is_consistent(pair.result), "the pair's links or atoms");
  Grid<std::int16_t>& space = pair.result.space;
  space.values.resize(volume(space.shape));
  in.fill_array(space.values, static_cast<std::int16_t>(pair.links.size()),
                "the interaction space");
  in.finish();
}

}  // namespace sixdock::links
