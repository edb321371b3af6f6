#include "output/move.hpp"

#include <exception>

namespace sixdock::output {
namespace {

namespace fs = std::filesystem;

// A plan is stored as a list of files, in which these stand before a name.
constexpr char arriving_mark = '+';
constexpr char input_mark = '<';
constexpr char outdated_mark = '-';
constexpr const char* plan_name = ".sixdock.plan";

Plan read_plan(const fs::path& stage) {
  Plan plan;
  for (const auto& [marked, listed] : read_list(stage / plan_name)) {
    if (marked.size() < 2 || marked.substr(1) == "." || marked.substr(1) == "..") continue;
    if (marked[0] == arriving_mark) plan.arriving[marked.substr(1)] = listed;
    if (marked[0] == input_mark) plan.inputs.insert(marked.substr(1));
    if (marked[0] == outdated_mark) plan.outdated.insert(marked.substr(1));
  }
  return plan;
}

fs::path prefixed(const fs::path& path, const std::string& prefix, int attempt) {
  const std::string number = attempt > 1 ? std::to_string(attempt) + "_" : "";
  return path.parent_path() / (prefix + number + path.filename().string());
}

std::string moved_aside(const fs::path& path, const std::string& prefix, const fs::path& stage) {
  const fs::path to = free_name(path, prefix, stage);
  fs::rename(path, to);
  return path.filename().string() + " is now " + to.filename().string();
}

/// Nothing is lost with an earlier result, an empty file, or one with the bytes of the new file.
bool may_replace(const fs::path& path, const Listed& arriving, const FileList& list) {
  const std::string empty = "0/0";
  return is_result(list, path) || matches(path, arriving.checksum) || matches(path, empty);
}

/// It takes the place of an earlier old_NAME, if that is a result too.
void make_old(const fs::path& path, FileList& list, const Plan& plan) {
  for (int attempt = 1;; ++attempt) {
    const fs::path to = prefixed(path, "old_", attempt);
    const std::string name = to.filename().string();
    if (plan.arriving.contains(name) || plan.inputs.contains(name)) continue;
    if (is_there(to) && !is_result(list, to)) continue;
    fs::rename(path, to);
    list[name] = list.at(path.filename().string());
    return;
  }
}

void update_list(const fs::path& stage, FileList list, const FileList& arrived) {
  const fs::path folder = stage.parent_path();
  if (const std::set<std::string> present = names_in(folder); !present.empty()) {
    std::erase_if(list, [&](const auto& entry) { return !present.contains(entry.first); });
  }
  for (const auto& [name, listed] : arrived) list[name] = listed;
  try {
    write_list(folder / list_name, list, stage);
  } catch (const std::exception&) {
    // As where the list is another user's. The results are in place, and a later run keeps them.
  }
}

}  // namespace

void write_plan(const fs::path& stage, const Plan& plan) {
  FileList marked;
  for (const auto& [name, listed] : plan.arriving) marked[arriving_mark + name] = listed;
  for (const std::string& name : plan.inputs) marked[input_mark + name] = {"", "-"};
  for (const std::string& name : plan.outdated) marked[outdated_mark + name] = {"", "-"};
  write_list(stage / plan_name, marked, stage);
}

bool has_plan(const fs::path& stage) {
  return is_there(stage / plan_name);
}

fs::path free_name(const fs::path& path, const std::string& prefix, const fs::path& stage) {
  for (int attempt = 1;; ++attempt) {
    fs::path free = prefixed(path, prefix, attempt);
    if (!is_there(free) && !is_there(stage / free.filename())) return free;
  }
}

Renamed carry_out(const fs::path& stage) {
  const fs::path folder = stage.parent_path();
  const Plan plan = read_plan(stage);
  FileList list = read_list(folder / list_name);
  Renamed renamed;
  std::vector<std::string> waiting;
  for (const auto& [name, listed] : plan.arriving) {
    if (!is_there(stage / name)) continue;  // It was moved before a kill.
    waiting.push_back(name);
    if (!is_there(folder / name)) continue;
    if (plan.inputs.contains(name)) {
      renamed.inputs.push_back(moved_aside(folder / name, "input_", stage));
    } else if (!may_replace(folder / name, listed, list)) {
      renamed.others.push_back(moved_aside(folder / name, "kept_", stage));
    }
  }
  for (const std::string& name : plan.outdated) {
    if (is_result_folder(list, folder / name)) {
      moved_aside(folder / name, "old_", stage);  // It may hold the user's files, so none is lost.
    } else if (is_result(list, folder / name)) {
      make_old(folder / name, list, plan);
    } else {
      continue;
    }
    renamed.outdated.push_back(name);
  }
  // All earlier results go before any new one comes, so that a kill leaves no mixture. The last to
  // go is replaced in one step, and thus a single file is never missing.
  for (std::size_t i = 1; i < waiting.size(); ++i) fs::remove(folder / waiting[i]);
  for (const std::string& name : waiting) fs::rename(stage / name, folder / name);
  update_list(stage, std::move(list), plan.arriving);
  fs::remove(stage / plan_name);
  return renamed;
}

}  // namespace sixdock::output
