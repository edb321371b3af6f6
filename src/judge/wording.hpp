// Phrases that the assessments of all jobs use.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace sixdock::judging {

/// Such as "1 link" or "1,200 links".
inline std::string counted(std::size_t number, const std::string& noun) {
  std::string text = std::to_string(number);
  for (auto at = std::ssize(text) - 3; at > 0; at -= 3) text.insert(at, ",");
  return text + " " + noun + (number == 1 ? "" : "s");
}

/// Such as "2, 5 and 7". A list of over `most` items ends as in "and 3 more".
inline std::string listed(std::vector<std::string> items, std::size_t most = 8) {
  if (items.size() > most) {
    items[most - 1] = std::to_string(items.size() - most + 1) + " more";
    items.resize(most);
  }
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i > 0) text += i + 1 < items.size() ? ", " : " and ";
    text += items[i];
  }
  return text;
}

}  // namespace sixdock::judging
