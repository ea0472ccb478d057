// The two ways in which work stops short.
#pragma once

#include <stdexcept>

namespace minolab {

/// Something that the user gave cannot be used. The message names the cause, the place and what would work.
struct InputError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// A search was told to stop before it had a move.
struct Cancelled : std::runtime_error {
    Cancelled() : std::runtime_error("interrupted") {}
};

}  // namespace minolab
