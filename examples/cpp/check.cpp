// Ranks models by a table of cross-links, as `sixdock check` does, and prints the verdict.
#include <cstdio>
#include <sixdock/sixdock.hpp>

int main(int argc, char** argv) try {
  if (argc < 3) throw sixdock::Error("usage: check_models TABLE MODEL...");
  const auto table = sixdock::links::read_table(argv[1]);
  const std::vector<std::filesystem::path> models(argv + 2, argv + argc);
  const auto checked = sixdock::links::check(table, models);

  for (const auto& model : checked.models) {
    std::printf("%d. %s: %d hold\n", model.rank, model.name.c_str(), model.all.held);
  }
  const sixdock::Assessment& verdict = checked.assessment;
  std::printf("%s: %s\n", sixdock::tone_name(verdict.tone).c_str(), verdict.headline.c_str());
  for (const auto& doubt : verdict.doubts) std::puts(doubt.text.c_str());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
