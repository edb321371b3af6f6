// One writer at a time in a folder, among threads, processes and the nodes that share it.
#pragma once

#include <filesystem>

#include "sixdock/error.hpp"

namespace sixdock::output {

/// A lock on a hidden file, which exists only while it is held. The system lifts it if the process
/// is killed. A forked child has no part in it.
class FolderLock {
 public:
  /// Waits for its turn.
  FolderLock(const std::filesystem::path& folder, const Log& log);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock() { release(); }

  /// Some file systems are mounted without locks.
  bool is_held() const { return file_ >= 0; }
  void release() noexcept;

 private:
  bool wait(const Log& log) const;
  bool is_current() const;
  void close() noexcept;

  std::filesystem::path path_;
  int file_ = -1;
};

}  // namespace sixdock::output
