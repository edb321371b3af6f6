// Reading complexes.out, and writing its complexes as models.
#include "sixdock/complexes.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "formats/files.hpp"
#include "formats/text.hpp"
#include "interaction/output/models.hpp"
#include "interaction/output/tables.hpp"
#include "sixdock/detail/text.hpp"
#include "sixdock/detail/validate.hpp"
#include "structure/atom_index.hpp"

namespace sixdock {
namespace detail {
namespace {

std::vector<double> numbers_in(const InputFile& file, std::string_view text, std::size_t count) {
  std::vector<double> numbers;
  for (const std::string_view word : words(text)) {
    const auto number = parse<double>(word);
    if (!number || !(std::abs(*number) <= 1e9))
      file.fail_in_line(in_quotes(word) + " is not a number");
    numbers.push_back(*number);
  }
  if (numbers.size() == count) return numbers;
  file.fail_in_line("expected " + std::to_string(count) + " numbers, not " +
                    std::to_string(numbers.size()));
}

bool is_rotation(const Mat3& m) {
  constexpr double slack = 1e-3;
  return std::abs(length(m.x) - 1) < slack && std::abs(length(m.y) - 1) < slack &&
         std::abs(dot(m.x, m.y)) < slack && length(cross(m.x, m.y) - m.z) < slack;
}

ListedComplex complex_in(const InputFile& file, std::string_view line) {
  const std::vector<double> v = numbers_in(file, line, 15);
  if (!std::all_of(&v[0], &v[3], [](double x) { return x >= 0 && x == std::floor(x); })) {
    file.fail_in_line("model, rotation and restraints must be whole numbers");
  }
  const ListedComplex complex{static_cast<std::size_t>(v[0]),
                              static_cast<std::size_t>(v[1]),
                              static_cast<int>(v[2]),
                              {v[3], v[4], v[5]},
                              {{v[6], v[7], v[8]}, {v[9], v[10], v[11]}, {v[12], v[13], v[14]}}};
  if (!is_rotation(complex.matrix)) file.fail_in_line("r11 to r33 are not a rotation");
  return complex;
}

void require_same_ligand(const ComplexList& list, const Structure& ligand) {
  require_atoms(ligand, "ligand");
  const double distance = length(centre(ligand) - list.ligand_centre);
  if (distance < 0.01) return;
  throw Error(ligand.source + " is not the ligand that was scanned: its centre is " +
              fixed_text(distance, 2) +
              " Å from the list's; give the same files, chains and --min-plddt as to disvis");
}

/// In one file, the molecules' chains need different names.
Structure with_own_chains(Structure ligand, const Structure& receptor, const Log& log) {
  constexpr std::string_view letters =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789abcdefghijklmnopqrstuvwxyz";
  const std::vector<std::string> fixed = chain_names(receptor);
  const std::vector<std::string> own = chain_names(ligand);
  std::set<std::string> used(fixed.begin(), fixed.end());
  used.insert(own.begin(), own.end());
  std::map<std::string, std::string> renamed;
  for (const std::string& chain : own) {
    if (std::ranges::count(fixed, chain) == 0) continue;
    std::string name = chain;
    for (std::size_t i = 0; !used.insert(name).second; ++i) {
      name = i < letters.size() ? std::string(1, letters[i]) : "L" + std::to_string(i);
    }
    renamed[chain] = name;
    inform(log, std::string("The ligand's chain ").append(chain).append(" is written as ") + name);
  }
  for (Atom& atom : ligand.atoms) {
    const auto name = renamed.find(chain_name(atom));
    if (name == renamed.end()) continue;
    if (atom.segment == name->first) atom.segment = name->second;
    atom.chain = name->second;
  }
  return ligand;
}

Structure joined(Structure receptor, const Structure& ligand) {
  receptor.atoms.insert(receptor.atoms.end(), ligand.atoms.begin(), ligand.atoms.end());
  int serial = 0;
  for (Atom& atom : receptor.atoms) atom.serial = ++serial;
  return receptor;
}

std::string clusters_text(const ComplexList& list, const Clustering& clustering) {
  std::vector<Row> rows;
  for (const Cluster& cluster : clustering.clusters) {
    const ListedComplex& centre = list.complexes[cluster.centre];
    std::string members;
    for (const std::size_t i : cluster.members) {
      members.append(members.empty() ? "" : "+") += std::to_string(list.complexes[i].model);
    }
    rows.push_back({std::to_string(rows.size() + 1), std::to_string(cluster.members.size()),
                    std::to_string(centre.model), std::to_string(centre.restraints),
                    fixed_text(cluster.width, 2), members});
  }
  return "# cluster rmsd: " + short_text(clustering.rmsd) + "\n" +
         table_text(
             auto_width_table({"cluster", "population", "centre", "restraints", "width", "models"},
                              std::move(rows)),
             "");
}

}  // namespace
}  // namespace detail

ComplexList read_complexes(const std::filesystem::path& path) {
  using namespace detail;
  constexpr std::string_view centre_key = "# scanning chain center:";
  InputFile file(path);
  file.expect({Content::text}, "the complexes.out of disvis -wc");
  file.refuse_gzip_bombs();
  ComplexList list;
  bool has_centre = false;
  std::set<std::size_t> models;
  while (const auto raw = file.read_line()) {
    const std::string_view line = trim(*raw);
    if (line.starts_with(centre_key)) {
      const std::vector<double> c = numbers_in(file, line.substr(centre_key.size()), 3);
      if (has_centre && list.ligand_centre != Vec3{c[0], c[1], c[2]}) {
        file.fail_in_line("a second list, of another ligand, starts here");
      }
      list.ligand_centre = {c[0], c[1], c[2]};
      has_centre = true;
    }
    if (line.starts_with('#')) list.header.append(line) += '\n';
    if (line.empty() || line.starts_with('#')) continue;
    if (!has_centre) break;
    list.complexes.push_back(complex_in(file, line));
    if (!models.insert(list.complexes.back().model).second) {
      file.fail_in_line("an earlier complex has the same model number");
    }
  }
  if (has_centre) return list;
  file.fail("expected the complexes.out of disvis -wc, with its line " + in_quotes(centre_key));
}

std::size_t add_complexes(ResultFiles& files, const ComplexList& list, const Structure& receptor,
                          const Structure& ligand, std::size_t most,
                          const std::optional<Clustering>& clustering, const Log& log) {
  using namespace detail;
  require_same_ligand(list, ligand);
  const Structure partner = with_own_chains(ligand, receptor, log);
  const std::size_t all = clustering ? clustering->clusters.size() : list.complexes.size();
  const std::size_t count = most == 0 ? all : std::min(all, most);
  for (std::size_t i = 0; i < count; ++i) {
    const ListedComplex& complex =
        list.complexes.at(clustering ? clustering->clusters[i].centre : i);
    const std::string stem = clustering ? "cluster_" + std::to_string(i + 1)
                                        : "complex_" + std::to_string(complex.model);
    add_model(files, stem, joined(receptor, moved(partner, list.motion(complex))));
  }
  if (clustering) files.add_text("clusters.out", clusters_text(list, *clustering));
  return count;
}

}  // namespace sixdock
