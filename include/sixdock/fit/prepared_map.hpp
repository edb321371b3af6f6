// A map made ready for any number of refined fits, screens and assemblies.
#pragma once

#include <memory>

#include "sixdock/density/options.hpp"
#include "sixdock/map.hpp"

namespace sixdock {

/// It never changes, so copies share one map, and threads may share one copy.
class PreparedMap {
 public:
  /// The resolution is in Å.
  PreparedMap(const Map& map, double resolution, const MapOptions& options = {},
              const Log& log = {});

  struct Data;  ///< The library's own.
  const Data& data() const { return *data_; }

 private:
  std::shared_ptr<const Data> data_;
};

}  // namespace sixdock
