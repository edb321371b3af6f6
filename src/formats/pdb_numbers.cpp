// Programs go on from residue 9999 in three ways, and from atom 99999 likewise:
//
//   hexadecimal, as VMD does             2710 ... 2719 271a ... ffff ****
//   hexadecimal from A, as OpenMM does   A000 ... A00F A010 ... FFFF
//   hybrid-36                            A000 ... A00Z A010 ... ZZZZ a000 ... zzzz
#include "formats/pdb_numbers.hpp"

#include <algorithm>
#include <charconv>
#include <limits>
#include <optional>

#include "formats/text.hpp"

namespace sixdock::detail {
namespace {

constexpr int power(int base, std::size_t exponent) {
  return exponent == 0 ? 1 : base * power(base, exponent - 1);
}

/// Nothing unless the text fills the field with digits of that base.
std::optional<int> in_base(int base, std::string_view text, std::size_t width) {
  if (text.size() != width || text[0] == '-') return std::nullopt;
  int value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + width, value, base);
  if (error != std::errc{} || end != text.data() + width) return std::nullopt;
  return value;
}

/// What the text is in hexadecimal, if that is too large for the field in decimal; else 0.
int large_hexadecimal(std::string_view text, std::size_t width) {
  const int value = in_base(16, text, width).value_or(0);
  return value >= power(10, width) ? value : 0;
}

/// In a notation that goes on from the largest decimal with A000.
std::optional<int> counted_from_a(int base, std::string_view text, std::size_t width) {
  const std::optional<int> value = in_base(base, text, width);
  if (!value || !is_letter(text[0])) return std::nullopt;
  const int first_digit = power(base, width - 1);
  const int capitals = base == 36 && text[0] >= 'a' ? 26 * first_digit : 0;
  return power(10, width) + capitals + *value - 10 * first_digit;
}

/// Which fields are hexadecimal as VMD writes it. All are false if the file shows no sign of that.
std::vector<bool> hexadecimal_fields(const std::vector<std::string>& fields, std::size_t width) {
  const auto value = [&](std::size_t i) { return large_hexadecimal(fields[i], width); };
  std::vector<bool> found(fields.size());
  bool is_used = false;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (value(i) == 0) continue;
    const bool passes_the_last_decimal =
        i > 0 && value(i) == power(10, width) && parse<int>(fields[i - 1]) == value(i) - 1;
    found[i] = passes_the_last_decimal || !parse<int>(fields[i]);
    is_used |= found[i] && is_digit(fields[i][0]);
  }
  if (!is_used) return std::vector<bool>(fields.size());
  // Fields without a letter are hexadecimal if they run on from one that is, or up to one.
  const auto runs_on = [&](std::size_t i) {
    constexpr int longest_gap = 256;  // A selection leaves gaps; another chain starts anywhere.
    return value(i - 1) > 0 && value(i) >= value(i - 1) && value(i) - value(i - 1) <= longest_gap;
  };
  for (std::size_t i = 1; i < fields.size(); ++i) {
    if (found[i - 1] && runs_on(i)) found[i] = true;
  }
  for (std::size_t i = fields.size() - 1; i > 0; --i) {
    if (found[i] && runs_on(i)) found[i - 1] = true;
  }
  return found;
}

/// 16 if the numbers from A000 carry after F and have no later letter, else 36.
int base_from_a(const std::vector<std::string>& fields, std::size_t width) {
  bool carries_after_f = false;
  std::optional<int> last;
  for (const std::string& field : fields) {
    const std::optional<int> value = counted_from_a(16, field, width);
    if (!value && counted_from_a(36, field, width)) return 36;
    carries_after_f |= value && last == *value - 1 && field.back() == '0';
    last = value;
  }
  return carries_after_f ? 16 : 36;
}

}  // namespace

bool is_pdb_number(std::string_view text, std::size_t width) {
  return parse<int>(text) || large_hexadecimal(text, width) > 0 ||
         counted_from_a(36, text, width) || text == std::string(width, '*');
}

std::vector<int> read_pdb_numbers(const std::vector<std::string>& fields, std::size_t width) {
  const std::vector<bool> is_hexadecimal = hexadecimal_fields(fields, width);
  const int base = base_from_a(fields, width);
  std::vector<int> numbers;
  numbers.reserve(fields.size());
  int last = 0;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    std::optional<int> number =
        is_hexadecimal[i] ? large_hexadecimal(fields[i], width) : parse<int>(fields[i]);
    if (!number) number = counted_from_a(base, fields[i], width);
    last = number.value_or(last < std::numeric_limits<int>::max() ? last + 1 : 0);
    numbers.push_back(last);
  }
  return numbers;
}

}  // namespace sixdock::detail
