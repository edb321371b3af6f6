// Clustering complexes by their ligands' RMSD.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <queue>
#include <span>

#include "rigid/rmsd_space.hpp"
#include "sixdock/complexes.hpp"
#include "sixdock/detail/validate.hpp"

namespace sixdock {
namespace detail {
namespace {

using rigid::RmsdSpace;
using Point = RmsdSpace::Point;
constexpr int dimensions = RmsdSpace::dimensions;

/// A k-d tree over the poses, whose leaves are laid out for vector instructions.
class PoseTree {
 public:
  explicit PoseTree(const std::vector<Point>& points) : points_(points), order_(points.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    build(0, order_.size());
    restore();
  }

  /// Brings back the poses that were taken.
  void restore() {
    leaves_.assign((order_.size() + leaf_size - 1) / leaf_size, {});
    for (std::size_t slot = 0; slot < leaves_.size() * leaf_size; ++slot) {
      Leaf& leaf = leaves_[slot / leaf_size];
      for (int d = 0; d < dimensions; ++d) {
        leaf[d][slot % leaf_size] =
            slot < order_.size() ? static_cast<float>(points_[order_[slot]][d]) : gone;
      }
    }
  }

  std::size_t count_near(std::size_t pose, double radius) const {
    std::size_t count = 0;
    search(0, query(pose, radius), [&](std::size_t, const Flags& near) {
      count += std::accumulate(near.begin(), near.end(), 0);
    });
    return count;
  }

  std::vector<std::size_t> take_near(std::size_t pose, double radius) {
    std::vector<std::size_t> taken;
    search(0, query(pose, radius), [&](std::size_t leaf, const Flags& near) {
      for (std::size_t i = 0; i < leaf_size; ++i) {
        if (near[i] == 0) continue;
        taken.push_back(order_[leaf * leaf_size + i]);
        leaves_[leaf][0][i] = gone;
      }
    });
    std::ranges::sort(taken);
    return taken;
  }

 private:
  static constexpr std::size_t leaf_size = 32;
  static constexpr float gone = 1e18F;
  using Coordinates = std::array<float, dimensions>;
  using Leaf = std::array<std::array<float, leaf_size>, dimensions>;
  using Flags = std::array<int, leaf_size>;

  /// A node's first child is the next in `nodes_`.
  struct Node {
    Coordinates low;
    Coordinates high;
    std::size_t first_leaf;
    std::size_t second_child;  ///< 0 in a leaf.
  };
  struct Query {
    Coordinates centre;
    float squared_radius;
  };

  Query query(std::size_t pose, double radius) const {
    // Poses on a grid are often exactly the radius apart. The slack covers the file's rounding.
    const auto reach = static_cast<float>(std::min(radius + 2e-3, 1e9));
    Query query{{}, reach * reach};
    std::ranges::copy(points_[pose], query.centre.begin());
    return query;
  }

  void build(std::size_t first, std::size_t count) {
    const auto poses = std::span(order_).subspan(first, count);
    Node node{{}, {}, first / leaf_size, 0};
    int widest = 0;
    for (int d = 0; d < dimensions; ++d) {
      const auto [low, high] =
          std::ranges::minmax(poses, {}, [&](auto i) { return points_[i][d]; });
      node.low[d] = static_cast<float>(points_[low][d]);
      node.high[d] = static_cast<float>(points_[high][d]);
      if (node.high[d] - node.low[d] > node.high[widest] - node.low[widest]) widest = d;
    }
    const std::size_t index = nodes_.size();
    nodes_.push_back(node);
    if (count <= leaf_size) return;
    const std::size_t half = (count + leaf_size - 1) / leaf_size / 2 * leaf_size;
    std::ranges::nth_element(poses, poses.begin() + static_cast<std::ptrdiff_t>(half), {},
                             [&](auto i) { return points_[i][widest]; });
    build(first, half);
    nodes_[index].second_child = nodes_.size();
    build(first + half, count - half);
  }

  template <class Visit>
  void search(std::size_t index, const Query& query, const Visit& visit) const {
    const Node& node = nodes_[index];
    if (squared_gap(node, query.centre) > query.squared_radius) return;
    if (node.second_child == 0)
      return visit(node.first_leaf, near(leaves_[node.first_leaf], query));
    search(index + 1, query, visit);
    search(node.second_child, query, visit);
  }

  static float squared_gap(const Node& node, const Coordinates& point) {
    float sum = 0;
    for (int d = 0; d < dimensions; ++d) {
      const float gap = point[d] - std::min(std::max(point[d], node.low[d]), node.high[d]);
      sum += gap * gap;
    }
    return sum;
  }

  static Flags near(const Leaf& leaf, const Query& query) {
    Flags flags;
    for (std::size_t i = 0; i < leaf_size; ++i) {
      float sum = 0;
      for (int d = 0; d < dimensions; ++d) {
        sum += (leaf[d][i] - query.centre[d]) * (leaf[d][i] - query.centre[d]);
      }
      flags[i] = sum <= query.squared_radius ? 1 : 0;
    }
    return flags;
  }

  const std::vector<Point>& points_;
  std::vector<std::size_t> order_;  ///< The pose in each slot of the leaves.
  std::vector<Node> nodes_;
  std::vector<Leaf> leaves_;
};

double width_of(const std::vector<Point>& points, const std::vector<std::size_t>& members) {
  std::vector<Point> own;
  own.reserve(members.size());
  for (const std::size_t i : members) own.push_back(points[i]);
  const auto n = static_cast<double>(own.size());
  const double variance = RmsdSpace::mean_squared_distance(own, RmsdSpace::mean(own));
  return n > 1 ? std::sqrt(2 * variance * n / (n - 1)) : 0;
}

/// A pose's count of neighbours can only fall as clusters are taken. So it is counted again only
/// when its old count is the highest left.
Clustering cluster_at(const std::vector<Point>& points, PoseTree& tree, double rmsd,
                      std::size_t min_population) {
  tree.restore();
  std::priority_queue<std::pair<std::size_t, std::ptrdiff_t>> queue;  // Count, and minus the index.
  for (std::ptrdiff_t i = 0; i < std::ssize(points); ++i)
    queue.emplace(tree.count_near(i, rmsd), -i);
  std::vector<bool> taken(points.size());
  Clustering result{rmsd};
  while (!queue.empty() && queue.top().first >= min_population) {
    const auto [count, minus_index] = queue.top();
    const auto pose = static_cast<std::size_t>(-minus_index);
    queue.pop();
    if (taken[pose]) continue;
    if (const std::size_t now = tree.count_near(pose, rmsd); now < count) {
      queue.emplace(now, minus_index);
      continue;
    }
    Cluster& cluster = result.clusters.emplace_back(Cluster{pose, tree.take_near(pose, rmsd)});
    cluster.width = width_of(points, cluster.members);
    for (const std::size_t member : cluster.members) taken[member] = true;
  }
  return result;
}

/// The mean of the clusters' widths, each weighted by its population.
double mean_width(const Clustering& clustering) {
  double sum = 0;
  double members = 0;
  for (const Cluster& cluster : clustering.clusters) {
    sum += cluster.width * static_cast<double>(cluster.members.size());
    members += static_cast<double>(cluster.members.size());
  }
  return members > 0 ? sum / members : 0;
}

}  // namespace
}  // namespace detail

Clustering cluster_complexes(const ComplexList& list, const Structure& ligand,
                             const ClusterOptions& options) {
  using namespace detail;
  require_atoms(ligand, "ligand");
  require_positive(options.rmsd.value_or(1), "--cluster-rmsd");
  require_positive(options.target, "--cluster-target");
  if (list.complexes.empty()) return {options.rmsd.value_or(options.target)};
  const auto space = rigid::RmsdSpace::of_backbone(ligand);
  std::vector<Point> points;
  for (const ListedComplex& complex : list.complexes) points.push_back(space(list.motion(complex)));
  PoseTree tree(points);
  const auto at = [&](double rmsd) {
    return cluster_at(points, tree, rmsd, options.min_population);
  };
  if (options.rmsd) return at(*options.rmsd);

  // Clusters come out about as wide as their cutoff, so at most one correction is needed.
  Clustering first = at(options.target);
  const double ratio = mean_width(first) / options.target;
  if (ratio == 0 || std::abs(ratio - 1) < 0.1) return first;
  return at(std::round(100 * options.target / std::clamp(ratio, 0.67, 1.5)) / 100);
}

}  // namespace sixdock
