// Lists of complexes (complexes.out), their clusters, and their models.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sixdock/error.hpp"
#include "sixdock/result_files.hpp"
#include "sixdock/structure.hpp"

namespace sixdock {

/// It puts the ligand's atom a at matrix (a - ligand_centre) + position.
struct ListedComplex {
  std::size_t model = 0;     ///< Its number in the list, from 1.
  std::size_t rotation = 0;  ///< Its rotation's index in the set, from 0.
  int restraints = 0;        ///< How many it meets.
  Vec3 position;
  Mat3 matrix;
};

struct ComplexList {
  std::string header;  ///< The comment lines of the file.
  Vec3 ligand_centre;
  std::vector<ListedComplex> complexes;

  /// Moves the ligand from where its file has it.
  Motion motion(const ListedComplex& complex) const {
    return {complex.matrix, complex.position - complex.matrix * ligand_centre};
  }
};

ComplexList read_complexes(const std::filesystem::path& path);

/// Distances are RMSDs of the ligand's CA and P atoms, without superposition, in Å.
struct ClusterOptions {
  std::optional<double> rmsd;  ///< The most from a cluster's centre to a member.
  double target = 6;           ///< Without `rmsd`, it is chosen to make clusters this wide.
  std::size_t min_population = 2;
};

struct Cluster {
  std::size_t centre = 0;            ///< An index into the list's complexes.
  std::vector<std::size_t> members;  ///< Likewise, in rising order, the centre included.
  double width = 0;                  ///< The RMS distance between two members.
};

struct Clustering {
  double rmsd = 0;
  std::vector<Cluster> clusters;  ///< The largest first.
};

/// The complex with the most neighbours takes them as a cluster, and so on among the rest. Of
/// equals, the earliest in the list goes first.
Clustering cluster_complexes(const ComplexList& list, const Structure& ligand,
                             const ClusterOptions& options = {});

/// Adds complex_N.pdb for the first `most` complexes, or for all if that is 0; or, given a
/// clustering, cluster_N.pdb for that many centres, and clusters.out. Returns the number of models.
std::size_t add_complexes(ResultFiles& files, const ComplexList& list, const Structure& receptor,
                          const Structure& ligand, std::size_t most,
                          const std::optional<Clustering>& clustering = {}, const Log& log = {});

}  // namespace sixdock
