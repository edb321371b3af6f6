// Kept for programs that include it. New ones use <sixdock/fit/...>.
#pragma once

#include "sixdock/fitting/released.hpp"
