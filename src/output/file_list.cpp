#include "output/file_list.hpp"

#include <fstream>
#include <iomanip>
#include <sstream>
#include <system_error>

#include "formats/byte_source.hpp"
#include "formats/files.hpp"

namespace sixdock::output {

namespace fs = std::filesystem;

FileList read_list(const fs::path& path) {
  FileList list;
  std::ifstream file(path, std::ios::binary);
  std::string name;
  for (Listed one; file >> std::quoted(name) >> std::quoted(one.job) >> one.checksum;) {
    // A list may have come with a download, and must not lead out of its folder.
    if (name.find('/') == std::string::npos && name != "..") list[name] = one;
  }
  return list;
}

void write_list(const fs::path& path, const FileList& list, const fs::path& stage) {
  std::ostringstream text;
  for (const auto& [name, one] : list) {
    text << std::quoted(name) << ' ' << std::quoted(one.job) << ' ' << one.checksum << '\n';
  }
  detail::write_file(stage / list_name, {text.str()});
  fs::rename(stage / list_name, path);
}

bool matches(const fs::path& path, const std::string& checksum) {
  std::error_code ignored;
  if (!fs::is_regular_file(fs::symlink_status(path, ignored))) return false;
  // The size alone settles most cases, and spares reading a large file.
  if (!checksum.ends_with("/" + std::to_string(fs::file_size(path, ignored)))) return false;
  try {
    return detail::checksum(path) == checksum;
  } catch (const Error&) {
    return false;
  }
}

bool is_result(const FileList& list, const fs::path& path) {
  const auto found = list.find(path.filename().string());
  return found != list.end() && matches(path, found->second.checksum);
}

bool is_result_folder(const FileList& list, const fs::path& path) {
  std::error_code ignored;
  const auto found = list.find(path.filename().string());
  return found != list.end() && found->second.checksum == folder_mark &&
         fs::is_directory(fs::symlink_status(path, ignored));
}

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

std::set<std::string> names_in(const fs::path& folder) {
  std::set<std::string> names;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    names.insert(entry.path().filename().string());
  }
  return names;
}

}  // namespace sixdock::output
