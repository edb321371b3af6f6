#include "links/restraints.hpp"

#include <algorithm>

#include "formats/table.hpp"

namespace sixdock::links {
namespace {

/// A chain or an atom name must be a single word in a line of the restraints file.
void require_word(const std::string& text, const std::string& role, std::string_view syntax = "") {
  const bool plain = text.find_first_of(std::string(" ,;#\"").append(syntax)) == std::string::npos;
  if (!text.empty() && plain && std::ranges::all_of(text, detail::is_printable)) return;
  throw Error(detail::in_quotes(text) + " cannot be the name of " + role);
}

std::string plain_end(const Anchor& anchor) {
  require_word(anchor.chain, "a chain");
  require_word(anchor.atom_name, "an atom");
  return anchor.text();
}

std::string selection(const Anchor& anchor) {
  constexpr std::string_view syntax = "():!{}*%";
  require_word(anchor.chain, "a chain", syntax);
  require_word(anchor.atom_name, "an atom", syntax);
  return "(segid " + anchor.chain + " and resid " + detail::residue_text(anchor.number) +
         " and name " + anchor.atom_name + ")";
}

/// Whether it joins two copies of a protein, in one way or the other way round.
bool is_between_two_copies(const MappedLink& link) {
  const auto chains = [](const Anchors& end) {
    return std::set{std::pair(end.front().body, end.front().chain),
                    std::pair(end.back().body, end.back().chain)};
  };
  const auto& [first, second] = link.ends;
  return first.size() == 2 && second.size() == 2 && first[0].body != first[1].body &&
         first[0].protein == first[1].protein && second[0].protein == second[1].protein &&
         chains(first) == chains(second);
}

}  // namespace

Ways ways_between_bodies(const MappedLink& link) {
  Ways ways;
  std::set<std::tuple<int, std::string, int, std::string>> seen;
  for (const int side : {0, 1}) {
    for (const Anchor& a : link.ends[side]) {
      for (const Anchor& b : link.ends[1 - side]) {
        if (a.body < b.body && seen.emplace(a.body, a.text(), b.body, b.text()).second) {
          ways.emplace_back(a, b);
        }
      }
    }
  }
  return ways;
}

// No linker joins an atom to itself.
bool holds_within_a_body(const MappedLink& link, double bound) {
  return std::ranges::any_of(link.ends[0], [&](const Anchor& a) {
    return std::ranges::any_of(link.ends[1], [&](const Anchor& b) {
      return a.body == b.body && a.atom != b.atom &&
             length(a.atom->position - b.atom->position) <= bound + a.slack + b.slack;
    });
  });
}

bool RestraintList::add(const Link& link, const Ways& ways) {
  std::set<std::string> atoms;
  double slack = 0;
  for (const auto& [a, b] : ways) {
    atoms.insert(a.text() + " " + b.text());
    slack = std::max(slack, a.slack + b.slack);
  }
  Entry entry{ways, link.bound + slack, link.note() + (slack > 0 ? ", with an end moved" : "")};
  const auto [index, is_new] = indices_.try_emplace(std::move(atoms), entries_.size());
  if (is_new) {
    entries_.push_back(std::move(entry));
  } else if (entry.bound < entries_[index->second].bound) {
    entries_[index->second] = std::move(entry);
  }
  return is_new;
}

std::vector<std::string> RestraintList::notes() const {
  std::vector<std::string> all(entries_.size());
  std::ranges::transform(entries_, all.begin(), &Entry::note);
  return all;
}

std::string RestraintList::text(bool with_notes) const {
  using detail::brief;
  const bool is_ambiguous =
      std::ranges::any_of(entries_, [](const Entry& entry) { return entry.ways.size() > 1; });
  std::string text = is_ambiguous ? "! Each restraint is met if any one of its pairs is.\n"
                                  : "# chain1 resi1 atom1 chain2 resi2 atom2 min max\n";
  for (const auto& [ways, bound, note] : entries_) {
    if (with_notes) text.append(is_ambiguous ? "!" : "#").append(detail::note_mark) += note + "\n";
    const auto& [a, b] = ways.front();
    if (!is_ambiguous) {
      text += plain_end(a) + " " + plain_end(b) + " " + brief(min_distance_) + " " + brief(bound);
    } else {
      text += "assign " + selection(a) + " " + selection(b) + " " + brief(bound) + " " +
              brief(bound - min_distance_) + " 0";
    }
    for (std::size_t i = 1; i < ways.size(); ++i) {
      text += "\n    or " + selection(ways[i].first) + " " + selection(ways[i].second);
    }
    text += '\n';
  }
  return text;
}

std::string restraints_text(const LinkTable& table, std::span<const Structure> bodies,
                            const MappingOptions& options, bool with_notes, const Log& log) {
  const Mapping mapping(table, bodies, options, log);
  RestraintList list(table.min_distance);
  Account account = mapping.account();
  bool wants_homomer = false;
  for (const MappedLink& mapped : mapping.links()) {
    const Link& link = *mapped.link;
    Ways ways = mapped.left_out.empty() ? ways_between_bodies(mapped) : Ways{};
    // --homomer turns such a link round, and knows when one copy meets it alone.
    const bool is_homomeric = is_between_two_copies(mapped);
    if (ways.empty() || (!is_homomeric && holds_within_a_body(mapped, link.bound))) {
      account.add(link, mapped.left_out.empty() ? "within one body" : mapped.left_out);
      continue;
    }
    if (is_homomeric) {
      wants_homomer = true;
      ways.resize(1);
    }
    account.add(link, list.add(link, ways) ? "" : "repeated");
  }
  if (list.size() == 0) {
    throw Error(table.name + ": no link joins the chains that were named (" + account.text() + ")");
  }
  std::string text = list.text(with_notes);
  detail::inform(log, account.text());
  if (wants_homomer) {
    detail::inform(log, "A link between two copies of a protein may hold either way round: use " +
                            option("homomer=True"));
  }
  return text;
}

}  // namespace sixdock::links
