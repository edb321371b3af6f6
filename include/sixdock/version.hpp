// The version, stated once: the build reads it from this file.
#pragma once

namespace sixdock {

inline constexpr const char* version = "0.2.0";

}  // namespace sixdock
