// How sound a model is, and how well its atoms show in the map.
#pragma once

#include "flex/restraints.hpp"
#include "sixdock/fit/refinement.hpp"

namespace sixdock::flex {

struct Geometry {
  ModelQuality quality;      ///< Its bonds, clashes and Ramachandran outliers.
  std::vector<bool> flawed;  ///< For each group: whether it has a broken bond or a clash.
};

Geometry geometry_of(const Atoms& atoms, const Bonds& bonds, const Points& at,
                     const Surroundings& surroundings);

struct QScores {
  double mean = 0;  ///< Of the heavy atoms.
  std::vector<double> of_groups;
};

/// An atom's is the correlation of the map round it with a Gaussian of 0.6 Å, at points that are
/// nearer to it than to any other: Pintilie and others, Nature Methods 17:328 (2020).
QScores q_scores_of(const Atoms& atoms, const Points& at, const InterpolatedMap& map);

/// The angles are in degrees. The allowed regions are drawn as boxes, and generously.
bool is_ramachandran_outlier(const std::string& residue_name, double phi, double psi);

}  // namespace sixdock::flex
