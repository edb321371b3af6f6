#include "links/names.hpp"

#include <algorithm>

#include "formats/text.hpp"

namespace sixdock::links {
namespace {

/// Where the first part of the name that has a decoy's mark ends, or npos.
std::size_t end_of_decoy_mark(std::string_view name) {
  constexpr std::array<std::string_view, 8> marks{"DECOY", "DEC_",    "REV_",   "REVERSE",
                                                  "RAN_",  "RANDOM_", "###REV", "###RND"};
  for (std::size_t start = 0; start < name.size();) {
    const std::size_t stop = std::min(name.find('|', start), name.size());
    const bool may_have_mark = std::string_view("DdRr#").find(name[start]) != name.npos;
    const std::string part = may_have_mark ? detail::upper(name.substr(start, stop - start)) : "";
    // The Ran and Rev proteins, as in RAN_HUMAN: UniProt gives a species three to five characters.
    const bool is_entry_name =
        start > 0 && part.rfind('_') == 3 && part.size() >= 7 && part.size() <= 9;
    const auto is_mark = [&](std::string_view mark) { return part.starts_with(mark); };
    if (!is_entry_name && std::ranges::any_of(marks, is_mark)) return stop;
    start = stop + 1;
  }
  return std::string_view::npos;
}

}  // namespace

bool looks_like_decoy(std::string_view name) {
  return end_of_decoy_mark(name) != std::string_view::npos;
}

std::string_view why_unplaced(const LinkRow& row) {
  const auto is_in_decoys = [](const RowEnd& end) {
    return !end.sites.empty() && std::ranges::all_of(end.sites, [](const ProteinSite& site) {
      return looks_like_decoy(site.protein);
    });
  };
  return std::ranges::any_of(row.ends, is_in_decoys) ? "decoy" : "of other proteins";
}

std::vector<std::string_view> parts_of_name(std::string_view name) {
  return detail::words(name.substr(0, end_of_decoy_mark(name)), "|/ ");
}

std::vector<std::string> names_called(const std::string& typed,
                                      const std::vector<std::string_view>& names) {
  if (std::ranges::count(names, typed) > 0) return {typed};
  const std::string in_capitals = detail::upper(typed);
  std::vector<std::string> exact;
  std::vector<std::string> loose;
  for (const std::string_view name : names) {
    if (detail::upper(name).find(in_capitals) == std::string::npos) continue;
    auto parts = parts_of_name(name);
    parts.push_back(name);
    if (std::ranges::count(parts, typed) > 0) exact.emplace_back(name);
    if (std::ranges::count(parts, in_capitals, detail::upper) > 0) loose.emplace_back(name);
  }
  std::vector<std::string> found = exact.empty() ? loose : exact;
  const auto is_decoy = [](const std::string& name) { return looks_like_decoy(name); };
  if (!std::ranges::all_of(found, is_decoy)) std::erase_if(found, is_decoy);
  return found;
}

}  // namespace sixdock::links
