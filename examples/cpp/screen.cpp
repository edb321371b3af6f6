// Says which of many models a map shows, and writes the tables of `sixdock screen`.
#include <cstdio>
#include <sixdock/sixdock.hpp>

int main(int argc, char** argv) try {
  if (argc < 5) throw sixdock::Error("usage: screen_models MAP RESOLUTION OUT MODEL...");
  const sixdock::PreparedMap map(sixdock::read_map(argv[1]), std::stod(argv[2]));
  const sixdock::Library library = sixdock::library_of({argv + 4, argv + argc});

  const sixdock::ScreenResult result = sixdock::screen(map.with_symmetry({}), library);

  sixdock::write_together(argv[3], "screen", [&](auto& files) { add_screen(files, result); });
  const sixdock::Assessment& verdict = result.assessment;
  std::printf("%s: %s\n", tone_name(verdict.tone).c_str(), verdict.headline.c_str());
  for (const sixdock::Doubt& doubt : verdict.doubts) std::puts(doubt.text.c_str());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
