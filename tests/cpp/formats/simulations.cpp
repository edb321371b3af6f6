// Models as simulations and databases write them.
#include "formats/samples.hpp"
#include "sixdock/structure.hpp"

using namespace sixdock;
using namespace sixdock::testing;

namespace {

Structure read_model(const std::string& text, const Log& log = {},
                     const StructureFileOptions& options = {}) {
  return read_structure(File(text), log, options);
}

/// `copies` residues with those atoms, 3 Å apart along x from `start`. No line has an element.
std::string residue_lines(const std::string& name, const std::vector<std::string>& atoms,
                          int copies, const Vec3& start = {}) {
  std::string text;
  for (int i = 0; i < copies; ++i) {
    for (const std::string& atom : atoms) {
      text += formatted("ATOM      1 %-4s %-4s %4d    %8.3f%8.3f%8.3f\n", atom.c_str(),
                        name.c_str(), i + 1, start.x + 3 * i, start.y, start.z);
    }
  }
  return text;
}

const std::string peptide =
    residue_lines("LEU", {" N", " CA", " C", " O", " CB", " CG", " CD1", " CD2"}, 150);
constexpr std::size_t peptide_atoms = 1200;
constexpr Vec3 touching{0, 2.8, 0};
constexpr Vec3 adrift{0, 15, 0};

template <class Value>
std::vector<Value> all_of_atoms(const Structure& structure, Value Atom::*member) {
  std::vector<Value> values;
  for (const Atom& atom : structure.atoms) values.push_back(atom.*member);
  return values;
}

std::vector<int> residue_numbers(const std::vector<std::string>& fields) {
  std::string text;
  for (const std::string& field : fields) text += atom_line(" CA  ALA A" + field);
  return all_of_atoms(read_model(text), &Atom::residue_number);
}

}  // namespace

TEST_CASE("what surrounds the molecule is left out, unless it is asked for") {
  const std::string water = residue_lines("SOL", {" OW", " HW1", " HW2"}, 200, adrift);
  const std::vector<std::pair<std::string, std::string>> cases{
      {water, "water molecules of the solvent (200)"},
      {repeated(residue_lines("HOH", {" O"}, 1, adrift), 200), "solvent (200)"},
      {repeated(residue_lines("WAT", {" O"}, 150, touching), 5), "solvent (750)"},
      {residue_lines("TIP3", {" OH2", " H1", " H2"}, 200, adrift), "solvent (200)"},
      {residue_lines("SOL", {" OW", " HW1", " HW2", " MW"}, 200, adrift), "solvent (200);"},
      {residue_lines("XW", {" O", " H1", " H2"}, 200, adrift), "solvent (200)"},
      {residue_lines("W", {" W"}, 200, adrift), "solvent (200)"},
      {water + residue_lines("SOD", {" SOD"}, 2, touching), "ions in bulk (2)"},
      {residue_lines("ION", {" NA"}, 3, adrift) + residue_lines("Cl-", {"Cl-"}, 3, adrift),
       "ions in bulk (6)"},
      {residue_lines("POPC", {" N", " P", " C1"}, 40, adrift), "POPC in bulk (40)"},
      {residue_lines("DUM", {" N"}, 9, touching), "no atoms, such as _ DUM 1 N (9)"},
      {residue_lines("XXX", {"ORIG", " X", " Y"}, 1), "no atoms"},
      {residue_lines("LEU", {"MCD1", " QD", " DCA", "LP1"}, 1), "no atoms"}};
  for (const auto& [extra, words] : cases) {
    INFO(words);
    Transcript said;
    CHECK(read_model(peptide + extra, said.log()).atoms.size() == peptide_atoms);
    CHECK_THAT(said.warnings, mentions(words) && mentions("keep_solvent"));
    CHECK(std::ranges::count(said.warnings, '\n') == 1);
    CHECK(read_model(peptide + extra, {}, {.keep_solvent = true}).atoms.size() ==
          peptide_atoms + std::ranges::count(extra, '\n'));
  }
}

TEST_CASE("what an experiment has seen stays") {
  for (const std::string& extra :
       {repeated(residue_lines("HOH", {" O"}, 150, touching), 3),
        residue_lines("HOH", {" O"}, 30, adrift), residue_lines("NA", {"NA"}, 20, touching),
        residue_lines("ZN", {"ZN"}, 2, adrift), residue_lines("DUM", {" CA"}, 50, adrift),
        residue_lines("MAN", {" C1", " C5", " O4", " O5"}, 50, adrift),
        residue_lines("CLA", {"MG", " C1", " NA"}, 90, touching),
        residue_lines("SPH", {" C1", " O1"}, 1, touching)}) {
    INFO(extra.substr(0, 30));
    Transcript said;
    CHECK(read_model(peptide + extra, said.log()).atoms.size() ==
          peptide_atoms + std::ranges::count(extra, '\n'));
    CHECK(said.warnings.empty());
  }
  const std::string water = residue_lines("SOL", {" OW"}, 200, adrift);
  CHECK(read_model(water).atoms.size() == 200);
  const Structure frame = read_model(peptide + residue_lines("ZN", {"ZN"}, 1, touching) +
                                     residue_lines("ATP", {" PA", " C5"}, 1, touching) + water +
                                     residue_lines("MG", {"MG"}, 1, adrift));
  CHECK(frame.atoms.size() == peptide_atoms + 3);
}

TEST_CASE("numbers too large for their columns are read as their writers meant them") {
  using Numbers = std::vector<int>;
  CHECK(residue_numbers({"2710", "9999", "2710", "2719", "271a", "2720", "   1", "2720"}) ==
        Numbers{2710, 9999, 10000, 10009, 10010, 10016, 1, 2720});
  CHECK(residue_numbers({" 300", "2719", "271A", "a000"}) == Numbers{300, 10009, 10010, 40960});
  CHECK(residue_numbers({"fffa", "271a", "ffff", "****", "****"}) ==
        Numbers{65530, 10010, 65535, 65536, 65537});
  CHECK(residue_numbers({"9999", "A000", "A00F", "A010"}) == Numbers{9999, 10000, 10015, 10016});
  CHECK(residue_numbers({"A00F", "A00G", "A010", "ZZZZ", "a000"}) ==
        Numbers{10015, 10016, 10036, 1223055, 1223056});
  CHECK(residue_numbers({"9999", "10000", "9999", "   0"}) == Numbers{9999, 10000, 9999, 0});
  CHECK_THROWS_WITH(residue_numbers({" 271", "271A"}), mentions("not a residue number"));

  std::string text;
  for (const char* record :
       {"ATOM  99999", "ATOM  186a0", "ATOM  *****", "ATOM 100002", "HETAT100003"}) {
    text += atom_line(" CA  ALA A271a", 0, "", record);
  }
  const Folder folder;
  write_structure(folder.path() / "large.cif", read_model(text));
  const Structure again = read_structure(folder.path() / "large.cif");
  CHECK(all_of_atoms(again, &Atom::serial) == Numbers{99999, 100000, 100001, 100002, 100003});
  CHECK(all_of_atoms(again, &Atom::residue_number) == Numbers(5, 10010));
}

TEST_CASE("beads are not taken for elements, even by a column that was guessed") {
  const auto atom = [](const char* identity, const char* element) {
    return atom_line(identity, 0, formatted("  1.00  0.00          %2s", element));
  };
  Transcript said;
  const Structure beads = read_model(atom(" BB  LYS A   1", "") + atom(" SC1 LYS A   1", "") +
                                         atom(" BB  CYS A   2", "B") + atom(" SC1 CYS A   2", "S") +
                                         atom(" SC  CYS A   3", "SC") + atom(" W     W W   4", "W"),
                                     said.log());
  CHECK(all_of_atoms(beads, &Atom::atomic_number) == std::vector<int>(6, 6));
  CHECK_THAT(said.warnings, mentions("coarse-grained") && mentions("A LYS 1 BB"));

  const Structure atoms = read_model(atom(" CA  SER A   1", "CA") + atom(" HG  SER A   1", "HG") +
                                     atom("SC    SC A   2", "SC") + atom(" W     W A   3", "W"));
  CHECK(all_of_atoms(atoms, &Atom::atomic_number) == std::vector<int>{6, 1, 21, 74});
}

TEST_CASE("a trace or a model of beads is coarse") {
  CHECK(is_coarse(read_model(residue_lines("ALA", {" CA"}, 5))));
  CHECK(is_coarse(read_model(residue_lines("G", {" P"}, 5))));
  CHECK(is_coarse(read_model(residue_lines("TRP", {" BB", " SC1", " SC2", " SC3", " SC4"}, 5))));
  CHECK_FALSE(is_coarse(read_model(peptide + residue_lines("HOH", {" O"}, 300, touching))));
}

TEST_CASE("all the models of an assembly are taken, and each chain has its own id") {
  const auto copy = [](double x) {
    return atom_line(" CA  ALA A   1", x) + atom_line(" CA  ALA C   1", x + 1);
  };
  const std::string text = GENERATE_COPY(
      "MODEL 1\n" + copy(0) + "ENDMDL\nMODEL 2\n" + copy(20) + "ENDMDL\nMODEL 3\n" + copy(40),
      copy(0) + "END\n" + copy(20) + "END\n" + copy(40),
      "data_x loop_ _atom_site.label_atom_id _atom_site.label_asym_id _atom_site.Cartn_x "
      "_atom_site.Cartn_y _atom_site.Cartn_z _atom_site.pdbx_PDB_model_num\n"
      "CA A 0 0 0 1 CA A 20 0 0 2 CA A 40 0 0 3 CA C 1 0 0 1 CA C 21 0 0 2 CA C 41 0 0 3\n");
  Transcript all;
  const Structure assembly = read_model(text, all.log());
  CHECK(all_of_atoms(assembly, &Atom::chain) ==
        std::vector<std::string>{"A", "C", "B", "D", "E", "F"});
  CHECK(select_chains(assembly, {"D"}).atoms.at(0).position.x == 21);
  CHECK_THAT(all.notes, mentions("A no. 2 is B"));
  CHECK(all.warnings.empty());

  read_model(copy(0) + "ENDMDL\n" + copy(0.5), all.log(), {.all_models = true});
  CHECK_THAT(all.warnings, mentions("on top of one another"));
}

TEST_CASE("BinaryCIF is named as such") {
  const std::string start =
      "\x83\xA7version\xA5"
      "0.3.0\xAA"
      "dataBlocks\x91\x82";
  CHECK_THROWS_WITH(read_model(start + '\0'), mentions("BinaryCIF") && mentions("as mmCIF"));
}
