#include "experiments/live/screen/habits.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "search/game/rotation.hpp"

namespace minolab::screen {
namespace {

int quarter_turned(int shape, int quarters) {
    std::array<Cell, 4> cells = Move::at(shape, 0, 0).cells();
    // Only the shape is asked for, so the cells are kept close to the origin.
    for (Cell& cell : cells) cell = {cell.x - 1, cell.y - 1};
    for (int i = 0; i < (quarters % 4 + 4) % 4; ++i) cells = turned(cells);
    return state_with_cells(kShapePieces[shape], cells).value().shape;
}

}  // namespace

int Turning::shape_after(int shape, int turns) const { return quarter_turned(shape, sense_ * turns); }

std::optional<int> Turning::shift_by(int shape, int turns) const {
    const auto found = shifts_.find({shape, turns});
    const bool is_known = found != shifts_.end() && found->second.times >= 2 && !found->second.varies;
    return is_known ? std::optional(found->second.columns) : std::nullopt;
}

bool Turning::saw(Move before, int turns, Move after) {
    const int shape = before.shape_index();
    if (std::abs(turns) == 1 && shape_after(shape, 1) != shape_after(shape, -1) && after.shape_index() != shape) {
        if (after.shape_index() == shape_after(shape, -turns)) sense_ = -sense_;
        knows_sense_ = true;
    }
    if (after.shape_index() != shape_after(shape, turns)) return false;
    Shift& shift = shifts_[{shape, turns}];
    shift.times = shift.columns == after.x() - before.x() ? shift.times + 1 : 1;
    shift.columns = after.x() - before.x();
    // One lost key can look like a game that varies.
    if (shift.times >= 8) shift.varies = false;
    return true;
}

bool Turning::refused_with(int shape, int room) {
    constexpr int kMostNeeded = 2;
    if (room >= std::min(least_room_[shape].value_or(kMostNeeded), kMostNeeded)) return false;
    headroom_[shape] = room + 1;
    return true;
}

void Gravity::saw(int rows, double seconds) {
    constexpr double kKept = 0.9;
    is_known_ = true;
    rows_ = kKept * rows_ + rows;
    seconds_ = kKept * seconds_ + seconds;
}

void KeyPace::landed(int keys, double delay) {
    delay_ = std::lerp(delay_, delay, delay > delay_ ? 0.5 : 0.05);
    constexpr int kProof = 20;
    longest_in_run_ = std::max(longest_in_run_, stroke_);
    if ((run_ += keys) >= kProof) {
        proven_ = std::min(proven_, std::exchange(longest_in_run_, 0));
        run_ = 0;
        is_proof_fresh_ = true;
    }
    if (keys < 2) return;
    least_ = std::max(0.995 * least_, 0.002);
    stroke_ = std::max(0.85 * stroke_, least_);
}

void KeyPace::lost() {
    // A game may also refuse a key for reasons of its own, which no slowness cures.
    if (!std::exchange(is_proof_fresh_, false)) proven_ = std::min(1.2 * proven_, kLongest);
    run_ = 0;
    longest_in_run_ = 0;
    least_ = std::min(1.4 * stroke_, proven_);
    stroke_ = std::min(2 * stroke_, kLongest);
}

}  // namespace minolab::screen
