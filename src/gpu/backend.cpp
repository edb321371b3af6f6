#include "gpu/backend.hpp"

#include <algorithm>
#include <charconv>
#include <sstream>

#include "gpu/analysing.hpp"
#include "gpu/density.hpp"
#include "gpu/interaction.hpp"
#include "gpu/keeping.hpp"
#include "gpu/scored.hpp"
#include "gpu/self_check.hpp"

namespace sixdock {

std::vector<DeviceInfo> list_devices(const std::string& backend) {
  return gpu::driver(backend).devices();
}

namespace gpu {
namespace {

std::string joined(const std::vector<std::string>& parts, const std::string& separator) {
  std::string text;
  for (const std::string& part : parts) text += (text.empty() ? "" : separator) + part;
  return text;
}

class GpuBackend final : public Backend {
 public:
  GpuBackend(std::string description, std::vector<OpenDevice> devices, Settings settings)
      : description_(std::move(description)),
        devices_(std::move(devices)),
        settings_(std::move(settings)) {}

  std::string description() const override { return description_; }

  // For each device: the results both as read and as returned.
  std::size_t memory_needed(const InteractionProblem& problem, int threads) const override {
    const std::size_t tallies = analysis::analyser_bytes(problem);
    if (!analysis::needs_analyser(problem)) return devices_.size() * 2 * tallies;
    return std::max<std::size_t>(threads, devices_.size()) *
           (tallies + AnalysingPlan::mask_bytes_per_worker(problem));
  }
  std::size_t memory_needed(const DensityProblem& problem, int /*threads*/) const override {
    return devices_.size() * 2 * problem.candidates.size() * sizeof(BestScore);
  }
  std::size_t memory_needed(const ScoredProblem& problem, int /*threads*/) const override {
    return devices_.size() * (4 * problem.places.size() * sizeof(Peak) +
                              problem.channels.size() * volume(problem.shape()) * sizeof(float));
  }

  std::unique_ptr<detail::Plan<InteractionProblem>> plan(
      const InteractionProblem& problem) const override {
    if (analysis::needs_analyser(problem)) {
      return std::make_unique<AnalysingPlan>(problem, devices_, settings_);
    }
    return plan_with<InteractionPipeline>(problem);
  }
  std::unique_ptr<detail::Plan<DensityProblem>> plan(const DensityProblem& problem) const override {
    return plan_with<DensityPipeline>(problem);
  }
  std::unique_ptr<detail::Plan<ScoredProblem>> plan(const ScoredProblem& problem) const override {
    return plan_with<ScoredPipeline>(problem);
  }

 private:
  template <class Pipeline, class Problem>
  std::unique_ptr<detail::Plan<Problem>> plan_with(const Problem& problem) const {
    return std::make_unique<GpuPlan<Problem, Pipeline>>(problem, devices_, settings_);
  }

  std::string description_;
  std::vector<OpenDevice> devices_;
  Settings settings_;
};

std::string label(const DeviceInfo& info) {
  return "device " + info.id + ", " + info.model;
}

OpenDevice open_checked(const Driver& driver, std::size_t index, const DeviceInfo& info) {
  OpenDevice open{label(info), driver.versions(index)};
  open.run([&] {
    open.device = keeping(driver.open(index));
    check_against_cpu(std::make_shared<GpuBackend>("", std::vector{open}, Settings{}),
                      CheckSize::tiny);
  });
  return open;
}

int parse_batch_size(const std::string& text) {
  int size = -1;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, size).ptr == end && size >= 0) return size;
  throw Error("the batch size must be a whole number, 0 or more, and not '" + text + "'");
}

}  // namespace

Settings parse_settings(const std::string& text) {
  const std::string batch = "batch=";
  Settings settings;
  std::istringstream items(text);
  for (std::string item; std::getline(items, item, ',');) {
    if (item == "gpu") {
      settings.gpus_only = true;
    } else if (item.starts_with(batch)) {
      settings.batch_size = parse_batch_size(item.substr(batch.size()));
    } else {
      settings.devices.push_back(item);
    }
  }
  return settings;
}

std::vector<std::size_t> choose(const std::vector<DeviceInfo>& all, const Settings& settings) {
  std::vector<std::size_t> chosen;
  std::vector<std::string> labels;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const bool named = std::ranges::count(settings.devices, all[i].id) > 0;
    const bool suits = all[i].preferred && (all[i].type == "GPU" || !settings.gpus_only);
    if (settings.devices.empty() ? suits : named) chosen.push_back(i);
    labels.push_back(label(all[i]));
  }
  const std::string choices = " (it has " + joined(labels, "; ") + ")";
  const auto missing = std::ranges::find_if(settings.devices, [&](const std::string& id) {
    return std::ranges::find(all, id, &DeviceInfo::id) == all.end();
  });
  if (missing != settings.devices.end()) {
    throw Error(Error::Kind::device, "it has no device '" + *missing + "'" + choices);
  }
  if (chosen.empty()) throw Error(Error::Kind::device, "it has no GPU" + choices);
  return chosen;
}

std::shared_ptr<const Backend> open(const std::string& name, const Driver& driver,
                                    const Settings& settings) {
  const std::vector<DeviceInfo> all = driver.devices();
  std::vector<OpenDevice> devices;
  std::vector<std::string> used;
  std::vector<std::string> failures;
  bool all_are_full = true;
  for (const std::size_t i : choose(all, settings)) {
    try {
      devices.push_back(open_checked(driver, i, all[i]));
      used.push_back(label(all[i]));
    } catch (const Error& error) {
      failures.emplace_back(error.what());
      all_are_full = all_are_full && error.kind == Error::Kind::memory;
    }
  }
  if (devices.empty() || (!failures.empty() && !settings.devices.empty())) {
    throw Error(all_are_full ? Error::Kind::memory : Error::Kind::device, joined(failures, "; "));
  }
  for (const std::string& failure : failures) used.push_back("skipped " + failure);
  return std::make_shared<GpuBackend>(name + " (" + joined(used, "; ") + ")", std::move(devices),
                                      settings);
}

}  // namespace gpu
}  // namespace sixdock
