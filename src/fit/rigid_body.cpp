#include "fit/rigid_body.hpp"

#include <utility>

#include "sixdock/detail/validate.hpp"

namespace sixdock::fitting {
namespace {

Structure with_atoms(Structure model) {
  require_atoms(model, "model");
  return model;
}

}  // namespace

RigidBody::RigidBody(const Structure& given, Pieces pieces)
    : pieces(std::move(pieces)),
      model(with_atoms(reshaped(given, this->pieces))),
      shape(model),
      volume(model) {}

bool clash(const RigidBody& a, const Pose& pose_a, const RigidBody& b, const Pose& pose_b) {
  if (length(pose_a.shift - pose_b.shift) > a.shape.reach() + b.shape.reach() + 4) return false;
  const auto buries = [](const RigidBody& host, const Pose& host_pose, const RigidBody& guest,
                         const Pose& guest_pose) {
    const Pose in_hosts_file{product(transpose(host_pose.rotation), guest_pose.rotation),
                             offset_at(host_pose, guest_pose.shift) + host.shape.centre()};
    return host.volume.clashes(guest.shape, in_hosts_file);
  };
  return buries(a, pose_a, b, pose_b) || buries(b, pose_b, a, pose_a);
}

}  // namespace sixdock::fitting
