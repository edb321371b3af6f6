#include "output/folder_lock.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <mutex>
#include <set>

#include "os/os.hpp"

namespace sixdock::output {
namespace {

/// A lock lasts while any copy of its descriptor does, so a forked child closes all its copies.
/// Else a child that outlived a killed parent would keep the folder locked.
struct LockFiles {
  std::mutex mutex;
  std::set<int*> descriptors;
};

// Never destroyed, since a thread may still be writing when the program ends.
LockFiles& lock_files = *new LockFiles;  // NOLINT(cert-err58-cpp)

void close_in_child() {
  for (int* const descriptor : lock_files.descriptors) {
    ::close(*descriptor);
    *descriptor = -1;
  }
  lock_files.descriptors.clear();
  lock_files.mutex.unlock();
}

[[maybe_unused]] const int fork_handlers = pthread_atfork(
    [] { lock_files.mutex.lock(); }, [] { lock_files.mutex.unlock(); }, close_in_child);

}  // namespace

FolderLock::FolderLock(const std::filesystem::path& folder, const Log& log)
    : path_(folder / ".sixdock.lock") {
  try {
    do {
      close();
      std::unique_lock guard(lock_files.mutex);
      file_ = open(path_.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
      if (file_ < 0) return;
      lock_files.descriptors.insert(&file_);
      guard.unlock();
      fchmod(file_, 0666);  // Whoever may write to the folder must be able to wait for it.
      if (!wait(log)) release();
    } while (is_held() && !is_current());
  } catch (...) {
    close();
    throw;
  }
}

bool FolderLock::wait(const Log& log) const {
  for (bool waits = false; !os::lock_file(file_, waits); waits = true) {
    if (errno != EAGAIN && errno != EACCES && errno != EINTR) return errno == ESTALE;
    // After a signal too, which gives the log's owner the chance to throw.
    detail::inform(log, "Waiting for another run that writes to " + path_.parent_path().string());
  }
  return true;
}

/// The holder before us removes its file, and a lock on that one would keep nobody out.
bool FolderLock::is_current() const {
  struct stat held {};
  struct stat named {};
  return fstat(file_, &held) == 0 && lstat(path_.c_str(), &named) == 0 &&
         held.st_ino == named.st_ino;
}

void FolderLock::release() noexcept {
  if (is_held()) unlink(path_.c_str());
  close();
}

void FolderLock::close() noexcept {
  const std::lock_guard guard(lock_files.mutex);
  if (is_held()) ::close(file_);
  lock_files.descriptors.erase(&file_);
  file_ = -1;
}

}  // namespace sixdock::output
