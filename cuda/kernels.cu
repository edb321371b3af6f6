#include "gpu/kernels/language.h"
#include "gpu/kernels/records.h"
#include "kernels.hpp"

namespace sixdock::gpu::kernels {
#include "gpu/kernels/correlation.cl"
#include "gpu/kernels/density.cl"
#include "gpu/kernels/interaction.cl"
#include "gpu/kernels/scored.cl"
}  // namespace sixdock::gpu::kernels

const void* sixdock::cuda::kernel_address(std::size_t kernel) {
#define SIXDOCK_ADDRESS(name) reinterpret_cast<const void*>(&gpu::kernels::name),
  static const void* const addresses[] = {SIXDOCK_KERNELS(SIXDOCK_ADDRESS)};
  return addresses[kernel];
}
