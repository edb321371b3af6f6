// A model's glance or fit as the bytes of a unit of work. Users keep these in journals and shards.
#pragma once

#include <string>
#include <string_view>

#include "sixdock/fit/screen.hpp"

namespace sixdock::fitting {

std::string screen_record(const Screened& fit);
Screened screened_from(std::string_view record);

}  // namespace sixdock::fitting
