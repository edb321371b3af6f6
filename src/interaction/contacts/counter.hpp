// Contacts: counting those of the selected residues during a scan, a run of complexes at a time.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "interaction/contacts/tally.hpp"
#include "interaction/counting/complex_rows.hpp"

namespace sixdock::analysis {

/// Fills in a partial result's `contacts`. Positions are in a Shell's fixed point.
class ContactCounter {
 public:
  ContactCounter(const InteractionProblem& problem, ContactTally& total)
      : problem_(problem),
        selection_(*problem.analyses->selection),
        total_(total),
        radius_(fixed(detail::contact_distance)),
        words_((selection_.receptor.size() + 63) / 64),
        counts_(selection_.receptor.size() + selection_.ligand.size()) {
    for (const std::size_t atom : selection_.receptor) {
      receptor_.push_back(
          fixed(problem.analyses->receptor.atoms[atom].position - problem.lattice.origin));
    }
    for (int axis = 0; axis < 3; ++axis) index_axis(axis);
  }

  void add(std::size_t rotation, std::span<const ComplexRow> complex_rows) {
    if (complex_rows.empty()) return;
    turn_ligand(problem_.rotations.matrix(rotation));
    const WeightSum weight = problem_.rotations.weight(rotation);
    for (auto complex_row = complex_rows.begin(); complex_row != complex_rows.end();) {
      const int level = complex_row->level;
      for (; complex_row != complex_rows.end() && complex_row->level == level; ++complex_row) {
        for_each_run(*complex_row, [&](const ComplexRun& run) { count(run); });
      }
      WeightSum* const total = &total_[(level - *problem_.analyses->cutoff) * counts_.size()];
      for (std::size_t s = 0; s < counts_.size(); ++s) {
        total[s] += weight * std::exchange(counts_[s], 0);
      }
    }
  }

 private:
  using Point = Triple<std::int64_t>;

  std::int64_t fixed(double angstroms) const {
    constexpr double beyond_any_grid = 3.0 * InteractionProblem::longest_axis;
    const double steps = std::min(angstroms / problem_.lattice.spacing, beyond_any_grid);
    return std::llround(steps * (1 << Shell::fraction_bits));
  }
  Point fixed(const Vec3& v) const { return {fixed(v.x), fixed(v.y), fixed(v.z)}; }

  /// The index of the first word for that coordinate in `starts_by_` and `ends_from_`.
  std::size_t cell(int axis, std::int64_t coordinate) const {
    return std::clamp<std::int64_t>(coordinate >> Shell::fraction_bits, 0,
                                    problem_.shape[axis] - 1) *
           words_;
  }

  void index_axis(int axis) {
    const std::size_t size = problem_.shape[axis] * words_;
    starts_by_[axis].resize(size);
    ends_from_[axis].resize(size);
    for (std::size_t i = 0; i < receptor_.size(); ++i) {
      const std::size_t start = cell(axis, receptor_[i][axis] - radius_);
      const std::size_t end = cell(axis, receptor_[i][axis] + radius_);
      for (std::size_t at = 0; at < size; at += words_) {
        if (start <= at) starts_by_[axis][at + i / 64] |= Word{1} << i % 64;
        if (end >= at) ends_from_[axis][at + i / 64] |= Word{1} << i % 64;
      }
    }
  }

  void turn_ligand(const Mat3& rotation) {
    ligand_.clear();
    for (const std::size_t atom : selection_.ligand) {
      const Vec3& position = problem_.analyses->ligand.atoms[atom].position;
      ligand_.push_back(fixed(rotation * (position - problem_.ligand_centre)));
    }
  }

  /// Along a run, a residue of the ligand moves on a short line. Only the receptor's residues whose
  /// contact sphere has a bounding cube that the line crosses are tested.
  void count(const ComplexRun& run) {
    constexpr std::int64_t step = 1 << Shell::fraction_bits;
    const Point shift = Point{run.first.x, run.first.y, run.first.z} * step;
    for (std::size_t j = 0; j < ligand_.size(); ++j) {
      const Point start = ligand_[j] + shift;
      const std::size_t first = cell(0, start.x);
      const std::size_t last = cell(0, start.x + (run.length - 1) * step);
      const std::size_t y = cell(1, start.y);
      const std::size_t z = cell(2, start.z);
      for (std::size_t w = 0; w < words_; ++w) {
        const Word near = starts_by_.x[last + w] & ends_from_.x[first + w] & starts_by_.y[y + w] &
                          ends_from_.y[y + w] & starts_by_.z[z + w] & ends_from_.z[z + w];
        for_each_bit(near, [&](int bit) {
          const int contacts = in_contact(receptor_[64 * w + bit] - start, run.length);
          counts_[64 * w + bit] += contacts;
          counts_[receptor_.size() + j] += contacts;
        });
      }
    }
  }

  /// How many of the points (0, 0, 0) to (length - 1, 0, 0) are within contact distance of `d`.
  int in_contact(const Point& d, int length) const {
    const std::int64_t room = radius_ * radius_ - d.y * d.y - d.z * d.z;
    const Interval near = within(d.x, std::max<std::int64_t>(room, 0));
    const int points = std::min(near.last + 1, length) - std::max(near.first, 0);
    return std::max(points, 0) * static_cast<int>(room >= 0);
  }

  const InteractionProblem& problem_;
  const ResidueSelection& selection_;
  ContactTally& total_;
  std::int64_t radius_;
  std::size_t words_;  ///< Words in a mask with a bit for each residue of the receptor.
  std::vector<Point> receptor_;
  std::vector<Point> ligand_;
  // For each axis and each grid point on it, masks of the receptor's residues: those whose contact
  // sphere starts there or before, and those whose sphere ends there or after.
  Triple<std::vector<Word>> starts_by_;
  Triple<std::vector<Word>> ends_from_;
  std::vector<std::uint64_t> counts_;
};

}  // namespace sixdock::analysis
