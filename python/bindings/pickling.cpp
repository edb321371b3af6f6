// Pickles, for passing inputs and results between processes that run the same release.
#include <bit>
#include <cstring>
#include <optional>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "bindings.hpp"
#include "sixdock/fit/assemble.hpp"
#include "sixdock/fit/screen.hpp"
#include "sixdock/fit/superposition.hpp"
#include "sixdock/fit/validation.hpp"
#include "sixdock/interaction/result.hpp"
#include "sixdock/links/check.hpp"
#include "sixdock/links/network.hpp"
#include "sixdock/version.hpp"

namespace sixdock::python {
namespace {

// A structured binding must name every member, so one that is forgotten here does not compile.
#define SIXDOCK_MEMBERS(Type, ...)                                    \
  auto members(Type& self) { /* NOLINT(bugprone-macro-parentheses) */ \
    auto& [__VA_ARGS__] = self;                                       \
    return std::tie(__VA_ARGS__);                                     \
  }

// clang-format off
template <class T>
SIXDOCK_MEMBERS(Grid<T>, a, b)
SIXDOCK_MEMBERS(Doubt, a, b, c, d, e)
SIXDOCK_MEMBERS(Assessment, a, b, c, d)
SIXDOCK_MEMBERS(Map, a, b, c)
SIXDOCK_MEMBERS(Atom, a, b, c, d, e, f, g, h, i, j, k, l, m)
SIXDOCK_MEMBERS(Annotations::Chain, a, b, c)
SIXDOCK_MEMBERS(Annotations, a, b, c)
SIXDOCK_MEMBERS(Structure, a, b, c, d)
SIXDOCK_MEMBERS(Restraint, a, b, c, d, e, f, g, h)
SIXDOCK_MEMBERS(CompatibleSet, a, b, c, d, e, f, g)
SIXDOCK_MEMBERS(ResidueContacts, a, b, c)
SIXDOCK_MEMBERS(ComplexList, a, b, c)
SIXDOCK_MEMBERS(ExactSet, a, b)
SIXDOCK_MEMBERS(Findings, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
SIXDOCK_MEMBERS(InteractionResult, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
SIXDOCK_MEMBERS(links::ListedLink, a, b, c, d, e, f)
SIXDOCK_MEMBERS(links::MeasuredLink, a, b, c, d, e, f, g)
SIXDOCK_MEMBERS(links::CheckedModel, a, b, c, d, e, f, g, h)
SIXDOCK_MEMBERS(links::Check, a, b, c, d, e)
SIXDOCK_MEMBERS(links::LinkedPair, a, b, c, d, e, f, g, h)
SIXDOCK_MEMBERS(links::Network, a, b, c, d, e)
SIXDOCK_MEMBERS(DensityResult, a, b)
SIXDOCK_MEMBERS(Piece, a, b, c, d)
SIXDOCK_MEMBERS(DomainFit, a, b, c, d, e, f, g)
SIXDOCK_MEMBERS(Screened, a, b, c, d, e, f, g)
SIXDOCK_MEMBERS(ScreenRow, a, b, c, d, e, f, g)
SIXDOCK_MEMBERS(Placement, a, b, c, d, e, f, g, h, i, j, k)
SIXDOCK_MEMBERS(ResidueFit, a, b, c, d, e, f)
SIXDOCK_MEMBERS(RefinedResidue, a, b, c, d, e, f, g, h, i)
SIXDOCK_MEMBERS(Superposition, a, b, c, d, e, f, g, h)
SIXDOCK_MEMBERS(Stretch, a, b, c, d)
SIXDOCK_MEMBERS(Refinement, a, b, c, d, e, f, g)
SIXDOCK_MEMBERS(Validation, a, b, c, d, e, f, g, h)
    // clang-format on

    // These two leave out the prepared map, which Python has taken from them.
    auto members(FitResult& self) {
  return std::tie(static_cast<DensityResult&>(self), self.assessment, self.confidence,
                  self.validation, self.other_hand, self.better_voxel_size, self.links,
                  self.links_met, self.finest_scan, self.pieces, self.loose_residues);
}

auto members(Assembly& self) {
  return std::tie(self.assessment, self.placements, self.validation, self.other_hand,
                  self.missed_links);
}

/// Hands every byte of a value to stream.pass(), which either takes or fills them.
template <class Stream, class T>
void walk(Stream& stream, T& value) {
  if constexpr (requires { value.has_value(); }) {
    bool is_there = value.has_value();
    walk(stream, is_there);
    if (is_there) walk(stream, value ? *value : value.emplace());
  } else if constexpr (std::is_same_v<T, std::shared_ptr<const std::string>>) {
    std::string text = value ? *value : "";
    walk(stream, text);
    if (!value) value = std::make_shared<std::string>(std::move(text));
  } else if constexpr (std::is_trivially_copyable_v<T>) {
    stream.pass(&value, sizeof value);
  } else if constexpr (requires { value.resize(0); }) {
    std::size_t size = value.size();
    walk(stream, size);
    if (size != value.size()) value.resize(size);
    if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
      if (size > 0) stream.pass(value.data(), size * sizeof value[0]);
    } else {
      for (auto& item : value) walk(stream, item);
    }
  } else {
    std::apply([&](auto&... member) { (walk(stream, member), ...); }, members(value));
  }
}

struct Writer {
  std::string bytes;

  void pass(const void* from, std::size_t size) {
    bytes.append(static_cast<const char*>(from), size);
  }
};

struct Reader {
  std::string_view bytes;

  void pass(void* to, std::size_t size) {
    if (size > bytes.size()) throw Error("the pickle is cut off");
    std::memcpy(to, bytes.data(), size);
    bytes.remove_prefix(size);
  }
};

/// Bytes are taken as they lie in memory, so only the like of their writer can read them.
std::string maker() {
  const char* order = std::endian::native == std::endian::little ? "little" : "big";
  // Raise the layout's number when a type that is pickled changes.
  return std::string("sixdock ") + version + " (layout 4) on a " + order + "-endian machine";
}

template <class T>
void make_picklable() {
  const auto save = [](T& self) {
    Writer writer;
    walk(writer, self);
    return py::make_tuple(maker(), py::bytes(writer.bytes));
  };
  const auto load = [](const py::tuple& state) {
    if (const auto made_by = state[0].cast<std::string>(); made_by != maker()) {
      throw Error("this pickle needs " + made_by + "; write() is what keeps results for good");
    }
    Reader reader{state[1].cast<std::string_view>()};
    T value;
    walk(reader, value);
    return value;
  };
  py::reinterpret_borrow<py::class_<T>>(py::type::of<T>()).def(py::pickle(save, load));
}

template <class... T>
void make_all_picklable() {
  (make_picklable<T>(), ...);
}

}  // namespace

void bind_pickling() {
  make_all_picklable<links::Check, links::Network, Superposition>();
  make_all_picklable<Structure, Map, Restraint, MapOptions, Calibration, Solution, ScreenRow,
                     InteractionResult, FitResult, Assembly, Placement, Validation>();
}

}  // namespace sixdock::python
