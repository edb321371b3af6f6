// A file's bytes for the readers, from memory or from a caller that reads the file itself.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace sixdock {

/// The bytes may be gzipped.
struct FileContent {
  /// The bytes are not copied, and must last until they have been read.
  explicit FileContent(std::string name, std::string_view bytes)
      : name(std::move(name)), bytes(bytes) {}

  /// A file that comes in pieces, so that the caller can hash the very bytes that are used without
  /// holding them all. A reader need not ask for the last ones.
  FileContent(std::string name, std::function<std::string()> next_piece,
              std::optional<std::size_t> size)
      : name(std::move(name)), next_piece(std::move(next_piece)), size(size) {}

  std::string name;  ///< For messages.
  std::string_view bytes;
  std::string line_word = "line";           ///< What messages call its lines, such as "row".
  std::function<std::string()> next_piece;  ///< Gives an empty one at the end.
  std::optional<std::size_t> size;          ///< Of all the pieces, if it is known.
};

}  // namespace sixdock
