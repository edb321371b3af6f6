// The list of the results in a folder, by which they are told from all other files.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

namespace sixdock::output {

struct Listed {
  std::string job;
  std::string checksum;
};

/// By name. As a file it has a line for each, and nothing of when or where they were written.
using FileList = std::map<std::string, Listed>;

inline constexpr const char* list_name = ".sixdock.files";

/// What a folder of results has for a checksum. Its own list has those of its files.
inline constexpr const char* folder_mark = "folder";

/// What can't be read counts as not listed, which is the safe side.
FileList read_list(const std::filesystem::path& path);

/// Puts the list at `path` in one step, by way of a draft in the folder `stage`.
void write_list(const std::filesystem::path& path, const FileList& list,
                const std::filesystem::path& stage);

/// Whether it is a plain file with that checksum.
bool matches(const std::filesystem::path& path, const std::string& checksum);

/// Whether the file is listed, and is still as it was written.
bool is_result(const FileList& list, const std::filesystem::path& path);

/// Whether it is a listed folder, and no link to one.
bool is_result_folder(const FileList& list, const std::filesystem::path& path);

/// Whether anything has that name, be it a broken link.
bool is_there(const std::filesystem::path& path);

/// None if the folder can be written but not read.
std::set<std::string> names_in(const std::filesystem::path& folder);

}  // namespace sixdock::output
