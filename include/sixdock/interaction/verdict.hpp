// What an interaction-space search says of each restraint.
#pragma once

#include <string>

namespace sixdock {

/// With compatible sets, poses between the grid's points count too. A plain search has only the
/// *best complexes* to go by, which meet the most restraints, and so it rejects nothing.
enum class Verdict {
  kept,         ///< It is in the first compatible set. Plain: all the best complexes meet it.
  alternative,  ///< It is in a set that is about as likely, or that makes a second binding site.
  rejected,     ///< No pose was found that holds it with the kept ones.
  undecided,    ///< It is missed narrowly. Plain: some of the best complexes miss it.
  untested,     ///< No complex was found at all.
  suspect,      ///< It holds with the kept ones only in unlikely poses. Plain: or in none sampled.
  intra,        ///< One copy of a homomer meets it alone, so it is set aside.
};

/// The enumerator's own name, such as "kept".
std::string verdict_name(Verdict verdict);

}  // namespace sixdock
