// Which back ends the suite runs on, and the checks that the searches share.
//
// SIXDOCK_TEST_BACKENDS=opencl,cuda:1 replaces the list. The tests tagged [essential] use few box
// shapes, for back ends that compile a plan for each.
#pragma once

#include <array>
#include <cstdlib>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "catch.hpp"
#include "molecules.hpp"
#include "sixdock/scan.hpp"

namespace sixdock::testing {

inline std::vector<std::string> backend_names() {
  std::vector<std::string> names;
  if (const char* chosen = std::getenv("SIXDOCK_TEST_BACKENDS"); chosen && *chosen != '\0') {
    std::istringstream list(chosen);
    for (std::string name; std::getline(list, name, ',');) names.push_back(name);
    return names;
  }
  for (const std::string& set : instruction_sets()) names.push_back("cpu:" + set);
  names.emplace_back("cpu:portable16");  // The AVX-512 build's lanes, on any processor.
#ifdef SIXDOCK_HAS_FFTW
  names.emplace_back("fftw");
#endif
  return names;
}

/// Opening a GPU back end tests it, which takes longer than most cases. They are never closed, as
/// their drivers may be gone by then.
inline std::shared_ptr<const Backend> open_once(const std::string& name) {
  static auto& opened = *new std::map<std::string, std::shared_ptr<const Backend>>;
  if (!opened.contains(name)) opened.emplace(name, open_backend(name));
  return opened.at(name);
}

template <class Check>
void on_each_backend(Check check) {
  for (const std::string& name : backend_names()) {
    INFO("back end " << name);
    check(open_once(name));
  }
}

/// Two workers take turns, as they may at the end of a scan.
template <class Problem>
auto scan_in_parts(const Problem& problem, const detail::Plan<Problem>& plan) {
  const std::array workers{plan.worker(0), plan.worker(1)};
  for (const std::size_t unit : all_units(problem)) {
    for (int part = 0; part < plan.parts_per_unit(); ++part) {
      workers[(unit + part) % 2]->scan_part(unit, part, {});
    }
  }
  auto merged = workers[0]->finish();
  merge(merged, workers[1]->finish());
  merged.units = all_units(problem);
  return merged;
}

/// The problem needs at least three units.
template <class Problem>
void check_any_split_merges_alike(const Problem& problem) {
  on_each_backend([&](const auto& backend) {
    const auto whole = scan(problem, backend, {1});
    CHECK((scan(problem, backend, {2}) == whole));
    if (const auto plan = backend->plan(problem); plan->parts_per_unit() > 1) {
      CHECK((scan_in_parts(problem, *plan) == whole));
    }
    const Scanner scanner(problem, backend, {3});
    Random random(11);
    for (const int parts : {2, 5}) {
      std::vector<Units> shares(parts);
      for (const std::size_t unit : all_units(problem)) shares[random.below(parts)].push_back(unit);
      auto merged = scanner.scan({});
      CHECK((merged == typename Problem::Partial(problem)));
      for (const Units& share : shares) merge(merged, scanner.scan(share));
      CHECK((merged == whole));
    }
  });
}

template <class Problem>
void check_progress_and_cancelling(const Problem& problem) {
  on_each_backend([&](const auto& backend) {
    std::vector<std::size_t> reported;
    scan(problem, backend, {2, [&](std::size_t done, std::size_t total) {
                              CHECK(total == problem.rotations.size());
                              reported.push_back(done);
                              return true;
                            }});
    REQUIRE_FALSE(reported.empty());
    CHECK(std::is_sorted(reported.begin(), reported.end()));
    CHECK(reported.back() == problem.rotations.size());

    CHECK_THROWS_AS(scan(problem, backend, {2, [](auto, auto) { return false; }}), Cancelled);
    const Progress failing = [](auto, auto) -> bool { throw Error("from the callback"); };
    CHECK_THROWS_WITH(scan(problem, backend, {2, failing}), "from the callback");

    const auto plan = backend->plan(problem);
    detail::StopFlag stop;
    stop.raise();
    CHECK_THROWS_AS(plan->worker(0)->scan(0, stop), Cancelled);
    CHECK(backend->memory_needed(problem, 1) > 0);
  });
}

}  // namespace sixdock::testing
