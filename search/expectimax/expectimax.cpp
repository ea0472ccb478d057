#include "search/expectimax/expectimax.hpp"

#include <tbb/task_arena.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "search/base/parallel.hpp"
#include "search/base/pool.hpp"
#include "search/expectimax/tail.hpp"
#include "search/moves/choice_ranker.hpp"

namespace minolab {
namespace {

constexpr Value kNoChild = std::numeric_limits<Value>::min();

SearchOptions with_death(SearchOptions options, const BotScorer& scorer) {
    if (!options.death && options.sampling == Sampling::Corrected) options.death = default_death(scorer, options);
    return options;
}

}  // namespace

/// Boards at one ply, and the scratch space to search them.
struct Expectimax::Batch {
    explicit Batch(const SearchContext& context) : ranker(context) {}

    int size = 0;
    PerBoard<const Board*> boards{};
    PerBoard<Lineage> lineages{};
    PerBoard<PieceSet> pieces{};
    /// Neighbours of one lineage draw from the same bag. This is where each such run ends, and that bag.
    std::vector<std::pair<int, Bag>> run_ends;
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
    /// The pieces that corrected sampling searches are scored twice.
    int spared(int board) const { return ranker.spared(board) - (has_left_out ? ranker.legal(board) : 0); }

    // Below the root, how the boards were made.
    PerBoard<Score> move_scores{};
    alignas(64) PerBoard<Board> storage{};
    /// For each of those, the one of `boards` that stands for it. Equal ones are searched once.
    PerBoard<std::uint16_t> stand_ins{};
    PerBoard<Worth> worths{};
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
          blends_(scale_.blends()),
          last_ply_(depth - 1),
          part_size_(part_size_for(owner)),
          budget_(budget),
          tail_(owner.context_, owner.options_, owner.scale_, last_ply_, budget) {}

    /// Two plies of a lone root that keeps every child. Its drops are played side by side. Returns
    /// false if the search is of another shape.
    bool search_fan(const Position& root, SearchResult& result) const {
        if (last_ply_ != 1 || options_.width_at(0) < kMaxDrops || !tail_.begins_by(1) ||
            options_.ties != Ties::Generation)
            return false;
        const SearchContext& context = owner_.context_;
        const Piece piece = root.pieces[0];
        const DropList& drops = context.term_table.drops(piece);
        Value best = kNoChild;
        int best_drop = 0;
        std::uint64_t evaluations = 0;
        for (int first = 0; first < drops.count; first += context.kernels.lanes) {
            LaneDrops fan;
            Tail::Worths below;
            if (!context.kernels.in_lanes.fan_out(context.term_table, root.board, piece, first, fan) ||
                !tail_.search(fan.children, root, Lineage(0).then(piece), 1, below))
                return false;
            for (int lane = 0; lane < fan.children.count; ++lane) {
                if (fan.best[lane] == kIllegal) continue;
                const Value value = scale_.of(fan.move_scores[lane]) + below.values[lane];
                best_drop = value > best ? first + lane : best_drop;
                best = std::max(best, value);
                evaluations += 1 + below.evaluations[lane];
            }
        }
        const Move move{drops.moves[best_drop]};
        result = {best == kNoChild ? RatedMove{{}, scale_.death()}
                                   : RatedMove{root.board.drop(move.shape_index(), move.x()), best},
                  evaluations};
        budget_.spend(evaluations);
        return true;
    }

    void search_roots(PositionList positions, std::span<SearchResult> results, std::vector<RatedMove>* candidates) {
        const BatchPool::Loan loan(*owner_.pool_, owner_.context_);
        Batch& batch = *loan;
        batch.size = static_cast<int>(positions.size());
        batch.has_left_out = false;
        roots_ = positions;
        for (int i = 0; i < batch.size; ++i) {
            batch.boards[i] = &positions[i]->board;
            batch.lineages[i] = Lineage(i);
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
            results[i].spared = batch.ranker.spared(i);
        }
        for (std::size_t i = 0; const Candidate& candidate : batch.ranker.kept()) {
            const Worth worth = last_ply_ == 0 ? Worth{scale_.of(candidate.score)} : batch.children[i];
            const Choice choice = batch.ranker.choice(i++);
            SearchResult& result = results[candidate.parent];
            result.evaluations += worth.evaluations;
            result.spared += worth.spared;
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
        const bool is_fast = context.is_classic() && context.term_table.has_only_changes() && !context.other_scorer;
        return owner.options_.move_seconds && !is_fast ? kBatchBoards / 4 : kBatchBoards;
    }

    /// Ranks the choices on every board and, above the last ply, searches below those that the beam keeps.
    void expand(Batch& batch, int ply, int keep) {
        const auto size = static_cast<std::size_t>(batch.size);
        if (rules_.hold) find_spares(batch);
        for (int i = 0; owner_.context_.looks_for_i() && i < batch.size; ++i) {
            const Lineage& lineage = batch.lineages[i];
            batch.ranker.counters(i).i_soon =
                is_i_soon(batch.ranker.hold(i).held, root_of(lineage).pieces, lineage.drawn());
        }
        if (batch.has_left_out) {
            batch.ranker.rank({batch.boards.data(), size}, {batch.averaged.data(), size}, ply, 0);
            batch.shallow = batch.ranker.best();
            for (int i = 0; i < batch.size; ++i) batch.shallow_legal[i] = batch.ranker.legal(i);
        }
        if (keep == kKeepAll && ply != last_ply_ && !blends_) {
            batch.ranker.list({batch.boards.data(), size}, {batch.pieces.data(), size}, ply);
        } else {
            batch.ranker.rank({batch.boards.data(), size}, {batch.pieces.data(), size}, ply, keep);
        }
        std::uint64_t evaluations = 0;
        for (int i = 0; budget_.counts() && i < batch.size; ++i) evaluations += batch.legal(i);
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
        // In the classic game few boards are equal, and the lanes that merging leaves empty cost as much as it saves.
        if (!owner_.context_.is_classic()) merge_equals(batch);
        choose_pieces(batch, ply + 1 == last_ply_);

        const std::span<Worth> worths(&parents.children[first], count);
        const bool has_merged = batch.size < std::ssize(worths);
        const std::span<Worth> searched = has_merged ? batch.worths : worths;
        if (ply + 1 == last_ply_) {
            expand(batch, ply + 1, 0);
            take_means(batch, searched, batch.ranker.best(),
                       [scale = scale_](Score best) { return best == kIllegal ? scale.death() : scale.of(best); });
        } else if (!search_tails(batch, ply + 1, searched)) {
            expand(batch, ply + 1, options_.width_at(ply + 1));
            if (!budget_.is_exhausted()) back_up(batch, searched);
        }
        if (budget_.is_exhausted()) return;
        if (has_merged) share_out(batch, worths);

        for (std::size_t i = 0; i < count; ++i) {
            const Lineage above = parents.lineages[candidates[i].parent];
            if (blends_ && above.is_at_chance(root_of(above))) {
                worths[i].value = scale_.blend(scale_.of(candidates[i].score - batch.move_scores[i]), worths[i].value);
            }
            worths[i].value += scale_.of(batch.move_scores[i]);
        }
    }

    /// Returns false if the tail cannot take these boards, or they would fill its lanes badly.
    bool search_tails(const Batch& batch, int ply, std::span<Worth> worths) const {
        if (!tail_.begins_by(ply)) return false;
        const SearchContext& context = owner_.context_;
        const int lanes = context.kernels.lanes;
        PerBoard<std::uint16_t> ends;
        int vectors = 0;
        for (int first = 0; const auto& run : batch.run_ends) {
            while (first < run.first)
                ends[vectors++] = static_cast<std::uint16_t>(first = std::min(first + lanes, run.first));
        }
        if (4 * batch.size < 3 * vectors * lanes) return false;

        std::atomic<bool> all_fit = true;
        std::atomic<std::uint64_t> evaluations = 0;
        const auto search_vector = [&](std::size_t vector) {
            const int first = vector == 0 ? 0 : ends[vector - 1];
            const Lineage lineage = batch.lineages[first];
            LaneBoards boards;
            Tail::Worths found;
            if (!all_fit ||
                !context.kernels.in_lanes.gather(
                    context.term_table.field(), std::span(batch.boards).subspan(first, ends[vector] - first), boards) ||
                !tail_.search(boards, root_of(lineage), lineage, ply, found)) {
                all_fit = false;
                return;
            }
            for (int lane = 0; lane < boards.count; ++lane)
                worths[first + lane] = {found.values[lane], found.evaluations[lane]};
            evaluations += std::reduce(found.evaluations.begin(), found.evaluations.begin() + boards.count);
        };
        for_each_in_parallel(vectors, std::cref(search_vector));
        if (all_fit) budget_.spend(evaluations);
        return all_fit;
    }

    void build(Batch& batch, Batch& parents, std::size_t first, std::size_t count) const {
        batch.size = static_cast<int>(count);
        batch.ranker.play(parents.ranker, first, count, batch.storage.data(), batch.move_scores.data());
        const bool holds = rules_.hold;
        for (std::size_t i = 0; const Candidate& candidate : parents.ranker.kept().subspan(first, count)) {
            const Choice choice = parents.ranker.choice(first + i);
            Lineage lineage = parents.lineages[candidate.parent].then(choice.drawn);
            if (holds && choice.flags.use == Use::Hold && !parents.ranker.hold(candidate.parent).held) {
                lineage = lineage.then(candidate.move.piece());
            }
            batch.lineages[i] = lineage;
            batch.boards[i] = &batch.storage[i];
            ++i;
        }
    }

    /// Keeps the first of the boards that are equal in all that their worth depends on.
    static void merge_equals(Batch& batch) {
        constexpr int kSlotBits = 11;
        std::array<std::uint16_t, 1U << kSlotBits> slots{};  // one more than the latest board with this hash
        int kept = 0;
        for (int i = 0; i < batch.size; ++i) {
            std::uint16_t& slot = slots[hash_of(batch.storage[i], batch.lineages[i].bits()) >> (64 - kSlotBits)];
            const int twin = slot - 1;
            if (twin >= 0 && batch.lineages[twin] == batch.lineages[i] && *batch.boards[twin] == batch.storage[i] &&
                batch.ranker.have_same_state(twin, i)) {
                batch.stand_ins[i] = static_cast<std::uint16_t>(twin);
                continue;
            }
            batch.boards[kept] = &batch.storage[i];
            batch.lineages[kept] = batch.lineages[i];
            batch.ranker.copy_state(i, kept);
            batch.stand_ins[i] = static_cast<std::uint16_t>(kept);
            slot = static_cast<std::uint16_t>(++kept);
        }
        batch.size = kept;
    }

    /// A board that was merged counts for all the evaluations below it, and took none.
    void share_out(const Batch& batch, std::span<Worth> worths) {
        std::uint64_t merged = 0;
        for (std::size_t i = 0; i < worths.size(); ++i) {
            const int stand_in = batch.stand_ins[i];
            worths[i] = batch.worths[stand_in];
            if (batch.boards[stand_in] == &batch.storage[i]) continue;
            worths[i].spared = static_cast<std::int64_t>(worths[i].evaluations);
            merged += worths[i].evaluations;
        }
        budget_.spend(merged);
    }

    const Position& root_of(Lineage lineage) const { return *roots_[lineage.root()]; }

    void find_spares(Batch& batch) const {
        for (int i = 0; i < batch.size; ++i) {
            HoldState& hold = batch.ranker.hold(i);
            hold.spare = piece_from_hold(hold.held, root_of(batch.lineages[i]).pieces, batch.lineages[i].drawn());
        }
    }

    void choose_pieces(Batch& batch, bool is_last_ply) const {
        const bool corrects = options_.sampling == Sampling::Corrected;
        batch.has_left_out = false;
        batch.run_ends.clear();
        for (int first = 0, end = 0; first < batch.size; first = end) {
            const Lineage lineage = batch.lineages[first];
            while (end < batch.size && batch.lineages[end] == lineage) ++end;
            const Bag bag = rules_.bag_copies > 0 ? lineage.bag(root_of(lineage), rules_.bag_copies) : Bag{};
            PieceSet possible = rules_.bag_copies > 0 ? bag.kinds() : rules_.odds.possible();
            PieceSet pieces = lineage.pieces(root_of(lineage), options_, possible);
            if (!corrects || !lineage.is_at_chance(root_of(lineage))) possible = pieces;
            if (is_last_ply) pieces = possible;
            batch.has_left_out = batch.has_left_out || pieces != possible;
            std::fill(&batch.pieces[first], &batch.pieces[first] + (end - first), pieces);
            std::fill(&batch.averaged[first], &batch.averaged[first] + (end - first), possible);
            batch.run_ends.emplace_back(end, bag);
        }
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
        for (std::size_t i = 0; i < kept.size(); ++i) {
            worths[kept[i].parent].evaluations += batch.children[i].evaluations;
            worths[kept[i].parent].spared += batch.children[i].spared;
        }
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
        for (int last_end = 0; const auto& run : batch.run_ends) {
            const int end = run.first;
            const int first = std::exchange(last_end, end);
            const PieceSet pieces = batch.averaged[first];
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
                    const std::uint32_t weight = rules_.bag_copies > 0 ? run.second[piece] : rules_.odds[piece];
                    sum += WideValue{value_of(best[index_of(piece)][i])} * weight;
                    weights += weight;
                }
                worths[i].value = floor_divide(sum, weights);
            }
        }
        for (int i = 0; i < batch.size; ++i) {
            worths[i].evaluations = batch.legal(i);
            worths[i].spared = batch.spared(i);
        }
    }

    const Expectimax& owner_;
    const Rules& rules_;
    const SearchOptions& options_;
    const ValueScale& scale_;
    PositionList roots_;
    bool blends_;
    int last_ply_;
    std::size_t part_size_;
    Budget& budget_;
    Tail tail_;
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
    Walk walk(*this, depth, budget);
    if (positions.size() == 1 && candidates == nullptr && walk.search_fan(*positions[0], results[0])) return;
    // Isolated, a thread that waits for its batches cannot take up someone else's long task meanwhile.
    tbb::this_task_arena::isolate([&] {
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
