// Counts the complexes that agree with a set of cross-links, and writes what `disvis` would.
#include <cstdio>
#include <sixdock/sixdock.hpp>

int main(int argc, char** argv) try {
  if (argc < 5) throw sixdock::Error("usage: count_complexes RECEPTOR LIGAND LINKS OUT [BACKEND]");
  const auto receptor = sixdock::read_structure(argv[1]);
  const auto ligand = sixdock::read_structure(argv[2]);
  const auto links = sixdock::read_restraints(argv[3], receptor, ligand);
  const auto backend = sixdock::open_backend(argc > 5 ? argv[5] : "cpu");

  const sixdock::InteractionOptions options{.angle = 25, .voxel_spacing = 2};
  const auto problem = sixdock::interaction_problem(receptor, ligand, links, options);
  const auto result = sixdock::interaction_result(problem, sixdock::scan(problem, backend));

  sixdock::write_results(argv[4], result);
  for (std::size_t k = 0; k < result.at_least.size(); ++k) {
    std::printf("%10.0f complexes meet at least %zu links\n", result.at_least[k], k);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
