// Fourier transforms of a batch of boxes, checked before they are trusted.
//
// Forward transforms serve both ways: fixed bodies are kept mirrored, and the forward transform of
// a mirrored body's spectrum times a moving body's is their correlation.
#pragma once

#include <cmath>
#include <complex>
#include <numbers>
#include <string>
#include <vector>

#include "gpu/launch.hpp"

namespace sixdock::gpu {

/// All its boxes are transformed however few are in use, so a rotation rounds alike whatever it is
/// batched with.
class BatchTransform {
 public:
  /// `boxes` is the buffer that it works on. It must outlive this, and is overwritten.
  BatchTransform(Queue& queue, const Int3& box, int count, const BufferPointer& boxes)
      : queue_(queue), box_(box), count_(count), boxes_(boxes) {
    if (count * volume(box) >= 2 * most_points) {
      throw Error(Error::Kind::memory, "a transform takes fewer than 2^31 points at once");
    }
    std::vector<int> lengths{box.z, box.y, box.x};
    std::erase(lengths, 1);
    if (lengths.empty()) return;
    transform_ = queue.plan(lengths, count);
    if (!transform_->is_checked) check();
    transform_->is_checked = true;
  }

  void run() {
    if (transform_) transform_->run(*boxes_);
  }

  /// Transforms the mirrored fixed bodies in the first boxes, and gives their spectra a buffer.
  BufferPointer spectra(int bodies) {
    run();
    const auto points = static_cast<int>(volume(box_));
    BufferPointer kept = allocate<Complex>(queue_, bodies * volume(box_));
    launch(queue_, Kernel::keep_spectra, points, bodies, kept, boxes_, points, 1.0F / points);
    return kept;
  }

 private:
  /// A signal with no zero in it for each axis, and their transforms by the direct sum.
  struct Probe {
    std::vector<Complex> signals;
    std::vector<Complex> spectra;

    void add_axis(int length) {
      for (int i = 0; i < length; ++i) {
        signals.emplace_back(std::polar(1 / std::sqrt(length), 0.7 * i * i + i));
      }
      const auto signal = std::span(signals).last(length);
      for (int k = 0; k < length; ++k) {
        std::complex<double> sum;
        const std::complex<double> step = std::polar(1.0, -2 * std::numbers::pi * k / length);
        for (int i = length; i-- > 0;) sum = sum * step + std::complex<double>(signal[i]);
        spectra.emplace_back(sum);
      }
    }
  };

  /// FFT libraries and drivers have been wrong for some sizes only, and for some lines only. So
  /// each plan must first transform boxes that are full.
  void check() {
    Probe probe;
    for (int a = 0; a < 3; ++a) probe.add_axis(box_[a]);
    const BufferPointer signals = upload(queue_, probe.signals);
    const BufferPointer spectra = upload(queue_, probe.spectra);
    const BufferPointer wrong = upload(queue_, std::vector<kernels::Uint>{0});
    launch(queue_, Kernel::place_probe, row_items(box_), count_, boxes_, to_point(box_), signals);
    run();
    launch(queue_, Kernel::check_probe, row_items(box_), count_, wrong, boxes_, to_point(box_),
           spectra);
    if (download<kernels::Uint>(queue_, *wrong, 1).front() == 0) return;
    throw Error(Error::Kind::device, "its Fourier transform of " + std::to_string(box_.x) + " x " +
                                         std::to_string(box_.y) + " x " + std::to_string(box_.z) +
                                         " points is wrong; use another device or " +
                                         option("backend=\"cpu\""));
  }

  Queue& queue_;
  Int3 box_;
  int count_;
  const BufferPointer& boxes_;
  std::unique_ptr<Transform> transform_;
};

}  // namespace sixdock::gpu
