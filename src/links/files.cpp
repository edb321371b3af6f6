// The result files of a check and of a network.
#include <cmath>

#include "interaction/answer_files.hpp"
#include "interaction/output/models.hpp"
#include "sixdock/csv.hpp"
#include "sixdock/detail/text.hpp"
#include "sixdock/links/check.hpp"
#include "sixdock/links/network.hpp"

namespace sixdock::links {
namespace {

using CsvRows = std::vector<std::vector<std::string>>;

std::string truth_cell(bool value) {
  return value ? "True" : "False";
}

std::string models_csv(const Check& check, const std::string& delimiter) {
  CsvRows rows;
  for (const CheckedModel& model : check.models) {
    auto& row = rows.emplace_back(std::vector{std::to_string(model.rank), model.name});
    for (const auto& [held, tested, by_chance] : {model.all, model.between_chains}) {
      row.insert(row.end(),
                 {std::to_string(held), std::to_string(tested), detail::fixed_text(by_chance, 1)});
    }
    row.insert(row.end(), {std::to_string(model.clashes), truth_cell(model.interpenetrates)});
  }
  return csv_text(
      {"rank", "model", "held", "tested", "by_chance", "held_between_chains",
       "tested_between_chains", "by_chance_between_chains", "clashes", "interpenetrates"},
      rows, delimiter);
}

std::string distances_csv(const Check& check, const std::string& delimiter) {
  CsvRows rows;
  for (const CheckedModel& model : check.models) {
    for (std::size_t i = 0; i < check.links.size(); ++i) {
      const ListedLink& link = check.links[i];
      const MeasuredLink& here = model.links[i];
      const auto cell = [&](double length) {
        return here.is_tested() && std::isfinite(length) ? detail::fixed_text(length, 1) : "";
      };
      rows.push_back({model.name, std::to_string(i + 1), link.end1, link.end2, here.atoms,
                      cell(here.distance), cell(here.bound), here.state(), link.linker, link.score,
                      link.fdr, link.rows});
    }
  }
  return csv_text({"model", "link", "end1", "end2", "atoms", "distance", "bound", "state", "linker",
                   "score", "fdr", "rows"},
                  rows, delimiter);
}

}  // namespace

void add_results(ResultFiles& files, const Check& check, const std::string& delimiter) {
  files.add_text("models.csv", models_csv(check, delimiter));
  files.add_text("distances.csv", distances_csv(check, delimiter));
}

void add_results(ResultFiles& files, const Network& network, const std::string& delimiter) {
  CsvRows pairs;
  CsvRows verdicts;
  for (const LinkedPair& pair : network.pairs) {
    const InteractionResult& result = pair.result;
    const Findings& findings = *result.findings;
    write_together(files.stage() / pair.folder, "network", [&](ResultFiles& own) {
      detail::add_answer_files(own, result, delimiter);
      own.add_text("links.txt", pair.restraints_file);
      detail::add_model(own, "receptor", findings.receptor);
      detail::add_model(own, "ligand", findings.ligand);
    });
    pairs.push_back({pair.receptor, pair.ligand, pair.folder, std::to_string(pair.links.size()),
                     std::to_string(pair.kept()), truth_cell(findings.pose_is_fixed),
                     tone_name(result.assessment.tone), pair.answer()});
    for (std::size_t i = 0; i < pair.links.size(); ++i) {
      const std::string& label = findings.restraints[i].label;
      verdicts.push_back({pair.receptor, pair.ligand, pair.folder, std::to_string(i + 1),
                          label.substr(0, label.find("; ")), pair.links[i],
                          verdict_name(result.verdicts[i]), result.reasons[i],
                          detail::fixed_text(result.link_probabilities[i], 3)});
    }
  }
  files.add_text("pairs.csv", csv_text({"receptor", "ligand", "folder", "total", "kept",
                                        "pose_is_fixed", "tone", "answer"},
                                       pairs, delimiter));
  files.add_text("verdicts.csv", csv_text({"receptor", "ligand", "folder", "restraint", "atoms",
                                           "link", "verdict", "reason", "probability"},
                                          verdicts, delimiter));
}

}  // namespace sixdock::links
