// Memory for vectors.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>

#include "os/os.hpp"

namespace sixdock::cpu {

/// Aligned, and not initialised: pages that are never touched cost nothing.
template <class T>
class Buffer {
 public:
  T* data() const { return memory_.get(); }

  /// Makes room for `size` values. What was there may be lost.
  T* reserve(std::size_t size) {
    if (size <= capacity_ && memory_) return data();
    memory_.reset();
    // The passes stride across whole volumes, which on small pages would thrash the TLB.
    constexpr std::size_t huge_page = std::size_t{2} << 20;
    const std::size_t alignment = size * sizeof(T) >= huge_page / 2 ? huge_page : 128;
    const std::size_t bytes = (size * sizeof(T) / alignment + 1) * alignment;
    memory_.reset(static_cast<T*>(std::aligned_alloc(alignment, bytes)));
    if (!memory_) throw std::bad_alloc();
    if (alignment == huge_page) os::prefer_huge_pages(data(), bytes);
    capacity_ = bytes / sizeof(T);
    return data();
  }

 private:
  struct Free {
    void operator()(T* memory) const { std::free(memory); }
  };
  std::unique_ptr<T, Free> memory_;
  std::size_t capacity_ = 0;
};

}  // namespace sixdock::cpu
