// How a piece enters the field, moves in it and earns a spin: the part of a rule set that decides where it can go.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "kernels/board.hpp"

namespace minolab {

/// The states 0, R, 2 and L: that many quarter turns clockwise from the one in which a piece spawns.
inline constexpr int kStateCount = 4;

enum class Rotation : std::uint8_t { Clockwise, Half, Anticlockwise };
inline constexpr std::array kRotations = {Rotation::Clockwise, Rotation::Half, Rotation::Anticlockwise};

constexpr int turned(int state, Rotation rotation) { return (state + 1 + static_cast<int>(rotation)) % kStateCount; }

/// No cell lies further from its piece's origin, and no kick goes further, along either axis.
inline constexpr int kFarthestCell = 3;
inline constexpr int kFarthestKick = 4;

/// Without a ceiling, a piece can move in this many rows above the field. It spawns within the lower half of them.
inline constexpr int kSkyRows = 12;

/// The offsets that a turn tries, in order, when the piece does not fit where it stands.
struct Kicks {
    static constexpr int kCapacity = 7;
    int count = 0;
    std::array<Cell, kCapacity> offsets{};

    constexpr std::span<const Cell> list() const { return {offsets.data(), static_cast<std::size_t>(count)}; }
    constexpr void push_back(Cell offset) { offsets[count++] = offset; }
    constexpr bool operator==(const Kicks&) const = default;
};

struct State {
    int shape = 0;  ///< An index into kShapes.
    Cell corner;    ///< The bottom left of the shape's picture, from the piece's origin.
    /// For each Rotation out of this state.
    std::array<Kicks, kRotations.size()> kicks{};

    constexpr const Kicks& kicks_of(Rotation rotation) const { return kicks[static_cast<int>(rotation)]; }
    constexpr bool operator==(const State&) const = default;
};

using States = std::array<State, kStateCount>;
using RotationSystem = std::array<States, kPieceCount>;

enum class Spin : std::uint8_t { None, Mini, Full };
inline constexpr std::array kSpins = {Spin::None, Spin::Mini, Spin::Full};

/// A T that comes to rest after a turn is judged by the four cells diagonal to its centre.
enum class SpinRule : std::uint8_t {
    None,
    /// Three or more are filled, walls and floor included. A mini, unless both beside the T's point are, or the turn
    /// needed its fourth kick or a later one.
    Guideline,
    /// Exactly three hold blocks. There are no minis, and a turn that failed counts as a turn.
    BlockBattle,
};

/// Under SpinRule::Guideline, this kick and those after it always give a full spin. Kicks count from 0.
inline constexpr int kFirstFullSpinKick = 3;

struct Movement {
    RotationSystem pieces{};
    bool half_turns = false;
    /// Whether a turn kicks only when a wall alone is in its way.
    bool wall_kicks_only = false;
    /// The origin of a new piece, from the top visible cell of the middle column (the left one, if there are two).
    Cell spawn_offset;
    /// A piece that does not fit there tries one row higher, up to this many places in all.
    int spawn_tries = 1;
    /// The rows under the skyline, if fewer than the field's.
    int visible_rows = kMaxHeight;
    /// Whether a piece that locks wholly above the skyline loses.
    bool lock_out = false;
    bool ceiling = false;
    SpinRule spins = SpinRule::None;

    constexpr const States& states(Piece piece) const { return pieces[index_of(piece)]; }
    constexpr bool allows(Rotation rotation) const { return half_turns || rotation != Rotation::Half; }
    constexpr int skyline(const Field& field) const {
        return visible_rows < field.height ? visible_rows : field.height;
    }
    constexpr Cell spawn(const Field& field) const {
        return {(field.width - 1) / 2 + spawn_offset.x, skyline(field) - 1 + spawn_offset.y};
    }
    /// The first row that no cell of a piece may enter.
    constexpr int roof(const Field& field) const { return field.height + (ceiling ? 0 : kSkyRows); }

    constexpr bool operator==(const Movement&) const = default;
};

/// Where a piece locks, and how it got there. The same cells are a placement for each spin that they can be had with.
struct Placement {
    Move move;
    Spin spin = Spin::None;
    constexpr auto operator<=>(const Placement&) const = default;
};

}  // namespace minolab
