// Built once for each instruction set, with its own flags, namespace and table name.
#include "cpu/kernels/kernels.hpp"

#include "cpu/kernels/rows.hpp"
#include "cpu/kernels/stages.hpp"

namespace sixdock::cpu {
namespace SIXDOCK_INSTRUCTION_SET {

template <int radix>
constexpr RadixKernels radix_kernels() {
  return {{early_stage<radix, false, false>, early_stage<radix, false, true>},
          {early_stage<radix, true, false>, early_stage<radix, true, true>},
          {last_stage<radix, false>, last_stage<radix, true>}};
}

template <int... below_radix>
constexpr Kernels all_kernels(std::integer_sequence<int, below_radix...> /*radices*/) {
  return {lanes,
          {{}, radix_kernels<below_radix + 1>()...},
          {{}, {}, {last_stage<extra_radix, false>, last_stage<extra_radix, true>}},
          transpose,
          count,
          score,
          sum_products,
          gain_links,
          keep_peaks};
}

}  // namespace SIXDOCK_INSTRUCTION_SET

constinit const Kernels SIXDOCK_KERNELS =
    SIXDOCK_INSTRUCTION_SET::all_kernels(std::make_integer_sequence<int, largest_radix>{});

}  // namespace sixdock::cpu
