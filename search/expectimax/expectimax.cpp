#include "search/expectimax/expectimax.hpp"

#include <tbb/task_arena.h>

#include <algorithm>
#include <limits>

#include "search/base/parallel.hpp"
#include "search/base/pool.hpp"
#include "search/moves/choice_ranker.hpp"

namespace minolab {
namespace {

constexpr Value kNoChild = std::numeric_limits<Value>::min();

/// Where a board stands in the search, as far as its pieces depend on it. Placements play no part.
struct Lineage {
    const Position* root = nullptr;
    /// A leading 1, then three bits for each piece that has left the queue above.
    std::uint64_t path = 1;

    /// As many as there are plies above, and one more after a first hold.
    int drawn() const { return static_cast<int>(std::bit_width(path)) / 3; }
    Lineage then(Piece piece) const { return {root, path << 3U | index_of(piece)}; }
    bool is_at_chance() const { return drawn() >= root->pieces.size(); }

    /// What the next piece is drawn from.
    Bag bag(int copies) const {
        Bag left = root->bag.refilled(copies);
        for (int later = drawn() - root->pieces.size() - 1; later >= 0; --later) {
            left = left.without(static_cast<Piece>(path >> 3 * later & 7U)).refilled(copies);
        }
        return left;
    }

    bool operator==(const Lineage&) const = default;
};

struct Worth {
    Value value = 0;
    std::uint64_t evaluations = 0;
};

SearchOptions with_death(SearchOptions options, const BotScorer& scorer) {
    if (!options.death && options.sampling == Sampling::Corrected) options.death = default_death(scorer, options);
    return options;
}

/// Calls work(size) with the size of a set that is not empty, as a constant. Dividing by one is much faster.
template <int Size = 1, class Work>
void with_size_of(PieceSet pieces, Work work) {
    if (pieces.size() == Size) return work(std::integral_constant<int, Size>{});
    if constexpr (Size < kPieceCount) with_size_of<Size + 1>(pieces, work);
}

}  // namespace

/// Boards at one ply, and the scratch space to search them.
struct Expectimax::Batch {
    explicit Batch(const SearchContext& context) : ranker(context) {}

    int size = 0;
    PerBoard<const Board*> boards{};
    PerBoard<Lineage> lineages{};
    PerBoard<PieceSet> pieces{};
    PerBoard<Bag> bags{};
    ChoiceRanker ranker;
    /// For each candidate that the ranker kept: its move terms plus the worth of the board that it leaves.
    std::vector<Worth> children;
    PerPiece<Value> best_child{};

    /// The pieces that a board's worth is the mean of. Only under corrected sampling are they more than `pieces`.
    PerBoard<PieceSet> averaged{};
    /// Whether they are, for any board. Their best one-ply scores, and their placements, are then these.
    bool has_left_out = false;
    PerPiece<Score> shallow{};
    PerBoard<std::uint16_t> shallow_legal{};

    int legal(int board) const { return has_left_out ? shallow_legal[board] : ranker.legal(board); }

    // Below the root, how the boards were made.
    PerBoard<Score> move_scores{};
    alignas(64) PerBoard<Board> storage{};
};

class Expectimax::BatchPool : public Pool<Batch> {};

/// One search to one depth. Plies count from 0 here.
class Expectimax::Walk {
public:
    Walk(const Expectimax& owner, int depth, Budget& budget)
        : owner_(owner),
          rules_(owner.context_.rules),
          options_(owner.options_),
          scale_(owner.scale_),
          last_ply_(depth - 1),
          part_size_(part_size_for(owner)),
          budget_(budget) {}

    void search_roots(PositionList positions, std::span<SearchResult> results, std::vector<RatedMove>* candidates) {
        const BatchPool::Loan loan(*owner_.pool_, owner_.context_);
        Batch& batch = *loan;
        batch.size = static_cast<int>(positions.size());
        batch.has_left_out = false;
        for (int i = 0; i < batch.size; ++i) {
            batch.boards[i] = &positions[i]->board;
            batch.lineages[i] = {positions[i]};
            batch.pieces[i] = PieceSet::of(positions[i]->pieces[0]);
            if (owner_.context_.is_classic()) continue;
            batch.ranker.counters(i) = positions[i]->counters;
            batch.ranker.hold(i).held = positions[i]->held;
        }
        const int leaves_to_keep = candidates != nullptr || options_.ties == Ties::Scan ? kKeepAll : 1;
        expand(batch, 0, last_ply_ == 0 ? leaves_to_keep : options_.width_at(0));

        for (int i = 0; i < batch.size; ++i) {
            results[i] = {};
            results[i].best.value = scale_.death();
            results[i].evaluations = batch.ranker.legal(i);
        }
        for (std::size_t i = 0; const Candidate& candidate : batch.ranker.kept()) {
            const Worth worth = last_ply_ == 0 ? Worth{scale_.of(candidate.score)} : batch.children[i];
            const Choice choice = batch.ranker.choice(i++);
            SearchResult& result = results[candidate.parent];
            result.evaluations += worth.evaluations;
            if (candidates == nullptr && worth.value < result.best.value && result.best.exists()) continue;
            const RatedMove rated{candidate.move, worth.value, choice.flags, choice.is_drop};
            if (!result.best.exists() || rated.is_better_than(result.best, options_.ties)) result.best = rated;
            if (candidates != nullptr) candidates->push_back(rated);
        }
    }

private:
    /// The clock is read once a batch, and a whole batch of a slow evaluator takes over a millisecond.
    static std::size_t part_size_for(const Expectimax& owner) {
        const SearchContext& context = owner.context_;
        const bool is_fast =
            context.is_classic() && context.term_table.untracked_terms().empty() && !context.other_scorer;
        return owner.options_.move_seconds && !is_fast ? kBatchBoards / 4 : kBatchBoards;
    }

    /// Ranks the choices on every board and, above the last ply, searches below those that the beam keeps.
    void expand(Batch& batch, int ply, int keep) {
        const auto size = static_cast<std::size_t>(batch.size);
        if (rules_.hold) find_spares(batch);
        for (int i = 0; owner_.context_.looks_for_i() && i < batch.size; ++i) {
            const Lineage& lineage = batch.lineages[i];
            batch.ranker.counters(i).i_soon =
                is_i_soon(batch.ranker.hold(i).held, lineage.root->pieces, lineage.drawn());
        }
        if (batch.has_left_out) {
            batch.ranker.rank({batch.boards.data(), size}, {batch.averaged.data(), size}, ply, 0);
            batch.shallow = batch.ranker.best();
            for (int i = 0; i < batch.size; ++i) batch.shallow_legal[i] = batch.ranker.legal(i);
        }
        batch.ranker.rank({batch.boards.data(), size}, {batch.pieces.data(), size}, ply, keep);
        std::uint64_t evaluations = 0;
        for (int i = 0; i < batch.size; ++i) evaluations += batch.legal(i);
        budget_.spend(evaluations);
        if (ply == last_ply_) return;

        const std::size_t children = batch.ranker.kept().size();
        if (batch.children.size() < children) batch.children.resize(children);
        const auto search_part = [&](std::size_t part) {
            const std::size_t first = part * part_size_;
            search_children(batch, first, std::min(part_size_, children - first), ply);
        };
        const std::size_t parts = (children + part_size_ - 1) / part_size_;
        for_each_in_parallel(parts, std::cref(search_part));
    }

    /// Builds a run of the candidates that `parents` kept at `ply`, and finds their worth.
    void search_children(Batch& parents, std::size_t first, std::size_t count, int ply) {
        if (budget_.is_exhausted()) return;
        const std::span<const Candidate> candidates = parents.ranker.kept().subspan(first, count);
        const BatchPool::Loan loan(*owner_.pool_, owner_.context_);
        Batch& batch = *loan;
        build(batch, parents, first, count);
        choose_pieces(batch, ply + 1 == last_ply_);

        const std::span<Worth> worths(&parents.children[first], count);
        if (ply + 1 == last_ply_) {
            expand(batch, ply + 1, 0);
            take_means(batch, worths, batch.ranker.best(),
                       [scale = scale_](Score best) { return best == kIllegal ? scale.death() : scale.of(best); });
        } else {
            expand(batch, ply + 1, options_.width_at(ply + 1));
            if (budget_.is_exhausted()) return;
            back_up(batch, worths);
        }

        for (std::size_t i = 0; i < count; ++i) {
            if (scale_.blends() && parents.lineages[candidates[i].parent].is_at_chance()) {
                worths[i].value = scale_.blend(scale_.of(candidates[i].score - batch.move_scores[i]), worths[i].value);
            }
            worths[i].value += scale_.of(batch.move_scores[i]);
        }
    }

    void build(Batch& batch, Batch& parents, std::size_t first, std::size_t count) const {
        batch.size = static_cast<int>(count);
        batch.ranker.play(parents.ranker, first, count, batch.storage.data(), batch.move_scores.data());
        for (std::size_t i = 0; const Candidate& candidate : parents.ranker.kept().subspan(first, count)) {
            const Choice choice = parents.ranker.choice(first + i);
            Lineage lineage = parents.lineages[candidate.parent].then(choice.drawn);
            if (choice.flags.use == Use::Hold && !parents.ranker.hold(candidate.parent).held) {
                lineage = lineage.then(candidate.move.piece());
            }
            batch.lineages[i] = lineage;
            batch.boards[i] = &batch.storage[i];
            ++i;
        }
    }

    static void find_spares(Batch& batch) {
        for (int i = 0; i < batch.size; ++i) {
            HoldState& hold = batch.ranker.hold(i);
            hold.spare = piece_from_hold(hold.held, batch.lineages[i].root->pieces, batch.lineages[i].drawn());
        }
    }

    void choose_pieces(Batch& batch, bool is_last_ply) const {
        const bool corrects = options_.sampling == Sampling::Corrected;
        Lineage previous;
        PieceSet pieces;
        PieceSet possible;
        Bag bag;
        batch.has_left_out = false;
        for (int i = 0; i < batch.size; ++i) {
            if (batch.lineages[i] != previous) {
                previous = batch.lineages[i];
                if (rules_.bag_copies > 0) bag = previous.bag(rules_.bag_copies);
                possible = rules_.bag_copies > 0 ? bag.kinds() : rules_.odds.possible();
                pieces = pieces_at(previous, possible);
                if (!corrects || !previous.is_at_chance()) possible = pieces;
                if (is_last_ply) pieces = possible;
                batch.has_left_out = batch.has_left_out || pieces != possible;
            }
            batch.pieces[i] = pieces;
            batch.averaged[i] = possible;
            batch.bags[i] = bag;
        }
    }

    PieceSet pieces_at(const Lineage& lineage, PieceSet possible) const {
        const Position& root = *lineage.root;
        const int drawn = lineage.drawn();
        if (!lineage.is_at_chance()) return PieceSet::of(root.pieces[drawn]);
        const Seed of_move{root.samples.output(root.move_number)};
        return options_.sample(possible, of_move, lineage.path, drawn - root.pieces.size());
    }

    /// Takes the best child for each board and piece, then the mean over the pieces.
    void back_up(Batch& batch, std::span<Worth> worths) const {
        const std::span<const Candidate> kept = batch.ranker.kept();
        for (auto& of_piece : batch.best_child) std::fill_n(of_piece.begin(), batch.size, kNoChild);
        for (std::size_t i = 0; i < kept.size(); ++i) {
            Value& best = batch.best_child[index_of(batch.ranker.choice(i).drawn)][kept[i].parent];
            best = std::max(best, batch.children[i].value);
        }
        fill_in(batch);
        take_means(batch, worths, batch.best_child,
                   [death = scale_.death()](Value best) { return best == kNoChild ? death : best; });
        for (std::size_t i = 0; i < kept.size(); ++i)
            worths[kept[i].parent].evaluations += batch.children[i].evaluations;
    }

    /// Gives the pieces that were left out their one-ply values.
    void fill_in(Batch& batch) const {
        for (int i = 0; batch.has_left_out && i < batch.size; ++i) {
            for (const Piece piece : batch.averaged[i]) {
                const Score score = batch.shallow[index_of(piece)][i];
                if (score != kIllegal && !batch.pieces[i].contains(piece))
                    batch.best_child[index_of(piece)][i] = scale_.of(score);
            }
        }
    }

    /// Each board's worth is the mean over its pieces of value_of(best[piece][board]).
    template <class Best, class ValueOf>
    void take_means(const Batch& batch, std::span<Worth> worths, const PerPiece<Best>& best, ValueOf value_of) const {
        const bool are_odds_even = rules_.odds.is_uniform() && rules_.bag_copies <= 1;
        for (int first = 0, end = 0; first < batch.size; first = end) {
            const PieceSet pieces = batch.averaged[first];
            while (end < batch.size && batch.averaged[end] == pieces) ++end;
            if (are_odds_even || pieces.size() == 1) {
                with_size_of(pieces, [&](auto size) {
                    std::array<const Best*, size> rows;
                    for (auto* row = rows.data(); const Piece piece : pieces) *row++ = best[index_of(piece)].data();
                    for (int i = first; i < end; ++i) {
                        Value sum = 0;
                        for (const Best* row : rows) sum += value_of(row[i]);
                        worths[i].value = floor_divide<Value>(sum, size);
                    }
                });
                continue;
            }
            for (int i = first; i < end; ++i) {
                WideValue sum = 0;
                WideValue weights = 0;
                for (const Piece piece : pieces) {
                    const std::uint32_t weight = rules_.bag_copies > 0 ? batch.bags[i][piece] : rules_.odds[piece];
                    sum += WideValue{value_of(best[index_of(piece)][i])} * weight;
                    weights += weight;
                }
                worths[i].value = floor_divide(sum, weights);
            }
        }
        for (int i = 0; i < batch.size; ++i) worths[i].evaluations = batch.legal(i);
    }

    const Expectimax& owner_;
    const Rules& rules_;
    const SearchOptions& options_;
    const ValueScale& scale_;
    int last_ply_;
    std::size_t part_size_;
    Budget& budget_;
};

Expectimax::Expectimax(const BotScorer& scorer, const Rules& rules, const SearchOptions& options)
    : context_(scorer, rules, options.scope()),
      options_(options),
      scale_(scorer.scoring(), with_death(options, scorer)),
      pool_(std::make_unique<BatchPool>()) {}

Expectimax::~Expectimax() = default;

void Expectimax::search(PositionList positions, int depth, Budget& budget, std::span<SearchResult> results,
                        std::vector<RatedMove>* candidates) const {
    if (candidates != nullptr) candidates->clear();
    // Isolated, a thread that waits for its batches cannot take up someone else's long task meanwhile.
    tbb::this_task_arena::isolate([&] {
        Walk walk(*this, depth, budget);
        for (std::size_t first = 0; first < positions.size(); first += kBatchBoards) {
            const std::size_t count = std::min<std::size_t>(kBatchBoards, positions.size() - first);
            walk.search_roots(positions.subspan(first, count), results.subspan(first, count), candidates);
        }
    });
    if (candidates == nullptr) return;
    std::ranges::sort(*candidates,
                      [&](const RatedMove& a, const RatedMove& b) { return a.is_better_than(b, options_.ties); });
}

}  // namespace minolab
