// Moving a whole set of files from its stage into the folder, in steps that can be taken again.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "output/file_list.hpp"

namespace sixdock::output {

struct Plan {
  FileList arriving;
  std::set<std::string> inputs;    ///< The names of the inputs that lie in the folder.
  std::set<std::string> outdated;  ///< Earlier results that nothing replaces.
};

/// From then on, the move is finished even if the process is killed.
void write_plan(const std::filesystem::path& stage, const Plan& plan);
bool has_plan(const std::filesystem::path& stage);

/// PREFIX + NAME, or else PREFIX + 2_NAME and so on: the first that neither folder nor stage has.
std::filesystem::path free_name(const std::filesystem::path& path, const std::string& prefix,
                                const std::filesystem::path& stage);

struct Renamed {
  std::vector<std::string> inputs;  ///< Each as "FROM is now TO".
  std::vector<std::string> others;  ///< Likewise.
  std::vector<std::string> outdated;
};

/// Takes the steps of the stage's plan that are still open. The folder must be locked.
Renamed carry_out(const std::filesystem::path& stage);

}  // namespace sixdock::output
