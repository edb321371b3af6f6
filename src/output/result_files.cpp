#include "sixdock/result_files.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <optional>
#include <system_error>
#include <utility>
#include <vector>

#include "formats/byte_source.hpp"
#include "formats/files.hpp"
#include "output/file_list.hpp"
#include "output/folder_lock.hpp"
#include "output/move.hpp"

namespace sixdock {
namespace output {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view stage_prefix = ".sixdock-stage-";

[[noreturn]] void fail_to_write(const fs::path& path, const std::error_code& error) {
  throw Error("cannot write to " + path.string() + ": " + error.message());
}

std::string first_few(const std::vector<std::string>& items) {
  constexpr std::size_t most = 3;
  std::string text;
  for (std::size_t i = 0; i < items.size() && i < most; ++i) text += (i > 0 ? ", " : "") + items[i];
  return items.size() > most ? text + " and " + std::to_string(items.size() - most) + " more"
                             : text;
}

void tell(const Renamed& renamed, const Log& log) {
  if (!renamed.inputs.empty()) {
    detail::warn(log, "a result needs the name of an input: " + first_few(renamed.inputs));
  }
  if (!renamed.others.empty()) {
    detail::warn(log,
                 "a result needs the name of a file that is not an earlier result, or has "
                 "been edited: " +
                     first_few(renamed.others));
  }
  if (!renamed.outdated.empty()) {
    detail::inform(log,
                   "Files of an earlier run now begin with old_: " + first_few(renamed.outdated));
  }
}

/// Under another name, so that a thread that is still writing there can add nothing more.
void remove_stage(const fs::path& stage) {
  std::error_code error;
  const fs::path gone = stage.string() + "-gone";
  fs::rename(stage, gone, error);
  const fs::path& left = error ? stage : gone;
  fs::remove_all(left, error);
  if (error) fs::remove_all(left, error);  // A file was just being opened.
}

/// The first release's had a random name of six or eight letters, and took no lock.
bool is_stage_of_first_release(const std::string& name) {
  constexpr std::string_view prefix = ".sixdock-";
  return name.starts_with(prefix) &&
         (name.size() == prefix.size() + 6 || name.size() == prefix.size() + 8);
}

/// A writer holds the lock for as long as its stage exists. So any stage found is of a dead one.
void clear_up(const fs::path& folder, const Log& log) {
  for (const std::string& name : names_in(folder)) {
    const fs::path stage = folder / name;
    if (is_stage_of_first_release(name)) {
      detail::inform(log,
                     "Unless an earlier sixdock is writing there now, delete " + stage.string());
    }
    std::error_code ignored;
    if (!name.starts_with(stage_prefix) || !fs::is_directory(fs::symlink_status(stage, ignored))) {
      continue;
    }
    if (has_plan(stage)) {
      try {
        tell(carry_out(stage), log);
        detail::inform(log, "An interrupted run's files were moved into " + folder.string());
      } catch (const fs::filesystem_error& error) {
        detail::warn(log, "an interrupted run's files could not be moved into " + folder.string() +
                              ": " + error.code().message());
      }
    }
    remove_stage(stage);
  }
}

}  // namespace
}  // namespace output

struct ResultFiles::State {
  std::filesystem::path directory;  ///< As the caller names it, for messages.
  std::filesystem::path folder;     ///< Its real path, which holds if the current folder changes.
  std::string job;
  Log log;
  std::optional<output::FolderLock> lock;
  std::filesystem::path stage;
  std::vector<std::filesystem::path> inputs;
  std::vector<std::function<bool(const std::string&)>> outdated;
  pid_t owner = getpid();

  /// The input's names in the folder: its own, and that of the file to which it is a link.
  std::vector<std::string> names_of(const std::filesystem::path& input) const {
    namespace fs = std::filesystem;
    std::error_code ignored;
    const fs::path own = fs::canonical(fs::absolute(input, ignored).parent_path(), ignored);
    std::vector<std::string> names;
    for (const fs::path& path : {fs::canonical(input, ignored), own / input.filename()}) {
      if (path.parent_path() == folder) names.push_back(path.filename().string());
    }
    return names;
  }

  bool has_input_below(const std::string& name) const {
    const std::string prefix = (folder / name / "").string();
    return std::ranges::any_of(inputs, [&](const std::filesystem::path& input) {
      std::error_code ignored;
      return std::filesystem::canonical(input, ignored).string().starts_with(prefix);
    });
  }

  /// A folder of the stage joins the one of its name, as a set of its own.
  void commit_folder(const std::string& name) const {
    ResultFiles own(folder / name, job, log);
    for (const auto& [file, listed] : output::read_list(stage / name / output::list_name)) {
      std::filesystem::rename(stage / name / file, own.stage() / file);
    }
    for (const std::filesystem::path& input : inputs) own.protect(input);
    own.outdate([earlier = files_written_by(folder / name, job)](const std::string& file) {
      return earlier.contains(file) && !file.starts_with("old_");
    });
    own.commit();
    std::filesystem::remove_all(stage / name);
  }
};

ResultFiles::ResultFiles(const std::filesystem::path& directory, std::string job, Log log)
    : state_(new State{directory.empty() ? "." : directory, {}, std::move(job), std::move(log)}) {
  State& s = *state_;
  std::error_code error;
  std::filesystem::create_directories(s.directory, error);
  if (!error) s.folder = std::filesystem::canonical(s.directory, error);
  if (error) output::fail_to_write(s.directory, error);
  const bool is_locked = s.lock.emplace(s.folder, s.log).is_held();
  if (is_locked) output::clear_up(s.folder, s.log);
  std::string stage = (s.folder / output::stage_prefix).string() + "XXXXXX";
  if (mkdtemp(stage.data()) == nullptr) {
    output::fail_to_write(s.directory, {errno, std::generic_category()});
  }
  s.stage = stage;
  if (!is_locked) {
    detail::inform(s.log, s.directory.string() + " cannot be locked: give each run its own folder");
  }
}

ResultFiles::~ResultFiles() {
  close();
}

const std::filesystem::path& ResultFiles::stage() const {
  return state_->stage;
}

void ResultFiles::add_text(const std::string& name, std::string_view text) const {
  detail::write_file(stage() / name, {text});
}

std::string ResultFiles::with_final_paths(std::string message) const {
  const std::string from = (stage() / "").string();
  const std::string to = state_->directory == "." ? "" : (state_->directory / "").string();
  for (std::size_t at = 0; (at = message.find(from, at)) != std::string::npos; at += to.size()) {
    message.replace(at, from.size(), to);
  }
  return message;
}

void ResultFiles::protect(const std::filesystem::path& input) {
  std::error_code ignored;
  state_->inputs.push_back(std::filesystem::absolute(input, ignored));
}

std::filesystem::path ResultFiles::place_of(const std::filesystem::path& input) const {
  for (const std::string& name : state_->names_of(input)) {
    const std::filesystem::path path = state_->folder / name;
    if (output::is_there(stage() / name) && output::is_there(path)) {
      return output::free_name(path, "input_", stage());
    }
  }
  return input;
}

void ResultFiles::outdate(std::function<bool(const std::string&)> test) {
  state_->outdated.push_back(std::move(test));
}

void ResultFiles::commit() {
  using namespace output;
  const State& s = *state_;
  Plan plan;
  for (const fs::path& input : s.inputs) {
    for (const std::string& name : s.names_of(input)) plan.inputs.insert(name);
  }
  for (const std::string& name : names_in(s.stage)) {
    std::error_code ignored;
    if (fs::is_directory(s.stage / name, ignored)) {
      plan.arriving[name] = {s.job, folder_mark};
      continue;
    }
    if (fs::is_directory(s.folder / name, ignored)) {
      throw Error("cannot write " + (s.directory / name).string() + ": a folder has that name");
    }
    plan.arriving[name] = {s.job, detail::checksum(s.stage / name)};
  }
  if (plan.arriving.empty() && s.outdated.empty()) return;
  const FileList list = read_list(s.folder / list_name);
  std::vector<std::string> lookalikes;
  for (const std::string& name : names_in(s.folder)) {
    if (plan.arriving.contains(name) || plan.inputs.contains(name)) continue;
    if (is_result_folder(list, s.folder / name)) {
      if (list.at(name).job == s.job && !s.has_input_below(name)) plan.outdated.insert(name);
      continue;
    }
    bool is_outdated = false;
    for (const auto& test : s.outdated) is_outdated = is_outdated || test(name);
    if (!is_outdated) continue;
    if (is_result(list, s.folder / name)) {
      plan.outdated.insert(name);
    } else {
      lookalikes.push_back(name);
    }
  }
  try {
    for (const auto& [name, listed] : plan.arriving) {
      if (listed.checksum == folder_mark) s.commit_folder(name);
    }
    write_plan(s.stage, plan);
    tell(carry_out(s.stage), s.log);
  } catch (const fs::filesystem_error& error) {
    fail_to_write(s.directory / error.path1().filename(), error.code());
  }
  if (!lookalikes.empty()) {
    detail::inform(s.log, "Not of this run, and left as they are: " + first_few(lookalikes));
  }
}

void ResultFiles::close() noexcept {
  if (state_->owner != getpid() || !state_->lock) return;  // A forked child has only a copy.
  // A move that has failed halfway is left for the next writer to finish.
  if (!output::has_plan(stage())) output::remove_stage(stage());
  state_->lock.reset();
}

void write_together(const std::filesystem::path& directory, std::string job,
                    const std::function<void(ResultFiles&)>& add, const Log& log) {
  ResultFiles files(directory, std::move(job), log);
  try {
    add(files);
    files.commit();
  } catch (const Error& error) {
    throw Error(error.kind, files.with_final_paths(error.what()));
  }
}

std::set<std::string> files_written_by(const std::filesystem::path& directory,
                                       const std::string& job) {
  std::set<std::string> names;
  for (const auto& [name, listed] : output::read_list(directory / output::list_name)) {
    if (listed.job == job && output::matches(directory / name, listed.checksum)) names.insert(name);
  }
  return names;
}

}  // namespace sixdock
