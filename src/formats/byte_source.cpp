#include "formats/byte_source.hpp"

#include <sys/stat.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <limits>
#include <new>
#include <system_error>
#include <utility>

#include "sixdock/error.hpp"
#include "sixdock/gzip.hpp"

namespace sixdock::detail {
namespace {

[[noreturn]] void fail_to_read(const std::string& name) {
  const std::string reason = std::generic_category().message(errno);
  throw Error("cannot read " + name + ": " + reason);
}

void end_inflating(z_stream* stream) {
  inflateEnd(stream);
  delete stream;
}

}  // namespace

FileContent open_file(const std::filesystem::path& path) {
  const std::string name = path.string();
  std::FILE* const opened = std::fopen(path.c_str(), "rbe");
  if (opened == nullptr) fail_to_read(name);
  const std::shared_ptr<std::FILE> file(opened, std::fclose);
  const auto status = [file, name] {
    struct stat now {};
    if (fstat(fileno(file.get()), &now) != 0) fail_to_read(name);
    return now;
  };
  const struct stat first = status();
  if (S_ISDIR(first.st_mode)) throw Error(name + ": this is a folder, not a file");
  const auto size =
      S_ISREG(first.st_mode) ? std::optional<std::size_t>(first.st_size) : std::nullopt;
  const auto next_piece = [=] {
    constexpr std::size_t most = 1 << 18;
    std::string piece(std::clamp<std::size_t>(size.value_or(most), 4096, most), '\0');
    piece.resize(std::fread(piece.data(), 1, piece.size(), file.get()));
    if (std::ferror(file.get()) != 0) fail_to_read(name);
    const struct stat now = status();
    if (size && (now.st_size != first.st_size || now.st_mtime != first.st_mtime)) {
      throw Error(name + " changed while it was being read; try again when it is whole");
    }
    return piece;
  };
  return {name, next_piece, size};
}

ByteSource::ByteSource(FileContent file) : file_(std::move(file)), gzip_(nullptr, end_inflating) {
  if (!file_.next_piece) file_.size = file_.bytes.size();
  if (!is_at_gzip_header()) return;
  gzip_.reset(new z_stream{});
  constexpr int gzip_only = 16 + MAX_WBITS;
  if (inflateInit2(gzip_.get(), gzip_only) != Z_OK) throw std::bad_alloc();
}

std::size_t ByteSource::read(char* space, std::size_t size) {
  std::size_t filled = 0;
  while (filled < size && (gzip_ ? !is_unpacked_ : has(1))) {
    filled += gzip_ ? unpack(space + filled, size - filled) : copy(space + filled, size - filled);
  }
  yielded_ += filled;
  return filled;
}

double ByteSource::most_bytes() const {
  constexpr double best_deflate_ratio = 1032;
  if (!file_.size) return std::numeric_limits<double>::infinity();
  return static_cast<double>(*file_.size) * (gzip_ ? best_deflate_ratio : 1);
}

double ByteSource::packing_ratio() const {
  return gzip_ ? static_cast<double>(yielded_) / static_cast<double>(taken_ + 1) : 1;
}

std::string_view ByteSource::unread() const {
  return (file_.next_piece ? std::string_view(piece_) : file_.bytes).substr(position_);
}

bool ByteSource::has(std::size_t count) {
  while (unread().size() < count && file_.next_piece) {
    std::string next = file_.next_piece();
    if (next.empty()) break;
    next.insert(0, unread());
    piece_ = std::move(next);
    position_ = 0;
  }
  return unread().size() >= count;
}

bool ByteSource::is_at_gzip_header() {
  return has(2) && unread().starts_with("\x1F\x8B");
}

std::size_t ByteSource::copy(char* space, std::size_t size) {
  const std::size_t count = unread().copy(space, size);
  position_ += count;
  return count;
}

std::size_t ByteSource::unpack(char* space, std::size_t size) {
  const auto fail = [&](const std::string& state) {
    throw Error(file_.name + ": the gzipped file is " + state + "; copy or download it again");
  };
  constexpr std::size_t most = std::numeric_limits<uInt>::max();
  has(1);
  const std::string_view packed = unread().substr(0, most);
  size = std::min(size, most);
  gzip_->next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data()));
  gzip_->avail_in = static_cast<uInt>(packed.size());
  gzip_->next_out = reinterpret_cast<Bytef*>(space);
  gzip_->avail_out = static_cast<uInt>(size);
  const int status = inflate(gzip_.get(), Z_NO_FLUSH);
  if (status == Z_BUF_ERROR) fail("cut off");
  if (status != Z_OK && status != Z_STREAM_END) fail("damaged");
  position_ += packed.size() - gzip_->avail_in;
  taken_ += packed.size() - gzip_->avail_in;
  const std::size_t count = size - gzip_->avail_out;
  if (status == Z_STREAM_END) {
    // Another gzipped part may follow, as bgzip writes them. gzip itself ignores anything else.
    is_unpacked_ = !is_at_gzip_header();
    inflateReset(gzip_.get());
  }
  return count;
}

std::string checksum(const std::filesystem::path& path) {
  const FileContent file = open_file(path);
  uLong crc = 0;
  std::size_t size = 0;
  for (std::string piece; !(piece = file.next_piece()).empty(); size += piece.size()) {
    crc = crc32(crc, reinterpret_cast<const Bytef*>(piece.data()), static_cast<uInt>(piece.size()));
  }
  return std::to_string(crc) + "/" + std::to_string(size);
}

}  // namespace sixdock::detail

std::string sixdock::unpacked(const FileContent& file, std::size_t most) {
  detail::ByteSource source(file);
  std::string bytes, piece(1 << 20, '\0');
  while (const auto count =
             source.read(piece.data(), std::min(piece.size(), most - bytes.size()))) {
    bytes.append(piece, 0, count);
  }
  return bytes;
}
