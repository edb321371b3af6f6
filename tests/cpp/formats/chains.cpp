// Which atoms of a file make one body, and which make each chain.
#include "formats/samples.hpp"
#include "structure/atom_index.hpp"

using namespace sixdock;
using namespace sixdock::testing;

namespace {

/// Six residues along x, with an N and a CA each.
std::string chain(char id, int first_number, double y, const char* segment = "", double x = 0) {
  std::string text;
  for (int i = 0; i < 12; ++i) {
    text +=
        formatted("ATOM      1 %s ALA %c%4d    %8.3f%8.3f   0.000  1.00 20.00      %-4s\n",
                  i % 2 == 0 ? " N  " : " CA ", id, first_number + i / 2, x + 1.9 * i, y, segment);
  }
  return text;
}

std::string model(const std::string& atoms) {
  return "MODEL\n" + atoms + "ENDMDL\n";
}

/// Each chain's name and number of atoms, such as "A12 B12".
std::string chains_of(const Structure& structure) {
  std::string text;
  for (const std::string& name : detail::chain_names(structure)) {
    text += (text.empty() ? "" : " ") + name;
    text += std::to_string(select_chains(structure, {name}).atoms.size());
  }
  return text;
}

}  // namespace

TEST_CASE("chains that share an id or have none stay apart, also in written mmCIF") {
  const std::string ter = "TER\n";
  const std::string cap = atom_line(" CH3 ACE     7", 50);
  const std::vector<std::pair<std::string, std::string>> cases{
      {chain('A', 1, 0) + ter + chain('A', 1, 10), "A12 B12"},
      {chain('A', 3, 0) + chain('A', 1, 10) + chain('B', 1, 20), "A12 C12 B12"},
      {chain('A', 1, 0) + chain('B', 1, 10) + chain('A', 1, 20) + chain('B', 1, 30),
       "A12 B12 C12 D12"},
      {chain('A', 1, 0) + ter + chain('A', 1, 10) + ter + chain('A', 50, 20), "A12 B12 C12"},
      {chain('A', 1, 0) + "END\n" + chain('A', 2, 10), "A12 B12"},
      {chain('P', 1, 0, "PROA") + chain('P', 1, 10, "PROB"), "P12 A12"},
      {chain(' ', 1, 0, "PROA") + chain(' ', 1, 10, "PROB"), "PROA12 PROB12"},
      {chain(' ', 1, 0) + chain(' ', 1, 10), "A12 B12"},
      {chain(' ', 1, 0) + chain(' ', 7, 10), "A12 B12"},
      {chain(' ', 1, 0) + ter + cap + chain(' ', 8, 10), "A12 B13"},
      // These are one chain: with a gap, in two files, and with numbers that wrap round.
      {chain(' ', 1, 0) + chain(' ', 20, 10), "_24"},
      {chain('A', 1, 0) + ter + chain('A', 7, 10), "A24"},
      {chain('A', 20, 0) + "END\n" + chain('A', 1, 10), "A24"},
      {chain(' ', 9994, 0) + chain(' ', 0, 0, "", 22.8), "_24"}};
  const Folder folder;
  for (const auto& [text, expected] : cases) {
    INFO(text);
    Transcript said;
    const Structure structure = read_structure(File(text), said.log());
    CHECK(chains_of(structure) == expected);
    CHECK(said.warnings.empty());
    if (expected == "_24") continue;
    write_structure(folder.path() / "model.cif", structure);
    const Structure again = read_structure(folder.path() / "model.cif");
    CHECK(chains_of(again) == expected);
    CHECK(std::ranges::count(again.atoms, "", &Atom::chain) == 0);
  }
}

TEST_CASE("alternate locations that follow each other in blocks are one chain") {
  const std::string atoms = chain(' ', 1, 0);
  const std::string text = replaced(atoms, " ALA", "AALA") + replaced(atoms, " ALA", "BALA");
  CHECK(chains_of(read_structure(File(text))) == "_12");
}

TEST_CASE("models that lie side by side are one body, and those that overlap are alternatives") {
  const std::string first = chain('A', 1, 0);
  const std::string beside = chain('A', 1, 4.5);
  const std::string on_top = chain('A', 1, 1.5, "", 6);
  const std::vector<std::pair<std::string, std::string>> cases{
      {model(first) + model(beside), "A12 B12"},
      {first + "END\n" + beside + "END\n", "A12 B12"},
      {model(first + chain('B', 1, 9)) + model(beside), "A12 B12 C12"},
      {model(first) + model(chain('B', 1, 9)) + model(on_top), "A12 B12"},
      {model(first) + model(on_top) + model(beside), "A12"},
      {model(first + chain('B', 1, 9)) + model(first + chain('B', 1, 20)), "A12 B12"},
      {first + "END\n" + on_top, "A12"},
      {first + on_top, "A12"}};
  for (const auto& [text, expected] : cases) {
    INFO(text);
    Transcript said;
    const Structure body = read_structure(File(text), said.log());
    CHECK(chains_of(body) == expected);
    const Structure all = read_structure(File(text), {}, {.all_models = true});
    CHECK(all.atoms.size() == 12 * detail::chain_names(all).size());
    CHECK(said.warnings.empty() == (all.atoms.size() == body.atoms.size()));
  }
}

TEST_CASE("a trajectory is not read past its second frame") {
  const std::string frame = model(chain('A', 1, 0));
  CHECK(chains_of(read_structure(File(frame + frame + "MODEL\nATOM      1  N   ALA\n"))) == "A12");
}
