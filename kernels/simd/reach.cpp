// Sorts boards into vectors for the flood fill, and lists or counts what it finds.
#include "kernels/reach.hpp"

#include <utility>

#include "kernels/simd/entry_points.hpp"
#include "kernels/simd/landings.hpp"
#include "kernels/simd/placement.hpp"

namespace minolab::MINOLAB_ISA {
namespace {

struct Outline {
    std::int16_t nibbles;
    std::int16_t height;
};

constexpr auto kOutlines = [] {
    std::array<Outline, kShapeCount> outlines{};
    for (int i = 0; i < kShapeCount; ++i)
        outlines[i] = {kShapes[i].nibbles(), static_cast<std::int16_t>(kShapes[i].height())};
    return outlines;
}();

/// Boards that wait to fill a vector. If the moves exist, each board is the one that its move leaves.
template <class V>
struct Waiting {
    int size = 0;
    std::array<const Board*, kLanes<V>> boards;
    Spilled<V> codes{};    ///< Move::code
    Spilled<V> nibbles{};  ///< Shape::nibbles
    std::array<std::uint16_t, kLanes<V>> parents;

    Move move(int lane) const { return {static_cast<std::int16_t>(codes[lane])}; }
};

/// The one way in for the lanes of each width. A board takes the narrowest that hold it and all the rows that the
/// piece can use. Few boards need turns, so those wait for each other, and no lane waits for them.
///
/// It calls sink(landings, lanes, boards) for every board, once, with that board's bit set in `lanes`.
template <class Word, class Sink>
class Sorter {
public:
    using V = Vector<Word>;

    Sorter(const ReachTable& reach_table, bool drops_only, Sink& sink)
        : reach_table_(reach_table),
          drops_only_(drops_only),
          sink_(sink),
          tallest_(Flood<V>::kTop + 1 -
                   std::max(reach_table.headroom, reach_table.spins == SpinRule::None ? 0 : kSpinBox)),
          tallest_open_(std::min(tallest_, reach_table.open_height)),
          holds_spawn_(reach_table.spawn.y + reach_table.spawn_tries + reach_table.farthest_up <= Flood<V>::kTop + 1),
          wider_(reach_table, drops_only, sink) {}

    /// `height` is that of the stack with the move on it, before any rows clear.
    MINOLAB_INLINE void add(const Board* board, Move move, int parent, int height) {
        if (height <= tallest_open_) return push(Stage::Above, board, move, parent);
        if (kIsWidest || (holds_spawn_ && height <= tallest_)) return push(Stage::Spawn, board, move, parent);
        if constexpr (!kIsWidest) wider_.add(board, move, parent, height);
    }

    void flush() {
        for (const Stage stage : {Stage::Above, Stage::Turns, Stage::Spawn}) {
            if (waiting(stage).size > 0) run(stage);
        }
        if constexpr (!kIsWidest) wider_.flush();
    }

private:
    static constexpr bool kIsWidest = sizeof(Word) == sizeof(Column);
    static constexpr int kSpinBox = 3;  ///< A T on top of the stack is judged by this many rows.
    enum class Stage : std::uint8_t { Above, Turns, Spawn };

    struct Nothing {
        Nothing(const ReachTable& /*reach_table*/, bool /*drops_only*/, Sink& /*sink*/) {}
    };
    using Wider = Sorter<std::conditional_t<sizeof(Word) == 2, std::int32_t, std::int64_t>, Sink>;

    Waiting<V>& waiting(Stage stage) { return waiting_[static_cast<int>(stage)]; }

    MINOLAB_INLINE void push(Stage stage, const Board* board, Move move, int parent) {
        Waiting<V>& queue = waiting(stage);
        const int lane = queue.size++;
        queue.boards[lane] = board;
        queue.codes.set(lane, move.code);
        if (move.exists()) queue.nibbles.set(lane, kOutlines[move.shape_index()].nibbles);
        queue.parents[lane] = parent;
        if (lane + 1 == kLanes<V>) run(stage);
    }

    [[gnu::noinline]] void run(Stage stage) {
        Waiting<V>& queue = waiting(stage);
        const int size = std::exchange(queue.size, 0);
        const std::uint32_t live = ~std::uint32_t{0} >> (32 - size);
        // Spare lanes repeat the last board, so that they ask for no work of their own.
        for (int lane = size; lane < kLanes<V>; ++lane) {
            queue.codes.set(lane, queue.codes[size - 1]);
            queue.nibbles.set(lane, queue.nibbles[size - 1]);
        }
        Boards<V> boards(reach_table_.field, BoardList(queue.boards.data(), size));
        if (queue.move(0).exists()) {
            const auto column_of = [&](int x) { return boards.columns[x]; };
            boards.clear_rows(
                lock(reach_table_.field, column_of, Moves<V>{queue.codes.load(), queue.nibbles.load()}, boards).full);
        }
        Landings<V> landings(reach_table_, boards, stage != Stage::Spawn);
        // From above, the drops are there from the start.
        std::uint32_t unsettled = stage == Stage::Above && drops_only_ ? 0 : fill(landings, stage, live);
        if constexpr (!kIsWidest) {
            if (stage == Stage::Spawn && landings.flood().has_outgrown_lanes()) {
                for (int i = 0; i < size; ++i) wider_.add(queue.boards[i], queue.move(i), queue.parents[i], tallest_);
                return;
            }
        }
        sink_(landings, live & ~unsettled, queue);
        for (; unsettled != 0; unsettled &= unsettled - 1) {
            const int lane = std::countr_zero(unsettled);
            push(Stage::Turns, queue.boards[lane], queue.move(lane), queue.parents[lane]);
        }
    }

    /// Returns the lanes that it leaves unfinished, to wait for others that need turns.
    MINOLAB_INLINE std::uint32_t fill(Landings<V>& landings, Stage stage, std::uint32_t live) {
        landings.find_nooks();
        if (stage == Stage::Above && --until_next_look_ < 0) {
            const std::uint32_t unsettled = landings.slide() & live;
            if (4 * std::popcount(unsettled) < 3 * std::popcount(live)) return unsettled;
            // Most need turns, and so will most of their neighbours: looking first would only waste time.
            until_next_look_ = kLanes<V> > 1 ? 15 : 0;
        }
        landings.finish();
        return 0;
    }

    const ReachTable& reach_table_;
    bool drops_only_;
    int until_next_look_ = 0;
    Sink& sink_;
    int tallest_;
    int tallest_open_;
    bool holds_spawn_;
    std::array<Waiting<V>, 3> waiting_;
    std::conditional_t<kIsWidest, Nothing, Wider> wider_;
};

/// Lists or counts. One class does both, so that the fill is compiled once.
class Collector {
public:
    Collector(const ReachTable& reach_table, LandingQuery query, std::span<Landing> listed, std::uint64_t* barred)
        : reach_table_(reach_table), query_(query), listed_(listed), barred_(barred) {}

    std::uint64_t collect(BoardList parents) {
        Sorter<NarrowestWord, Collector> sorter(reach_table_, query_.drops_only, *this);
        // On a stack this low every drop is reachable and legal.
        const int carefree =
            std::min({reach_table_.open_height, reach_table_.field.height - 4, reach_table_.lock_out_row - 1});
        const auto has_only_drops = [&](const Board& board) {
            if (query_.drops_only) return true;
            // Without a hole there is nothing to tuck under.
            Column over_holes = 0;
            for (const Column column : board.columns) over_holes |= column & (column + 1);
            return over_holes == 0 && reach_table_.spins == SpinRule::None;
        };
        for (int parent = 0; const Board* board : parents) {
            const int height = board->height();
            if (barred_ != nullptr) barred_[parent] = 0;
            if (query_.implied != Implied::Drops || height > carefree || !has_only_drops(*board))
                sorter.add(board, {}, parent, height);
            ++parent;
        }
        sorter.flush();
        return found_;
    }

    std::uint64_t collect_after(BoardList parents, std::span<const Landing> moves) {
        std::array<std::uint8_t, kMostCountedParents> heights;
        for (std::size_t i = 0; i < parents.size(); ++i) heights[i] = parents[i]->height();
        Sorter<NarrowestWord, Collector> sorter(reach_table_, query_.drops_only, *this);
        for (const Landing landing : moves) {
            const int top = landing.move.y() + kOutlines[landing.move.shape_index()].height;
            sorter.add(parents[landing.parent], landing.move, 0, std::max<int>(heights[landing.parent], top));
        }
        sorter.flush();
        return found_;
    }

    template <class V>
    void operator()(const Landings<V>& landings, std::uint32_t lanes, const Waiting<V>& boards) {
        const bool in_bulk = listed_.empty() && barred_ == nullptr && reach_table_.field.overflow == Overflow::Before;
        if (in_bulk) return count_in_bulk(landings, lanes);
        list(landings, lanes, boards);
    }

private:
    template <class V>
    void count_in_bulk(const Landings<V>& landings, std::uint32_t lanes) {
        V sum = splat<V>(0);
        if (landings.has_spins() || query_.drops_only) {
            landings.for_each_shape([&](int state) {
                landings.for_each_column(state, [&](int x, const Labelled<V>& found) {
                    sum = sum + (query_.drops_only ? count(found[0] & landings.flood().drop(state, x))
                                                   : total(tally(found[0]) + tally(found[1]) + tally(found[2])));
                });
            });
        } else {
            landings.for_each_shape([&](int state) {
                landings.for_each_unlabelled(state, [&](int, V landed) { sum = sum + count(landed); });
            });
        }
        Spilled<V> sums;
        sums.store(sum);
        int found = 0;
        for (int lane = 0; lane < kLanes<V>; ++lane) found += (lanes & 1U << lane) != 0 ? sums[lane] : 0;
        found_ += found;
    }

    /// For each row of a shape, the places from which it fills its row of the board.
    template <class V>
    struct Fills {
        std::array<V, 4> by_row;
        V any;

        /// A piece only ever covers empty cells, so it fills a row that lacks just as many cells as it has there.
        MINOLAB_INLINE Fills(int shape, const std::array<V, 4>& lacking) : any(splat<V>(0)) {
            unrolled<4>([&](auto row) {
                const int cells = kRowCells[shape][row];
                by_row[row] = cells == 0 ? splat<V>(0) : (lacking[cells - 1] << row) & lowest_rows<V>(kRows<V>);
                any = any | by_row[row];
            });
        }
    };

    template <class V>
    void list(const Landings<V>& landings, std::uint32_t lanes, const Waiting<V>& boards) {
        const Flood<V>& flood = landings.flood();
        const V none = Flood<V>::none();
        const auto lacking = nearly_full_rows(reach_table_.field.width, [&](int x) { return flood.column(x); });
        landings.for_each_shape([&](int state) {
            const int shape = reach_table_.states[state].shape;
            const Fills<V> fills(shape, lacking);
            V may_imply = none;
            if (query_.implied != Implied::None) {
                may_imply = ~Flood<V>::rows_from(reach_table_.field.height - kOutlines[shape].height + 1);
                if (query_.implied == Implied::QuietDrops) may_imply = may_imply & ~fills.any;
            }
            V barred = none;
            landings.for_each_column(state, [&](int x, const Labelled<V>& found) {
                const V drop = found[0] & flood.drop(state, x);
                const V implied = drop & may_imply;
                barred = select(implied == none, barred | splat<V>(1 << x), barred);
                const V rest = query_.drops_only ? drop ^ implied : (found[0] ^ implied) | found[1] | found[2];
                if (!any_bit(rest)) return;
                add(drop ^ implied, fills, lanes, boards, {Move::at(shape, x, 0), Spin::None, true});
                if (query_.drops_only) return;
                add(found[0] & ~drop, fills, lanes, boards, {Move::at(shape, x, 0), Spin::None});
                if (!landings.has_spins()) return;
                add(found[1], fills, lanes, boards, {Move::at(shape, x, 0), Spin::Mini});
                add(found[2], fills, lanes, boards, {Move::at(shape, x, 0), Spin::Full});
            });
            if (query_.implied != Implied::None) bar(barred, lanes, drop_index(shape, 0), boards);
        });
    }

    int drop_index(int shape, int x) const {
        for (int before = first_shape(reach_table_.piece); before < shape; ++before) {
            x += reach_table_.field.width - kShapes[before].width + 1;
        }
        return x;
    }

    template <class V>
    MINOLAB_INLINE void bar(V columns, std::uint32_t lanes, int first_drop, const Waiting<V>& boards) {
        Spilled<V> of_lane;
        of_lane.store(columns);
        for (lanes &= nonzero_lanes(columns); lanes != 0; lanes &= lanes - 1) {
            const int lane = std::countr_zero(lanes);
            barred_[boards.parents[lane]] |= Column{static_cast<std::uint16_t>(of_lane[lane])} << first_drop;
        }
    }

    /// Lists a copy of `pattern` for each row of each lane: first every lane's highest, then every second highest.
    template <class V>
    MINOLAB_INLINE void add(V places, const Fills<V>& fills, std::uint32_t lanes, const Waiting<V>& boards,
                            Landing pattern) {
        const V one = splat<V>(1);
        for (; (lanes &= nonzero_lanes(places)) != 0; places = places & (places - one)) {
            Spilled<V> codes;
            codes.store(splat<V>(pattern.move.code + Flood<V>::kTop) - count((places - one) & ~places));
            V filled = splat<V>(0);
            for (const V& row : fills.by_row) filled = filled + is_positive(row & places & ~(places - one));
            Spilled<V> rows;
            rows.store(filled);
            add_each(codes, rows, lanes, boards, pattern);
        }
    }

    template <class V>
    [[gnu::noinline]] void add_each(const Spilled<V>& codes, const Spilled<V>& rows, std::uint32_t lanes,
                                    const Waiting<V>& boards, Landing pattern) {
        if (reach_table_.field.overflow == Overflow::After) lanes = those_that_end_inside(codes, rows, lanes);
        const std::uint64_t first = std::exchange(found_, found_ + std::popcount(lanes));
        if (found_ > listed_.size()) return;
        for (Landing* out = listed_.data() + first; lanes != 0; lanes &= lanes - 1, ++out) {
            const int lane = std::countr_zero(lanes);
            out->move.code = static_cast<std::int16_t>(codes[lane]);
            out->spin = pattern.spin;
            out->is_drop = pattern.is_drop;
            out->rows = static_cast<std::uint8_t>(rows[lane]);
            out->parent = boards.parents[lane];
        }
    }

    template <class V>
    std::uint32_t those_that_end_inside(const Spilled<V>& codes, const Spilled<V>& rows, std::uint32_t lanes) const {
        for (std::uint32_t rest = lanes; rest != 0; rest &= rest - 1) {
            const int lane = std::countr_zero(rest);
            const Move move{static_cast<std::int16_t>(codes[lane])};
            const int excess = move.y() + kOutlines[move.shape_index()].height - reach_table_.field.height;
            if (excess > rows[lane]) lanes ^= 1U << lane;
        }
        return lanes;
    }

    const ReachTable& reach_table_;
    LandingQuery query_;
    std::span<Landing> listed_;
    std::uint64_t* barred_;
    std::uint64_t found_ = 0;
};

std::size_t land(const ReachTable& reach_table, BoardList parents, LandingQuery query, std::span<Landing> listed,
                 std::uint64_t* barred) {
    return Collector(reach_table, query, listed, barred).collect(parents);
}

std::uint64_t count_after(const ReachTable& reach_table, BoardList parents, std::span<const Landing> moves,
                          bool drops_only) {
    return Collector(reach_table, {drops_only}, {}, nullptr).collect_after(parents, moves);
}

}  // namespace

constinit const ReachKernels kReachKernels = {land, count_after};

}  // namespace minolab::MINOLAB_ISA
