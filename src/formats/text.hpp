// Words and numbers in text, whatever the locale.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sixdock::detail {

inline constexpr std::string_view blanks = " \t";

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

constexpr bool is_letter(char c) {
  return (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z');
}

constexpr bool is_printable(char c) {
  return c >= ' ' && c <= '~';
}

inline std::string upper(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (c >= 'a' && c <= 'z') c = static_cast<char>(c - 'a' + 'A');
  }
  return result;
}

constexpr std::string_view trim(std::string_view text, std::string_view padding = blanks) {
  const std::size_t first = text.find_first_not_of(padding);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(padding) - first + 1);
}

/// What lies between runs of the separators.
inline std::vector<std::string_view> words(std::string_view text,
                                           std::string_view separators = blanks) {
  std::vector<std::string_view> found;
  while (!(text = trim(text, separators)).empty()) {
    found.push_back(text.substr(0, text.find_first_of(separators)));
    text.remove_prefix(found.back().size());
  }
  return found;
}

/// std::from_chars, which libc++ has for integers only before its release 20.
std::from_chars_result read_number(const char* first, const char* last, double& value);

template <std::integral Integer>
std::from_chars_result read_number(const char* first, const char* last, Integer& value) {
  return std::from_chars(first, last, value);
}

/// Nothing unless the whole text, blanks aside, is a number. That may be NaN or infinite.
template <class Number>
std::optional<Number> parse(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  Number value{};
  const auto [end, error] = read_number(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

inline std::string with_decimals(double value, int decimals) {
  std::array<char, 340> text;
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value,
                                     std::chars_format::fixed, decimals)
                           .ptr};
}

/// For messages: six digits at most.
inline std::string brief(double value) {
  std::array<char, 32> text;
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value,
                                     std::chars_format::general, 6)
                           .ptr};
}

/// A piece of a user's file, made fit for a message: short, and plain ASCII.
inline std::string excerpt(std::string_view text, std::size_t most = 60) {
  std::string result(text.substr(0, most));
  for (char& c : result) {
    if (!is_printable(c)) c = c == '\t' ? ' ' : '?';
  }
  return text.size() > most ? result + "..." : result;
}

inline std::string in_quotes(std::string_view text) {
  return std::string(1, '"').append(excerpt(text)) + '"';
}

/// "A, B, C", cut short if there are many.
inline std::string listed(const std::vector<std::string>& names) {
  constexpr std::size_t most = 30;
  std::string text;
  for (std::size_t i = 0; i < std::min(names.size(), most); ++i) {
    text += (i > 0 ? ", " : "") + names[i];
  }
  return names.size() > most ? text + ", ..." : text;
}

}  // namespace sixdock::detail
