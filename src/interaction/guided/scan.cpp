#include "interaction/guided/scan.hpp"

#include <deque>
#include <unordered_map>

#include "interaction/analyser.hpp"
#include "interaction/counting/instructions.hpp"
#include "interaction/docking/pose_search.hpp"
#include "interaction/guided/census.hpp"
#include "interaction/guided/overlap.hpp"
#include "interaction/placed_complex.hpp"
#include "sixdock/detail/parallel.hpp"

namespace sixdock {
namespace analysis {
namespace {

struct PassPlan {
  int stride = 1;
  bool is_last = false;
  std::function<Need(RestraintSet)> need_of;
};

/// One thread's share of a pass. The last pass also hands its complexes to an analyser.
class PassWorker {
 public:
  PassWorker(const InteractionProblem& problem, const ReceptorCubes& receptor, const PassPlan& plan)
      : problem_(problem),
        plan_(plan),
        pass_{plan.stride},
        sweep_(problem.shape),
        overlap_(problem, receptor) {
    if (!plan.is_last) return;
    analyser_.emplace(problem);
    complexes_ = detail::BitGrid(problem.shape);
  }

  /// Returns the work that it took.
  std::uint64_t scan(std::size_t rotation, const LigandCubes& ligand) {
    rotation_ = static_cast<std::uint32_t>(rotation);
    shells_ = detail::shells(problem_, rotation);
    overlap_.turn(ligand, static_cast<int>(rotation % problem_.rotations.orbit_size));
    // Each rotation has a sublattice of its own, so that together they sample space evenly.
    const std::uint64_t drawn = hash_of({static_cast<std::uint64_t>(pass_.stride), rotation_});
    const auto part = [&](int shift) { return static_cast<int>(drawn >> shift & 255); };
    run_with_best_instructions([&] {
      sweep_.run(
          shells_, {{part(0), part(8), part(16)}, pass_.stride},
          [&](RestraintSet set) { return need(set).is_any(); },
          [&](const Int3& start, int end, RestraintSet set) { visit(start, end, set); });
    });
    if (!written_.empty()) analyser_->add(rotation, complexes_);
    for (Word* const word : std::exchange(written_, {})) *word = 0;
    return overlap_.work();
  }

  void add_to(Pass& pass, std::vector<SetTally>& sets) {
    for (const auto& [set, found] : pass_.hits) {
      std::ranges::copy(found.complexes, std::back_inserter(pass.hits[set].complexes));
      pass.hits[set].weight += found.weight;
    }
    if (analyser_) merge_sets(sets, analyser_->finish().analyses.sets, problem_.restraints.size());
  }

 private:
  const Need& need(RestraintSet set) {
    const auto [entry, is_new] = needs_.try_emplace(set);
    if (is_new) entry->second = plan_.need_of(set);
    return entry->second;
  }

  void visit(const Int3& start, int end, RestraintSet set) {
    if (const Need& own = need(set); !own.is_open) return sample(start, end, set, own.hash_limit);
    for (Int3 t = start; t.x < end; t.x += pass_.stride) {
      if (!test(t)) continue;
      Hits& hits = pass_.hits[set];
      hits.complexes.push_back({row_of(t) + t.x, rotation_});
      hits.weight += problem_.rotations.weight(rotation_);
    }
  }

  /// The index of the row's first translation.
  std::uint64_t row_of(const Int3& t) const {
    return (static_cast<std::uint64_t>(t.z) * problem_.shape.y + t.y) * problem_.shape.x;
  }

  /// Tests what may be in the set's sample, and what all but meets a further restraint.
  void sample(const Int3& start, int end, RestraintSet set, std::uint64_t hash_limit) {
    const std::uint64_t row = row_of(start);
    for (Int3 t = start; t.x < end; ++t.x) {
      if (hash_of({row + t.x, rotation_}) <= hash_limit) test(t);
    }
    const double margin =
        docking::near_miss / problem_.lattice.spacing * (1 << Shell::fraction_bits);
    for (const Shell& shell : shells_) {
      if ((set >> shell.restraint & 1) != 0) continue;
      const auto radius =
          std::llround(std::sqrt(static_cast<double>(shell.outer_squared)) + margin + 1);
      const std::int64_t dy = shell.offset(1, start.y);
      const std::int64_t dz = shell.offset(2, start.z);
      const std::int64_t room = radius * radius - dy * dy - dz * dz;
      if (room < 0) continue;
      const auto [first, last] = within(shell.centre.x, room);
      for (int x = std::max(first, start.x); x < std::min(last + 1, end); ++x) {
        test({x, start.y, start.z});
      }
    }
  }

  bool test(const Int3& t) {
    if (!overlap_.is_complex(t)) return false;
    if (!analyser_) return true;
    Word& word = complexes_.row(t.y, t.z)[t.x / 64];
    if (word == 0) written_.push_back(&word);
    word |= Word{1} << t.x % 64;
    return true;
  }

  const InteractionProblem& problem_;
  const PassPlan& plan_;
  Pass pass_;
  Sweep sweep_;
  OverlapTest overlap_;
  std::unordered_map<RestraintSet, Need> needs_;
  std::optional<Analyser> analyser_;

  // The rotation in hand.
  std::uint32_t rotation_ = 0;
  std::vector<Shell> shells_;
  detail::BitGrid complexes_;
  std::vector<Word*> written_;  ///< The words of that which are not 0.
};

/// `sampled` has the samples and the misses, and the census the counts.
InteractionPartial tally_of(const InteractionProblem& problem, const Census& census,
                            std::vector<SetTally> sampled) {
  InteractionPartial total(problem);
  total.space = {};
  const std::size_t restraints = problem.restraints.size();
  std::vector<SetTally> counted;
  for (const auto& entry : census.counts()) {
    SetTally tally{{}, entry.second};
    const std::size_t level = std::popcount(entry.first);
    total.count[level] += tally.weight;
    for_each_bit(entry.first, [&](int i) {
      tally.members.push_back(static_cast<std::uint16_t>(i));
      total.met[level * restraints + i] += tally.weight;
    });
    // A set that was given up may have no pose to show.
    const auto has_it = [&](const SetTally& set) {
      return !set.sample.empty() && std::ranges::includes(set.members, tally.members);
    };
    if (level > 0 && std::ranges::any_of(sampled, has_it)) counted.push_back(std::move(tally));
  }
  std::ranges::sort(counted, LargerFirst{}, &SetTally::members);
  for (SetTally& set : sampled) set.weight = 0;
  merge_sets(sampled, counted, restraints);
  total.analyses.sets = std::move(sampled);
  return total;
}

/// Fills in the census.
std::optional<InteractionPartial> scan_in_passes(const InteractionProblem& problem, Census& census,
                                                 int threads) {
  constexpr int coarsest_stride = 32;
  constexpr std::size_t brief_work = 200'000'000;  // A fraction of a second.
  constexpr std::size_t most_sets = 20000;         // Each new set is compared with all the others.
  const RotationSet& rotations = problem.rotations;
  const std::size_t orbits = rotations.bases.size();
  const std::size_t workers =
      std::min<std::size_t>(threads > 0 ? threads : available_cores(), rotations.size());
  InteractionProblem only_sets = problem;
  only_sets.analyses = detail::AnalysisProblem{{.cutoff = 1}};
  detail::require_memory(
      4 * volume(problem.shape) + workers * analyser_bytes(only_sets) +
          orbits * problem.ligand.grid.values.size() / 4,
      "use a larger " + option("voxel_size", "-vs") + " or " + option("angle", "-a"));

  const ReceptorCubes receptor(problem);
  std::vector<LigandCubes> ligands(orbits);
  detail::for_each_in_parallel(
      orbits, threads,
      [&](std::size_t b) {
        ligands[b] = {problem.ligand, rotations.bases[b]};
      },
      detail::allow_interruption);
  // The transforms take about half as long for a point of the grid as a test does for a cube. So
  // little is lost by giving up here.
  const std::uint64_t most_work =
      std::max(volume(problem.shape) * rotations.size() / 4, brief_work);
  std::atomic<std::uint64_t> work = 0;
  std::vector<SetTally> sampled;
  const auto run = [&](const PassPlan& plan) {
    std::deque<PassWorker> shares;
    while (shares.size() < workers) shares.emplace_back(only_sets, receptor, plan);
    std::atomic<std::size_t> next = 0;
    detail::for_each_in_parallel(workers, threads, [&](std::size_t w) {
      for (std::size_t r = next++; r < rotations.size() && work <= most_work; r = next++) {
        work += shares[w].scan(r, ligands[r / rotations.orbit_size]);
        detail::allow_interruption();
      }
    });
    Pass pass{plan.stride};
    for (PassWorker& share : shares) share.add_to(pass, sampled);
    return pass;
  };
  for (int stride = coarsest_stride; stride >= 1; stride /= 2) {
    if (const auto best = stride <= 2 ? census.set_to_extend() : std::nullopt) {
      census.add_extended(
          run({1, false, [&](RestraintSet set) { return Need{contains(set, *best)}; }}));
    }
    const bool is_last = stride == 1;
    Pass pass =
        run({stride, is_last, [&](RestraintSet set) { return census.need_of(set, is_last); }});
    if (work > most_work || pass.hits.size() > most_sets) return {};
    census.add(std::move(pass));
  }
  return tally_of(problem, census, std::move(sampled));
}

RestraintSet kept_in(const InteractionResult& result) {
  RestraintSet kept = 0;
  for (std::size_t i = 0; i < result.verdicts.size(); ++i) {
    if (result.verdicts[i] == Verdict::kept) kept |= RestraintSet{1} << i;
  }
  return kept;
}

}  // namespace
}  // namespace analysis

std::optional<InteractionResult> detail::guided_search(const InteractionProblem& problem,
                                                       const Log& log, int threads) {
  using namespace analysis;
  if (problem.restraints.size() > std::numeric_limits<RestraintSet>::digits) return {};
  Census census(problem.restraints.size());
  std::optional<InteractionPartial> partial = scan_in_passes(problem, census, threads);
  if (!partial) return {};
  std::vector<std::pair<Severity, std::string>> lines;
  const auto note = [&](Severity how, const std::string& line) { lines.emplace_back(how, line); };
  const auto poses_of = [&](const CompatibleSet& set) {
    RestraintSet members = 0;
    for (const int i : set.members) members |= RestraintSet{1} << i;
    return sampled_poses(problem, {.sample = census.sample_of(members)});
  };
  InteractionResult result =
      result_of_tallies(problem, std::move(*partial), note, threads, poses_of);
  if (!census.covers(kept_in(result))) return {};
  for (const auto& [severity, line] : lines) {
    if (log) log(severity, line);
  }
  return result;
}

}  // namespace sixdock
