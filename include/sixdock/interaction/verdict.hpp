// What an interaction-space search says of each restraint.
#pragma once

#include <string>

namespace sixdock {

/// The best complexes are those that meet the most restraints. Compatible sets decide where the
/// search has found them, and otherwise the best complexes do.
enum class Verdict {
  kept,  ///< It is in the first compatible set. Without sets: all the best complexes meet it.
  alternative,  ///< It is in another set that is as large, or that looks like a second binding
                ///< site.
  rejected,     ///< It is in no such set. Without sets: none of the best complexes meets it.
  undecided,    ///< Only without sets: some of the best complexes meet it, and others miss it.
  untested,     ///< The search found no complex at all.
};

/// The enumerator's own name, such as "kept".
std::string verdict_name(Verdict verdict);

}  // namespace sixdock
