// Distance restraints between molecules, and their files.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "sixdock/error.hpp"
#include "sixdock/file_content.hpp"
#include "sixdock/structure.hpp"

namespace sixdock {

/// An atom at one end of a restraint: where its file has it, and which atom it is.
struct RestraintEnd : Vec3 {
  std::uint32_t model = 0;  ///< Its structure's index. A receptor is 0, and its ligand 1.
  std::uint32_t atom = 0;   ///< Its index among that structure's atoms.

  RestraintEnd() = default;
  RestraintEnd(double x, double y, double z) : Vec3{x, y, z} {}
  RestraintEnd(const Vec3& position, std::size_t model = 0, std::size_t atom = 0)
      : Vec3(position),
        model(static_cast<std::uint32_t>(model)),
        atom(static_cast<std::uint32_t>(atom)) {}
};

/// Among more than two models, these are just the first end and the second.
struct AtomPair {
  RestraintEnd receptor;
  RestraintEnd ligand;
};

/// Met if any pair is from `min_distance` to `max_distance` Å apart, both included.
struct Restraint {
  std::vector<AtomPair> pairs;
  double min_distance = 0;
  double max_distance = 0;
  std::string label;     ///< Such as "A LYS 27 CA - B GLU 18 CA".
  std::size_t line = 0;  ///< In its file, from 1.
  /// Its place among its file's restraints, from 1, whatever was skipped. With 0, results number it
  /// by its place in the list.
  int number = 0;
  bool within_copy = false;  ///< Of a homomer: one copy meets it alone.
  double fdr = 0;            ///< That of its row in a search engine's table, if it has one.

  /// By how many Å the distance between two points is out of range.
  double miss(const Vec3& a, const Vec3& b) const {
    return std::max({min_distance - length(a - b), length(a - b) - max_distance, 0.0});
  }
  bool touches(std::size_t model) const {
    return std::any_of(pairs.begin(), pairs.end(), [&](const AtomPair& pair) {
      return pair.receptor.model == model || pair.ligand.model == model;
    });
  }
};

struct RestraintFileOptions {
  bool skip_missing = false;  ///< Go on without the lines whose atoms are not there.
  /// A line that names a chain which neither structure has is no error, and gets no pairs.
  bool allow_other_chains = false;
  double least_max_distance = 3.9;  ///< In a HADDOCK file, lower upper bounds are raised to this.
};

/// Reads a DisVis or HADDOCK/CNS (.tbl) restraints file and finds its atoms.
std::vector<Restraint> read_restraints(const std::filesystem::path& path, const Structure& receptor,
                                       const Structure& ligand,
                                       const RestraintFileOptions& options = {},
                                       const Log& log = {});
std::vector<Restraint> read_restraints(const FileContent& file, const Structure& receptor,
                                       const Structure& ligand,
                                       const RestraintFileOptions& options = {},
                                       const Log& log = {});

/// Likewise among any number of models. A restraint about a chain that no model has gets no pairs.
/// Where several models have the same chain, an end stands for its atom in each.
std::vector<Restraint> read_restraints(const std::filesystem::path& path,
                                       const std::vector<Structure>& models,
                                       const RestraintFileOptions& options = {},
                                       const Log& log = {});
std::vector<Restraint> read_restraints(const FileContent& file,
                                       const std::vector<Structure>& models,
                                       const RestraintFileOptions& options = {},
                                       const Log& log = {});

}  // namespace sixdock
