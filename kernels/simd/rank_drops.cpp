// The throughput form: a parent in each lane, and a row of scores for each drop of each piece.
#include <cstring>
#include <utility>

#include "kernels/simd/drop.hpp"
#include "kernels/simd/drop_pairs.hpp"
#include "kernels/simd/entry_points.hpp"
#include "kernels/simd/play.hpp"
#include "kernels/simd/surface_drops.hpp"

namespace minolab::MINOLAB_ISA {
namespace {

static_assert(sizeof(Candidate) == 8 && offsetof(Candidate, move) == 4 && std::endian::native == std::endian::little,
              "a candidate is written as one word");

/// For each byte, the places of its set bits, lowest first.
constexpr auto kSetBits = [] {
    std::array<std::array<std::uint16_t, 8>, 256> places{};
    for (unsigned byte = 0; byte < places.size(); ++byte) {
        int count = 0;
        for (unsigned bits = byte; bits != 0; bits &= bits - 1) places[byte][count++] = std::countr_zero(bits);
    }
    return places;
}();

template <class V>
class DropTable {
public:
    /// Takes at most one vector of parents.
    DropTable(const TermTable& term_table, BoardList parents, PieceSet pieces, const Facts* facts = nullptr)
        : term_table_(term_table), parents_(term_table, parents), live_(static_cast<int>(parents.size())) {
        fill(pieces, facts);
    }
    DropTable(const TermTable& term_table, const LaneBoards& parents, PieceSet pieces)
        : term_table_(term_table), parents_(term_table, parents), live_(parents.count) {
        fill(pieces, nullptr);
    }

    /// Makes illegal the drops in each parent's mask.
    void bar(Piece piece, const std::uint64_t* masks) {
        for (int lane = 0; lane < live_; ++lane) {
            for (std::uint64_t drops = masks[lane]; drops != 0; drops &= drops - 1) {
                scores_[first_row_[first_shape(piece)] + std::countr_zero(drops)].set(lane, kIllegal);
                parents_.near_ceiling = true;  // which is how the table knows to look for illegal drops
            }
        }
    }

    /// Writes each parent's number of legal drops.
    void count_legal(Piece piece, std::uint8_t* legal) const {
        const auto [first, end] = rows_of(piece);
        if (!parents_.near_ceiling) {
            if (live_ == kLanes<V>) return void(std::fill_n(legal, kLanes<V>, end - first));  // a single store
            return void(std::fill_n(legal, live_, end - first));
        }
        Spilled<V> counts;
        counts.store(legal_counts(first, end));
        std::array<std::uint8_t, kLanes<V>> bytes;
        for (int lane = 0; lane < kLanes<V>; ++lane) bytes[lane] = static_cast<std::uint8_t>(counts[lane]);
        std::copy_n(bytes.begin(), live_, legal);
    }

    /// Plays each parent's best drop on `boards`, which are those parents.
    void play_best(Piece piece, std::span<Board* const> boards, PlayedDrop* played) const {
        const auto [first, end] = rows_of(piece);
        const V zero = splat<V>(0);
        const V legal = parents_.near_ceiling ? legal_counts(first, end) : splat<V>(end - first);
        const Moves<V> moves = moves_of(best_entries(first, end), legal);
        const auto stacks = play_lanes(term_table_.field(), parents_.boards, moves, boards);
        Spilled<V> codes;
        Spilled<V> counts;
        codes.store(select(legal == zero, splat<V>(Move{}.code), moves.codes));
        counts.store(legal);
        for (int lane = 0; lane < live_; ++lane) {
            played[lane] = {{{static_cast<std::int16_t>(codes[lane])}, static_cast<std::int16_t>(counts[lane])},
                            stacks[lane]};
        }
    }

    /// As LaneKernels::rank, for one piece.
    bool rank_lanes(Piece piece, bool plays, LaneDrops& out) const {
        const auto [first, end] = rows_of(piece);
        const V legal = parents_.near_ceiling ? legal_counts(first, end) : splat<V>(end - first);
        Scores<V>::widened(legal).copy_to(out.legal.data());
        if (!plays) {
            best_scores(piece).copy_to(out.best.data());
            return true;
        }
        const Entries best = best_entries(first, end);
        best.scores.copy_to(out.best.data());
        Boards<V> children(term_table_.field());
        const auto column_of = [&](int x) { return parents_.column(x); };
        const Outcome<V> outcome = lock(term_table_.field(), column_of, moves_of(best, legal), children);
        const bool fits = write_children(term_table_, children, outcome, live_, out);
        // What is left of a score without its move terms is the child's by the tracked terms, if there are no others.
        out.children.knows_tracked = term_table_.has_only_changes() && term_table_.moment() == Moment::AfterClear;
        (best.scores - Scores<V>::read(out.move_scores.data())).copy_to(out.children.tracked.data());
        return fits;
    }

    MINOLAB_INLINE Scores<V> best_scores(Piece piece) const {
        const auto [first, end] = rows_of(piece);
        Scores<V> highest = scores_[first].load();
        for (int row = first + 1; row < end; ++row) highest = highest.or_higher(scores_[row].load());
        return highest;
    }

    /// Moves each parent's best `keep` drops out of the table, parent by parent, and returns the end of what it wrote.
    Candidate* take_best(Piece piece, int keep, int first_parent, Candidate* out) {
        const auto [first, end] = rows_of(piece);
        keep = std::min(keep, end - first);
        for (int rank = 0; rank < keep; ++rank) {
            const auto [scores, codes] = keep == end - first ? entries(first + rank) : best_entries(first, end);
            std::array<Score, kLanes<V>> score_of;
            std::array<Score, kLanes<V>> code_of;
            scores.copy_to(score_of.data());
            codes.copy_to(code_of.data());
            const auto write = [&](int lanes, int stride) {
                for (int lane = 0; lane < lanes; ++lane) {
                    const auto tag = static_cast<std::uint64_t>(code_of[lane] | (first_parent + lane) << 16);
                    const std::uint64_t candidate = static_cast<std::uint32_t>(score_of[lane]) | tag << 32U;
                    std::memcpy(static_cast<void*>(&out[lane * stride + rank]), &candidate, sizeof candidate);
                }
            };
            // With constant bounds the loop is vectorised.
            keep == 1 && live_ == kLanes<V> ? write(kLanes<V>, 1) : write(live_, keep);
            if (rank + 1 == keep || keep == end - first) continue;
            for (int lane = 0; lane < live_; ++lane) scores_[row_of(out[lane * keep + rank].move)].set(lane, kIllegal);
        }
        Candidate* const written = out + live_ * keep;
        if (!parents_.near_ceiling) return written;
        return std::remove_if(out, written, [](const Candidate& candidate) { return candidate.score == kIllegal; });
    }

private:
    using Part = typename Scores<V>::Part;
    static constexpr int kMaxRows = kShapeCount * kMaxWidth;

    [[gnu::noinline]] void fill(PieceSet pieces, const Facts* facts) {
        static constexpr auto kAddShape = []<int... S>(std::integer_sequence<int, S...>) {
            return std::array{&DropTable::add_shape<S>...};
        }
        (std::make_integer_sequence<int, kShapeCount>{});

        for (const Piece piece : pieces) {
            for (int shape = first_shape(piece); shape < end_shape(piece); ++shape) (this->*kAddShape[shape])();
        }
        if (!term_table_.surface_terms().empty()) add_surface_terms(pieces);
        const auto untracked =
            facts == nullptr ? term_table_.untracked_terms() : term_table_.untracked_and_fact_terms();
        if (!untracked.empty()) add_untracked(untracked, {facts, facts == nullptr ? 0U : live_});
        if (facts == nullptr) rescore_clears();
    }

    std::pair<int, int> rows_of(Piece piece) const {
        const int first = first_row_[first_shape(piece)];
        return {first, first + term_table_.drops(piece).count};
    }

    int row_of(Move move) const { return first_row_[move.shape_index()] + move.x(); }

    MINOLAB_INLINE V legal_counts(int first, int end) const {
        Scores<V> counts = Scores<V>::all(0);
        for (int row = first; row < end; ++row) {
            const Scores<V> scores = scores_[row].load();
            counts = Scores<V>::by_part([&](int part) {
                const Part count = counts.parts[part];
                return select(scores.parts[part] > splat<Part>(kIllegal), count + splat<Part>(1), count);
            });
        }
        return counts.narrowed();
    }

    struct Entries {
        Scores<V> scores;
        Scores<V> codes;
    };

    /// A spare lane places nothing, and nor does one without a legal drop.
    MINOLAB_INLINE Moves<V> moves_of(const Entries& best, V legal) const {
        legal = select(from_lanes<V>([](int lane) { return lane; }) < splat<V>(live_), legal, splat<V>(0));
        const Moves<V> moves = Moves<V>::of(best.codes.narrowed());
        return {moves.codes, select(legal == splat<V>(0), splat<V>(0), moves.nibbles)};
    }

    MINOLAB_INLINE Entries entries(int row) const {
        return {scores_[row].load(), Scores<V>::widened(codes_[row].load())};
    }

    /// For each lane, the first of the rows with its highest score.
    MINOLAB_INLINE Entries best_entries(int first, int end) const {
        Entries best = entries(first);
        for (int row = first + 1; row < end; ++row) {
            const Entries next = entries(row);
            best.codes = Scores<V>::by_part([&](int i) {
                return select(next.scores.parts[i] > best.scores.parts[i], next.codes.parts[i], best.codes.parts[i]);
            });
            best.scores = best.scores.or_higher(next.scores);
        }
        return best;
    }

    /// Scores each drop of a shape as its parent's score plus the weighted changes.
    template <int ShapeIndex>
    [[gnu::flatten]] void add_shape() {
        using ShapeDrop = Drop<V, ShapeIndex>;
        const TermTable& term_table = term_table_;
        const Scores<V> start = parents_.score + Scores<V>::all(term_table.shape_score(ShapeIndex));
        const int drops = parents_.boards.width - ShapeDrop::kWidth + 1;
        const int first_row = first_row_[ShapeIndex] = std::exchange(rows_, rows_ + drops);
        const ChangeSet used = term_table.changes();
        const UsualWeights usual = term_table.usual_weights(ShapeIndex);
        const bool near_ceiling = parents_.near_ceiling;
#pragma GCC unroll 1  // unrolled, the nineteen shapes overflow the instruction cache
        for (int left = 0; left < drops; ++left) {
            const ShapeDrop drop(parents_, left);
            Scores<V> score = drop.changed(term_table, used, usual, start);
            if (near_ceiling) [[unlikely]]
                score = score.replaced_where(drop.excess(), kIllegal);
            const int row = first_row + left;
            scores_[row].store(score);
            codes_[row].store(drop.base() + splat<V>(Move::at(ShapeIndex, left, 0).code));
            clearing_[row] = nonzero_lanes(drop.untracked_clears(used));
        }
    }

    [[gnu::noinline]] void add_surface_terms(PieceSet pieces) {
        SurfaceDrops<V> surface(term_table_.surface_terms(), parents_);
        for (const Piece piece : pieces) {
            for (int shape = first_shape(piece); shape < end_shape(piece); ++shape)
                surface.add(kShapes[shape], &codes_[first_row_[shape]], &scores_[first_row_[shape]]);
        }
        for (int row = 0; parents_.near_ceiling && row < rows_; ++row) {
            const int highest = parents_.field_height() - kShapeHeights[codes_[row][0] >> Move::kShapeShift];
            const V excess = max((codes_[row].load() & splat<V>(Move::kYMask)) - splat<V>(highest), splat<V>(0));
            scores_[row].store(scores_[row].load().replaced_where(excess, kIllegal));
        }
    }

    /// Terms that the changes do not cover need each child built.
    void add_untracked(std::span<const Term> terms, std::span<const Facts> facts) {
        LaneFacts<V> lane_facts(facts);
        const auto column_of = [&](int x) { return parents_.boards.columns[x]; };
        const auto moves_in = [&](int row) {
            return Moves<V>{codes_[row].load(), splat<V>(kShapeNibbles[codes_[row][0] >> Move::kShapeShift])};
        };
        const auto add_row = [&](int row) {
            Boards<V> children(term_table_.field());
            Outcome<V> outcome = lock(term_table_.field(), column_of, moves_in(row), children);
            outcome.facts = &lane_facts;
            if (facts.empty()) clear_floor(term_table_, children, outcome.full);
            const Scores<V> sum = scores_[row].load() + weigh(terms, children, outcome);
            scores_[row].store(sum.replaced_where(outcome.excess, kIllegal));
        };
        int row = 0;
        if constexpr (kWordBytes<V> == 4) {
            DropPairs<V> pairs(parents_.boards, facts);
            while (row + 1 < rows_) {
                if (pairs.weigh_both(term_table_, terms, moves_in(row), moves_in(row + 1), &scores_[row])) {
                    row += 2;
                } else {
                    add_row(row++);
                }
            }
        }
        for (; row < rows_; ++row) add_row(row);
    }

    /// The few drops with untracked clears are collected into full vectors and scored whole, so that no lane waits for
    /// them.
    void rescore_clears() {
        const std::uint32_t live_lanes = ~std::uint32_t{0} >> (32 - live_);
        std::array<std::uint16_t, kMaxRows> rows;
        int row_count = 0;
        for (int row = 0; row < rows_; ++row) {
            rows[row_count] = static_cast<std::uint16_t>(row);
            row_count += (clearing_[row] & live_lanes) != 0 ? 1 : 0;
        }

        // An entry is 32 * row + lane. They are added eight lanes at a time, which takes no branch.
        std::array<std::uint16_t, 2 * kLanes<V> + 8> queue;
        int size = 0;
        for (const int row : std::span(rows.data(), row_count)) {
            for (int first = 0; first < kLanes<V>; first += 8) {
                const unsigned lanes = (clearing_[row] & live_lanes) >> first & 0xFFU;
#pragma GCC unroll 1  // so that it is vectorised instead
                for (int i = 0; i < 8; ++i) (queue.data() + size)[i] = kSetBits[lanes][i] + 32 * row + first;
                size += std::popcount(lanes);
            }
            if (size >= kLanes<V>) rescore(&queue[size -= kLanes<V>], kLanes<V>);
        }
        if (size > 0) rescore(queue.data(), size);
    }

    /// What spare lanes hold is no legal move, and its score is not used.
    template <int Width = 0>
    [[gnu::noinline]] void rescore(const std::uint16_t* entries, int size) {
        if constexpr (Width == 0 && kWordBytes<V> == 2) {
            if (parents_.boards.width == Field{}.width) return rescore<Field{}.width>(entries, size);
        }
        Spilled<V> lanes{};
        Spilled<V> codes{};
        for (int i = 0; i < size; ++i) {
            lanes.set(i, entries[i] % 32);
            codes.set(i, codes_[entries[i] / 32][entries[i] % 32]);
        }
        const V picks = lanes.load();
        const auto column_of = [&](int x) { return pick_lanes(parents_.boards.columns[x], picks); };
        Boards<V, Width> children(term_table_.field());
        const Outcome<V> outcome = lock(term_table_.field(), column_of, Moves<V>::of(codes.load()), children);
        const Scores<V> scores = weigh_locked(term_table_, term_table_.terms(), children, outcome);
        std::array<Score, kLanes<V>> score_of;
        scores.replaced_where(outcome.excess, kIllegal).copy_to(score_of.data());
        for (int i = 0; i < size; ++i) scores_[entries[i] / 32].set(entries[i] % 32, score_of[i]);
    }

    const TermTable& term_table_;
    Parents<V> parents_;
    int live_;  ///< The lanes that hold a parent.
    int rows_ = 0;
    std::array<int, kShapeCount> first_row_;
    std::array<SpilledScores<V>, kMaxRows> scores_;
    std::array<Spilled<V>, kMaxRows> codes_;        ///< Move::code
    std::array<std::uint32_t, kMaxRows> clearing_;  ///< The lanes in which the drop has an untracked clear.
};

/// With so few parents, a drop in each lane wastes fewer lanes. That builds every child, which costs little more if
/// some terms need that anyway.
template <class V>
bool are_few(int parents, bool builds_children) {
    return kLanes<V> != 1 && parents <= std::max(kLanes<V> / (builds_children ? 3 : 10), 1);
}

}  // namespace

std::size_t rank_drops(const TermTable& term_table, BoardList parents, PieceSet pieces, int keep, Ranking out) {
    Candidate* kept = out.kept;
    for_each_vector(parents, [&]<class V>(V, int first, int count) {
        if (are_few<V>(count, out.facts != nullptr || !term_table.untracked_terms().empty())) {
            for (int parent = first; parent < first + count; ++parent) {
                kept = rank_lone_parent(term_table, parents, parent, pieces, keep,
                                        {out.best, out.legal, kept, out.barred, out.facts});
            }
            return;
        }
        DropTable<V> table(term_table, parents.subspan(first, count), pieces,
                           out.facts == nullptr ? nullptr : out.facts + first);
        for (std::size_t at = first; const Piece piece : pieces) {
            if (out.barred != nullptr) table.bar(piece, out.barred + at);
            table.count_legal(piece, out.legal + at);
            table.best_scores(piece).copy_to(out.best + at, count);
            kept = table.take_best(piece, keep, first, kept);
            at += parents.size();
        }
    });
    return static_cast<std::size_t>(kept - out.kept);
}

void play_best(const TermTable& term_table, std::span<Board* const> boards, int tallest, Piece piece,
               PlayedDrop* played) {
    const auto work = [&]<class V>(V, int first, int count) {
        if (are_few<V>(count, !term_table.untracked_terms().empty())) {
            for (int i = first; i < first + count; ++i)
                played[i] = play_lone_best(term_table, *boards[i], tallest, piece);
        } else {
            const std::span<Board* const> run = boards.subspan(first, count);
            DropTable<V>(term_table, run, PieceSet::of(piece)).play_best(piece, run, played + first);
        }
    };
    if (boards.size() == 1) return void(*played = play_lone_best(term_table, *boards[0], tallest, piece));
    if (tallest > kTallest16) return for_each_vector(boards, work);
    for (int first = 0; first < std::ssize(boards); first += kLanes<Narrowest>)
        work(Narrowest{}, first, std::min<int>(kLanes<Narrowest>, std::ssize(boards) - first));
}

bool rank_lanes(const TermTable& term_table, const LaneBoards& parents, PieceSet pieces, bool plays, LaneDrops* out) {
    const DropTable<Narrowest> table(term_table, parents, pieces);
    bool all_fit = true;
    for (const Piece piece : pieces) all_fit = table.rank_lanes(piece, plays, *out++) && all_fit;
    return all_fit;
}

}  // namespace minolab::MINOLAB_ISA
