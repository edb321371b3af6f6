#include "sixdock/result_files.hpp"

#include "catch.hpp"
#include "formats/byte_source.hpp"
#include "helpers.hpp"
#include "output/move.hpp"

using namespace sixdock;
using namespace sixdock::testing;

TEST_CASE("the next writer finishes a move that was cut short at any step") {
  const Folder folder;
  const std::vector<std::string> names{"a", "b", "odd \"name\"\n"};
  write_together(folder.path(), "job", [&](const ResultFiles& files) {
    for (const std::string& name : names) files.add_text(name, "earlier");
    files.add_text("spare", "earlier");
  });
  const std::string stage = ".sixdock-stage-killed";
  output::Plan plan{.outdated = {"spare"}};
  for (const std::string& name : names) {
    folder.write(std::filesystem::path(stage) / name, "new");
    plan.arriving[name] = {"job", detail::checksum(folder.path() / stage / name)};
  }
  output::write_plan(folder.path() / stage, plan);
  const int moved = GENERATE(0, 1, 2, 3);
  for (int i = 0; i < moved; ++i) {
    std::filesystem::rename(folder.path() / stage / names[i], folder.path() / names[i]);
  }
  folder.write(".sixdock-stage-unready/a", "half a fi");
  if (moved < 2) folder.write("b", "edited since");

  write_together(folder.path(), "other", [](ResultFiles&) {});
  std::set<std::string> expected(names.begin(), names.end());
  expected.insert("old_spare");
  CHECK(files_written_by(folder.path(), "job") == expected);
  for (const std::string& name : names) CHECK(folder.read(name) == "new");
  expected.insert({".sixdock.files", moved < 2 ? "kept_b" : "b"});
  CHECK(folder.names() == expected);
  CHECK(folder.read("kept_b") == (moved < 2 ? "edited since" : ""));
}

TEST_CASE("an error names a file by the path that it was meant to get") {
  const Folder folder;
  const auto add = [](const ResultFiles& files) { files.add_text("no/such", "text"); };
  CHECK_THROWS_WITH(write_together(folder.path(), "job", add),
                    mentions((folder.path() / "no/such").string()));
  CHECK(folder.names().empty());
}
