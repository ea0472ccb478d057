#include "kernels/reach_table.hpp"

#include <algorithm>

namespace minolab {
namespace {

int distinct_states(const States& states) {
    if (states[0] != states[2] || states[1] != states[3]) return kStateCount;
    return states[0] == states[1] ? 1 : 2;
}

ReachTable::Turn turn_of(const States& states, int from, Rotation rotation) {
    ReachTable::Turn turn{.to = turned(from, rotation)};
    const Cell plain = {states[turn.to].corner.x - states[from].corner.x,
                        states[turn.to].corner.y - states[from].corner.y};
    turn.tests[turn.count++] = plain;
    for (const Cell kick : states[from].kicks_of(rotation).list()) {
        turn.tests[turn.count++] = {plain.x + kick.x, plain.y + kick.y};
    }
    return turn;
}

int headroom_for(const ReachTable::Turn& turn, int places_before, int places_after) {
    int rows = 1;
    const std::span tests(turn.tests.data(), turn.count);
    for (int x = 0; x < places_before; ++x) {
        const auto first =
            std::ranges::find_if(tests, [&](Cell test) { return x + test.x >= 0 && x + test.x < places_after; });
        if (first != tests.end()) rows = std::max(rows, -first->y);
    }
    return rows;
}

/// In the open a piece falls until it has room to turn, turns without kicks and slides to any column.
int open_height_of(const ReachTable& reach_table, const States& states, Cell origin) {
    constexpr int kTallestShape = 4;
    int lowest = origin.y + kFarthestCell;
    int highest = 0;
    for (const State& state : states) {
        const Shape& shape = kShapes[state.shape];
        const int left = origin.x + state.corner.x;
        if (left < 0 || left + shape.width > reach_table.field.width) return -1;
        lowest = std::min(lowest, origin.y + state.corner.y);
        highest = std::max(highest, origin.y + state.corner.y + shape.height());
    }
    if (reach_table.spawn.y + kShapes[states[0].shape].height() > reach_table.roof) return -1;
    lowest -= std::max(0, highest - reach_table.roof);
    // The roof must not decide which kick is taken, either.
    return std::min(lowest - reach_table.headroom,
                    reach_table.roof - kTallestShape - reach_table.farthest_up - reach_table.farthest_down) +
           1;
}

}  // namespace

ReachTable::ReachTable(const Movement& movement, const Field& whole_field, Piece moving, int solid_rows)
    : piece(moving),
      field{whole_field.width, whole_field.height - solid_rows, whole_field.overflow},
      wall_kicks_only(movement.wall_kicks_only),
      spins(piece == Piece::T ? movement.spins : SpinRule::None),
      spawn_tries(movement.spawn_tries),
      roof(movement.roof(field)),
      lock_out_row(movement.lock_out ? movement.skyline(whole_field) - solid_rows : roof) {
    const States& given = movement.states(piece);
    state_count = distinct_states(given);
    for (int from = 0; from < state_count; ++from) {
        Stance& stance = states[from];
        stance.shape = given[from].shape;
        stance.first_alike = static_cast<int>(std::ranges::find(given, stance.shape, &State::shape) - given.begin());
        for (const Rotation rotation : kRotations) {
            Turn turn = turn_of(given, from, rotation);
            turn.to %= state_count;
            // A turn onto the same cells always fits, and goes nowhere.
            if (!movement.allows(rotation) || turn.to == from) continue;
            stance.turns[stance.turn_count++] = turn;
            const auto places = [&](int state) { return field.width - kShapes[given[state].shape].width + 1; };
            headroom = std::max(headroom, headroom_for(turn, places(from), places(turn.to)));
            for (const Cell test : std::span(turn.tests.data(), turn.count)) {
                farthest_down = std::max(farthest_down, -test.y);
                farthest_up = std::max(farthest_up, test.y);
                farthest_across = std::max(farthest_across, std::abs(test.x));
            }
        }
    }
    const Cell origin = {movement.spawn(whole_field).x, movement.spawn(whole_field).y - solid_rows};
    spawn = {origin.x + given[0].corner.x, origin.y + given[0].corner.y};
    open_height = open_height_of(*this, given, origin);
}

}  // namespace minolab
