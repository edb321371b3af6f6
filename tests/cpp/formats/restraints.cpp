// DisVis restraint files as people type them and spreadsheets save them.
#include "sixdock/restraints.hpp"

#include <set>

#include "formats/samples.hpp"
#include "sixdock/interaction/inputs.hpp"
#include "sixdock/plddt.hpp"

using namespace sixdock;
using namespace sixdock::testing;

namespace {

/// Each atom is known by its x.
const Structure receptor{"receptor.pdb",
                         {{{1, 0, 0}, 6, "CA", "GLY", 27, ' ', "A"},
                          {{2, 0, 0}, 6, "CA", "LYS", 52, ' ', "A"},
                          {{3, 0, 0}, 6, "CA", "LYS", 52, 'A', "A"},
                          {{4, 0, 0}, 20, "CA", "CA", 27, ' ', "A", "", true},
                          {{5, 0, 0}, 6, "CA", "SER", 1, ' ', "C"},
                          {{6, 0, 0}, 6, "CA", "SER", 1, ' ', "C"}}};
const Structure ligand{"ligand.pdb",
                       {{{11, 0, 0}, 6, "CB", "GLU", -4, ' ', "B"},
                        {{12, 0, 0}, 8, "O3'", "DG", 1003, ' ', "B"},
                        {{13, 0, 0}, 6, "CA", "ALA", 1, ' ', "", "PROB"},
                        {{14, 0, 0}, 6, "CA", "ALA", 2, ' ', ""}}};

std::string read(const std::string& text, const Log& log = {}, bool skip_missing = false) {
  std::string found;
  for (const Restraint& one :
       read_restraints(File(text), receptor, ligand, {.skip_missing = skip_missing}, log)) {
    found += formatted("%g-%g from %g to %g;", one.pairs.at(0).receptor.x, one.pairs[0].ligand.x,
                       one.min_distance, one.max_distance);
  }
  return found;
}

const std::string clean = "A 27 CA B -4 CB 0 26.5\nA 52A CA B 1003 O3' 2.5 30\n";
const std::string meaning = "1-11 from 0 to 26.5;3-12 from 2.5 to 30;";

}  // namespace

TEST_CASE("restraints mean the same however they were typed or saved") {
  const std::string header = "chain1 resi1 atom1 chain2 resi2 atom2 min max\n";
  const std::string commas = replaced(clean, " ", ",");
  const std::string headed_lines = header + replaced(clean, "\n", "\n" + header);
  const std::string european = replaced(replaced(clean, " ", ";"), ".", ",");
  for (const std::string& text :
       {clean,
        gzipped(clean),
        clean.substr(0, clean.size() - 1),
        "\xEF\xBB\xBF" + replaced(clean, "\n", "\r\n"),
        replaced(clean, "\n", "\r"),
        "# DSS, 3 Å\n\n" + replaced(clean, "\n", "  # from M\xFCller\n \n"),
        replaced(clean, " ", "\t"),
        replaced(clean, " ", " \t  "),
        replaced(clean, " ", "\u00A0"),
        replaced(clean, " ", ", "),
        commas,
        ",,,,,,,,,\n," + replaced(commas, "\n", ",,\n"),
        "\"" + replaced(replaced(commas, ",", "\",\""), "\n", "\"\n\""),
        "\"" + replaced(clean, "\n", "\"\n\""),
        european,
        "sep=;\nLinks of May;;;;;;;\n" + replaced(header, " ", ";") + european,
        replaced(european, ";", "\t"),
        headed_lines,
        replaced(replaced(clean, "CA", "ca"), "52A", "52a"),
        replaced(replaced(clean, "27", "27.0"), "1003", "1003.0"),
        replaced(replaced(clean, "-", "\u2212"), "'", "\u2019"),
        replaced(clean, "O3'", "O3*"),
        replaced(clean, "26.5", "2.65E+01")}) {
    INFO(text);
    CHECK(read(text) == meaning);
  }
}

TEST_CASE("a spreadsheet may have other columns") {
  for (const std::string text :
       {"chain1,resi1,atom1,chain2,resi2,atom2,min,max,linker,max score\n"
        "A,27,CA,B,-4,CB,0,26.5,\"DSS, twice\",7\nA,52A,CA,B,1003,O3',2.5,30\n",
        ";Chain 1;Chain 2;Residue 1;Residue 2;Residue type;Atom 1;Atom 2;Score;Upper;Lower\n"
        "0;A;B;27;-4;GLY;CA;CB;0,9;26,5;0\n1;A;B;52A;1003;;CA;O3';;30;2,5\n",
        "max,min,note,atom2,resi2,chain2,atom1,resi1,chain1\n"
        "26.5,0,\"gel #2,\n\"\"faint\"\"\",CB,-4,B,CA,27,A\n30,2.5,#N/A,O3',1003,B,CA,52A,A # "
        "DSS\n",
        "chain1 resi1 atom1 chain2 resi2 atom2 min max note\n"
        "A 27 CA B -4 CB 0 26.5 seen 2 times\nA 52A CA B 1003 O3' 2.5 30\n",
        "A\t27\tCA\tB\t-4\tCB\t0\t26.5\tDSS\nA\t52A\tCA\tB\t1003\tO3'\t2.5\t30\tBS3\n"}) {
    INFO(text);
    Transcript said;
    CHECK(read(text, said.log()) == meaning);
    CHECK(said.warnings.empty());
  }
  // Decimal commas have cut the distances in two.
  CHECK_THROWS_WITH(read("chain1,resi1,atom1,chain2,resi2,atom2,min,max,note\n"
                         "A,27,CA,B,-4,CB,2,5,30,DSS\n"),
                    mentions("line 2: expected the 8 fields"));
}

TEST_CASE("a blank chain goes by its segment, or by an underscore") {
  CHECK(read("A 52 CA PROB 1 CA 0 9\nA 52 CA _ 2 CA 0 9\nA,52,CA,,2,CA,0,9\n") ==
        "2-13 from 0 to 9;2-14 from 0 to 9;2-14 from 0 to 9;");
}

TEST_CASE("the log shows each end's residue, and a line that was turned round") {
  Transcript said;
  CHECK(read("B -4 CB A 27 CA 0 9\n", said.log()) == "1-11 from 0 to 9;");
  CHECK_THAT(said.warnings, mentions("line 1: read the other way round"));
  CHECK_THAT(said.notes, mentions("A GLY 27 CA - B GLU -4 CB"));
}

TEST_CASE("partners in the wrong order get one warning for all the lines") {
  Transcript said;
  CHECK(read("B -4 CB A 27 CA 0 9\nB -4 CB A 52 CA 0 9\n", said.log()) ==
        "1-11 from 0 to 9;2-11 from 0 to 9;");
  CHECK_THAT(said.warnings, mentions("given in the wrong order"));
  CHECK(std::ranges::count(said.warnings, '\n') == 1);
}

TEST_CASE("every missing atom is named, with what is there instead") {
  const std::string missing =
      "A 27 CB B -4 CB 0 9\nA 99 CA B -4 CB 0 9\nA 27 CA Z 1 CA 0 9\nC 1 CA B -4 CB 0 9\n";
  CHECK_THROWS_WITH(read(clean + missing),
                    mentions("Line 3: in receptor.pdb, A 27 is GLY: no CB; use CA") &&
                        mentions("Line 4: in receptor.pdb, chain A has no residue 99") &&
                        mentions("Line 5: in ligand.pdb, there is no chain Z, only B, PROB, _") &&
                        mentions("Line 6: in receptor.pdb, C 1 has 2 atoms named CA") &&
                        mentions("skip_missing"));
  Transcript said;
  CHECK(read(clean + missing, said.log(), true) == meaning);
  CHECK(std::count(said.warnings.begin(), said.warnings.end(), '\n') == 4);
  CHECK_THROWS_WITH(read(missing, {}, true), mentions("no restraint has both its atoms"));
}

TEST_CASE("a restraint keeps its number whatever is skipped") {
  const auto numbers = [](const std::string& text) {
    std::vector<int> found;
    for (const Restraint& one :
         read_restraints(File(text), receptor, ligand, {.skip_missing = true})) {
      found.push_back(one.number);
    }
    return found;
  };
  CHECK(numbers("# a note\nA 99 CA B -4 CB 0 9\n\n" + clean) == std::vector{2, 3});
  CHECK(numbers("assign (resid 27) (resid -4) 9 9 0\nassign (resid 99) (resid -4) 9 9 0\n"
                "assign (resid 52) (resid -4) 9 9 0\n") == std::vector{1, 3});
}

TEST_CASE("a repeat is noticed, also the other way round") {
  Transcript said;
  read(clean, said.log());
  CHECK(said.warnings.empty());
  read(clean + "A 27 CA B -4 CB 0 26.5\nB -4 CB A 27 CA 0 20\n", said.log());
  CHECK_THAT(said.warnings, mentions("line 3: it repeats line 1; both") &&
                                mentions("line 4: it repeats line 1, with other bounds"));
}

TEST_CASE("a missing residue does not turn a link round if both molecules are numbered alike") {
  const Structure shorter{"shorter.pdb", {{{1, 0, 0}, 6, "CA", "LYS", 1, ' ', "A"}}};
  Structure longer{"longer.pdb", shorter.atoms};
  longer.atoms.push_back({{2, 0, 0}, 6, "CA", "LYS", 2, ' ', "A"});
  const std::string text =
      GENERATE("A 1 CA A 1 CA 0 9\nA 2 CA A 1 CA 0 9\n",
               "assign (resid 1) (resid 1) 9 9 0\nassign (resid 2) (resid 1) 9 9 0\n");
  CHECK_THROWS_WITH(read_restraints(File(text), shorter, longer), mentions("Line 2: "));
  CHECK(read_restraints(File(text), shorter, longer, {.skip_missing = true}).size() == 1);
}

TEST_CASE("a residue that was dropped for its pLDDT is named as such") {
  Structure model = ligand;
  model.atoms[0].name = "CA";
  for (Atom& atom : model.atoms) atom.b_factor = atom.residue_number == -4 ? 30 : 90;
  CHECK_THROWS_WITH(read_restraints(File(clean), receptor, select_by_plddt(model, 70)),
                    mentions("B -4 was removed by min_plddt (pLDDT 30)"));
}

TEST_CASE("the residues at the links' ends give away swapped files and shifted numbers") {
  const auto chain = [](const std::set<int>& lysines, double y) {
    Structure made{"model.pdb", {}};
    for (int n = 2; n < 100; ++n) {
      made.atoms.push_back(
          {{4.0 * n, y, 0}, 6, "CA", lysines.contains(n) ? "LYS" : "ALA", n, ' ', "A"});
    }
    return made;
  };
  const Structure first = chain({10, 23, 41, 70}, 0);
  const Structure second = chain({15, 34, 52, 88}, 9);
  const auto doubts = [](const Structure& fixed, const Structure& moving, int shift) {
    std::string text;
    for (const auto& [a, b] : {std::pair(10, 15), {23, 34}, {41, 52}, {70, 88}}) {
      text += formatted("A %d CA A %d CA 0 30\n", a, b + shift);
    }
    return check_link_ends(read_restraints(File(text), fixed, moving), fixed, moving);
  };
  CHECK(doubts(first, second, 0).empty());
  CHECK_THAT(doubts(second, first, 0).at(0), mentions("swapped, 8 of 8"));
  CHECK_THAT(doubts(first, second, 9).at(0),
             mentions("of the ligand") && mentions("by -9, 4 of 4"));
  // Where nothing would mend it, the linker may just be one that binds any residue.
  CHECK(doubts(chain({}, 0), chain({}, 9), 0).empty());
}

TEST_CASE("a file may hold a thousand restraints") {
  CHECK(read(repeated(clean, 500)) == repeated(meaning, 500));
}

TEST_CASE("a broken restraints file is refused with its name and the cause") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "empty"},
      {"# Nothing yet\n", "no restraints"},
      {atom_line(" CA  ALA A   1", 0, "", "ATOM  45489"), "a PDB file; check the order"},
      {std::string("\xFF\xFE"
                   "A\0 \0",
                   6),
       "UTF-16 text (save it as UTF-8)"},
      {std::string("PK\3\4\0\0", 6), "workbook"},
      {clean + "A 27 CA B -4 CB 0", "line 3: expected the 8 fields"},
      {"A 27 CA B -4 CB 26\n" + clean, "line 1: expected the 8 fields"},
      {"A,27,CA,B,-4,CB,0,26,5\n", "line 1: expected the 8 fields"},
      {"A,#REF!,CA,B,-4,CB,0,26\n" + clean, "line 1: \"#REF!\" is not a residue number"},
      {"A,27,CA,B,-4,CB,0,26,\"DSS\n" + clean, "line 1: a quotation mark is never closed"},
      {"A 27 CA B -4 CB 30 10\n", "line 1: min, 30, is above max, 10"},
      {"A 27 CA B -4 CB -1 10\n", "\"-1\" is not a distance"},
      {"A 27 CA B -4 CB 0 nan\n", "\"nan\" is not a distance"},
      {"A 27 CA B -4 CB 0 1e9\n", "\"1e9\" is not a distance"},
      {"A;27;CA;B;-4;CB;0;26. Mai\n", "not a distance"},
      {"A 27 CA B -4 CB 0 1,000\n", "decimals or thousands"},
      {"A 27.5 CA B -4 CB 0 10\n", "\"27.5\" is not a residue number"},
      {"A;27;CA;B;1.000;CB;0;10\n", "\"1.000\" is not a residue number"},
      {"A 99999999999 CA B -4 CB 0 10\n", "not a residue number"},
      {repeated(clean, 501), "limit"},
      {repeated(gzipped(std::string(2'000'000, '\n')), 5000), "limit"},
      {"assign " + std::string(100'000, '('), ""}};
  for (const auto& one : cases) {
    CHECK_THROWS_WITH(read(one.first), mentions("my dätä") && mentions(one.second));
  }
}
