// Finding a back end by name. Plug-ins are opened on first use, so that the library loads on a
// machine that lacks what they need.
#include <dlfcn.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <mutex>
#include <string_view>

#include "cpu/backend.hpp"
#include "gpu/backend.hpp"
#include "os/os.hpp"
#include "plugin.hpp"

namespace sixdock {
namespace {

namespace fs = std::filesystem;

struct KnownPlugin {
  std::string_view name;
  const char* to_build;
  const char* to_load;
  bool is_gpu = false;  ///< Such a plug-in holds only a driver for the library's GPU pipeline.
};

constexpr std::array<KnownPlugin, 3> known_plugins{{
    {"fftw", "FFTW (apt install libfftw3-dev, or conda install fftw)",
     "FFTW (apt install libfftw3-double3, or conda install fftw)"},
    {"cuda", "the CUDA Toolkit", "the CUDA Toolkit, or only cuFFT (sixdock's `cuda` extra has it)",
     true},
    {"opencl", "OpenCL (apt install ocl-icd-opencl-dev, or conda install ocl-icd opencl-headers)",
     "OpenCL (apt install ocl-icd-libopencl1, or conda install ocl-icd)", true},
}};

/// The entry point, or why there is none.
struct Loaded {
  void* entry = nullptr;
  std::string reason;
  bool is_installed = true;
};

fs::path own_folder() {
  std::error_code ignored;
  return fs::canonical(os::own_binary(), ignored).parent_path();
}

std::vector<fs::path> plugin_folders() {
  const char* chosen = std::getenv("SIXDOCK_PLUGIN_DIR");
  if (chosen == nullptr || *chosen == '\0') return {own_folder()};
  return {chosen, own_folder()};
}

Loaded load_file(const fs::path& file, const char* entry_name) {
  // Never closed: back ends and their drivers' threads may live until the process ends.
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) return {nullptr, dlerror()};
  void* set_up = dlsym(library, "sixdock_set_up_errors_v1");
  if (set_up == nullptr) return {nullptr, dlerror()};
  reinterpret_cast<decltype(&sixdock_set_up_errors_v1)>(set_up)(plugin::thrower,
                                                                names_options_by_flag);
  void* entry = dlsym(library, entry_name);
  if (entry == nullptr) return {nullptr, dlerror()};
  return {entry, ""};
}

Loaded load(const std::string& name, const char* entry_name, const std::vector<fs::path>& folders) {
  const std::string file = "libsixdock_" + name + ".so";
  std::string searched;
  for (const fs::path& folder : folders) {
    std::error_code ignored;
    if (fs::exists(folder / file, ignored)) return load_file(folder / file, entry_name);
    searched += (searched.empty() ? "" : " or ") + folder.string();
  }
  // A program that links to the installed library has the plug-ins' folder in its run path.
  Loaded loaded = load_file(file, entry_name);
  if (loaded.entry != nullptr || !os::is_not_found(loaded.reason, file)) return loaded;
  return {nullptr, "there is no " + file + " in " + searched, false};
}

Loaded load_once(const std::string& name, const char* entry_name) {
  using Request = std::pair<std::string, std::vector<fs::path>>;
  static std::mutex mutex;
  static std::map<Request, Loaded> tried;
  const Request request{name, plugin_folders()};
  const std::scoped_lock lock(mutex);
  if (!tried.contains(request)) tried[request] = load(name, entry_name, request.second);
  return tried[request];
}

template <class Entry>
Entry* entry_of(const KnownPlugin& known, const char* entry_name) {
  const Loaded loaded = load_once(std::string(known.name), entry_name);
  if (loaded.entry != nullptr) return reinterpret_cast<Entry*>(loaded.entry);
  const std::string remedy = loaded.is_installed
                                 ? std::string("install ") + known.to_load
                                 : std::string("to get it, install ") + known.to_build +
                                       " and then build sixdock from source";
  throw Error(Error::Kind::device, loaded.reason + "; " + remedy);
}

std::shared_ptr<const Backend> open_plugin(const KnownPlugin& known, const std::string& argument) {
  const std::string name(known.name);
  try {
    if (known.is_gpu) return gpu::open(name, gpu::driver(name), gpu::parse_settings(argument));
    auto* entry = entry_of<plugin::Entry>(known, plugin::entry_name);
    std::shared_ptr<const Backend> backend;
    if (const char* reason = entry(version, argument.c_str(), &backend)) {
      throw Error(Error::Kind::device, reason);
    }
    return backend;
  } catch (const Error& error) {
    throw Error(error.kind, "the " + name + " back end is not available: " + error.what());
  }
}

}  // namespace

const gpu::Driver& gpu::driver(const std::string& name) {
  for (const KnownPlugin& known : known_plugins) {
    if (name != known.name || !known.is_gpu) continue;
    auto* entry = entry_of<decltype(sixdock_gpu_driver_v2)>(known, "sixdock_gpu_driver_v2");
    if (const Driver* driver = entry(version)) return *driver;
    throw Error(Error::Kind::device,
                "its plug-in belongs to another version of sixdock; install sixdock again");
  }
  throw Error("only the cuda and opencl back ends have devices, and not '" + name + "'");
}

std::shared_ptr<const Backend> open_backend(const std::string& name) {
  const std::size_t colon = name.find(':');
  const std::string kind = name.substr(0, colon);
  const std::string argument = colon == std::string::npos ? "" : name.substr(colon + 1);
  if (kind == "cpu") return cpu::open(argument);
  for (const KnownPlugin& known : known_plugins) {
    if (kind == known.name) return open_plugin(known, argument);
  }
  throw Error("there is no back end '" + name + "'; " + option("backend") +
              " takes cpu, fftw, cuda or opencl");
}

}  // namespace sixdock
