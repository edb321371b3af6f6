// The limits that Linux control groups, version 1 or 2, put on this process.
#pragma once

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <locale>
#include <sstream>
#include <string>
#include <vector>

namespace sixdock::cgroups {

inline constexpr double unlimited = std::numeric_limits<double>::infinity();

/// The files that say which groups a process is in, and where their folders are.
struct Process {
  std::filesystem::path groups = "/proc/self/cgroup";
  std::filesystem::path mounts = "/proc/self/mountinfo";
};

inline bool lists(const std::string& names, const std::string& name) {
  return ("," + names + ",").find("," + name + ",") != std::string::npos;
}

/// From lines of the form id:controllers:path. Version 2's line has no controllers.
inline std::filesystem::path group_of(const Process& process, const std::string& controller) {
  std::ifstream file(process.groups);
  for (std::string line; std::getline(file, line);) {
    const std::size_t first = line.find(':') + 1;
    const std::size_t second = line.find(':', first);
    if (lists(line.substr(first, second - first), controller)) return line.substr(second + 1);
  }
  return {};
}

/// The folders of the process's group and of those above it, since each one's limit holds.
inline std::vector<std::filesystem::path> folders(const Process& process,
                                                  const std::string& controller) {
  std::vector<std::filesystem::path> all;
  std::ifstream file(process.mounts);
  for (std::string line; std::getline(file, line);) {
    const bool version_2 = line.find(" - cgroup2 ") != std::string::npos;
    const bool version_1 = line.find(" - cgroup ") != std::string::npos &&
                           lists(line.substr(line.rfind(' ') + 1), controller);
    if (!version_1 && !version_2) continue;
    std::string skipped;
    std::string root;  // In a container, only the groups from this one down are mounted.
    std::string mount;
    std::istringstream(line) >> skipped >> skipped >> skipped >> root >> mount;
    all.emplace_back(mount);
    const auto group = group_of(process, version_2 ? "" : controller).lexically_relative(root);
    for (const auto& name : group) {
      if (name == "..") break;
      all.push_back(all.back() / name);
    }
  }
  return all;
}

/// The number at that place in a file, or `unlimited` for no file, "max" or -1.
inline double read_limit(const std::filesystem::path& path, int place = 0) {
  std::ifstream file(path);
  file.imbue(std::locale::classic());
  double value = 0;
  for (int i = 0; i <= place; ++i) file >> value;
  return file && value > 0 ? value : unlimited;
}

/// In cores; it need not be whole.
inline double cpu_quota(const Process& process = {}) {
  double least = unlimited;
  const auto lower_to = [&](double quota, double period) {
    if (period != unlimited) least = std::min(least, quota / period);
  };
  for (const auto& folder : folders(process, "cpu")) {
    lower_to(read_limit(folder / "cpu.max"), read_limit(folder / "cpu.max", 1));
    lower_to(read_limit(folder / "cpu.cfs_quota_us"), read_limit(folder / "cpu.cfs_period_us"));
  }
  return least;
}

/// In bytes.
inline double memory_limit(const Process& process = {}) {
  double least = unlimited;
  for (const auto& folder : folders(process, "memory")) {
    least = std::min(
        {least, read_limit(folder / "memory.max"), read_limit(folder / "memory.limit_in_bytes")});
  }
  return least;
}

}  // namespace sixdock::cgroups
