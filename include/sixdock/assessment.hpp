// What a job concludes. Every job ends in one, which terminal, files and report only show.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace sixdock {

enum class Tone {
  sure,   ///< The data settle the answer.
  doubt,  ///< There is an answer, but the doubts say why it may be wrong.
  bad,    ///< Nothing was found.
};

/// One reason why an answer is not sure.
struct Doubt {
  std::string kind;               ///< A name for programs, such as "clash".
  std::optional<double> value{};  ///< What was measured, where that is a number.
  std::optional<double> limit{};  ///< What it would have to reach, or to stay under.
  std::string subject{};          ///< The model, link or domain. Empty for the answer as a whole.
  std::string text{};             ///< All that in a sentence or two, as plain text.
};

struct Assessment {
  Tone tone = Tone::bad;
  std::string headline;                 ///< The answer in one line, with no full stop.
  std::vector<std::string> findings{};  ///< Sentences on what it rests on, as plain text.
  std::vector<Doubt> doubts{};
};

/// The enumerator's own name, such as "sure".
inline std::string tone_name(Tone tone) {
  if (tone == Tone::sure) return "sure";
  return tone == Tone::doubt ? "doubt" : "bad";
}

}  // namespace sixdock
