#include "structure/trace.hpp"

#include "structure/neighbours.hpp"

namespace sixdock::detail {

ContactLists contacts_of(const Trace& trace) {
  const NeighbourSearch search(trace.places, 10);
  ContactLists all(trace.size());
  for (std::size_t i = 0; i < trace.size(); ++i) {
    search.for_each_near(trace.places[i], [&](std::size_t j, const Vec3&) {
      if (j != i) all[i].push_back(j);
    });
  }
  return all;
}

}  // namespace sixdock::detail
