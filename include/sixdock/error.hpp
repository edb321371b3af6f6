// The exceptions that the library throws, and how it tells a user of lesser things.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace sixdock {

/// Something the user can put right. The message names the cause and, where it can, the remedy.
struct Error : std::runtime_error {
  /// What is at fault, for a program that can try again in another way.
  enum class Kind {
    input,   ///< A file, an argument or an option. The same call would fail anywhere.
    memory,  ///< The job does not fit in the memory of this machine or of its device.
    device,  ///< A back end is missing, or it or its device has failed.
  };

  using std::runtime_error::runtime_error;
  Error(Kind kind, const std::string& message) : std::runtime_error(message), kind(kind) {}

  Kind kind = Kind::input;
};

/// A search was stopped on request.
struct Cancelled : std::runtime_error {
  Cancelled() : std::runtime_error("the search was cancelled") {}
};

/// Whether messages name options as a command's user types them. Set once, before any job.
inline bool names_options_by_flag = false;

/// How a message names an option: by its keyword, or in a command by its flag. Most flags follow
/// from the keyword: `max_fdr` is --max-fdr, `sets=True` --sets, and `backend="cpu"` --backend cpu.
inline std::string option(std::string_view keyword, std::string_view flag = "") {
  if (!names_options_by_flag) return std::string(keyword);
  if (!flag.empty()) return std::string(flag);
  if (keyword.ends_with("=True")) keyword = keyword.substr(0, keyword.find('='));
  std::string made = "--";
  for (const char letter : keyword) {
    if (letter == '_')
      made += '-';
    else if (letter == '=')
      made += ' ';
    else if (letter != '"')
      made += letter;
  }
  return made;
}

enum class Severity { info, warning };

/// Takes one line about what was assumed, left out or looks wrong. May be empty.
using Log = std::function<void(Severity, const std::string&)>;

namespace detail {

inline void inform(const Log& log, const std::string& line) {
  if (log) log(Severity::info, line);
}

inline void warn(const Log& log, const std::string& line) {
  if (log) log(Severity::warning, line);
}

}  // namespace detail
}  // namespace sixdock
