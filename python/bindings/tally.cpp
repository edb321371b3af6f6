// A scan that proceeds in steps: what shards, checkpoints and MPI ranks are made of.
#include <algorithm>
#include <iterator>
#include <optional>
#include <string_view>
#include <utility>

#include "bindings.hpp"
#include "sixdock/partial_bytes.hpp"

namespace sixdock::python {
namespace {

/// The merge of all that has been scanned or read so far.
template <class Problem>
class Tally {
 public:
  using Partial = typename Problem::Partial;

  explicit Tally(const Problem& problem)
      : owner_(py::cast(&problem, py::return_value_policy::reference)), problem_(problem) {}

  std::size_t unit_count() const { return problem_.rotations.bases.size(); }
  Units units() const { return sum_ ? sum_->units : Units(); }

  void plan(const OpenBackend& on, int threads) {
    const auto progress = [this](std::size_t done, std::size_t /*total*/) {
      done_ = done;
      return true;
    };
    scanner_.emplace(problem_, on.backend, ScanOptions{.threads = threads, .progress = progress});
  }

  /// Returns the units that are left.
  Units scan(const Units& units, const py::object& should_pause) {
    if (!scanner_) throw Error("a scan needs a plan");
    Partial found = scanner_->scan(units, [&] {
      const py::gil_scoped_acquire gil;
      return should_pause(done_).template cast<bool>();
    });
    Units left;
    std::set_difference(units.begin(), units.end(), found.units.begin(), found.units.end(),
                        std::back_inserter(left));
    add(std::move(found));
    return left;
  }

  void read(std::string_view bytes) { add(from_bytes(problem_, bytes)); }

  py::bytes encode() const {
    return sum_ ? to_bytes(problem_, *sum_) : to_bytes(problem_, Partial(problem_));
  }

  void clear() { sum_.reset(); }

  /// The plan goes too, as its memory is better spent on the results.
  Partial finish() {
    scanner_.reset();
    Partial all = sum_ ? std::move(*sum_) : Partial(problem_);
    clear();
    return all;
  }

 private:
  void add(Partial&& partial) {
    if (sum_) {
      merge(*sum_, partial);
    } else {
      sum_ = std::move(partial);
    }
  }

  py::object owner_;  // pybind11 3.1 crashes if an overloaded function has a keep_alive.
  const Problem& problem_;
  std::optional<Partial> sum_;
  std::optional<Scanner<Problem>> scanner_;
  std::size_t done_ = 0;
};

template <class Problem>
void bind_tally(py::module_& module, const char* name) {
  using Self = Tally<Problem>;
  py::class_<Self>(module, name)
      .def_property_readonly("unit_count", &Self::unit_count)
      .def_property_readonly("units", &Self::units)
      .def("plan", &Self::plan, "backend"_a, "threads"_a, WithoutGil())
      .def("scan", &Self::scan, "units"_a, "should_pause"_a, WithoutGil())
      .def("read", &Self::read, "encoded"_a, WithoutGil())
      .def("encode", &Self::encode)
      .def("clear", &Self::clear)
      .def("finish", &Self::finish, WithoutGil());
  module.def(
      "tally", [](const Problem& problem) { return std::make_unique<Self>(problem); }, "problem"_a);
}

void bind_tallies(py::module_& module) {
  bind_tally<InteractionProblem>(module, "InteractionTally");
  bind_tally<DensityProblem>(module, "DensityTally");
  bind_tally<ScoredProblem>(module, "ScoredTally");
}

const Topic tally_topic(bind_tallies);

}  // namespace
}  // namespace sixdock::python
