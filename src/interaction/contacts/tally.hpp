// Contacts: how their tally is merged and stored.
#pragma once

#include <vector>

#include "interaction/counting/sums.hpp"

namespace sixdock::analysis {

/// For each level from the cutoff up, a weighted sum for each selected residue.
using ContactTally = std::vector<WeightSum>;

inline void merge_contacts(ContactTally& into, const ContactTally& other) {
  add_sums(into, other);
}

inline void put_contacts(NumberWriter& out, const ContactTally& tally) {
  out.put_array(tally);
}

inline void read_contacts(NumberReader& in, ContactTally& tally) {
  in.fill_array(tally, most_weight, "the contacts");
}

}  // namespace sixdock::analysis
