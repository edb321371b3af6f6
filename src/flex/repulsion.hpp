// Keeping atoms apart: a model's own, its mates' and the fixed ones.
#pragma once

#include "flex/atoms.hpp"

namespace sixdock::flex {

/// Atoms that are nearer in their file may stay so. What it is given must outlive it.
class Repulsion {
 public:
  Repulsion(const Atoms& atoms, const Surroundings& surroundings)
      : atoms_(atoms), surroundings_(surroundings) {}

  /// In nats. It adds the gradient.
  double cost(float weight, const Points& at, Points& gradient);

 private:
  struct Contact {
    Index a;
    Index b;
    float least;  ///< Å
  };

  void list_own_contacts(const Points& at);
  void list_outer_contacts();

  const Atoms& atoms_;
  const Surroundings& surroundings_;
  Points listed_at_;  ///< The lists hold until an atom has moved far from here.
  std::vector<Contact> own_;
  std::vector<Neighbour> neighbours_;
  std::vector<Contact> outer_;  ///< Their second atom is one of the neighbours.
};

}  // namespace sixdock::flex
