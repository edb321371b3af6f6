#include "interaction/docking/packing.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "sixdock/detail/boxes.hpp"
#include "sixdock/resources.hpp"
#include "structure/residue_kinds.hpp"

namespace sixdock::docking {
namespace {

using namespace detail;

// In nats, for one pair of atoms of weight 1. These and `free_shapes` make the right poses of
// thirty pairs of free molecules the likeliest: see docs/accuracy.md.
constexpr double salt_bridge_gain = 1.25;
constexpr double hydrophobic_gain = 0.035;
/// A main chain's bare hydrogen bonds gain from being wrapped (Fernández and Scheraga, 2003).
constexpr double wrapping_gain = 0.1;

constexpr double touching = 4;  // Å, between two heavy atoms.

/// Falls smoothly from 1 at `from` to 0 at `to`.
double fade(double r, double from, double to) {
  const double t = std::clamp((to - r) / (to - from), 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

/// It ends where a water fits between the atoms.
double contact(double r) {
  return fade(r, touching, contact_range);
}

/// Unlike a van der Waals wall it is finite, since a free molecule's atoms give way.
double overlap(double r, double diameter) {
  return std::pow(std::max(1 - r * r / (diameter * diameter), 0.0), 2);
}

/// Coulomb's law with a dielectric that grows with distance, as in FTDock (Gabb and others, 1997).
double coulomb(double r) {
  return std::pow(touching / std::max(r, touching), 2) * fade(r, 9, charge_range);
}

/// A function of distance, tabled by its square.
class Kernel {
 public:
  template <class Function>
  Kernel(double range, const Function& function) : range_(range) {
    for (std::size_t i = 0; i <= steps; ++i) {
      values_[i] = function(range * std::sqrt((static_cast<double>(i) + 0.5) / steps));
    }
  }

  /// Adds term(the function's value) at each point in range.
  template <class Term>
  void add(Grid<Float4>& field, const Lattice& lattice, const Vec3& centre,
           const Term& term) const {
    const Sphere sphere{(centre - lattice.origin) / lattice.spacing, range_ / lattice.spacing};
    const double scale = steps / (sphere.radius * sphere.radius);
    for_each_run(sphere, all_of(field.shape), [&](const Int3& first, int count) {
      const Vec3 d = to_vec3(first) - sphere.centre;
      const double across = d.y * d.y + d.z * d.z;
      Float4* const row = &field[first];
      for (int x = 0; x < count; ++x) {
        row[x] += term(values_[static_cast<int>(((d.x + x) * (d.x + x) + across) * scale)]);
      }
    });
  }

 private:
  static constexpr std::size_t steps = 1024;
  double range_;
  std::array<Float4, steps + 1> values_{};
};

}  // namespace

Molecule::Molecule(const Structure& structure)
    : heavy(dry_heavy_atoms(structure)), weights(atom_weights(heavy)) {}

Grid<Float4> field_of(const Molecule& receptor, const Shapes& shapes, const Lattice& lattice,
                      const Int3& box) {
  // Its second part is what a bare main chain of the receptor adds to the first.
  const Kernel near(contact_range, [&](double r) {
    const double shape_gain =
        shapes.contact_gain * contact(r) - shapes.overlap_cost * overlap(r, shapes.diameter);
    const auto wrapping = static_cast<float>(wrapping_gain * contact(r));
    return Float4{static_cast<float>(shape_gain), wrapping,
                  static_cast<float>(hydrophobic_gain * contact(r)), wrapping};
  });
  const Kernel far(charge_range, [](double r) {
    return Float4{0, static_cast<float>(-salt_bridge_gain * coulomb(r)), 0, 0};
  });
  Grid<Float4> field(box);
  for (std::size_t i = 0; i < receptor.weights.size(); ++i) {
    const AtomWeights& atom = receptor.weights[i];
    const Vec3& position = receptor.heavy.atoms[i].position;
    const float firmness = shapes.weights(atom)[0];
    const Float4 own{firmness, 0, atom.hydrophobicity, firmness};
    const Float4 bare{atom.bare_main_chain, 0, 0, 0};
    near.add(field, lattice, position, [&](const Float4& v) { return v * own + v[1] * bare; });
    if (atom.charge == 0) continue;
    far.add(field, lattice, position, [&](const Float4& v) { return v * atom.charge; });
  }
  return field;
}

Packing::Packing(const Molecule& receptor, const Molecule& ligand, const Shapes& shapes) {
  constexpr double most_points = 1e7;  // A giant receptor's field is coarser, to fit in memory.
  const auto [low, high] = extent(receptor.heavy);
  const Vec3 rim{charge_range, charge_range, charge_range};
  const Vec3 size = high - low + rim * 2;
  lattice_ = {low - rim, std::max(std::cbrt(size.x * size.y * size.z / most_points), 1.0)};
  const Int3 shape = to_int3(size / lattice_.spacing) + Int3{3, 3, 3};
  require_memory(volume(shape) * (sizeof(Float4) + 1),
                 "use only the part of the receptor that is linked");
  field_ = field_of(receptor, shapes, lattice_, shape);
  nearness_ = Grid<std::uint8_t>(shape);
  std::ranges::transform(field_.values, nearness_.values.begin(), [](const Float4& v) {
    return v[3] != 0 ? 2 : v[1] != 0 ? 1 : 0;
  });
  for (std::size_t i = 0; i < ligand.weights.size(); ++i) {
    const Vec3& offset = ligand.heavy.atoms[i].position;
    atoms_.add(offset);
    probes_.push_back({shapes.weights(ligand.weights[i]),
                       static_cast<std::uint8_t>(ligand.weights[i].charge != 0 ? 1 : 2)});
    radius_ += dot(offset, offset) / static_cast<double>(ligand.weights.size());
  }
  radius_ = std::sqrt(radius_);
}

ValueAndGradient Packing::Reader::operator()(const Pose& pose) {
  constexpr double far = 2;  // Å. The field's last two are faint.
  const Grid<Float4>& field = packing_.field_;
  const Lattice& lattice = packing_.lattice_;
  const auto distance_from = [&](const Pose& other) {
    const double degrees =
        rigid::degrees_of(rigid::product(pose.rotation, transpose(other.rotation)));
    return length(pose.shift - other.shift) + degrees * std::numbers::pi / 180 * packing_.radius_;
  };
  if (!picked_at_ || distance_from(*picked_at_) > far) {
    picked_at_ = pose;
    std::vector<std::size_t> picked(packing_.probes_.size());
    std::size_t count = 0;
    packing_.atoms_.for_each_nearest(packing_.nearness_, lattice, pose,
                                     [&](std::size_t i, std::uint8_t nearness) {
                                       picked[count] = i;  // A branch here could not be foreseen.
                                       count += nearness >= packing_.probes_[i].feels ? 1 : 0;
                                     });
    near_ = {};
    near_.reserve(count);
    weights_.resize(near_.weights().size());
    for (std::size_t i = 0; i < count; ++i) {
      near_.add(packing_.atoms_.offset(picked[i]));
      weights_[i] = packing_.probes_[picked[i]].weights;
    }
  }
  cpu::PosedPoints posed = near_.posed(pose, lattice, field.shape);
  posed.channels = reinterpret_cast<const float*>(weights_.data());
  cpu::Moments moments{};
  rigid::map_kernels().sum_channels(posed, reinterpret_cast<const float*>(field.values.data()),
                                    &moments);
  return rigid::with_gradient(moments, pose, lattice.spacing);
}

}  // namespace sixdock::docking
