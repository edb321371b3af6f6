// What the bytes of a mode-0 map stand for. The standard says -128 to 127, but many programs write
// 0 to 255, and not all of them say so.
#pragma once

#include "sixdock/grid.hpp"

namespace sixdock::detail {

enum class ByteStorage {
  unsigned_bytes,  ///< The header says so.
  imod_signed,     ///< IMOD stores 0 to 255 as -128 to 127.
  unknown,
};

/// Takes voxels that were read as signed bytes to the values that their writer meant. Returns
/// whether they were found to be unsigned without the header's word.
bool restore_bytes(Grid<float>& grid, ByteStorage storage);

}  // namespace sixdock::detail
