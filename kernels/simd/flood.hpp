// The flood fill: a board in each lane, and for each state and column a word of the rows that the piece can be in.
//
// Columns are turned upside down here, so that a carry runs the way a piece falls. In 8 bits:
//
//     bit        7 6 5 4 3 2 1 0
//     row    floor 0 1 2 3 4 5 6
//     blocked    1 1 0 0 0 0 1 0
//     reached    0 0 0 0 0 1 0 0     blocked - reached borrows down to the next blocked row:
//     fallen     0 0 1 1 1 1 0 0     reached | (blocked - reached) & ~blocked
//
// The floor is the sign bit, so a shift of `blocked` to the right brings in more floor.
#pragma once

#include "kernels/reach_table.hpp"
#include "kernels/simd/boards.hpp"

namespace minolab::MINOLAB_ISA {

/// Rows 0 to kRows - 1 in the opposite order, on the floor.
template <class V>
MINOLAB_INLINE V upside_down(V column) {
    column = column << 1 | splat<V>(1);
    unrolled<std::bit_width(static_cast<unsigned>(kRows<V>))>([&](auto step) {
        constexpr int kDistance = 1 << step;
        const V low = splat<V>(static_cast<std::int64_t>(~std::uint64_t{0} / ((std::uint64_t{1} << kDistance) + 1)));
        column = (column >> kDistance & low) | (column << kDistance & ~low);
    });
    return column;
}

/// Moves every lane's bits by the same distance, known only at run time.
template <class V>
class Shift {
public:
    MINOLAB_INLINE explicit Shift(int rows) : rows_(rows), factor_(splat<V>(std::int64_t{1} << rows)) {}
    MINOLAB_INLINE V up(V bits) const { return bits >> rows_; }
    /// A product of 16-bit lanes takes half the micro-operations of a shift.
    MINOLAB_INLINE V down(V bits) const { return kWordBytes<V> == 2 ? bits * factor_ : bits << rows_; }
    /// The same, but the rows that it brings in are as the top one was: open under the sky, and blocked in a wall.
    MINOLAB_INLINE V down_from_beyond(V blocked) const {
        const V top = blocked & splat<V>(1);
        return down(blocked + top) - top;
    }

private:
    int rows_;
    V factor_;
};

/// Turns are tried in this many columns at a time, which stay in registers.
inline constexpr int kTurnColumns = 5;

/// A word for each column, and for those beyond the walls that a turn can ask about.
template <class V>
class Strip {
public:
    MINOLAB_INLINE V& operator[](int x) { return words_[x + kMargin]; }
    MINOLAB_INLINE const V& operator[](int x) const { return words_[x + kMargin]; }

    MINOLAB_INLINE void fill(int first, int end, V word) {
        for (int x = first; x < end; ++x) {
            (*this)[x] = word;
            asm("");  // keeps this short loop from becoming a call of memset
        }
    }

private:
    static constexpr int kMargin = kFarthestKick + 2 * kFarthestCell;
    std::array<V, kMaxWidth + kTurnColumns + 2 * kMargin> words_;
};

template <class V>
class Flood {
public:
    /// The highest row that a lane holds, at bit 0.
    static constexpr int kTop = kRows<V> - 1;

    /// `from_above` needs stacks no higher than the reach table's open height. Otherwise the piece starts at its spawn.
    Flood(const ReachTable& reach_table, const Boards<V>& boards, bool from_above) : reach_table_(reach_table) {
        const int width = reach_table.field.width;
        for (int x = 0; x < width; ++x) {
            const V column = upside_down(boards.columns[x]);
            unrolled<4>([&](auto rows) { lowered_[x][rows] = column << rows; });
        }
        const V sky = splat<V>(from_above ? -1 : 0);
        for (int state = 0; state < reach_table.state_count; ++state) {
            Layer& layer = layers_[state];
            const int shape = reach_table.states[state].shape;
            missing_[reach_table.states[state].first_alike] = splat<V>(1);
            layer.is_flooded = false;
            const int places = layer.places = width - kShapes[shape].width + 1;
            const V roof = from_above ? none() : rows_from(reach_table.roof - kShapes[shape].height() + 1);
            const std::array<Cell, 4> cells = kCells[shape];
            for (int x = 0; x < places; ++x) {
                const V blocked = roof | overlapping(cells, x);
                layer.blocked[x] = blocked;
                layer.reached[x] = open_sky(blocked) & sky;
            }
        }
        if (!from_above) spawn();
    }

    /// Rows `y` and up.
    MINOLAB_INLINE static V rows_from(int y) { return lowest_rows<V>(std::max(kTop + 1 - y, 0)); }
    MINOLAB_INLINE static V none() { return splat<V>(0); }
    MINOLAB_INLINE static V resting(V blocked) { return ~blocked & blocked >> 1; }

    int places(int state) const { return layers_[state].places; }
    MINOLAB_INLINE V column(int x) const { return lowered_[x][0]; }
    MINOLAB_INLINE V blocked(int state, int x) const { return layers_[state].blocked[x]; }
    MINOLAB_INLINE V reached(int state, int x) const { return layers_[state].reached[x]; }

    /// Where a straight drop from far above would end, reachable or not.
    MINOLAB_INLINE V drop(int state, int x) const {
        const V stack = overlapping(kCells[reach_table_.states[state].shape], x);
        return open_sky(stack) & stack >> 1;
    }

    /// Not 0 in the lanes that had an unreached resting place when last they slid, and in all before that.
    MINOLAB_INLINE V unreached() const { return missing_[0] | missing_[1] | missing_[2] | missing_[3]; }

    /// Spreads by shifts and falls alone.
    void slide() {
        for (int state = 0; state < reach_table_.state_count; ++state) slide(state);
    }

    /// The places that a turn ends in: [0] by an early test, and [1] by a kick that makes any spin a full one.
    using Arrivals = std::array<std::array<Strip<V>, kStateCount>, 2>;

    /// Spreads by every input, until each lane has reached all its resting places or all that it can. The lanes that
    /// are not 0 in `thorough` go on to the very end, and `arrivals`, if given, notes how each place is entered.
    void turn_and_slide(V thorough, Arrivals* arrivals) {
        prepare_turns(arrivals);
        V active = is_set(unreached() | thorough);
        for (int state = 0, idle = 0; idle < reach_table_.state_count;
             state = state + 1 < reach_table_.state_count ? state + 1 : 0) {
            Layer& layer = layers_[state];
            const int places = layer.places;
            V news = none();
            for (int x = 0; x < places; ++x) {
                if (arrivals != nullptr)
                    layer.reached[x] = layer.reached[x] | (*arrivals)[0][state][x] | (*arrivals)[1][state][x];
                news = news | (layer.reached[x] ^ layer.turned_from[x]);
            }
            ++idle;
            if (!any_bit(news & active)) continue;
            idle = 1;
            slide(state);
            active = is_set(unreached() | thorough);
            for (int first = 0; first < places; first += kTurnColumns)
                turn_fresh_places(state, first, active, arrivals);
        }
    }

    /// Gives the first state of each shape the places reached in the others. It ends the fill.
    void merge_alike_states() {
        for (int state = 1; state < reach_table_.state_count; ++state) {
            if (reach_table_.states[state].first_alike == state) continue;
            Strip<V>& merged = layers_[reach_table_.states[state].first_alike].reached;
            for (int x = 0; x < places(state); ++x) merged[x] = merged[x] | reached(state, x);
        }
    }

    /// After the turns: where the piece can be without having turned last. It shifted, fell or spawned there.
    MINOLAB_INLINE V entered_straight(int state, int x) const {
        const Strip<V>& reached = layers_[state].reached;
        const V spawned = state == 0 && x == reach_table_.spawn.x ? spawned_ : none();
        return reached[x] << 1 | reached[x - 1] | reached[x + 1] | spawned;
    }

    /// After the turns: adds to arrivals[0] the reached places at which some turn fails altogether.
    void add_failed_turns(Arrivals& arrivals) const {
        for (int state = 0; state < reach_table_.state_count; ++state) {
            for (const ReachTable::Turn& turn : turns_of(state)) {
                for (int x = 0; x < places(state); ++x) {
                    V stuck = reached(state, x);
                    for (int test = 0; test < turn.count; ++test) {
                        const auto [dx, dy] = turn.tests[test];
                        const V may_try =
                            test > 0 && reach_table_.wall_kicks_only ? stopped_by_wall_alone(turn, x) : ~none();
                        stuck = stuck & (seen_from(dy, blocked(turn.to, x + dx)) | ~may_try);
                    }
                    arrivals[0][state][x] = arrivals[0][state][x] | stuck;
                }
            }
        }
    }

    /// Whether a piece that started at its spawn has climbed so high that a kick could leave the lane.
    bool has_outgrown_lanes() const {
        V rows = none();
        for (int state = 0; state < reach_table_.state_count; ++state) {
            for (int x = 0; x < places(state); ++x) rows = rows | reached(state, x);
        }
        return any_bit(rows & rows_from(kTop + 1 - reach_table_.farthest_up));
    }

private:
    struct Layer {
        int places;       ///< The columns that the picture's left edge can be in.
        bool is_flooded;  ///< Whether every place that the piece fits in has been reached.
        Strip<V> blocked;
        Strip<V> reached;
        Strip<V> turned_from;  ///< The reached places whose turns have been tried.
    };

    static constexpr auto kCells = [] {
        std::array<std::array<Cell, 4>, kShapeCount> cells{};
        for (int shape = 0; shape < kShapeCount; ++shape) cells[shape] = Move::at(shape, 0, 0).cells();
        return cells;
    }();

    /// The rows above the highest blocked one.
    MINOLAB_INLINE static V open_sky(V blocked) { return (blocked - splat<V>(1)) & ~blocked; }
    MINOLAB_INLINE static V fallen(V reached, V blocked) { return reached | ((blocked - reached) & ~blocked); }
    /// Every bit, in the lanes that have any. None has the floor.
    MINOLAB_INLINE static V is_set(V rows) { return none() - is_positive(rows); }
    /// The rows from which a step of `dy` ends in one of these.
    MINOLAB_INLINE static V seen_from(int dy, V rows) {
        return dy > 0 ? Shift<V>(dy).down_from_beyond(rows) : rows >> -dy;
    }

    /// The rows in which the cells would overlap the stack, and the floor.
    MINOLAB_INLINE V overlapping(const std::array<Cell, 4>& cells, int x) const {
        const auto under = [&](int i) { return lowered_[x + cells[i].x][cells[i].y]; };
        return under(0) | under(1) | under(2) | under(3);
    }

    std::span<const ReachTable::Turn> turns_of(int state) const {
        return std::span(reach_table_.states[state].turns.data(), reach_table_.states[state].turn_count);
    }

    void spawn() {
        const auto [x, y] = reach_table_.spawn;
        Layer& layer = layers_[0];
        if (x < 0 || x >= layer.places) return;
        for (int row = std::max(y, 0); row < y + reach_table_.spawn_tries; ++row) {
            const V place = splat<V>(std::int64_t{1} << (kTop - row)) & ~layer.blocked[x];
            spawned_ = select(spawned_ == none(), place, spawned_);
        }
        layer.reached[x] = spawned_;
    }

    /// Sweeps right and then left, until the sweep to the left opens nothing on its right.
    MINOLAB_INLINE void slide(int state) {
        Layer& layer = layers_[state];
        const int places = layer.places;
        V leaks;
        V dry;
        V missing;
        do {
            V carried = none();
            for (int x = 0; x < places; ++x) {
                const V blocked = layer.blocked[x];
                layer.reached[x] = carried = fallen(layer.reached[x] | (carried & ~blocked), blocked);
            }
            leaks = dry = missing = none();
            V last_dry = none();
            for (int x = places - 1; x >= 0; --x) {
                const V blocked = layer.blocked[x];
                layer.reached[x] = carried = fallen(layer.reached[x] | (carried & ~blocked), blocked);
                leaks = leaks | (carried & last_dry);
                last_dry = ~(carried | blocked);
                dry = dry | last_dry;
                missing = missing | (last_dry & blocked >> 1);
            }
        } while (any_bit(leaks));
        layer.is_flooded = !any_bit(dry);

        // The same cells count whichever state reaches them.
        const int opposite = (state + 2) % kStateCount;
        if (opposite < reach_table_.state_count &&
            reach_table_.states[opposite].shape == reach_table_.states[state].shape) {
            missing = none();
            for (int x = 0; x < places; ++x) {
                missing = missing | (resting(layer.blocked[x]) & ~(layer.reached[x] | layers_[opposite].reached[x]));
            }
        }
        missing_[reach_table_.states[state].first_alike] = missing;
    }

    /// Beyond the walls every row is blocked, so a kick needs no check of its column.
    void prepare_turns(Arrivals* arrivals) {
        const int reach = reach_table_.farthest_across;
        const int end = (reach_table_.field.width + kTurnColumns - 1) / kTurnColumns * kTurnColumns;
        for (int state = 0; state < reach_table_.state_count; ++state) {
            Layer& layer = layers_[state];
            layer.blocked.fill(-reach, 0, ~none());
            layer.blocked.fill(layer.places, end + reach, ~none());
            layer.reached.fill(-reach, 0, none());
            layer.reached.fill(layer.places, end + reach, none());
            layer.turned_from.fill(0, end, none());
            if (arrivals == nullptr) continue;
            for (auto& of_kind : *arrivals) of_kind[state].fill(-reach, end + reach, none());
        }
    }

    using Places = std::array<V, kTurnColumns>;

    MINOLAB_INLINE void turn_fresh_places(int state, int first, V active, Arrivals* arrivals) {
        Layer& layer = layers_[state];
        Places fresh;
        V any = none();
        unrolled<kTurnColumns>([&](auto i) {
            fresh[i] = layer.reached[first + i] & ~layer.turned_from[first + i] & active;
            layer.turned_from[first + i] = layer.reached[first + i];
            any = any | fresh[i];
        });
        if (!any_bit(any)) return;
        for (const ReachTable::Turn& turn : turns_of(state)) {
            Layer& to = layers_[turn.to];
            if (to.is_flooded && arrivals == nullptr) continue;
            Places trying = fresh;
            for (int test = 0; test < turn.count; ++test) {
                const int x = first + turn.tests[test].x;
                Strip<V>& ends = arrivals == nullptr ? to.reached : (*arrivals)[test > kFirstFullSpinKick][turn.to];
                kick(trying, turn.tests[test].y, &to.blocked[x], &ends[x]);
                if (test > 0 || !reach_table_.wall_kicks_only) continue;
                unrolled<kTurnColumns>([&](auto i) { trying[i] = trying[i] & stopped_by_wall_alone(turn, first + i); });
            }
        }
    }

    /// Those of `trying` that have room `dy` rows higher move to `ends`.
    MINOLAB_INLINE static void kick(Places& trying, int dy, const V* blocked, V* ends) {
        const auto with = [&](auto there, auto back) {
            unrolled<kTurnColumns>([&](auto i) {
                const V taken = blocked[i];
                ends[i] = ends[i] | (there(trying[i]) & ~taken);
                trying[i] = trying[i] & back(taken);
            });
        };
        const auto level = [](V bits) { return bits; };
        if (dy == 0) return with(level, level);
        const Shift<V> shift(dy > 0 ? dy : -dy);
        const auto up = [&](V bits) { return shift.up(bits); };
        const auto down = [&](V bits) { return shift.down(bits); };
        if (dy < 0) return with(down, up);
        with(up, [&](V taken) { return shift.down_from_beyond(taken); });
    }

    /// The rows of column x in which the turn, unkicked, crosses a wall and meets nothing else.
    [[gnu::noinline]] V stopped_by_wall_alone(const ReachTable::Turn& turn, int x) const {
        const int left = x + turn.tests[0].x;
        if (left >= 0 && left < places(turn.to)) return none();
        V stack = ~lowest_rows<V>(kRows<V>);
        for (const Cell cell : kCells[reach_table_.states[turn.to].shape]) {
            if (left + cell.x >= 0 && left + cell.x < reach_table_.field.width)
                stack = stack | lowered_[left + cell.x][cell.y];
        }
        return ~seen_from(turn.tests[0].y, stack);
    }

    const ReachTable& reach_table_;
    /// Each column upside down, and lowered by 0 to 3 rows: where it blocks a cell in that row of a picture.
    std::array<std::array<V, 4>, kMaxWidth> lowered_;
    std::array<Layer, kStateCount> layers_;
    std::array<V, kStateCount> missing_ = {none(), none(), none(), none()};  ///< By the first state of each shape.
    V spawned_ = none();
};

}  // namespace minolab::MINOLAB_ISA
