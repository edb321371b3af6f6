// The inner loops that read a map at many points, or blur it. Like those of kernels.hpp, they are
// compiled once for each instruction set, take plain pointers and call nothing.
//
// All instruction sets give the same bits, so machines that share a search agree on its places. For
// that, sums are kept in `most_lanes` parts whatever the width of a vector, and no multiplication
// is fused with an addition.
#pragma once

#include "cpu/kernels/kernels.hpp"

namespace sixdock::cpu {

/// Points, and where a pose puts them in a grid.
struct PosedPoints {
  const float* offsets[3];
  const float* weights;
  Offset count;       ///< A multiple of `most_lanes`.
  float frame[3][4];  ///< Row a takes an offset, followed by a 1, to voxels along axis a.
  int shape[3];
  const float* channels;  ///< Only for sum_channels: four weights for each point.
};

/// Weighted sums over points.
struct Moments {
  float value;
  float slopes[3][4];  ///< For each axis: the slope along it, times the offset followed by a 1.
};

/// to[i] is the sum over j of weights[j] (from[j stride + i] - less).
struct RowMix {
  const float* weights;
  Offset count;
  const float* from;
  Offset stride;
  float less;
  float* to;
  Offset length;
};

inline constexpr std::uint32_t no_voxel = 0xFFFFFFFF;

struct MapKernels {
  /// Trilinear, in two maps whose voxels alternate. A point outside is read at the edge.
  void (*sum_two)(const PosedPoints&, const float* voxels, Moments* two);
  /// Likewise, in one map whose voxels have four channels.
  void (*sum_channels)(const PosedPoints&, const float* voxels, Moments* one);
  /// By Catmull-Rom interpolation. The outer four voxels must be zeros, as is all beyond them.
  void (*sum_cubic)(const PosedPoints&, const float* voxels, Moments* one);
  /// Likewise, point by point. The slopes along x, then y, then z follow the values.
  void (*read_cubic)(const PosedPoints&, const float* voxels, float* values, bool with_slopes);
  /// Each point's nearest voxel, or `no_voxel`.
  void (*find_nearest)(const PosedPoints&, std::uint32_t* indices);
  /// Each point's distance from voxel 0, rounded.
  void (*find_distances)(const PosedPoints&, std::uint32_t* distances);
  void (*mix_rows)(const RowMix&);
};

extern const MapKernels avx512_map_kernels;
extern const MapKernels avx2_map_kernels;
extern const MapKernels portable_map_kernels;
extern const MapKernels portable16_map_kernels;

}  // namespace sixdock::cpu
