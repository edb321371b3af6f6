// Cross-correlation in a periodic box, by whole double-precision FFTW transforms.
#pragma once

#include <complex>
#include <cstddef>
#include <memory>
#include <new>
#include <string>
#include <vector>

#include "sixdock/grid.hpp"

namespace sixdock::fftw {

/// A plan may run on other arrays than it was made for, if they are aligned alike.
template <class T>
struct AlignedAllocator {
  using value_type = T;
  static constexpr std::align_val_t alignment{64};

  T* allocate(std::size_t n) { return static_cast<T*>(::operator new(n * sizeof(T), alignment)); }
  void deallocate(T* memory, std::size_t) { ::operator delete(memory, alignment); }
  bool operator==(const AlignedAllocator&) const = default;
};

/// Real values on a periodic box, stored as in a Grid.
struct Field {
  Int3 shape;
  std::vector<double, AlignedAllocator<double>> values;

  explicit Field(const Int3& shape) : shape(shape), values(volume(shape)) {}

  /// Of a point in the box.
  std::size_t index(const Int3& t) const {
    return (static_cast<std::size_t>(t.z) * shape.y + t.y) * shape.x + t.x;
  }
  /// At any point.
  void add(const Int3& u, double value) { values[index(detail::wrap(u, shape))] += value; }
  void clear() { std::fill(values.begin(), values.end(), 0.0); }
};

using Spectrum = std::vector<std::complex<double>, AlignedAllocator<std::complex<double>>>;

/// For one box. Any number of threads may use it at once.
class Transform {
 public:
  explicit Transform(const Int3& shape);
  ~Transform();

  /// Of a field or a spectrum, at most.
  static std::size_t array_bytes(const Int3& shape) { return 8 * volume(shape + Int3{2, 0, 0}); }

  void forward(const Field& field, Spectrum& spectrum) const;
  /// It overwrites the spectrum.
  void back(Spectrum& spectrum, Field& field) const;

  /// result(t) = the sum over u of moving(u) fixed(t + u).
  void correlate(const Spectrum& moving, const Spectrum& fixed, Spectrum& scratch,
                 Field& result) const;

 private:
  struct Plans;
  std::unique_ptr<Plans> plans_;
};

/// Adds the spectrum of their correlation. An empty `sum` stands for zeros.
void add_product(const Spectrum& moving, const Spectrum& fixed, Spectrum& sum);

/// Such as "fftw-3.3.10-sse2-avx".
std::string library_version();

}  // namespace sixdock::fftw
