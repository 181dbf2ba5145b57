#pragma once

namespace hivemend {

/// For a library whose threads must end before static objects are destroyed.
void AtShutDown(void (*end)());

/// Call once no client of such a library is left, before the process ends.
void ShutDown();

}  // namespace hivemend
