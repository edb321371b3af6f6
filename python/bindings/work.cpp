// Units of work, for the commands' journals, shards and MPI ranks.
#include "work.hpp"

#include <optional>
#include <tuple>

namespace sixdock::python {
namespace {

/// An outcome crosses as a tuple of its fields, which ranks can send to one another.
using OutcomeFields = std::tuple<std::string, std::string, std::string, bool>;

WorkOutcome outcome_from(OutcomeFields&& fields) {
  auto& [bytes, refusal, key, is_recalled] = fields;
  return {std::move(bytes), std::move(refusal), std::move(key), is_recalled};
}

void run_units(const Work& work, const Units& units, const py::function& recall,
               const py::function& collect) {
  work.run(
      units,
      [&](const std::string& key) {
        const py::gil_scoped_acquire gil;
        return recall(py::bytes(key)).cast<std::optional<std::string>>();
      },
      [&](std::size_t unit, const WorkOutcome& one) {
        const py::gil_scoped_acquire gil;
        collect(unit, py::make_tuple(py::bytes(one.bytes), py::bytes(one.refusal),
                                     py::bytes(one.key), one.is_recalled));
      });
}

void bind_work(py::module_& module) {
  py::class_<Work>(module, "Work")
      .def_readonly("count", &Work::count)
      .def_readonly("at_once", &Work::at_once)
      .def_readonly("is_last", &Work::is_last)
      .def("run", &run_units, "units"_a, "recall"_a, "collect"_a, WithoutGil())
      .def(
          "done",
          [](const Work& self, std::size_t unit, OutcomeFields outcome) {
            if (self.done) self.done(unit, outcome_from(std::move(outcome)));
          },
          "unit"_a, "outcome"_a, WithoutGil());
}

const Topic work_topic(bind_work);

}  // namespace

WorkStore to_store(const py::object& store) {
  if (store.is_none()) return {};
  return [&store](const Work& work) {
    const py::gil_scoped_acquire gil;
    std::vector<WorkOutcome> outcomes;
    outcomes.reserve(work.count);
    for (const py::handle one : store(py::cast(&work, py::return_value_policy::reference))) {
      outcomes.push_back(outcome_from(one.cast<OutcomeFields>()));
    }
    return outcomes;
  };
}

}  // namespace sixdock::python
