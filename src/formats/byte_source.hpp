// The bytes of a file, unpacked if they are gzipped.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "sixdock/file_content.hpp"

struct z_stream_s;

namespace sixdock::detail {

/// The file in pieces. If it is written to meanwhile, the next piece is an error.
FileContent open_file(const std::filesystem::path& path);

class ByteSource {
 public:
  explicit ByteSource(FileContent file);

  /// Fills the space unless the file ends first. Returns the number of bytes.
  std::size_t read(char* space, std::size_t size);
  /// The most bytes that the file can yield, going by its size on disk.
  double most_bytes() const;
  /// The bytes yielded so far for each byte of the file.
  double packing_ratio() const;

 private:
  std::string_view unread() const;
  /// Whether so many bytes are at hand, after asking for more if need be.
  bool has(std::size_t count);
  bool is_at_gzip_header();
  std::size_t copy(char* space, std::size_t size);
  std::size_t unpack(char* space, std::size_t size);

  FileContent file_;
  std::string piece_;
  std::size_t position_ = 0;  ///< In the piece, or in the bytes of a file in memory.
  std::size_t taken_ = 0;
  std::size_t yielded_ = 0;
  std::unique_ptr<z_stream_s, void (*)(z_stream_s*)> gzip_;  ///< Null for a plain file.
  bool is_unpacked_ = false;
};

/// The file's CRC-32 and size, as one word.
std::string checksum(const std::filesystem::path& path);

}  // namespace sixdock::detail
