// The one writer of results: a run's files arrive in their folder together, and cost no other file.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <set>
#include <string>
#include <string_view>

#include "sixdock/error.hpp"

namespace sixdock {

/// A set of files on its way into a folder, which stays locked meanwhile.
///
/// The folder keeps a hidden list of what was written to it, with checksums. Only a file that is
/// listed and unchanged is ever replaced. Any other whose name is needed becomes kept_NAME, or
/// input_NAME if it is an input. If the process is killed, the next writer in that folder finishes
/// the move, or removes the files if they were not all whole.
///
/// A set may hold folders, each written into its stage as a set of its own. The same rules apply
/// inside them, and a folder that an earlier run of the job wrote, and this one does not, becomes
/// old_NAME.
class ResultFiles {
 public:
  /// Makes the folder if need be, and waits for any other writer there. The list notes the `job`,
  /// such as "screen", with each file.
  ResultFiles(const std::filesystem::path& directory, std::string job, Log log = {});
  ResultFiles(const ResultFiles&) = delete;
  ResultFiles& operator=(const ResultFiles&) = delete;
  ~ResultFiles();

  /// A hidden folder inside the directory. Every file that is written there is one of the set.
  const std::filesystem::path& stage() const;
  void add_text(const std::string& name, std::string_view text) const;
  /// The message, with each file of the stage called by the path that it is meant to get.
  std::string with_final_paths(std::string message) const;

  /// No result replaces this file, even if it is an earlier result.
  void protect(const std::filesystem::path& input);
  /// Where that input will be after commit(), given the files that have been added.
  std::filesystem::path place_of(const std::filesystem::path& input) const;

  /// Earlier results whose names pass the test would be taken for this run's. Those that are not
  /// replaced become old_NAME.
  void outdate(std::function<bool(const std::string&)> test);

  /// Moves the files into place. At no moment do they lie beside those that they replace.
  void commit();
  /// Drops what is not committed, and unlocks the folder. Another thread may still be adding files.
  void close() noexcept;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Has `add` fill a set, and commits it. If it fails, the folder stays as it was.
void write_together(const std::filesystem::path& directory, std::string job,
                    const std::function<void(ResultFiles&)>& add, const Log& log = {});

/// The names of the files in a folder that this job wrote, and that have not been changed since.
std::set<std::string> files_written_by(const std::filesystem::path& directory,
                                       const std::string& job);

}  // namespace sixdock
