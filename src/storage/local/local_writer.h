#pragma once

#include <memory>
#include <span>

#include "storage/store.h"

namespace hivemend {

std::unique_ptr<StoreWriter> MakeLocalWriter();

Status CheckLocalRoom(std::string path, const Tally& tally);

/// Refuses a move that would leave its file system, or whose source is a mount point.
Status CheckLocalMoves(std::span<const PathMove> moves);

}  // namespace hivemend
