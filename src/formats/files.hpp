// Reading and writing files, with errors that name the file and the cause.
#pragma once

#include <cstddef>
#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "formats/byte_source.hpp"
#include "sixdock/error.hpp"
#include "sixdock/file_content.hpp"

namespace sixdock::detail {

/// What a file looks like, from its first bytes.
enum class Content { mrc, xplor, pdb, mmcif, text, binary };

/// A file, gzipped or not. It is read once from the start, so a pipe will do.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);
  explicit InputFile(const FileContent& file);

  const std::string& name() const { return name_; }
  /// Such as "line 3".
  std::string line_name(std::size_t line) const { return line_word_ + " " + std::to_string(line); }
  /// Such as "links.txt, line 3: ", to begin a message.
  std::string at(std::size_t line) const { return name_ + ", " + line_name(line) + ": "; }
  Content content() const { return content_; }
  /// Refuses any other content, saying what the file is and that it should be `wanted`.
  void expect(std::initializer_list<Content> contents, const std::string& wanted) const;
  /// The most bytes that the file can yield, going by its size on disk.
  double most_bytes() const { return source_.most_bytes(); }
  /// Refuses to unpack more text than any real file of this size on disk holds.
  void refuse_gzip_bombs() { refuse_bombs_ = true; }
  void allow_long_lines() { longest_line_mb_ = 100; }

  /// The next `count` bytes, or fewer at the end. The view lasts until the next read.
  std::string_view read(std::size_t count);
  /// The next line, without its end or a BOM. The view lasts until the next read.
  std::optional<std::string_view> read_line();
  std::size_t line_number() const { return line_number_; }
  /// False if the file stopped within the line last read.
  bool line_was_ended() const { return line_was_ended_; }
  /// Reads on to the end, if it is near, where gzip keeps its checksum. Returns the bytes passed.
  std::size_t finish();

  /// "NAME: cause"
  [[noreturn]] void fail(const std::string& cause) const;
  /// "NAME, line N: cause", for the line last read.
  [[noreturn]] void fail_in_line(const std::string& cause) const;

 private:
  std::string_view unread() const { return std::string_view(buffer_).substr(position_); }
  bool fill();

  std::string name_;
  std::string line_word_;
  ByteSource source_;
  Content content_ = Content::binary;
  std::string buffer_;
  std::size_t position_ = 0;
  std::size_t bytes_read_ = 0;
  std::size_t line_number_ = 0;
  bool line_was_ended_ = true;
  bool refuse_bombs_ = false;
  std::size_t longest_line_mb_ = 1;
};

/// Writes the parts, one after another, straight to the path.
void write_file(const std::filesystem::path& path, std::initializer_list<std::string_view> parts);

}  // namespace sixdock::detail
