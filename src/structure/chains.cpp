// Files with several MODELs: conformations of one molecule, or the copies in a biological assembly.
#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "formats/structure_file.hpp"
#include "formats/text.hpp"
#include "structure/atom_index.hpp"

namespace sixdock::detail {
namespace {

/// Gives out chain ids that the file does not use: single characters while they last.
class SpareChainIds {
 public:
  explicit SpareChainIds(const std::vector<Atom>& atoms) {
    for (const Atom& atom : atoms) used_.insert(chain_name(atom));
  }

  std::string next() {
    constexpr std::string_view characters =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
    std::string id;
    do {
      const std::size_t round = tried_ / characters.size();
      id = characters[tried_++ % characters.size()] + (round > 0 ? std::to_string(round) : "");
    } while (used_.contains(id));
    return id;
  }

 private:
  std::set<std::string> used_;
  std::size_t tried_ = 0;
};

/// Returns the changes, such as "A of model 2 is B".
std::vector<std::string> give_chains_own_ids(const std::vector<std::span<Atom>>& models,
                                             SpareChainIds spare) {
  std::vector<std::string> changes;
  std::set<std::string> taken;
  for (std::size_t i = 0; i < models.size(); ++i) {
    std::map<std::string, std::string> new_ids;  // Empty for a chain that keeps its own.
    for (Atom& atom : models[i]) {
      const auto [entry, is_first_atom] = new_ids.try_emplace(chain_name(atom));
      auto& [old_id, new_id] = *entry;
      if (is_first_atom && !taken.insert(old_id).second) {
        new_id = spare.next();
        changes.push_back(old_id + " of model " + std::to_string(i + 1) + " is ");
        changes.back() += new_id;
      }
      if (!new_id.empty()) atom.chain = new_id;
    }
  }
  return changes;
}

/// Whether most atoms of one lie closer to their counterparts than two molecules could.
bool are_superposed(std::span<const Atom> a, std::span<const Atom> b) {
  constexpr double closest_contact = 3;  // Å
  if (a.size() != b.size()) return false;
  std::size_t close = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    close += length(a[i].position - b[i].position) < closest_contact ? 1 : 0;
  }
  return 2 * close > a.size();
}

}  // namespace

void choose_models(StructureFile& file, const std::string& source, bool all_models,
                   const Log& log) {
  const std::vector<std::size_t>& starts = file.later_models;
  if (starts.empty()) return;
  if (!std::ranges::is_sorted(starts) || starts.back() > file.atoms.size()) {
    throw Error(source + ": its models must start at atoms that it has, in order");
  }
  if (!all_models) {
    file.atoms.resize(starts.front());
    file.locations.resize(starts.front());
    warn(log, source +
                  ": only the first of its models is used; if they are the parts of a biological "
                  "assembly, take them all with " +
                  option("all_models=True"));
    return;
  }
  std::vector<std::span<Atom>> models;
  for (std::size_t i = 0; i <= starts.size(); ++i) {
    models.emplace_back(file.atoms.data() + (i == 0 ? 0 : starts[i - 1]),
                        file.atoms.data() + (i < starts.size() ? starts[i] : file.atoms.size()));
  }
  const std::vector<std::string> changes = give_chains_own_ids(models, SpareChainIds(file.atoms));
  inform(log, source + ": all its " + std::to_string(models.size()) + " models are used" +
                  (changes.empty() ? "" : "; chain " + listed(changes)));
  if (are_superposed(models[0], models[1])) {
    warn(log, source +
                  ": its models lie on top of one another, as those of an ensemble or a trajectory "
                  "do, but " +
                  option("all_models=True") + " takes them all as one body");
  }
}

}  // namespace sixdock::detail
