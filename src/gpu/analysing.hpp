// The interaction-space search with analyses: devices find the complexes, and host threads take
// turns to fetch them for an Analyser each.
#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <vector>

#include "gpu/finder.hpp"
#include "interaction/analyser.hpp"

namespace sixdock::gpu {

class AnalysingPlan final : public detail::Plan<InteractionProblem> {
 public:
  AnalysingPlan(const InteractionProblem& problem, const std::vector<OpenDevice>& devices,
                const Settings& settings)
      : layout_(problem, settings), stations_(devices.size()) {
    for (std::size_t i = 0; i < devices.size(); ++i) stations_[i].open = devices[i];
  }

  int worker_count(int threads) const override {
    return std::max(threads, static_cast<int>(stations_.size()));
  }

  std::unique_ptr<detail::Worker<InteractionProblem>> worker(int index) const override {
    return std::make_unique<Worker>(layout_, stations_[index % stations_.size()]);
  }

 private:
  /// A device, which one worker at a time may use.
  struct Station {
    OpenDevice open;
    std::mutex mutex;
    std::unique_ptr<ComplexFinder> finder;

    /// Fills in one grid for each of the group's rotations.
    void find(const InteractionLayout& layout, const kernels::Group& group,
              std::vector<detail::BitGrid>& complexes) {
      const std::scoped_lock lock(mutex);
      if (!finder) finder = build_to_fit<ComplexFinder>(layout, open, 1);
      finder->find({group});
      finder->require_exact();
      for (std::size_t turn = 0; turn < complexes.size(); ++turn) {
        finder->read(turn, complexes[turn]);
      }
    }
  };

  class Worker final : public detail::Worker<InteractionProblem> {
   public:
    Worker(const InteractionLayout& layout, Station& station)
        : layout_(layout),
          station_(station),
          analyser_(layout.problem),
          complexes_(layout.groups.turns(), detail::BitGrid(layout.problem.shape)) {}

    void scan(std::size_t unit, const detail::StopFlag& stop) override {
      for (const kernels::Group& group : layout_.groups.of_unit(unit)) {
        stop.throw_if_raised();
        station_.find(layout_, group, complexes_);
        for (std::size_t turn = 0; turn < complexes_.size(); ++turn) {
          analyser_.add(group.rotation + turn, complexes_[turn]);
        }
      }
    }

    InteractionPartial finish() override { return analyser_.finish(); }

   private:
    const InteractionLayout& layout_;
    Station& station_;
    analysis::Analyser analyser_;
    std::vector<detail::BitGrid> complexes_;
  };

  InteractionLayout layout_;
  mutable std::vector<Station> stations_;
};

}  // namespace sixdock::gpu
