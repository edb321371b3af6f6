#include "judge/links/likely_poses.hpp"

#include "interaction/placed_complex.hpp"
#include "rigid/rmsd_space.hpp"

namespace sixdock::judging {
namespace {

using rigid::RmsdSpace;

/// A pose that may be the true one.
struct Candidate {
  RmsdSpace::Point point;
  double probability = 0;  ///< As the only site, or as the second.
  const Answer* answer = nullptr;
};

/// Of the smaller molecule, as CAPRI measures it.
class Rmsd {
 public:
  explicit Rmsd(const detail::AnalysisProblem& molecules)
      : moves_receptor_(molecules.receptor.atoms.size() < molecules.ligand.atoms.size()),
        space_(RmsdSpace::of_backbone(moves_receptor_ ? molecules.receptor : molecules.ligand)) {}

  RmsdSpace::Point point(const Motion& pose) const {
    return space_(moves_receptor_ ? rigid::inverse(pose) : pose);
  }

 private:
  bool moves_receptor_;
  RmsdSpace space_;
};

bool are_one_site(const Candidate& a, const Candidate& b) {
  return RmsdSpace::squared_distance(a.point, b.point) <= site_radius * site_radius;
}

/// That one pose is right if the other is the truth. CAPRI accepts a pose within 10 Å that has some
/// of the true contacts, and some beyond that.
double chance_right(const Candidate& a, const Candidate& b) {
  constexpr double even_odds = 0.95 * site_radius;
  const double apart = RmsdSpace::squared_distance(a.point, b.point) / (even_odds * even_odds);
  return 1 / (1 + apart * apart * apart);
}

/// The likeliest docked poses, and the samples of the grid's likely sets.
std::vector<Candidate> candidates_of(const Posterior& posterior,
                                     const InteractionProblem& problem) {
  constexpr std::size_t most_docked = 600;
  constexpr double negligible = 1e-3;
  const Rmsd rmsd(*problem.analyses);
  std::vector<Candidate> all;
  for (const Answer& answer : posterior.answers) {
    if (answer.docked == nullptr) continue;
    all.push_back(
        {rmsd.point(answer.docked->pose), answer.probability + answer.as_second_site, &answer});
  }
  std::ranges::stable_sort(all, std::greater{}, &Candidate::probability);
  all.resize(std::min(all.size(), most_docked));
  for (const Answer& answer : posterior.answers) {
    if (answer.tally == nullptr || answer.probability < negligible) continue;
    const std::vector<Motion> sample = detail::sampled_poses(problem, *answer.tally);
    for (const Motion& pose : sample) {
      all.push_back(
          {rmsd.point(pose), answer.probability / static_cast<double>(sample.size()), &answer});
    }
  }
  return all;
}

/// That it is right of either site.
double probability_of(const Candidate& pose, const std::vector<Candidate>& truths) {
  double as_first = 0;
  double as_second = 0;
  for (const Candidate& truth : truths) {
    const double second = truth.answer->docked != nullptr ? truth.answer->as_second_site : 0;
    as_first += (truth.probability - second) * chance_right(pose, truth);
    as_second += second * chance_right(pose, truth);
  }
  return std::clamp(as_first + (1 - as_first) * as_second, 0.0, 1.0);
}

}  // namespace

// Each next pose is the one that is likeliest to be right if those before it are wrong.
std::vector<LikelyPose> likely_poses(const Posterior& posterior,
                                     const InteractionProblem& problem) {
  constexpr std::size_t most = 10;
  const std::vector<Candidate> all = candidates_of(posterior, problem);
  std::vector<Candidate> unexplained = all;
  std::vector<const Candidate*> choices;
  for (const Candidate& one : unexplained) {
    if (one.answer->docked != nullptr) choices.push_back(&one);
  }
  std::vector<LikelyPose> poses;
  while (poses.size() < most && !choices.empty()) {
    detail::allow_interruption();
    // Being the very truth counts twice, so that a peak is shown and not its shoulder.
    std::vector<double> merits(choices.size());
    std::ranges::transform(choices, merits.begin(), [&](const Candidate* one) {
      double sum = one->probability;
      for (const Candidate& truth : unexplained)
        sum += truth.probability * chance_right(*one, truth);
      return sum;
    });
    const Candidate& best = *choices[std::ranges::max_element(merits) - merits.begin()];
    const std::size_t members =
        std::erase_if(choices, [&](const Candidate* one) { return are_one_site(*one, best); });
    const auto& [pose, packing] = *best.answer->docked;
    poses.push_back({{.pose = pose,
                      .score = packing,
                      .members = members,
                      .probability = probability_of(best, all)},
                     best.answer});
    for (Candidate& truth : unexplained) {
      if (are_one_site(truth, best)) truth.probability = 0;
    }
  }
  std::ranges::stable_sort(poses, std::greater{},
                           [](const LikelyPose& one) { return one.docked.probability; });
  return poses;
}

}  // namespace sixdock::judging
