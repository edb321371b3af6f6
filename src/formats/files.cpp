#include "formats/files.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "formats/map_file.hpp"
#include "formats/text.hpp"

namespace sixdock::detail {
namespace {

constexpr std::size_t chunk_size = 1 << 18;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// For reading so many bytes in all.
unsigned buffer_size(double bytes) {
  return static_cast<unsigned>(std::clamp<double>(bytes, 4096, chunk_size));
}

std::string system_reason() {
  return std::generic_category().message(errno);
}

std::string_view without_byte_order_mark(std::string_view text) {
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  return text;
}

Content recognise(std::string_view head) {
  if (is_mrc_header(head)) return Content::mrc;
  if (head.find('\0') != std::string_view::npos) return Content::binary;
  bool first = true;
  for (std::string_view rest = without_byte_order_mark(head); !rest.empty();) {
    const std::size_t size = std::min(rest.find_first_of("\r\n"), rest.size());
    const std::string_view line = trim(rest.substr(0, size));
    rest.remove_prefix(std::min(size + 1, rest.size()));
    if (line.empty() || line.starts_with('#')) continue;
    if (first && upper(line).starts_with("DATA_")) return Content::mmcif;
    if (line == "ZYX" || line.ends_with("!NTITLE")) return Content::xplor;
    for (const std::string_view record : {"ATOM   ", "HETATM", "HEADER    ", "CRYST1"}) {
      if (line.starts_with(record)) return Content::pdb;
    }
    if (line.starts_with("ATOM  ") && line.size() >= 54) return Content::pdb;  // Serial 10000 up.
    first = false;
  }
  return Content::text;
}

std::string describe(Content content, std::string_view head) {
  if (content == Content::mrc) return "an MRC/CCP4 map";
  if (content == Content::xplor) return "an XPLOR map";
  if (content == Content::pdb) return "a PDB file";
  if (content == Content::mmcif) return "an mmCIF file";
  if (head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF")) {
    return "UTF-16 text (save it as UTF-8)";
  }
  if (head.starts_with("PK\3\4")) return "a workbook or zip archive (save or unpack it as text)";
  // It is MessagePack, and this is the key of its tables.
  if (content == Content::binary && head.find("\xAA"
                                              "dataBlocks") != std::string_view::npos) {
    return "BinaryCIF (download the entry as mmCIF instead)";
  }
  return content == Content::text ? "text of another kind" : "binary data of another kind";
}

}  // namespace

InputFile::InputFile(const std::filesystem::path& path) : InputFile(open_file(path)) {}

InputFile::InputFile(const FileContent& file)
    : name_(file.name), line_word_(file.line_word), source_(file) {
  if (!fill()) fail("the file is empty");
  content_ = recognise(buffer_);
}

void InputFile::expect(std::initializer_list<Content> contents, const std::string& wanted) const {
  if (std::find(contents.begin(), contents.end(), content_) != contents.end()) return;
  const bool known = content_ != Content::text && content_ != Content::binary;
  fail("expected " + wanted + ", but this is " + describe(content_, buffer_) +
       (known ? "; check the order of the arguments" : ""));
}

bool InputFile::fill() {
  allow_interruption();
  buffer_.erase(0, position_);
  position_ = 0;
  const std::size_t kept = buffer_.size();
  const unsigned wanted = buffer_size(most_bytes());
  buffer_.resize(kept + wanted);
  const std::size_t count = source_.read(&buffer_[kept], wanted);
  buffer_.resize(kept + count);
  bytes_read_ += count;
  // Coordinates pack to between a third and a tenth.
  if (refuse_bombs_ && bytes_read_ > 32 * chunk_size && source_.packing_ratio() > 100) {
    fail("it unpacks to over 100 times its size, which no real file of this kind does");
  }
  return count > 0;
}

std::string_view InputFile::read(std::size_t count) {
  while (unread().size() < count && fill()) {
  }
  const std::string_view bytes = unread().substr(0, count);
  position_ += bytes.size();
  return bytes;
}

std::optional<std::string_view> InputFile::read_line() {
  const auto is_line_end = [](char c) { return c == '\n' || c == '\r'; };
  std::size_t size = 0;
  do {
    const std::string_view rest = unread();
    size = std::find_if(rest.begin() + size, rest.end(), is_line_end) - rest.begin();
    if (size > longest_line_mb_ << 20) {
      fail(line_name(line_number_ + 1) + " is over " + std::to_string(longest_line_mb_) +
           " MB long");
    }
  } while (size + 1 >= unread().size() && fill());  // One byte more, in case of CR LF.
  const std::string_view rest = unread();
  if (rest.empty()) return std::nullopt;
  ++line_number_;
  line_was_ended_ = size < rest.size();
  position_ += std::min(rest.size(), size + (rest.substr(size).starts_with("\r\n") ? 2 : 1));
  return without_byte_order_mark(rest.substr(0, size));
}

std::size_t InputFile::finish() {
  return read(4 * chunk_size).size();
}

void InputFile::fail(const std::string& cause) const {
  throw Error(name_ + ": " + cause);
}

void InputFile::fail_in_line(const std::string& cause) const {
  throw Error(at(line_number_) + cause);
}

void write_file(const std::filesystem::path& path, std::initializer_list<std::string_view> parts) {
  const auto failure = [&] {
    const std::string reason = system_reason();
    return Error("cannot write " + path.string() + ": " + reason);
  };
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "wbe"),
                                                       std::fclose);
  if (!file) throw failure();
  for (const std::string_view part : parts) {
    if (std::fwrite(part.data(), 1, part.size(), file.get()) != part.size()) throw failure();
  }
  if (std::fclose(file.release()) != 0) throw failure();
}

}  // namespace sixdock::detail
