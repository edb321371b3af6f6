// PDB and mmCIF files as programs and people save them.
#include <locale>

#include "formats/samples.hpp"
#include "sixdock/structure.hpp"

using namespace sixdock;
using namespace sixdock::testing;

namespace {

Structure read(const std::string& text, const Log& log = {}) {
  return read_structure(File(text), log);
}

std::vector<double> xs(const Structure& structure) {
  std::vector<double> all;
  for (const Atom& atom : structure.atoms) all.push_back(atom.position.x);
  return all;
}

/// All that is kept of each atom.
std::string described(const Structure& structure) {
  std::string text;
  for (const Atom& a : structure.atoms) {
    text += formatted("%d %d|%s|%s|%d%c|%s|%s|%d|%+d|%.2f %.2f|%.3f %.3f %.3f\n", a.serial,
                      a.atomic_number, a.name.c_str(), a.residue_name.c_str(), a.residue_number,
                      a.insertion_code, a.chain.c_str(), a.segment.c_str(), a.hetero ? 1 : 0,
                      a.charge, a.occupancy, a.b_factor, a.position.x, a.position.y, a.position.z);
  }
  return text;
}

std::string mmcif(const std::string& tags, const std::string& rows) {
  return "data_test\n_struct.title 'Müller'\nloop_" + replaced(" " + tags, " ", "\n_atom_site.") +
         "\n" + rows;
}

const std::string pdb_entry =
    "HEADER    A TEST\n"
    "REMARK   1  AUTH   M\xFCLLER\n"
    "ATOM      1  CA  LYS A  -3      11.104  -6.134   0.500  1.00 20.50           C  \n"
    "ANISOU    1  CA  LYS A  -3     2406   1892   1614    198    519   -328       C  \n"
    "ATOM      2  O3'  DG B  52A   -100.250-200.500-300.750  0.50100.25           O  \n"
    "TER       3       DG B  52A\n"
    "HETATM    4 CA    CA A1101       1.000   2.000   3.000  1.00  9.00          CA2+\n"
    "END\n";

const std::string mmcif_entry = mmcif(
    "group_PDB id type_symbol label_atom_id label_comp_id label_asym_id label_seq_id "
    "pdbx_PDB_ins_code Cartn_x Cartn_y Cartn_z occupancy B_iso_or_equiv pdbx_formal_charge "
    "auth_seq_id auth_asym_id",
    "ATOM 1 C CA LYS A 1 ? 11.104 -6.134 0.500 1.00 20.50 ? -3 A\n"
    "ATOM 2 O \"O3'\" DG B 1 A -100.250 -200.500 -300.750 0.50 100.25 ? 52 B\n"
    "HETATM 4 CA CA CA C . ? 1.000 2.000 3.000 1.00 9.00 2 1101 A\n#\n");

const std::string entry_atoms =
    "1 6|CA|LYS|-3 |A||0|+0|1.00 20.50|11.104 -6.134 0.500\n"
    "2 8|O3'|DG|52A|B||0|+0|0.50 100.25|-100.250 -200.500 -300.750\n"
    "4 20|CA|CA|1101 |A||1|+2|1.00 9.00|1.000 2.000 3.000\n";

const std::string few_tags =
    "label_atom_id label_comp_id label_asym_id label_seq_id Cartn_x "
    "Cartn_y Cartn_z";

}  // namespace

TEST_CASE("the PDB and mmCIF of an entry give the same atoms, however they were saved") {
  const std::string text = GENERATE(pdb_entry, mmcif_entry);
  for (const std::string& file :
       {text, gzipped(text), "\xEF\xBB\xBF" + text, replaced(text, "\n", "\r\n"),
        replaced(text, "\n", "\r"), replaced(text, "\n", "\n\n"), replaced(text, "  \n", "\n"),
        text.substr(0, text.size() - 1)}) {
    CHECK(described(read(file)) == entry_atoms);
  }
}

TEST_CASE("of an ensemble only the first model is used, and the log says so") {
  const auto atom = [](double x) { return atom_line(" CA  ALA A   1", x); };
  const std::string text = GENERATE_COPY(
      "MODEL        1\n" + atom(1) + "ENDMDL\nMODEL        2\n" + atom(2) + "ENDMDL\n",
      atom(1) + "END\n" + atom(2) + "END\n",
      mmcif(few_tags + " pdbx_PDB_model_num", "CA ALA A 1 1 0 0 7\nCA ALA A 1 2 0 0 8\n"));
  Transcript said;
  CHECK(xs(read(text, said.log())) == std::vector<double>{1});
  CHECK_THAT(said.warnings, mentions("only the first of its models"));
}

TEST_CASE("files that were joined are read whole, and in their order") {
  const std::string text = atom_line(" CA  ALA A   2", 1) + "END\n" +
                           atom_line(" CA  ALA B   1", 2) + atom_line(" CB  ALA A   2", 3);
  CHECK(xs(read(text)) == std::vector<double>{1, 2, 3});
}

TEST_CASE("of alternate locations the most occupied is kept") {
  Transcript said;
  const auto atom = [](const std::string& identity, double x, double occupancy) {
    return atom_line(identity, x, formatted("%6.2f 20.00", occupancy));
  };
  std::string text;
  SECTION("of one residue") {
    text = atom(" N   SER A   1", 1, 1) + atom(" CA ASER A   1", 9, 0.3) +
           atom(" CA BSER A   1", 2, 0.7);
  }
  SECTION("the first on a tie, and one that has no rival") {
    text = atom(" CA ASER A   1", 1, 0.5) + atom(" CA BSER A   1", 9, 0.5) +
           atom(" O  BHOH A   2", 2, 0.2);
  }
  SECTION("of two different residues") {
    text = atom(" OG ASER A   1", 9, 0.4) + atom(" CA BPRO A   1", 1, 0.6) +
           atom(" CD BPRO A   1", 2, 0.6);
  }
  SECTION("in mmCIF") {
    text = mmcif(few_tags + " label_alt_id occupancy",
                 "N SER A 1 1 0 0 . 1\nCA SER A 1 9 0 0 A 0.3\nCA SER A 1 2 0 0 B 0.7\n");
  }
  CHECK(xs(read(text, said.log())) == std::vector<double>{1, 2});
  CHECK_THAT(said.notes, mentions("1 atoms were left out"));
}

TEST_CASE("without an element column the atom's name decides") {
  const std::vector<std::pair<std::string, int>> cases{
      {" CA  ALA", 6}, {"CA   ALA", 6},  {"CA    CA", 20}, {" CA   CA", 20}, {"HG11 VAL", 1},
      {"1HG1 VAL", 1}, {" HG  SER", 1},  {"HG    HG", 80}, {"SE   MSE", 34}, {"FE   HEM", 26},
      {" NA  HEM", 7}, {"Na+  Na+", 11}, {" SOD SOD", 11}, {" CD  PRO", 6},  {" OP1  DG", 8}};
  for (const auto& one : cases) {
    INFO(one.first);
    for (const char* rest : {"", "  1.00 20.00", "  1.00 20.00      1GDR 109"}) {
      const Atom atom = read(atom_line(one.first + " A   1", 0, rest)).atoms.at(0);
      CHECK(atom.atomic_number == one.second);
      CHECK(atom.charge == 0);
      CHECK(atom.segment.empty());
      CHECK(atom.occupancy == 1);
    }
  }
  Transcript said;
  CHECK(read(atom_line(" Q   DUM A   1"), said.log()).atoms.at(0).atomic_number == 6);
  CHECK_THAT(said.warnings, mentions("A DUM 1 Q"));
}

TEST_CASE("hybrid-36 numbers, segments, and long or blank chain ids are read") {
  const Atom large = read(atom_line(" CA  LEU AA00Z", 0, "", "ATOM  A0001")).atoms.at(0);
  CHECK(large.residue_number == 10035);
  CHECK(large.serial == 100001);
  CHECK(read(atom_line(" CA  LEUAB   1")).atoms.at(0).chain == "AB");
  const Structure charmm = read(atom_line(" OH2 TIP3    1", 0, "  1.00  0.00      WT1"));
  CHECK(described(charmm) == "1 8|OH2|TIP3|1 ||WT1|0|+0|1.00 0.00|0.000 2.000 -3.500\n");
  CHECK(select_chains(charmm, {"WT1"}).atoms.size() == 1);

  const Structure two = read(mmcif(few_tags, "CA ALA AAA 1 1 0 0\nCA ALA aaa 1 2 0 0\n"));
  CHECK(xs(select_chains(two, {"aaa"})) == std::vector<double>{2});
  CHECK_THROWS_WITH(select_chains(two, {"A"}), mentions("no chain A; it has AAA, aaa"));
}

TEST_CASE("a file of which nothing would be left is refused") {
  CHECK_THROWS_WITH(read("ATOM      1  NV'  DG B   1       1.000   2.000   3.000\n"),
                    mentions("only solvent or markers"));
}

TEST_CASE("a written model keeps every atom's identity") {
  const Folder folder;
  Structure structure = read(pdb_entry);
  for (const char* name : {"model.cif", "model.pdb"}) {
    write_structure(folder.path() / name, structure);
    CHECK(described(read_structure(folder.path() / name)) == described(structure));
  }
  Structure by_segment = structure;
  by_segment.atoms[1].chain = "";
  by_segment.atoms[1].segment = "DNA1";
  write_structure(folder.path() / "segment.pdb", by_segment);
  CHECK(described(read_structure(folder.path() / "segment.pdb")) == described(by_segment));
  CHECK_THAT(folder.read("model.pdb"),
             mentions("HETATM    4 CA    CA A1101       1.000   2.000   3.000  1.00  9.00          "
                      "CA2+\n"));

  Atom& atom = structure.atoms[0];
  SECTION("a long chain id") {
    atom.chain = "A 'x'";
  }
  SECTION("a long residue name") {
    atom.residue_name = "A1AAA";
  }
  SECTION("a residue whose name and code need quotes") {
    atom.residue_name = "A B C";
    atom.insertion_code = '#';
  }
  SECTION("a high number") {
    atom.residue_number = 10000;
  }
  SECTION("a far coordinate") {
    atom.position.y = -1000;
  }
  CHECK_THROWS_WITH(write_structure(folder.path() / "model.pdb", structure), mentions("use .cif"));
  write_structure(folder.path() / "model.cif", structure);
  CHECK(described(read_structure(folder.path() / "model.cif")) == described(structure));
}

TEST_CASE("the locale does not show in what is read or written") {
  struct German : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };
  const Folder folder;
  const auto copied = [&] {
    write_structure(folder.path() / "model.pdb", read(mmcif_entry));
    write_structure(folder.path() / "model.cif", read(pdb_entry));
    return folder.read("model.pdb") + folder.read("model.cif");
  };
  const std::locale before = std::locale::global({std::locale::classic(), new German});
  const std::string in_german = copied();
  std::locale::global(before);
  CHECK(in_german == copied());
}

TEST_CASE("a broken structure is refused with its name and the cause") {
  const std::string atom = atom_line(" CA  ALA A   1", 1.5);
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "empty"},
      {"HEADER    NOTHING\nEND\n", "no atoms"},
      {"A 1 CA B 2 CA 0 10\n", "no atoms"},
      {"data_x\n_cell.length_a 1\n", "no atoms"},
      {MrcForm().file(Grid<float>({2, 2, 2})), "an MRC/CCP4 map; check the order"},
      {std::string("\xFF\xFEH\0E\0", 6), "UTF-16"},
      {atom + atom.substr(0, 50), "line 2: the file is cut off"},
      {atom + atom.substr(0, 58), "line 2: the file is cut off"},
      {atom + "AT", "line 2: the file is cut off"},
      {gzipped(pdb_entry).substr(0, 100), "cut off"},
      {mmcif_entry.substr(0, mmcif_entry.size() - 20), "cut off or damaged (from line 3: "},
      {atom + replaced(atom, "   1.500", "     1e9"), "line 2: columns 31-38"},
      {replaced(atom, "   2.000", "     NaN"), "line 1: columns 39-46"},
      {replaced(atom, "  -3.500", "  -3,500"), "line 1: columns 47-54"},
      {replaced(atom, "    1.500", "-1001.500"), "starts in column 31"},
      {replaced(atom, "A   1", "A 1x "), "not a residue number"},
      {replaced(atom, " CA  ", "\tCA\t"), "a tab"},
      {atom + replaced(atom, "ATOM ", "ATOM\u00A0"), "line 2: a tab or a character outside ASCII"},
      {" " + atom, "must start in column 1"},
      {"  ATOM" + atom.substr(6), "must start in column 1"},
      {"ATOM 1 CA ALA A 1 1.5 2.0 -3.5\n", "PDB format's columns"},
      {mmcif(few_tags, "CA ALA A 1 0 1e9 0\n"), "row 1 of atom_site, Cartn_y is \"1e9\""},
      {mmcif(few_tags, "CA ALA A 1 0 0 nan\n"), "Cartn_z"},
      {mmcif(few_tags, "CA ALA A 1 ? 0 0\n"), "Cartn_x"},
      {std::string(3'000'000, 'x'), "line 1 is over 1 MB"},
      {repeated(gzipped(repeated("REMARK\n", 300'000)), 5000), "over 100 times its size"},
      {gzipped("data_x\n") + repeated(gzipped(repeated("#     \n", 300'000)), 5000), "100 times"}};
  for (const auto& one : cases) {
    CHECK_THROWS_WITH(read(one.first), mentions("my dätä") && mentions(one.second));
  }
}
