#include "fit/assembly/names.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <map>
#include <utility>

#include "sixdock/fit/assemble.hpp"

namespace sixdock {
namespace fitting {
namespace {

/// The stem and the ending of the result file for a model from this source.
std::pair<std::string, std::string> result_name(const std::string& source) {
  std::filesystem::path name = std::filesystem::path(source).filename();
  if (name.extension() == ".gz") name = name.stem();
  std::string ending = name.extension().string();
  // A version, as in Q9.1, is no ending.
  if (ending.find_first_of("0123456789") == 1) return {name.string(), ".pdb"};
  for (char& c : ending) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return {name.stem().empty() ? "model" : name.stem().string(),
          ending == ".cif" || ending == ".mmcif" ? ".cif" : ".pdb"};
}

}  // namespace

std::string source_of_chain(const std::string& source, std::string chain) {
  const auto is_unsafe = [](unsigned char c) { return std::isalnum(c) == 0; };
  std::ranges::replace_if(chain, is_unsafe, '_');
  const auto [stem, ending] = result_name(source);
  return stem + "_" + chain + ending;
}

}  // namespace fitting

std::vector<std::vector<std::string>> subunit_names(const std::vector<std::string>& sources,
                                                    const std::vector<int>& copies) {
  std::map<std::string, int> wanted{{"assembly", 1}};
  for (std::size_t i = 0; i < sources.size(); ++i) {
    wanted[fitting::result_name(sources[i]).first] += copies.at(i);
  }
  std::vector<std::vector<std::string>> names(sources.size());
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const auto [stem, ending] = fitting::result_name(sources[i]);
    for (int number = 1; std::ssize(names[i]) < copies[i]; ++number) {
      const std::string numbered = stem + "_" + std::to_string(number);
      if (wanted[stem] == 1) {
        names[i].push_back(stem + ending);
      } else if (wanted.try_emplace(numbered, 1).second) {
        names[i].push_back(numbered + ending);
      }
    }
  }
  return names;
}

Structure with_chain_ids(Structure structure, const std::vector<std::string>& ids) {
  std::map<std::pair<std::string, std::string>, std::size_t> order;
  std::map<std::string, std::string> renamed;
  for (Atom& atom : structure.atoms) {
    const std::string segment = atom.chain.empty() ? atom.segment : "";
    const std::size_t i = order.try_emplace({atom.chain, segment}, order.size()).first->second;
    if (i >= ids.size()) continue;
    renamed.try_emplace(atom.chain, ids[i]);
    atom.chain = ids[i];
  }
  rename_in_annotations(structure, renamed);
  if (order.size() == ids.size()) return structure;
  throw Error(structure.source + " needs a new id for each of its chains, as in " +
              option("rename=\"C,D\"", "FILE:C,D") + "; it has " + std::to_string(order.size()) +
              ", not " + std::to_string(ids.size()));
}

}  // namespace sixdock
