// A piece in the air, moved one input at a time.
#pragma once

#include <optional>
#include <string_view>

#include "search/game/rules.hpp"

namespace minolab {

enum class Input : std::uint8_t { Left, Right, Clockwise, Anticlockwise, Half, SoftDrop, Down, HardDrop, Hold, Skip };

std::string_view name_of(Input input);

/// Holds views of the rules and the board.
class FallingPiece {
public:
    /// Nothing if the spawn is blocked.
    static std::optional<FallingPiece> spawn(const Rules& rules, const Board& board, Piece piece, int solid_rows = 0,
                                             int first_state = 0);
    static std::optional<FallingPiece> spawn(const Rules& rules, const Board& board, Piece piece,
                                             const Counters& counters) {
        return spawn(rules, board, piece, counters.solid_rows, counters.orientation());
    }

    /// Returns false, having changed nothing, if the rules lack the input or there is no room for it. A hard drop
    /// moves the piece as a soft drop does; locking is for the caller.
    bool press(Input input);

    bool can_fall() const { return fits(state_, {origin_.x, origin_.y - 1}); }
    /// What locking here would give.
    Placement placement() const { return {move(), spin()}; }
    /// The point that it turns about.
    Cell origin() const { return origin_; }
    const Board& board() const { return *board_; }

    /// Pieces with the same key behave alike from here on.
    static constexpr int kKeyCount = kStateCount * 3 << Move::kShapeShift;
    int key() const;

private:
    enum class Last : std::uint8_t { Step, Turn, FarKick };

    FallingPiece(const Rules& rules, const Board& board, Piece piece, int solid_rows)
        : rules_(&rules), board_(&board), piece_(piece), roof_(rules.movement.roof(rules.field) - solid_rows) {}

    const State& state(int number) const { return rules_->movement.states(piece_)[number]; }
    Move move() const;
    Spin spin() const;
    bool is_inside(Cell cell) const { return cell.x >= 0 && cell.x < rules_->field.width && cell.y >= 0; }
    bool fits(int number, Cell origin) const;
    bool is_stopped_by_wall_alone(int number) const;
    bool go(int number, Cell offset, Last last);
    bool turn(Rotation rotation);
    bool fall_all_the_way();

    const Rules* rules_;
    const Board* board_;
    Piece piece_;
    int roof_;
    int state_ = 0;
    Cell origin_;
    Last last_ = Last::Step;
};

/// A falling piece under gravity and a lock delay.
class TimedPiece {
public:
    /// Without a pace it neither falls nor locks by itself.
    TimedPiece(const FallingPiece& piece, std::optional<Pace> pace) : piece_(piece), pace_(pace) {}

    /// Once the piece has locked, inputs and frames do nothing.
    bool press(Input input);
    void wait(int frames);

    /// The same piece, which from now on only a hard drop can lock.
    TimedPiece with_endless_lock_delay() const;

    bool has_locked() const { return has_locked_; }
    const std::optional<Pace>& pace() const { return pace_; }
    const FallingPiece& piece() const { return piece_; }

private:
    void pass_frame(const Pace& pace);

    FallingPiece piece_;
    std::optional<Pace> pace_;
    bool is_spawning_ = true;
    bool has_locked_ = false;
    int timer_ = 0;      ///< Frames of the spawn delay, and after it frames at rest.
    int remainder_ = 0;  ///< Of gravity.
};

}  // namespace minolab
