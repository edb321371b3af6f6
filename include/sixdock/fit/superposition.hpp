// One map's place in another.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sixdock/fit/fit.hpp"

namespace sixdock {

/// One place of the map that is the model.
struct MapPlacement {
  /// Takes a point of the model to the map, both as they were given. Its matrix is a rotation,
  /// unless the two differ in hand or in scale.
  Motion transform;
  double cc = 0;   ///< Of the two maps, where both should have the molecule's density.
  double llg = 0;  ///< The log-likelihood gain, in nats.
};

struct Superposition {
  Assessment assessment;
  Confidence confidence;
  std::vector<MapPlacement> placements;  ///< The best first.
  double resolution = 0;         ///< In Å: the worse of the two, at which they were compared.
  bool is_mirrored = false;      ///< The two have opposite hands.
  double scale = 1;              ///< The model had to be enlarged by this factor.
  bool is_map_inverted = false;  ///< Its molecule lies below its solvent.
  bool is_model_inverted = false;
};

struct SuperpositionOptions {
  std::optional<double> model_resolution;  ///< In Å. Automatic: from the model's spectrum.
  SearchOptions search{};                  ///< A map has no `domains`.
  Constraints constraints{};               ///< Only a mask or a region.
  MapOptions map{};
  SymmetryOptions symmetry{};  ///< The map's. That of the model is always found.
};

/// Searches for a model that is itself a map, as search_and_refine() does for atoms. The two may
/// differ in box, voxels, resolution, hand and contrast, and either may be a part of the other.
Superposition superpose(const Map& map, double resolution, const Map& model,
                        const SuperpositionOptions& options = {},
                        const std::shared_ptr<const Backend>& backend = open_backend(),
                        const Log& log = {}, const FirstScan& first_scan = {});

/// The model's values on the grid of `onto`, and its background where it does not reach. Detail
/// that is too fine for that grid is first blurred away.
Map transformed(const Map& model, const Motion& transform, const Map& onto);

/// Adds transforms.csv, and the model at its best `fits` places on the map's grid, as fit_N.mrc.
void add_results(ResultFiles& files, const Superposition& result, const Map& map, const Map& model,
                 int fits = 1, const std::string& delimiter = "");

}  // namespace sixdock
