// Correlating batches of bodies with fixed targets in one periodic box.
#pragma once

#include <array>
#include <cmath>
#include <complex>
#include <numbers>
#include <string>
#include <type_traits>
#include <vector>

#include "gpu/device.hpp"
#include "sixdock/grid.hpp"

namespace sixdock::gpu {

using Complex = std::complex<float>;
using BufferPointer = std::unique_ptr<Buffer>;

/// Kernels index a box or a grid with an int, and so may a transform its whole batch.
inline constexpr std::size_t most_points = std::size_t{1} << 30;

inline kernels::Point to_point(const Int3& t) {
  return {t.x, t.y, t.z};
}

template <class T>
kernels::Region region_of(const detail::Patch<T>& patch) {
  return {to_point(patch.low), to_point(patch.grid.shape)};
}

/// The items of a kernel that works row by row.
inline std::size_t row_items(const Int3& box) {
  return volume({kernels::row_lanes, box.y, box.z});
}

template <class T>
BufferPointer allocate(Queue& queue, std::size_t count) {
  return queue.allocate(std::max<std::size_t>(count, 1) * sizeof(T));
}

template <class T>
BufferPointer upload(Queue& queue, const std::vector<T>& values) {
  BufferPointer buffer = allocate<T>(queue, values.size());
  if (!values.empty()) queue.write(*buffer, 0, std::as_bytes(std::span(values)));
  return buffer;
}

template <class T>
void send(Queue& queue, Buffer& to, const std::vector<T>& values) {
  if (!values.empty()) queue.send(to, std::as_bytes(std::span(values)));
}

template <class T>
std::vector<T> download(Queue& queue, const Buffer& from, std::size_t count,
                        std::size_t first = 0) {
  std::vector<T> values(count);
  if (count > 0) queue.read(from, first * sizeof(T), std::as_writable_bytes(std::span(values)));
  return values;
}

inline Bytes as_argument(const BufferPointer& buffer) {
  return buffer->argument();
}

template <class T>
Bytes as_argument(const T& value) {
  static_assert(std::is_same_v<T, int> || std::is_same_v<T, float> ||
                std::is_same_v<T, kernels::Point> || std::is_same_v<T, kernels::Region>);
  return std::as_bytes(std::span(&value, 1));
}

template <class... Arguments>
void launch(Queue& queue, Kernel kernel, std::size_t items, int layers,
            const Arguments&... arguments) {
  if (items > 0) queue.launch(kernel, items, layers, std::array{as_argument(arguments)...});
}

/// One forward plan does it all: targets are kept mirrored, and the forward transform of a
/// mirrored target's spectrum times a body's is their correlation. The whole batch is transformed
/// however few slots are in use, so a rotation rounds alike whatever it is batched with.
class Correlator {
 public:
  /// `scratch` holds a batch of boxes, and is overwritten.
  Correlator(Queue& queue, const Int3& box, int slots, const BufferPointer& scratch)
      : queue_(queue), box_(box), slots_(slots) {
    std::vector<int> lengths{box.z, box.y, box.x};
    std::erase(lengths, 1);
    if (!lengths.empty()) transform_ = queue.plan(lengths, slots);
    check_transform(scratch);
  }

  const Int3& box() const { return box_; }
  int slots() const { return slots_; }

  void transform(const BufferPointer& boxes) {
    if (transform_) transform_->run(*boxes);
  }

  /// Readies the target that is value(s) for 0 <= s < shape, and zero in the rest of the box.
  template <class Value>
  BufferPointer target(const Int3& shape, Value value, const BufferPointer& scratch) {
    Grid<Complex> mirrored(box_);
    detail::for_each_point(shape,
                           [&](const Int3& s) { mirrored[detail::wrap(-s, box_)] = value(s); });
    queue_.write(*scratch, 0, std::as_bytes(std::span(mirrored.values)));
    transform(scratch);
    const auto count = static_cast<int>(volume(box_));
    BufferPointer spectrum = allocate<Complex>(queue_, count);
    launch(queue_, Kernel::keep_spectrum, count, 1, spectrum, scratch, count, 1.0F / count);
    return spectrum;
  }

  /// Puts sum over u of body(u) target(t + u) at each t of `sums`, for the bodies whose spectra are
  /// in the first `used` slots, after half turn `turn`. `product` is multiply or multiply_pair.
  void correlate(Kernel product, const BufferPointer& sums, const BufferPointer& target,
                 const BufferPointer& spectra, int used, int turn) {
    launch(queue_, product, row_items(box_), used, sums, target, spectra, to_point(box_), turn);
    transform(sums);
  }

 private:
  /// A signal along one axis with no zero in it, and its transform by the direct sum.
  struct Probe {
    std::vector<Complex> signal;
    std::vector<Complex> spectrum;

    explicit Probe(int length) : spectrum(length) {
      for (int i = 0; i < length; ++i) {
        signal.emplace_back(std::polar(1 / std::sqrt(length), 0.7 * i * i + i));
      }
      for (int k = 0; k < length; ++k) {
        std::complex<double> sum;
        const std::complex<double> step = std::polar(1.0, -2 * std::numbers::pi * k / length);
        for (int i = length; i-- > 0;) sum = sum * step + std::complex<double>(signal[i]);
        spectrum[k] = Complex(sum);
      }
    }
  };

  /// FFT libraries and drivers have been wrong for some sizes only, and for some lines only. So
  /// each plan must first transform a last box that is full: a product of one signal for each axis.
  void check_transform(const BufferPointer& scratch) {
    const Probe x(box_.x);
    const Probe y(box_.y);
    const Probe z(box_.z);
    Grid<Complex> last(box_);
    detail::for_each_point(
        box_, [&](const Int3& t) { last[t] = x.signal[t.x] * y.signal[t.y] * z.signal[t.z]; });
    const std::size_t start = (slots_ - 1) * volume(box_) * sizeof(Complex);
    queue_.clear(*scratch);
    queue_.write(*scratch, start, std::as_bytes(std::span(last.values)));
    transform(scratch);
    queue_.read(*scratch, start, std::as_writable_bytes(std::span(last.values)));
    detail::for_each_point(box_, [&](const Int3& k) {
      if (std::norm(last[k] - x.spectrum[k.x] * y.spectrum[k.y] * z.spectrum[k.z]) < 1e-8) return;
      throw Error(Error::Kind::device, "the device's Fourier transform of " +
                                           std::to_string(box_.x) + " x " + std::to_string(box_.y) +
                                           " x " + std::to_string(box_.z) +
                                           " points is wrong; use another device or --backend cpu");
    });
  }

  Queue& queue_;
  Int3 box_;
  int slots_;
  std::unique_ptr<Transform> transform_;
};

}  // namespace sixdock::gpu
