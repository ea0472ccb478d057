// Reading a saved run needs its bots' names and options, but never a move of theirs.
#pragma once

#include <utility>

namespace minolab {

/// While one lives, the bots that this thread makes are stand-ins: they start no program, solve no game and need no
/// code of their own.
class StandIns {
public:
    StandIns() = default;
    ~StandIns() { are_on_ = were_on_; }
    StandIns(const StandIns&) = delete;
    StandIns& operator=(const StandIns&) = delete;

    static bool are_on() { return are_on_; }

private:
    static inline thread_local bool are_on_ = false;
    bool were_on_ = std::exchange(are_on_, true);
};

}  // namespace minolab
