// Four floats in one register.
#pragma once

#include "sixdock/geometry.hpp"

namespace sixdock::rigid {

using Float4 = float __attribute__((vector_size(16)));

/// With a fourth part of 0.
inline Float4 packed(const Vec3& v) {
  return Float4{static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z), 0};
}

}  // namespace sixdock::rigid
