#include "sixdock/links/network.hpp"

#include <algorithm>
#include <numeric>

#include "formats/text.hpp"
#include "judge/link_limits.hpp"
#include "judge/links/tables.hpp"
#include "judge/wording.hpp"
#include "links/pair_bytes.hpp"
#include "links/restraint_list.hpp"
#include "sixdock/interruption.hpp"
#include "sixdock/links/restraints.hpp"
#include "sixdock/plddt.hpp"
#include "sixdock/scan.hpp"

namespace sixdock::links {
namespace {

using BodyPair = std::pair<int, int>;

/// Replaces the structures by their chains if `by_chain`. Returns what each is called by its file.
std::vector<std::string> cut_into_subunits(std::vector<Structure>& structures, bool by_chain) {
  const auto stem_of = [](const Structure& one) {
    const std::string name = std::filesystem::path(one.source).filename().string();
    return name.substr(0, name.find('.'));
  };
  std::vector<std::string> labels;
  std::vector<Structure> chains;
  for (const Structure& one : structures) {
    const bool is_shared = std::ranges::count(structures, stem_of(one), stem_of) > 1;
    const std::string label = is_shared ? one.source : stem_of(one);
    if (!by_chain) {
      labels.push_back(label);
      continue;
    }
    for (Structure& chain : split_by_chain(one)) {
      labels.push_back((structures.size() > 1 ? label : "chain") + " " +
                       detail::chain_name(chain.atoms[0]));
      chains.push_back(std::move(chain));
    }
  }
  if (by_chain) structures = std::move(chains);
  return labels;
}

/// A subunit is called as its protein is, if that tells it from the others.
std::vector<std::string> subunit_names(const Mapping& mapping, std::vector<std::string> labels) {
  std::vector<std::string> proteins(labels.size());
  for (int body = 0; body < std::ssize(labels); ++body) {
    const std::set<std::string> own = mapping.proteins_in(body);
    if (own.size() == 1) proteins[body] = own.begin()->substr(own.begin()->rfind('|') + 1);
  }
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (proteins[i].empty()) continue;
    const bool is_shared = std::ranges::count(proteins, proteins[i]) > 1;
    labels[i] = is_shared ? proteins[i] + " (" + labels[i] + ")" : proteins[i];
  }
  return labels;
}

class PairFinder {
 public:
  PairFinder(const Mapping& mapping, std::span<const Structure> subunits)
      : by_size_(subunits.size()), copy_of_(subunits.size()) {
    std::iota(by_size_.begin(), by_size_.end(), 0);
    std::ranges::stable_sort(by_size_, std::greater{},
                             [&](int body) { return subunits[body].atoms.size(); });
    for (const int body : by_size_) {
      copy_of_[body] = *std::ranges::find_if(
          by_size_, [&](int other) { return other == body || mapping.are_copies(body, other); });
    }
  }

  /// How many it stands for: none, if a more complete copy stands for it.
  int copies(int body) const { return static_cast<int>(std::ranges::count(copy_of_, body)); }

  /// Leaves the link only its anchors in one pair, as bodies 0 and 1. Or it says why there is none.
  BodyPair narrow(MappedLink& link) const {
    std::array<int, 2> bodies{};
    for (const int side : {0, 1}) {
      bodies[side] = copy_of_[link.ends[side].front().body];
      for (const Anchor& anchor : link.ends[side]) {
        if (copy_of_[anchor.body] != bodies[side]) link.left_out = "of several subunits";
      }
    }
    if (bodies[0] == bodies[1]) {
      bodies[1] = next_copy(bodies[0]);
      if (bodies[1] < 0 || holds_within_a_body(link)) link.left_out = "within one subunit";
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
        by_size_, [&](int other) { return other != body && copy_of_[other] == body; });
    return found == by_size_.end() ? -1 : *found;
  }

  std::vector<int> by_size_;  ///< The largest first.
  std::vector<int> copy_of_;  ///< Each one's most complete copy, which may be itself.
};

std::map<BodyPair, RestraintList> links_by_pair(const Mapping& mapping, const PairFinder& finder,
                                                double min_distance, Account& account) {
  std::map<BodyPair, RestraintList> lists;
  for (MappedLink mapped : mapping.links()) {
    const Link& link = *mapped.link;
    const BodyPair pair = mapped.left_out.empty() ? finder.narrow(mapped) : BodyPair{};
    const Ways ways = mapped.left_out.empty() ? ways_between_bodies(mapped) : Ways{};
    if (ways.empty()) {
      account.add(link, mapped.left_out.empty() ? "not modelled" : mapped.left_out);
      continue;
    }
    RestraintList& list = lists.try_emplace(pair, min_distance).first->second;
    account.add(link, list.add(link, ways) ? "" : "repeated");
  }
  return lists;
}

/// Such as "01-Rpb1-Rpb2", which is a safe name on any disk.
std::string pair_folder(std::size_t number, const std::string& name) {
  constexpr std::size_t longest = 80;
  std::string folder = (number < 10 ? "0" : "") + std::to_string(number) + "-";
  for (const char c : name) {
    if (detail::is_letter(c) || detail::is_digit(c) || c == '.') {
      folder += c;
    } else if (folder.back() != '-') {
      folder += '-';
    }
  }
  if (folder.back() == '-') folder.pop_back();
  return folder.substr(0, longest);
}

/// What the search of one pair takes.
struct PairInputs {
  const Structure* receptor;
  const Structure* ligand;
  std::vector<Restraint> restraints;
  std::vector<std::pair<std::string, int>> with_further_copies{};  ///< Names, and all their copies.
};

LinkedPair searched(LinkedPair pair, const PairInputs& inputs, const NetworkOptions& options) {
  const Log log = [&](Severity severity, const std::string& line) {
    detail::inform(options.details, pair.name() + ": " + line);
    if (severity == Severity::warning) pair.warnings.push_back(line);
  };
  InteractionOptions search = options.search;
  search.analyses = Analyses{.cutoff = 1, .dock = true};
  // The verdicts take only shares from the counts, and a coarse grid gives those.
  constexpr double coarse_spacing = 4;  // Å
  if (!options.full_scan && search.voxel_spacing > 0) {
    search.voxel_spacing = std::max(search.voxel_spacing, coarse_spacing);
  }
  auto problem =
      interaction_problem(*inputs.receptor, *inputs.ligand, inputs.restraints, search, log);
  pair.angle = problem.rotations.angle;
  const auto go_on = [](std::size_t /*done*/, std::size_t /*total*/) {
    detail::allow_interruption();
    return true;
  };
  const auto backend = options.backend ? options.backend : open_backend();
  InteractionPartial counts = scan(problem, backend, {options.threads, go_on});
  try {  // Only now, since the interface needs no count of contacts on the grid.
    problem.analyses->selection = surface_residues(*inputs.receptor, *inputs.ligand, log);
  } catch (const Error&) {
    detail::warn(log, "there is no interface, as that needs both molecules with all their atoms");
  }
  pair.result = interaction_result(problem, std::move(counts), log, options.threads, backend);
  for (const auto& [name, copies] : inputs.with_further_copies) {
    judging::doubt_copies(name, copies, pair.result);
  }
  return pair;
}

void search_pairs(std::vector<LinkedPair>& pairs, const std::vector<PairInputs>& inputs,
                  const NetworkOptions& options, const Log& log, const WorkStore& store) {
  const auto search = [&](std::size_t i) {
    try {
      return WorkOutcome{pair_bytes(searched(pairs[i], inputs[i], options))};
    } catch (const Error& error) {
      throw Error(error.kind, pairs[i].name() + " could not be searched: " + error.what());
    }
  };
  const auto found = [&](std::size_t i, const WorkOutcome& outcome) {
    LinkedPair pair = pairs[i];
    pair.result.findings = Findings{*inputs[i].receptor, *inputs[i].ligand, inputs[i].restraints};
    read_pair_bytes(outcome.bytes, pair);
    return pair;
  };
  const Work work{.count = pairs.size(),
                  .unit =
                      [&](std::size_t i) {
                        return WorkUnit{pairs[i].folder, [&search, i] { return search(i); }};
                      },
                  .done =
                      [&](std::size_t i, const WorkOutcome& outcome) {
                        if (!outcome.is_recalled)
                          detail::inform(log, judging::pair_summary(found(i, outcome)));
                      },
                  .is_last = true};
  const std::vector<WorkOutcome> outcomes = run_work(work, store);
  for (std::size_t i = 0; i < pairs.size(); ++i) pairs[i] = found(i, outcomes[i]);
}

}  // namespace

std::size_t LinkedPair::kept() const {
  return std::ranges::count(result.verdicts, Verdict::kept);
}

std::string LinkedPair::answer() const {
  return result.assessment.headline + (result.doubts.empty() ? "" : ". " + result.doubts.front());
}

Network network(const LinkTable& table, std::vector<Structure> structures,
                const NetworkOptions& options, const Log& log, const WorkStore& store) {
  for (Structure& one : structures) {
    one = options.min_plddt ? select_by_plddt(one, *options.min_plddt, log)
                            : without_badly_predicted(one, log);
  }
  const auto labels = cut_into_subunits(structures, options.by_chain || structures.size() == 1);
  const Mapping mapping(table, structures, options.mapping, log);
  const std::vector<std::string> names = subunit_names(mapping, labels);
  const PairFinder finder(mapping, structures);
  Account account = mapping.account();
  const auto lists = links_by_pair(mapping, finder, table.min_distance, account);

  Network network{.account = account.text()};
  std::set<int> paired;
  // The longest searches go first, so that ranks and shards end together.
  std::multimap<std::size_t, BodyPair, std::greater<>> by_size;
  for (const auto& [bodies, list] : lists) {
    const auto [a, b] = bodies;
    paired.insert({a, b});
    if (list.size() < judging::least_links_of_pair) {
      network.single_links.push_back({names[a], names[b], list.notes()});
    } else {
      by_size.emplace(structures[a].atoms.size() * structures[b].atoms.size(), bodies);
    }
  }
  if (by_size.empty()) {
    throw Error("no two subunits are joined by two links or more (" + network.account + ")");
  }
  for (int body = 0; body < std::ssize(names); ++body) {
    if (finder.copies(body) > 0 || paired.contains(body)) network.subunits.push_back(names[body]);
  }

  std::vector<PairInputs> inputs;
  for (const auto& [size, bodies] : by_size) {
    const auto [a, b] = bodies;
    const RestraintList& list = lists.at(bodies);
    LinkedPair& pair = network.pairs.emplace_back(LinkedPair{names[a], names[b], list.notes()});
    pair.folder = pair_folder(network.pairs.size(), pair.name());
    pair.restraints_file = list.text(true);
    inputs.push_back(
        {&structures[a], &structures[b], list.restraints({&structures[a], &structures[b]})});
    const int copies_in_pair = finder.copies(b) == 0 ? 2 : 1;
    for (const int body : {a, b}) {
      if (finder.copies(body) <= copies_in_pair) continue;
      inputs.back().with_further_copies.emplace_back(names[body], finder.copies(body));
    }
  }
  detail::inform(log, network.account);
  detail::inform(log, "Searching " + judging::counted(inputs.size(), "pair") +
                          " of subunits with two links or more");
  search_pairs(network.pairs, inputs, options, log, store);
  judging::assess(network);
  return network;
}

}  // namespace sixdock::links
