#include "fftw/transform.hpp"

#include <fftw3.h>

#include <mutex>

#include "plugin_errors.hpp"

namespace sixdock::fftw {
namespace {

std::mutex planner;  // Of FFTW's functions, only those that run a plan are thread-safe.

std::size_t spectrum_size(const Int3& shape) {
  return volume({shape.x / 2 + 1, shape.y, shape.z});
}

fftw_complex* as_fftw(Spectrum& spectrum) {
  return reinterpret_cast<fftw_complex*>(spectrum.data());
}

}  // namespace

struct Transform::Plans {
  fftw_plan forward = nullptr;
  fftw_plan inverse = nullptr;

  ~Plans() {
    const std::scoped_lock lock(planner);
    fftw_destroy_plan(forward);
    fftw_destroy_plan(inverse);
  }
};

Transform::Transform(const Int3& shape) : plans_(std::make_unique<Plans>()) {
  Field field(shape);
  Spectrum spectrum(spectrum_size(shape));
  const std::scoped_lock lock(planner);
  // Measured plans differ from run to run, and their rounding with them.
  plans_->forward = fftw_plan_dft_r2c_3d(shape.z, shape.y, shape.x, field.values.data(),
                                         as_fftw(spectrum), FFTW_ESTIMATE | FFTW_PRESERVE_INPUT);
  plans_->inverse = fftw_plan_dft_c2r_3d(shape.z, shape.y, shape.x, as_fftw(spectrum),
                                         field.values.data(), FFTW_ESTIMATE);
  if (plans_->forward == nullptr || plans_->inverse == nullptr) {
    plugin::fail("FFTW could not plan the transforms; use " + option("backend=\"cpu\""));
  }
}

Transform::~Transform() = default;

void Transform::forward(const Field& field, Spectrum& spectrum) const {
  spectrum.resize(spectrum_size(field.shape));
  fftw_execute_dft_r2c(plans_->forward, const_cast<double*>(field.values.data()),
                       as_fftw(spectrum));
}

void Transform::back(Spectrum& spectrum, Field& field) const {
  const double scale = 1 / static_cast<double>(field.values.size());
  for (std::complex<double>& value : spectrum) value *= scale;
  fftw_execute_dft_c2r(plans_->inverse, as_fftw(spectrum), field.values.data());
}

void Transform::correlate(const Spectrum& moving, const Spectrum& fixed, Spectrum& scratch,
                          Field& result) const {
  scratch.clear();
  add_product(moving, fixed, scratch);
  back(scratch, result);
}

void add_product(const Spectrum& moving, const Spectrum& fixed, Spectrum& sum) {
  sum.resize(moving.size());
  for (std::size_t i = 0; i < moving.size(); ++i) {
    // conj(a) b, spelled out: std::complex's product is slowed by its care for infinities.
    const std::complex<double>& a = moving[i];
    const std::complex<double>& b = fixed[i];
    sum[i] += std::complex<double>{a.real() * b.real() + a.imag() * b.imag(),
                                   a.real() * b.imag() - a.imag() * b.real()};
  }
}

std::string library_version() {
  return fftw_version;
}

}  // namespace sixdock::fftw
