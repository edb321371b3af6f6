// A stream of unsigned numbers in LEB128: seven bits a byte, the lowest first. It has no byte
// order, and small numbers are short.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sixdock/error.hpp"

namespace sixdock::detail {

__extension__ using Widest = unsigned __int128;

class NumberWriter {
 public:
  void put(Widest number) {
    for (; number >= 0x80; number >>= 7) bytes_.push_back(static_cast<char>(number | 0x80));
    bytes_.push_back(static_cast<char>(number));
  }

  template <class T>
  void put_list(const std::vector<T>& values) {
    put(values.size());
    for (const T value : values) put(value);
  }

  /// The length, then each run of equal values as the value and the run's length.
  template <class T>
  void put_array(const std::vector<T>& values) {
    put(values.size());
    for (auto run = values.begin(); run != values.end();) {
      const auto end = std::find_if(run, values.end(), [&](T other) { return other != *run; });
      put(*run);
      put(end - run);
      run = end;
    }
  }

  std::string finish() { return std::move(bytes_); }

 private:
  std::string bytes_;
};

/// Every number is read against a limit, so that none can become a bad index or a huge allocation.
class NumberReader {
 public:
  explicit NumberReader(std::string_view bytes) : rest_(bytes) {}

  static void require(bool condition, const char* what) {
    if (!condition)
      throw Error(std::string("the partial result does not fit this search: ") + what);
  }

  template <class T>
  T at_most(T most, const char* what) {
    const Widest number = next();
    require(number <= static_cast<Widest>(most), what);
    return static_cast<T>(number);
  }

  std::size_t below(std::size_t limit, const char* what) {
    require(limit > 0, what);
    return at_most(limit - 1, what);
  }

  void expect(Widest number, const char* what) { require(next() == number, what); }

  /// The length of a list, whose items take a byte each at the least.
  std::size_t length(const char* what) { return at_most(rest_.size(), what); }

  template <class T>
  std::vector<T> rising_list(std::size_t limit, const char* what) {
    std::vector<T> values(at_most(limit, what));
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = static_cast<T>(below(limit, what));
      require(i == 0 || values[i] > values[i - 1], what);
    }
    return values;
  }

  /// `values` has the right length already.
  template <class T>
  void fill_array(std::vector<T>& values, T most, const char* what) {
    expect(values.size(), what);
    for (auto run = values.begin(); run != values.end();) {
      const T value = at_most(most, what);
      run = std::fill_n(run, at_most(values.end() - run, what), value);
    }
  }

  void finish() const { require(rest_.empty(), "it goes on past its end"); }

 private:
  Widest next() {
    Widest number = 0;
    for (int shift = 0;; shift += 7) {
      require(!rest_.empty(), "it ends early");
      const auto byte = static_cast<unsigned char>(rest_.front());
      rest_.remove_prefix(1);
      require(shift < 126 || byte < 4, "a number has over 128 bits");
      number |= static_cast<Widest>(byte & 0x7f) << shift;
      if (byte < 0x80) return number;
    }
  }

  std::string_view rest_;
};

}  // namespace sixdock::detail
