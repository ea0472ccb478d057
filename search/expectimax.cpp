#include "search/expectimax.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <limits>

#include "search/ranker.hpp"

namespace minolab {
namespace {

template <class T>
using PerBoard = std::array<T, kBatchBoards>;

constexpr Value kNoChild = std::numeric_limits<Value>::min();

/// Where a board stands in the search, as far as its pieces depend on it. Placements play no part.
struct Lineage {
    const Position* root = nullptr;
    /// A leading 1, then three bits for each ply above: its piece with path sampling, else 0.
    std::uint64_t path = 1;
    bool operator==(const Lineage&) const = default;
};

struct Worth {
    Value value = 0;
    std::uint64_t evaluations = 0;
};

}  // namespace

/// Boards at one ply, and the scratch space to search them.
struct Expectimax::Batch {
    Batch(const Kernels& kernels, const Evaluator& evaluator) : ranker(kernels, evaluator) {}

    int size = 0;
    PerBoard<const Board*> boards{};
    PerBoard<Lineage> lineages{};
    PerBoard<PieceSet> pieces{};
    Ranker ranker;
    /// For each candidate that the ranker kept: its move terms plus the worth of the board that it leaves.
    std::vector<Worth> children;
    std::array<PerBoard<Value>, kPieceCount> best_child{};

    // Below the root, how the boards were made.
    PerBoard<Move> moves{};
    PerBoard<Score> move_scores{};
    alignas(64) PerBoard<Board> storage{};
};

/// Each thread keeps the batches that it has used, so that a search allocates nothing once it is warm.
class Expectimax::BatchPool {
public:
    using Spares = std::vector<std::unique_ptr<Batch>>;

    class Loan {
    public:
        explicit Loan(const Expectimax& owner) : spares_(owner.pool_->spares_.local()) {
            if (spares_.empty()) spares_.push_back(std::make_unique<Batch>(owner.kernels_, owner.evaluator_));
            batch_ = std::move(spares_.back());
            spares_.pop_back();
        }
        ~Loan() { spares_.push_back(std::move(batch_)); }
        Loan(const Loan&) = delete;
        Loan& operator=(const Loan&) = delete;

        Batch& operator*() const { return *batch_; }

    private:
        Spares& spares_;
        std::unique_ptr<Batch> batch_;
    };

private:
    tbb::enumerable_thread_specific<Spares> spares_;
};

/// One search to one depth. Plies count from 0 here.
class Expectimax::Walk {
public:
    Walk(const Expectimax& owner, int depth, Budget& budget)
        : owner_(owner), options_(owner.options_), scale_(owner.scale_), last_ply_(depth - 1), budget_(budget) {}

    void search_roots(PositionList positions, std::span<SearchResult> results, std::vector<RatedMove>* candidates) {
        const BatchPool::Loan loan(owner_);
        Batch& batch = *loan;
        batch.size = static_cast<int>(positions.size());
        for (int i = 0; i < batch.size; ++i) {
            batch.boards[i] = &positions[i]->board;
            batch.lineages[i] = {positions[i]};
            batch.pieces[i] = PieceSet::of(positions[i]->pieces[0]);
        }
        const int leaves_to_keep = candidates != nullptr ? kKeepAll : 1;
        expand(batch, 0, last_ply_ == 0 ? leaves_to_keep : options_.width_at(0));

        for (int i = 0; i < batch.size; ++i) {
            results[i] = {{Move{}, scale_.death()}, static_cast<std::uint64_t>(batch.ranker.legal(i))};
        }
        for (std::size_t i = 0; const Candidate& candidate : batch.ranker.kept()) {
            const Worth worth = last_ply_ == 0 ? Worth{scale_.of(candidate.score)} : batch.children[i++];
            const RatedMove rated{candidate.move, worth.value};
            SearchResult& result = results[candidate.parent];
            if (!result.best.move.exists() || rated.is_better_than(result.best)) result.best = rated;
            result.evaluations += worth.evaluations;
            if (candidates != nullptr) candidates->push_back(rated);
        }
    }

private:
    /// Ranks the drops on every board and, above the last ply, searches below those that the beam keeps.
    void expand(Batch& batch, int ply, int keep) {
        const auto size = static_cast<std::size_t>(batch.size);
        batch.ranker.rank({batch.boards.data(), size}, {batch.pieces.data(), size}, keep);
        std::uint64_t evaluations = 0;
        for (int i = 0; i < batch.size; ++i) evaluations += batch.ranker.legal(i);
        budget_.spend(evaluations);
        if (ply == last_ply_) return;

        const std::size_t children = batch.ranker.kept().size();
        if (batch.children.size() < children) batch.children.resize(children);
        const auto search_part = [&](std::size_t part) {
            const std::size_t first = part * kBatchBoards;
            search_children(batch, first, std::min<std::size_t>(kBatchBoards, children - first), ply);
        };
        const std::size_t parts = (children + kBatchBoards - 1) / kBatchBoards;
        if (parts == 1) return search_part(0);
        tbb::parallel_for(std::size_t{0}, parts, search_part, tbb::simple_partitioner{});
    }

    /// Builds a run of the candidates that `parents` kept at `ply`, and finds their worth.
    void search_children(Batch& parents, std::size_t first, std::size_t count, int ply) {
        if (budget_.is_exhausted()) return;
        const std::span<const Candidate> candidates = parents.ranker.kept().subspan(first, count);
        const BatchPool::Loan loan(owner_);
        Batch& batch = *loan;
        build(batch, parents, candidates);
        choose_pieces(batch, ply + 1);

        const std::span<Worth> worths(&parents.children[first], count);
        if (ply + 1 == last_ply_) {
            expand(batch, ply + 1, 0);
            take_means(batch, worths, [&](int i, Piece piece) {
                const Score best = batch.ranker.best(i, piece);
                return best == kIllegal ? scale_.death() : scale_.of(best);
            });
        } else {
            expand(batch, ply + 1, options_.width_at(ply + 1));
            if (budget_.is_exhausted()) return;
            back_up(batch, worths);
        }

        for (std::size_t i = 0; i < count; ++i) {
            if (scale_.blends() && ply >= batch.lineages[i].root->pieces.size()) {
                worths[i].value = scale_.blend(scale_.of(candidates[i].score - batch.move_scores[i]), worths[i].value);
            }
            worths[i].value += scale_.of(batch.move_scores[i]);
        }
    }

    void build(Batch& batch, const Batch& parents, std::span<const Candidate> candidates) const {
        batch.size = static_cast<int>(candidates.size());
        const unsigned piece_mask = options_.sampling == Sampling::Path ? 7 : 0;
        for (int i = 0; const Candidate& candidate : candidates) {
            const Lineage& above = parents.lineages[candidate.parent];
            batch.lineages[i] = {above.root, above.path << 3U | (index_of(candidate.move.piece()) & piece_mask)};
            batch.boards[i] = parents.boards[candidate.parent];
            batch.moves[i++] = candidate.move;
        }
        owner_.kernels_.place(owner_.evaluator_, {batch.boards.data(), candidates.size()}, batch.moves.data(),
                              batch.storage.data(), batch.move_scores.data());
        for (int i = 0; i < batch.size; ++i) batch.boards[i] = &batch.storage[i];
    }

    void choose_pieces(Batch& batch, int ply) const {
        Lineage previous;
        PieceSet pieces;
        for (int i = 0; i < batch.size; ++i) {
            if (batch.lineages[i] != previous) {
                previous = batch.lineages[i];
                pieces = pieces_at(previous, ply);
            }
            batch.pieces[i] = pieces;
        }
    }

    PieceSet pieces_at(const Lineage& lineage, int ply) const {
        const Position& root = *lineage.root;
        const int known = root.pieces.size();
        if (ply < known) return PieceSet::of(root.pieces[ply]);
        const Seed of_move{root.samples.output(root.move_number)};
        return owner_.odds_.sample(of_move.output(lineage.path), options_.samples_at(ply - known));
    }

    /// Takes the best child for each board and piece, then the mean over the pieces.
    void back_up(Batch& batch, std::span<Worth> worths) const {
        const std::span<const Candidate> kept = batch.ranker.kept();
        for (auto& of_piece : batch.best_child) std::fill_n(of_piece.begin(), batch.size, kNoChild);
        for (std::size_t i = 0; i < kept.size(); ++i) {
            Value& best = batch.best_child[index_of(kept[i].move.piece())][kept[i].parent];
            best = std::max(best, batch.children[i].value);
        }
        take_means(batch, worths, [&](int i, Piece piece) {
            const Value best = batch.best_child[index_of(piece)][i];
            return best == kNoChild ? scale_.death() : best;
        });
        for (std::size_t i = 0; i < kept.size(); ++i)
            worths[kept[i].parent].evaluations += batch.children[i].evaluations;
    }

    template <class ValueOf>
    void take_means(const Batch& batch, std::span<Worth> worths, ValueOf value_of) const {
        const PieceOdds& odds = owner_.odds_;
        const auto take = [&]<class Integer>(Integer, auto weight_of) {
            for (int i = 0; i < batch.size; ++i) {
                Integer sum = 0;
                Integer weights = 0;
                for (const Piece piece : batch.pieces[i]) {
                    sum += Integer{value_of(i, piece)} * weight_of(piece);
                    weights += weight_of(piece);
                }
                worths[i] = {floor_divide(sum, weights), static_cast<std::uint64_t>(batch.ranker.legal(i))};
            }
        };
        if (odds.is_uniform()) return take(Value{}, [](Piece) { return 1; });
        // A known piece counts even if it could not have been dealt.
        take(WideValue{}, [&](Piece piece) { return std::max(odds[piece], 1U); });
    }

    const Expectimax& owner_;
    const SearchOptions& options_;
    const ValueScale& scale_;
    int last_ply_;
    Budget& budget_;
};

Expectimax::Expectimax(const Kernels& kernels, const Scoring& scoring, const PieceOdds& odds,
                       const SearchOptions& options)
    : kernels_(kernels),
      evaluator_(scoring.evaluator()),
      odds_(odds),
      options_(options),
      scale_(scoring, options),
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
    if (candidates != nullptr) std::ranges::sort(*candidates, &RatedMove::is_better_than);
}

}  // namespace minolab
