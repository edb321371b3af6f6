// How a plug-in throws an Error. libc++ takes a plug-in's copy of a class for another class, so an
// Error made there would pass every `catch (const Error&)`. The library makes it instead.
#pragma once

#include <cstdlib>
#include <string>

#include "sixdock/error.hpp"

namespace sixdock::plugin {

using Thrower = void (*)(Error::Kind, const std::string&);

/// Each binary has its own. The library gives a plug-in the library's when it opens it.
inline Thrower thrower = [](Error::Kind kind, const std::string& message) {
  throw Error(kind, message);
};

[[noreturn]] inline void fail(const std::string& message, Error::Kind kind = Error::Kind::device) {
  thrower(kind, message);
  std::abort();  // Not reached, but the compiler cannot know that of a pointer.
}

}  // namespace sixdock::plugin

extern "C" [[gnu::visibility("default"), gnu::used]] inline void sixdock_set_up_errors_v1(
    sixdock::plugin::Thrower thrower, bool names_options_by_flag) {
  sixdock::names_options_by_flag = names_options_by_flag;
  sixdock::plugin::thrower = thrower;
}
