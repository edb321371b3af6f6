// A screen's verdict, and its wording.
#include "sixdock/fit/screen.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <utility>

#include "judge/fit.hpp"
#include "judge/screen_limits.hpp"
#include "judge/wording.hpp"
#include "sixdock/detail/text.hpp"

namespace sixdock {
namespace judging {
namespace {

bool stands_out(const ScreenRow& row) {
  return !row.e_value || *row.e_value <= significant_e_value;
}

/// Neighbours' centres are about two radii of gyration apart.
bool share_a_site(const Screened& one, const Screened& other) {
  return std::ranges::any_of(one.sites, [&](const Region& a) {
    return std::ranges::any_of(other.sites, [&](const Region& b) {
      return length(a.centre - b.centre) < std::max(a.radius, b.radius);
    });
  });
}

/// Errors in a model cost it as much as local resolution costs a copy.
double least_rival_to(const Screened& best) {
  return least_copy_gain * best.best.llg;
}

/// The best match and its rivals. A rival counts even if it falls just short of being a match.
std::vector<std::size_t> named_among(const std::vector<ScreenRow>& ranked) {
  const auto best = std::ranges::find(ranked, true, &ScreenRow::is_match);
  std::vector<std::size_t> named;
  if (best == ranked.end()) return named;
  for (std::size_t i = 0; i < ranked.size() && ranked[i].fit; ++i) {
    const Screened& fit = *ranked[i].fit;
    const bool is_rival =
        fit.best.llg >= least_rival_to(*best->fit) && share_a_site(*best->fit, fit);
    if (&ranked[i] == &*best || is_rival) named.push_back(i);
  }
  return named;
}

std::string e_value_text(double value) {
  std::array<char, 32> text{};
  char* const first = text.data();
  return {first,
          std::to_chars(first, first + text.size(), value, std::chars_format::general, 2).ptr};
}

class ScreenWording {
 public:
  explicit ScreenWording(const ScreenResult& result) : rows_(result.rows), named_(result.answer) {
    for (; fitted_ < rows_.size() && rows_[fitted_].fit; ++fitted_) ++uses_[file_name(fitted_)];
  }

  Assessment assessment() const {
    Assessment made{Tone::bad, "No model could be fitted"};
    if (fitted_ > 0) made = named_.empty() ? of_no_match() : of_a_match();
    if (const std::size_t left_out = rows_.size() - fitted_; left_out > 0) {
      made.findings.push_back(counted(left_out, "file") + " could not be read or fitted.");
    }
    return made;
  }

 private:
  std::string file_name(std::size_t rank) const {
    return std::filesystem::path(rows_[rank].model).filename().string();
  }

  /// A model goes by its file's name, or by its whole path if another file has that name.
  std::string label(std::size_t rank) const {
    return uses_.at(file_name(rank)) == 1 ? file_name(rank) : rows_[rank].model;
  }

  std::string labels(const std::vector<std::size_t>& ranks) const {
    std::vector<std::string> all;
    all.reserve(ranks.size());
    for (const std::size_t rank : ranks) all.push_back(label(rank));
    return listed(std::move(all));
  }

  Assessment of_no_match() const {
    const ScreenRow& best = rows_.front();
    const double probability = best.fit->confidence.probability;
    const std::string chance =
        best.e_value ? "has an E-value of " + e_value_text(*best.e_value) + ", and " : "";
    Assessment made{Tone::bad, "Nothing matches"};
    made.findings = {"The best, " + label(0) + ", " + chance + "its pose has a probability of " +
                         probability_text(probability) + ".",
                     "The protein may be missing from the models, or the map too blurred to tell. "
                     "Check the map's voxel size too."};
    if (best.e_value && stands_out(best)) {
      made.doubts.push_back({"probability", probability, sure_probability, best.model,
                             label(0) + " stands out from the others, but its pose is in doubt."});
    }
    return made;
  }

  Assessment of_a_match() const {
    const std::size_t first = named_.front();
    const ScreenRow& best = rows_[first];
    const Confidence& confidence = best.fit->confidence;
    Assessment made{.doubts = doubts_of_pose(first)};
    if (named_.size() > 1) {
      made.headline =
          "It is one of these " + std::to_string(named_.size()) + ", which share a fold";
      made.doubts.insert(
          made.doubts.begin(),
          {"rivals", rows_[named_[1]].fit->best.llg, least_rival_to(*best.fit), best.model,
           "They match the same density about equally well: " + labels(named_) + "."});
    } else if (fitted_ == 1) {
      made.headline = label(first) + " is the only model that was fitted";
    } else {
      made.headline = label(first) + " fits the map best";
      if (!confidence.is_sure) made.headline += ", but its pose is in doubt";
      if (first == 0) {
        const double lead = best.fit->best.llg - rows_[1].fit->best.llg;
        made.findings.push_back("It leads the next model, " + label(1) + ", by " +
                                detail::fixed_text(lead, 0) + " nats.");
      }
    }
    made.tone = made.doubts.empty() ? Tone::sure : Tone::doubt;
    add_grounds(first, made.findings);
    return made;
  }

  void add_grounds(std::size_t first, std::vector<std::string>& findings) const {
    const ScreenRow& best = rows_[first];
    const Confidence& confidence = best.fit->confidence;
    findings.push_back("The pose of " + label(first) + " has a probability of " +
                       probability_text(confidence.probability) + ".");
    if (confidence.copies > 1) {
      findings.push_back("It fits in " + counted(confidence.copies, "place") + ".");
    }
    if (best.e_value) findings.push_back("Its E-value is " + e_value_text(*best.e_value) + ".");
    std::vector<std::size_t> others;
    for (std::size_t i = 0; i < fitted_; ++i) {
      if (rows_[i].is_match && !std::ranges::binary_search(named_, i)) others.push_back(i);
    }
    if (!others.empty()) {
      findings.push_back(
          "Others match too, more weakly or elsewhere in the map: " + labels(others) + ".");
    }
    findings.emplace_back(
        "If the right protein is not among the models, one of its fold may stand in.");
  }

  std::vector<Doubt> doubts_of_pose(std::size_t rank) const {
    const std::string& model = rows_[rank].model;
    const Screened& fit = *rows_[rank].fit;
    std::vector<Doubt> doubts;
    if (fit.confidence.is_sure) return doubts;
    if (!fit.misfits.empty()) {
      doubts.push_back({.kind = "domain",
                        .subject = model,
                        .text = "Residues " + fit.misfits + " of " + label(rank) +
                                " do not fit, or found no place."});
    }
    if (doubts.empty()) {
      doubts.push_back({"probability", fit.confidence.probability, sure_probability, model,
                        "The pose of " + label(rank) + " is in doubt."});
    }
    return doubts;
  }

  const std::vector<ScreenRow>& rows_;
  const std::vector<std::size_t>& named_;
  std::size_t fitted_ = 0;
  std::map<std::string, int> uses_;  // Of each file name.
};

}  // namespace
}  // namespace judging

ScreenResult screen_result(std::vector<ScreenRow> rows, const Calibration& calibration) {
  using namespace judging;
  std::ranges::stable_sort(rows, std::greater{}, [](const ScreenRow& row) {
    return row.fit ? row.fit->best.llg : -INFINITY;
  });
  // A match's pose stands out from its other poses, and it from the other models.
  for (ScreenRow& row : rows) {
    row.is_match = row.fit && row.fit->confidence.probability >= sure_probability &&
                   (stands_out(row) || row.fit->confidence.gap >= gap_without_e_value);
  }
  ScreenResult result{std::move(rows)};
  result.answer = named_among(result.rows);
  result.assessment = ScreenWording(result).assessment();
  add_corrections(result.assessment, calibration);
  return result;
}

std::string ScreenResult::verdict() const {
  if (answer.empty()) return "nothing matches";
  return answer.size() == 1 ? "this one" : "one of these few";
}

}  // namespace sixdock
