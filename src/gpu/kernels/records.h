// What the host hands to the kernels. This is OpenCL C, CUDA C++ and host C++ at once, and no
// record has padding.
#ifndef SIXDOCK_GPU_RECORDS_H
#define SIXDOCK_GPU_RECORDS_H

// NOLINTBEGIN(modernize-use-using)
#ifdef __OPENCL_VERSION__
typedef long Long;
typedef ulong Ulong;
#else
namespace sixdock::gpu::kernels {
typedef long long Long;
typedef unsigned long long Ulong;
#endif
typedef unsigned int Uint;
typedef unsigned char Byte;

enum {
  row_lanes = 32,                  // A launch's items are rounded up to a multiple of this.
  evidence_words = row_lanes + 1,  // For each slot; see interaction.cl.
  point_bits = 40,                 // NearestPoint::fraction_bits
  shell_bits = 18,                 // Shell::fraction_bits
  most_level_bits = 15             // `space` holds numbers of restraints as 16-bit integers.
};

typedef struct {
  int x, y, z;
} Point;

/// The points from `low` up to, but without, low + shape.
typedef struct {
  Point low, shape;
} Region;

/// A rotation R, which stands also for R followed by each half turn.
typedef struct {
  Long inverse[3][3];  ///< R^T, as in NearestPoint.
  Region extent;       ///< The body rotated by R is zero outside it.
  Uint rotation;       ///< The number of R.
  Uint weight;
  Uint swapped[6];  ///< The number of R followed by each Swap that its search uses.
} Group;

/// A rotation of the cube that exchanges equal sides of a box. The turned spectrum's value at k is
/// the spectrum's at index dot(k, strides), or at dot(-k, strides) if it is `mirrored`.
typedef struct {
  Point strides;
  int mirrored;
} Swap;

/// As detail::Shell.
typedef struct {
  Long x, y, z;
  Long inner_squared, outer_squared;
} Shell;

typedef struct {
  Ulong low, high;
} WideSum;

/// As BestScore, whose score is squared, and as Peak.
typedef struct {
  float score;
  Uint rotation;
} Best;

typedef struct {
  float x, y, z;  ///< In lattice steps.
  float weight;   ///< In the unit of its channel's shares.
  int channel;
} WeightedPoint;

typedef struct {
  int voxel;
  float scale, offset;
} Place;

/// As detail::LinkEdges.
typedef struct {
  float inner, inner_slope, outer, outer_slope;
  float gain;
  int is_last;  ///< Of its link's pairs.
} LinkPair;

#ifndef __OPENCL_VERSION__
}  // namespace sixdock::gpu::kernels
#endif
// NOLINTEND(modernize-use-using)

#define SIXDOCK_KERNELS(X) \
  X(place_probe)           \
  X(check_probe)           \
  X(keep_spectra)          \
  X(place_receptor)        \
  X(place_ligand)          \
  X(multiply_ligand)       \
  X(reset_complexes)       \
  X(mark_complexes)        \
  X(judge_evidence)        \
  X(tally_complexes)       \
  X(weigh_tallies)         \
  X(place_target)          \
  X(place_model)           \
  X(multiply_model)        \
  X(keep_best)             \
  X(spread_points)         \
  X(place_channels)        \
  X(multiply_channels)     \
  X(keep_peaks)

#endif
