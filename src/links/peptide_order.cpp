#include "links/peptide_order.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "links/sequences.hpp"

namespace sixdock::links {
namespace {

/// What follows if a peptide belongs to a site: that the protein has a sequence at an offset. That
/// is one of the known sequences in which the peptide lies, or else the peptide alone.
struct Claim {
  std::string protein;
  int sequence = -1;
  std::string peptide;
  std::int64_t offset = 0;

  auto operator<=>(const Claim&) const = default;
};

class ClaimCounter {
 public:
  ClaimCounter(const std::vector<LinkRow>& rows, const std::set<std::string>& sequences) {
    for (int index = 0; const std::string& sequence : sequences) {
      for_each_stretch(sequence, stretch_length, [&](std::uint64_t code, int start) {
        stretches_.emplace(code, std::pair(index, start));
      });
      ++index;
    }
    for (const LinkRow& row : rows) {
      for (const int side : {0, 1}) {
        for (const RowEnd& holder : row.ends) count(row.ends[side], holder, row.ends[1 - side]);
      }
    }
  }

  /// How well the peptide of `holder` fits the end. A table that is numbered as the sequence is
  /// settles a tie.
  std::size_t support(const RowEnd& end, const RowEnd& holder) const {
    std::size_t most = 0;
    for (const Claim& claim : claims(end, holder)) {
      const bool is_numbered_alike = claim.sequence >= 0 && claim.offset == 0;
      most = std::max(most, 2 * witnesses_.at(claim).size() + (is_numbered_alike ? 1 : 0));
    }
    return most;
  }

 private:
  std::set<Claim> claims(const RowEnd& end, const RowEnd& holder) const {
    std::set<Claim> all;
    for (const ProteinSite& site : end.sites) {
      if (!site.residue || holder.peptide.empty()) continue;
      const std::int64_t start = std::int64_t{site.residue->number} - holder.in_peptide;
      all.insert({site.protein, -1, holder.peptide, start});
      for_each_stretch(holder.peptide, stretch_length, [&](std::uint64_t code, int in_peptide) {
        for (auto [hit, last] = stretches_.equal_range(code); hit != last; ++hit) {
          all.insert(
              {site.protein, hit->second.first, "", start + in_peptide - hit->second.second});
        }
      });
    }
    return all;
  }

  /// A row in the wrong order would make the same wrong claim each time that it is repeated. So a
  /// sequence counts once for each linked residue, and a lone peptide once for each partner.
  void count(const RowEnd& end, const RowEnd& holder, const RowEnd& partner) {
    for (const Claim& claim : claims(end, holder)) {
      const ProteinSite& site = (claim.sequence >= 0 ? end : partner).sites.front();
      witnesses_[claim].emplace(site.protein, site.residue ? site.residue->number : 0);
    }
  }

  std::unordered_multimap<std::uint64_t, std::pair<int, int>> stretches_;  ///< Sequence and start.
  std::map<Claim, std::set<std::pair<std::string, int>>> witnesses_;
};

}  // namespace

void order_peptides(std::vector<LinkRow>& rows, const std::set<std::string>& sequences) {
  const ClaimCounter counter(rows, sequences);
  for (LinkRow& row : rows) {
    auto& [a, b] = row.ends;
    if (!a.sites.front().residue || !b.sites.front().residue) continue;
    const std::size_t as_listed = counter.support(a, a) + counter.support(b, b);
    if (counter.support(a, b) + counter.support(b, a) <= as_listed) continue;
    std::swap(a.peptide, b.peptide);
    std::swap(a.in_peptide, b.in_peptide);
  }
}

}  // namespace sixdock::links
