// Density maps, and their files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "sixdock/error.hpp"
#include "sixdock/file_content.hpp"
#include "sixdock/grid.hpp"

namespace sixdock {

/// Density on cubic voxels.
struct Map {
  Grid<float> grid;
  Lattice lattice;
  /// Its file gives the first voxel's place in voxels (NSTART), and not in Å (ORIGIN). Some
  /// programs read only one of the two, so write_map() keeps to it.
  bool is_placed_by_index = false;
};

/// Reads an MRC/CCP4 or XPLOR/CNS map, gzipped or not. `voxel_size` (Å) overrides the header.
Map read_map(const std::filesystem::path& path, std::optional<double> voxel_size = {},
             const Log& log = {});
Map read_map(const FileContent& file, std::optional<double> voxel_size = {}, const Log& log = {});

/// Writes an MRC2014 file, placed by ORIGIN: mode 2 for floats and mode 1 for integers.
void write_mrc(const std::filesystem::path& path, const Grid<float>& grid, const Lattice& lattice);
void write_mrc(const std::filesystem::path& path, const Grid<std::int16_t>& grid,
               const Lattice& lattice);

enum class MapFormat { mrc, ccp4, xplor };

/// CCP4 and XPLOR place a map by a whole number of voxels, and so does MRC if the map
/// `is_placed_by_index`. One that lies between voxels is then interpolated.
void write_map(const std::filesystem::path& path, const Map& map, MapFormat format,
               const Log& log = {});

}  // namespace sixdock
