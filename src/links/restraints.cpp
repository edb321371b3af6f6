#include "sixdock/links/restraints.hpp"

#include <algorithm>

#include "formats/table.hpp"
#include "links/restraint_list.hpp"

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

WayKey way_key(const Anchor& a, const Anchor& b) {
  return {a.body, a.text(), b.body, b.text()};
}

/// Whether it joins two copies of a protein, and no structure says if one copy meets it alone.
bool may_be_within_a_copy(const Ways& ways) {
  return std::ranges::any_of(ways, [](const auto& way) {
    const auto& [a, b] = way;
    return a.protein == b.protein && (a.atom == nullptr || b.atom == nullptr);
  });
}

}  // namespace

Ways ways_between_bodies(const MappedLink& link, bool with_copies) {
  Ways ways;
  std::set<WayKey> seen;
  for (const int side : {0, 1}) {
    for (const Anchor& a : link.ends[side]) {
      for (const Anchor& b : link.ends[1 - side]) {
        const bool is_way = a.body < b.body || (with_copies && side == 0 && a.body == b.body);
        if (is_way && seen.insert(way_key(a, b)).second) ways.emplace_back(a, b);
      }
    }
  }
  return ways;
}

// No linker joins an atom to itself.
bool holds_within_a_body(const MappedLink& link) {
  return std::ranges::any_of(link.ends[0], [&](const Anchor& a) {
    return std::ranges::any_of(link.ends[1], [&](const Anchor& b) {
      return a.body == b.body && a.atom != b.atom &&
             length(a.atom->position - b.atom->position) <= link.link->bound + a.slack + b.slack;
    });
  });
}

bool RestraintList::add(const Link& link, const Ways& ways) {
  std::set<WayKey> atoms;
  double slack = 0;
  for (const auto& [a, b] : ways) {
    atoms.insert(way_key(a, b));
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

std::vector<Restraint> RestraintList::restraints(
    const std::vector<const Structure*>& bodies) const {
  std::vector<Restraint> all;
  for (const auto& [ways, bound, note] : entries_) {
    Restraint restraint{.min_distance = min_distance_,
                        .max_distance = bound,
                        .number = static_cast<int>(all.size()) + 1,
                        .fdr = detail::fdr_in_note(note)};
    for (const auto& [a, b] : ways) {
      if (a.atom == nullptr || b.atom == nullptr) continue;
      if (restraint.pairs.empty()) {
        restraint.label = detail::atom_label(*a.atom) + " - " + detail::atom_label(*b.atom);
      }
      restraint.pairs.push_back({detail::end_at(*a.atom, *bodies[a.body], a.body),
                                 detail::end_at(*b.atom, *bodies[b.body], b.body)});
    }
    if (ways.size() > 1) restraint.label += ", or " + std::to_string(ways.size() - 1) + " more";
    restraint.label += "; " + note;
    all.push_back(std::move(restraint));
  }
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

LinkRestraints restraints(const LinkTable& table, const std::vector<Structure>& bodies,
                          const RestraintOptions& options, const Log& log) {
  const Mapping mapping(table, bodies, options.mapping, log);
  RestraintList list(table.min_distance);
  Account account = mapping.account();
  bool wants_homomer = false;
  for (const MappedLink& mapped : mapping.links()) {
    const bool is_useful = mapped.left_out.empty() && !holds_within_a_body(mapped);
    const Ways ways = is_useful ? ways_between_bodies(mapped, options.with_copies) : Ways{};
    if (ways.empty()) {
      account.add(*mapped.link, mapped.left_out.empty() ? "within one body" : mapped.left_out);
      continue;
    }
    wants_homomer = wants_homomer || may_be_within_a_copy(ways);
    account.add(*mapped.link, list.add(*mapped.link, ways) ? "" : "repeated");
  }
  if (list.size() == 0) {
    throw Error(table.name + ": no link joins the chains that were named (" + account.text() + ")");
  }
  Assessment assessment{wants_homomer ? Tone::doubt : Tone::sure, account.text()};
  if (wants_homomer) {
    assessment.doubts.push_back({.kind = "within_copy",
                                 .text = "A link within one protein may hold within one copy. Give "
                                         "the structures, or search with " +
                                         option("homomer=True") + "."});
  }
  std::vector<const Structure*> structures(bodies.size());
  std::ranges::transform(bodies, structures.begin(), [](const Structure& body) { return &body; });
  return {list.restraints(structures), list.notes(), list.text(false), list.text(true),
          std::move(assessment)};
}

std::vector<Structure> split_by_chain(const Structure& structure) {
  std::vector<Structure> parts;
  std::map<std::string, std::size_t> indices;
  for (const Chain& chain : protein_chains(structure, 0)) {
    if (!indices.try_emplace(chain.name, parts.size()).second) continue;
    parts.push_back({structure.source, {}});
    // Every part with every chain's sequence would take memory as the square of the chains.
    for (const Annotations& all : structure.annotations) {
      Annotations own{{}, all.records, all.is_mmcif};
      std::ranges::copy_if(all.chains, std::back_inserter(own.chains),
                           [&](const auto& one) { return one.id == chain.name; });
      parts.back().annotations.push_back(std::move(own));
    }
  }
  if (parts.empty()) throw Error(structure.source + ": it has no protein chain with CA atoms");
  for (const auto list : {&Structure::atoms, &Structure::dropped}) {
    for (const Atom& atom : structure.*list) {
      const auto index = indices.find(detail::chain_name(atom));
      if (index != indices.end()) (parts[index->second].*list).push_back(atom);
    }
  }
  return parts;
}

}  // namespace sixdock::links
