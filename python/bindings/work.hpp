// A command's store of units of work, as a job takes it.
#pragma once

#include "bindings.hpp"
#include "sixdock/work.hpp"

namespace sixdock::python {

/// Of Host.store, which must outlive it. None gives the plain way.
WorkStore to_store(const py::object& store);

}  // namespace sixdock::python
