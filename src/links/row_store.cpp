#include "links/row_store.hpp"

#include "formats/link_columns.hpp"
#include "sixdock/interruption.hpp"

namespace sixdock::links {
namespace {

std::string_view take_line(std::string_view& texts) {
  const std::string_view line = texts.substr(0, texts.find('\n'));
  texts.remove_prefix(line.size() + 1);
  return line;
}

}  // namespace

std::uint32_t RowStore::index_of(const std::string& protein) {
  const auto known = protein_indices_.find(protein);
  if (known != protein_indices_.end()) return known->second;
  const std::uint32_t index = proteins_.size();
  protein_indices_.emplace(proteins_.emplace_back(protein), index);
  return index;
}

void RowStore::add(const LinkRow& row) {
  if (sources_.empty() || sources_.back() != row.source) sources_.push_back(row.source);
  Row& packed = rows_.emplace_back();
  packed.left_out = row.left_out;
  packed.bound = row.bound.value_or(0);
  packed.source = sources_.size() - 1;
  packed.line = row.line;
  packed.has_lower_rank = row.has_lower_rank;
  for (const int side : {0, 1}) {
    const RowEnd& end = row.ends[side];
    packed.ends[side] = {static_cast<std::uint32_t>(sites_.size()),
                         static_cast<std::uint32_t>(end.sites.size()), end.in_peptide,
                         end.may_count_in_peptide};
    for (const ProteinSite& site : end.sites)
      sites_.push_back({index_of(site.protein), site.residue});
    peptide_letters_ += end.peptide.size();
  }
  const auto text_of = [](const auto& cell) { return cell ? std::string_view(*cell) : ""; };
  std::string texts;
  texts.reserve(100);
  for (const std::string_view text : std::initializer_list<std::string_view>{
           row.ends[0].peptide, row.ends[1].peptide, row.ends[0].atom, row.ends[1].atom, row.linker,
           text_of(row.score), text_of(row.fdr)}) {
    texts.append(text) += '\n';
  }
  packed.texts = std::string(texts);  // A copy has no spare room.
}

LinkRow RowStore::row(std::size_t index) const {
  const Row& packed = rows_[index];
  LinkRow row{.source = sources_[packed.source],
              .line = packed.line,
              .index = index,
              .left_out = packed.left_out,
              .bound = packed.bound,
              .has_lower_rank = packed.has_lower_rank};
  std::string_view texts = packed.texts;
  for (const int side : {0, 1}) {
    const End& own = packed.ends[side];
    RowEnd& end = row.ends[side];
    end.peptide = take_line(texts);
    end.in_peptide = own.in_peptide;
    end.may_count_in_peptide = own.may_count_in_peptide;
    for (std::size_t i = own.first_site; i < own.first_site + own.sites; ++i) {
      end.sites.push_back({proteins_[sites_[i].protein], sites_[i].residue});
    }
  }
  for (RowEnd& end : row.ends) end.atom = take_line(texts);
  row.linker = take_line(texts);
  row.score = take_line(texts);
  row.fdr = take_line(texts);
  detail::settle(row);
  return row;
}

std::vector<LinkRow> RowStore::select(
    const std::function<bool(const std::string&, std::string_view)>& passes) const {
  std::vector<LinkRow> selected;
  for (std::size_t index = 0; index < rows_.size(); ++index) {
    if (index % 4096 == 0) detail::allow_interruption();
    std::string_view texts = rows_[index].texts;
    bool is_wanted = false;
    for (const End& end : rows_[index].ends) {
      const std::string_view peptide = take_line(texts);
      for (std::size_t i = end.first_site; !is_wanted && i < end.first_site + end.sites; ++i) {
        is_wanted = passes(proteins_[sites_[i].protein], peptide);
      }
    }
    if (is_wanted) selected.push_back(row(index));
  }
  return selected;
}

}  // namespace sixdock::links
