// What an interaction-space search says of each restraint.
#pragma once

#include <string>

namespace sixdock {

/// It is read off the probability that the restraint holds in the true complex.
enum class Verdict {
  kept,         ///< 0.9 or more.
  alternative,  ///< If it holds, then probably at a second binding site.
  rejected,     ///< 0.01 or less. A plain search sees only its grid, and so rejects nothing.
  undecided,    ///< From 0.1 to 0.9.
  untested,     ///< No complex was found at all.
  suspect,      ///< 0.1 or less.
  intra,        ///< One copy of a homomer meets it alone, so it is set aside.
};

/// The enumerator's own name, such as "kept".
std::string verdict_name(Verdict verdict);

}  // namespace sixdock
