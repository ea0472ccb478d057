// What is learnt of a game by watching it: how it turns pieces, how fast they fall, and how quickly it takes keys.
#pragma once

#include <algorithm>
#include <map>
#include <optional>

#include "kernels/move.hpp"

namespace minolab::screen {

/// Counts of turns are presses of `turn` or, if negative, of `turn-back`.
class Turning {
public:
    int shape_after(int shape, int turns) const;
    /// How far those turns move the left side, once they have been seen to do the same twice. A game whose state of a
    /// piece is more than its shape shows never does so for long.
    std::optional<int> shift_by(int shape, int turns) const;

    /// The piece has come to rest after those turns and no other key. Returns whether they all landed.
    bool saw(Move before, int turns, Move after);
    void forget(int shape, int turns) { shifts_[{shape, turns}].varies = true; }

    /// The rows that must be above a shape before this game will turn it.
    int headroom(int shape) const { return headroom_[shape]; }
    void turned_with(int shape, int room) { least_room_[shape] = std::min(least_room_[shape].value_or(room), room); }
    /// Returns whether a lack of room may be why it did not turn, and not a lost key.
    bool refused_with(int shape, int room);

    /// Whether one press of `turn` has been seen on a piece that tells the two ways apart.
    bool knows_sense() const { return knows_sense_; }
    bool is_clockwise() const { return sense_ > 0; }

private:
    struct Shift {
        int columns = 0;
        int times = 0;
        bool varies = false;
    };

    std::array<int, kShapeCount> headroom_{};
    std::array<std::optional<int>, kShapeCount> least_room_{};
    int sense_ = 1;
    bool knows_sense_ = false;
    std::map<std::pair<int, int>, Shift> shifts_;
};

class Gravity {
public:
    /// The piece has just fallen, so long after it did before or was first seen.
    void saw(int rows, double seconds);
    /// A guess, until a fall has been seen.
    double rows_a_second() const { return rows_ / seconds_; }
    bool is_known() const { return is_known_; }

private:
    bool is_known_ = false;
    // Sums that fade, so that they follow the levels.
    double rows_ = 0.2;
    double seconds_ = 0.1;
};

class KeyPace {
public:
    /// How long a key is held, and how long the rest after it is.
    double stroke() const { return stroke_; }
    /// From a key's release to its effect on the screen, as a rule at most.
    double delay() const { return delay_; }
    /// After this long without effect, a key is taken for lost.
    double patience() const { return 0.06 + 3 * delay_; }

    /// How long `down` is held. Some games take it as a tap, and in others it only quickens the fall while it is held.
    double push() const { return std::max(push_, stroke_); }

    void pushed(bool has_fallen) { push_ = std::clamp(push() * (has_fallen ? 0.97 : 1.5), 0.0, kLongest); }
    void landed(int keys, double delay);
    void lost();

private:
    /// Held for much longer, a key would repeat.
    static constexpr double kLongest = 0.06;

    double stroke_ = 0.016;
    double least_ = 0.002;         ///< A little above the longest that has failed.
    double proven_ = kLongest;     ///< The shortest at which many keys in a row have landed.
    bool is_proof_fresh_ = false;  ///< Whether as many have landed since the last loss.
    int run_ = 0;
    double longest_in_run_ = 0;
    double delay_ = 0.08;
    double push_ = 0;
};

}  // namespace minolab::screen
