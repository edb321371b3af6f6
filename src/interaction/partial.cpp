// Merging and storing a partial result, one analysis after another. Users keep the bytes, so their
// order is fixed.
#include "interaction/partial.hpp"

#include "interaction/contacts/tally.hpp"
#include "interaction/listing/tally.hpp"
#include "interaction/occupancy/tally.hpp"
#include "interaction/sets/tally.hpp"

namespace sixdock {

void detail::merge(AnalysisPartial& into, const AnalysisPartial& other, std::size_t restraints) {
  if (into.occupancy.size() != other.occupancy.size() ||
      into.contacts.size() != other.contacts.size() ||
      into.listing.options != other.listing.options ||
      into.listing.count.size() != other.listing.count.size()) {
    throw Error("cannot merge partial results of different analyses");
  }
  into.rotations += other.rotations;
  analysis::merge_sets(into.sets, other.sets, restraints);
  analysis::merge_occupancy(into.occupancy, other.occupancy);
  analysis::merge_contacts(into.contacts, other.contacts);
  analysis::merge_listing(into.listing, other.listing);
}

void analysis::put_tallies(NumberWriter& out, const InteractionPartial& partial) {
  out.put_array(partial.count);
  out.put_array(partial.met);
  out.put_array(partial.space.values);

  const detail::AnalysisPartial& analyses = partial.analyses;
  out.put(analyses.rotations);
  put_sets(out, analyses.sets);
  put_occupancy(out, analyses.occupancy);
  put_contacts(out, analyses.contacts);
  put_listing(out, analyses.listing);
}

void analysis::read_tallies(NumberReader& in, const InteractionProblem& problem,
                            InteractionPartial& partial) {
  const auto restraints = static_cast<std::int16_t>(problem.restraints.size());
  in.fill_array(partial.count, most_weight, "the counts");
  in.fill_array(partial.met, most_weight, "the restraints met");
  in.fill_array(partial.space.values, restraints, "the interaction space");

  detail::AnalysisPartial& analyses = partial.analyses;
  analyses.rotations = in.at_most(problem.rotations.size(), "the rotations analysed");
  read_sets(in, problem, analyses.sets);
  read_occupancy(in, problem, analyses.occupancy);
  read_contacts(in, analyses.contacts);
  read_listing(in, problem, analyses.listing);
}

}  // namespace sixdock
