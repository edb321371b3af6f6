// What is to be assembled.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "fit/constraints.hpp"
#include "fit/flexible.hpp"
#include "sixdock/fit/assemble.hpp"

namespace sixdock::fitting {

/// A model as it was given, or one chain of it.
struct SubunitModel {
  RigidBody body;  ///< With `domains`, in the shape that fits best alone.
  Domains domains;
  std::size_t copies = 1;  ///< The least, if the map is to say how many there are.
  bool takes_more = false;
  std::size_t anchor = 0;                   ///< With `domains`: see PlacedDomains.
  std::vector<Pose> expected{};             ///< See Part.
  std::size_t given = 0;                    ///< The index of the model that it is, or is of.
  std::shared_ptr<const Structure> part{};  ///< The chain, to which `domains` refers.
  std::string source{};                     ///< What its files are named after.
};

struct AssemblyTask {
  const WorkingMap& map;
  const SearchOptions& options;
  Constraints constraints;  ///< Its links number these models.
  const WorkStore& store;
  Structure fixed{};  ///< The atoms of all the fixed subunits.
  std::vector<SubunitModel> models{};

  const RigidBody& body(std::size_t model) const { return models[model].body; }
  double size_of(std::size_t model) const { return body(model).shape.volume(); }
};

/// With `domains`, each in the shape in which it fits best by itself. Without, as its chains if the
/// map has those arranged otherwise. They must outlive the task.
void add_models(AssemblyTask& task, const std::vector<AssemblyModel>& models,
                const std::shared_ptr<const Backend>& backend, const Log& log);

}  // namespace sixdock::fitting
