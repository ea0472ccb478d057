// The throughput form: a parent in each lane, and a row of scores for each drop of each piece.
#include <utility>

#include "kernels/simd/drop.hpp"
#include "kernels/simd/entry_points.hpp"

namespace minolab::MINOLAB_ISA {
namespace {

template <class V>
class DropTable {
public:
    /// Takes at most one vector of parents.
    DropTable(const Evaluator& evaluator, BoardList parents, PieceSet pieces)
        : evaluator_(evaluator), parents_(evaluator, parents), live_(static_cast<int>(parents.size())) {
        static constexpr auto kAddShape = []<int... S>(std::integer_sequence<int, S...>) {
            return std::array{&DropTable::add_shape<S>...};
        }
        (std::make_integer_sequence<int, kShapeCount>{});

        for (const Piece piece : pieces) {
            first_row_[index_of(piece)] = rows_;
            for (int shape = first_shape(piece); shape < end_shape(piece); ++shape) (this->*kAddShape[shape])();
        }
        if (!evaluator.untracked_terms().empty()) add_untracked_terms();
        rescore_clears();
    }

    /// Makes illegal the drops in each parent's mask.
    void bar(Piece piece, const std::uint64_t* masks) {
        for (int lane = 0; lane < live_; ++lane) {
            for (std::uint64_t drops = masks[lane]; drops != 0; drops &= drops - 1) {
                scores_[first_row_[index_of(piece)] + std::countr_zero(drops)].set(lane, kIllegal);
                parents_.near_ceiling = true;  // which is how the table knows to look for illegal drops
            }
        }
    }

    /// Writes each parent's best score and number of legal drops.
    void summarise(Piece piece, Score* best, std::uint8_t* legal) const {
        const auto [first, end] = rows_of(piece);
        Scores<V> highest = scores_[first].load();
        for (int row = first + 1; row < end; ++row) highest = highest.or_higher(scores_[row].load());
        SpilledScores<V> lanes;
        lanes.store(highest);
        lanes.copy_to(best, live_);

        if (!parents_.near_ceiling) {
            std::fill_n(legal, live_, end - first);
            return;
        }
        Scores<V> counts = Scores<V>::all(0);
        for (int row = first; row < end; ++row) {
            const Scores<V> scores = scores_[row].load();
            counts = Scores<V>::by_part([&](int part) {
                const Part count = counts.parts[part];
                return select(scores.parts[part] > splat<Part>(kIllegal), count + splat<Part>(1), count);
            });
        }
        lanes.store(counts);
        for (int lane = 0; lane < live_; ++lane) legal[lane] = static_cast<std::uint8_t>(lanes[lane]);
    }

    /// Moves each parent's best `keep` drops out of the table, parent by parent, and returns the end of what it wrote.
    Candidate* take_best(Piece piece, int keep, int first_parent, Candidate* out) {
        const auto [first, end] = rows_of(piece);
        keep = std::min(keep, end - first);
        for (int rank = 0; rank < keep; ++rank) {
            SpilledScores<V> rows;
            rows.store(keep == end - first ? Scores<V>::all(first + rank) : best_rows(first, end));
            for (int lane = 0; lane < live_; ++lane) {
                const int row = rows[lane];
                const Move move{static_cast<std::int16_t>(codes_[row][lane])};
                out[lane * keep + rank] = {scores_[row][lane], move, static_cast<std::uint16_t>(first_parent + lane)};
                if (rank + 1 < keep) scores_[row].set(lane, kIllegal);
            }
        }
        Candidate* const written = out + live_ * keep;
        if (!parents_.near_ceiling) return written;
        return std::remove_if(out, written, [](const Candidate& candidate) { return candidate.score == kIllegal; });
    }

private:
    using Part = typename Scores<V>::Part;
    static constexpr int kMaxRows = kShapeCount * kMaxWidth;

    std::pair<int, int> rows_of(Piece piece) const {
        const int first = first_row_[index_of(piece)];
        return {first, first + evaluator_.drops(piece).count};
    }

    /// For each lane, the first of the rows with its highest score.
    MINOLAB_INLINE Scores<V> best_rows(int first, int end) const {
        Scores<V> highest = scores_[first].load();
        Scores<V> where = Scores<V>::all(first);
        for (int row = first + 1; row < end; ++row) {
            const Scores<V> scores = scores_[row].load();
            where = Scores<V>::by_part([&](int part) {
                return select(scores.parts[part] > highest.parts[part], splat<Part>(row), where.parts[part]);
            });
            highest = highest.or_higher(scores);
        }
        return where;
    }

    /// Scores each drop of a shape as its parent's score plus the weighted changes.
    template <int ShapeIndex>
    [[gnu::flatten]] void add_shape() {
        using ShapeDrop = Drop<V, ShapeIndex>;
        const Evaluator& evaluator = evaluator_;
        const Scores<V> start = parents_.score + Scores<V>::all(evaluator.shape_score(ShapeIndex));
        const int drops = parents_.boards.width - ShapeDrop::kWidth + 1;
        const int first_row = std::exchange(rows_, rows_ + drops);
        const bool near_ceiling = parents_.near_ceiling;
#pragma GCC unroll 1  // unrolled, the nineteen shapes overflow the instruction cache
        for (int left = 0; left < drops; ++left) {
            const ShapeDrop drop(parents_, left);
            Scores<V> score = drop.changed(evaluator, start);
            if (near_ceiling) score = score.replaced_where(drop.excess(), kIllegal);
            const int row = first_row + left;
            scores_[row].store(score);
            codes_[row].store(drop.base() + splat<V>(Move::at(ShapeIndex, left, 0).code));
            clearing_[row] = nonzero_lanes(drop.full_rows());
            nibbles_[row] = ShapeDrop::kShape.nibbles();
        }
    }

    /// Terms that the changes do not cover need each child built.
    void add_untracked_terms() {
        const auto column_of = [&](int x) { return parents_.boards.columns[x]; };
        for (int row = 0; row < rows_; ++row) {
            Boards<V> children(evaluator_.field());
            const Moves<V> moves{codes_[row].load(), splat<V>(nibbles_[row])};
            const Outcome<V> outcome = lock(evaluator_.field(), column_of, moves, children);
            const Scores<V> sum = scores_[row].load() + weigh(evaluator_.untracked_terms(), children, outcome);
            scores_[row].store(sum.replaced_where(outcome.excess, kIllegal));
        }
    }

    /// The few drops that clear rows are collected into full vectors and scored whole, so that no lane waits for them.
    void rescore_clears() {
        const std::uint32_t live_lanes = ~std::uint32_t{0} >> (32 - live_);
        std::array<std::uint16_t, kMaxRows> rows;
        int row_count = 0;
        for (int row = 0; row < rows_; ++row) {
            rows[row_count] = static_cast<std::uint16_t>(row);
            row_count += (clearing_[row] & live_lanes) != 0 ? 1 : 0;
        }

        Queue queue;
        int size = 0;
        for (const int row : std::span(rows.data(), row_count)) {
            for (std::uint32_t lanes = clearing_[row] & live_lanes; lanes != 0; lanes &= lanes - 1) {
                const int lane = std::countr_zero(lanes);
                queue.rows.set(size, row);
                queue.lanes.set(size, lane);
                queue.codes.set(size, codes_[row][lane]);
                queue.nibbles.set(size, nibbles_[row]);
                if (++size == kLanes<V>) rescore(queue, std::exchange(size, 0));
            }
        }
        if (size > 0) rescore(queue, size);
    }

    /// Spare lanes hold an earlier entry or, at first, no piece at all.
    struct Queue {
        Spilled<V> rows{};
        Spilled<V> lanes{};
        Spilled<V> codes{};
        Spilled<V> nibbles{};
    };

    [[gnu::noinline]] void rescore(const Queue& queue, int size) {
        const V lanes = queue.lanes.load();
        const auto column_of = [&](int x) { return pick_lanes(parents_.boards.columns[x], lanes); };
        Boards<V> children(evaluator_.field());
        const Moves<V> moves{queue.codes.load(), queue.nibbles.load()};
        const Outcome<V> outcome = lock(evaluator_.field(), column_of, moves, children);
        SpilledScores<V> scores;
        scores.store(
            weigh_locked(evaluator_, evaluator_.terms(), children, outcome).replaced_where(outcome.excess, kIllegal));
        for (int i = 0; i < size; ++i) scores_[queue.rows[i]].set(static_cast<int>(queue.lanes[i]), scores[i]);
    }

    const Evaluator& evaluator_;
    Parents<V> parents_;
    int live_;  ///< The lanes that hold a parent.
    int rows_ = 0;
    std::array<int, kPieceCount> first_row_{};
    std::array<SpilledScores<V>, kMaxRows> scores_;
    std::array<Spilled<V>, kMaxRows> codes_;        ///< Move::code
    std::array<std::uint32_t, kMaxRows> clearing_;  ///< The lanes in which the drop fills a row.
    std::array<std::int16_t, kMaxRows> nibbles_;
};

}  // namespace

std::size_t rank_drops(const Evaluator& evaluator, BoardList parents, PieceSet pieces, int keep, Ranking out) {
    Candidate* kept = out.kept;
    for_each_vector(parents, [&]<class V>(V, int first, int count) {
        DropTable<V> table(evaluator, parents.subspan(first, count), pieces);
        for (std::size_t at = first; const Piece piece : pieces) {
            if (out.barred != nullptr) table.bar(piece, out.barred + at);
            table.summarise(piece, out.best + at, out.legal + at);
            kept = table.take_best(piece, keep, first, kept);
            at += parents.size();
        }
    });
    return static_cast<std::size_t>(kept - out.kept);
}

}  // namespace minolab::MINOLAB_ISA
