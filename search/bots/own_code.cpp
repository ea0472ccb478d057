#include "search/bots/own_code.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "search/base/error.hpp"
#include "search/bots/wrappers.hpp"

namespace minolab {
namespace {

const Term* judged_among(std::span<const Term> terms) {
    const auto found = std::ranges::find_if(terms, [](const Term& term) { return term.judge != nullptr; });
    return found == terms.end() ? nullptr : &*found;
}

/// The kernels of one ISA, and after each the judge.
class JudgedKernels {
public:
    JudgedKernels(Isa isa, const TermTable& term_table) : kernels_(kernels_for(isa)), term_table_(term_table) {}

    /// Adds its score of the boards that the moves leave or, with no moves, of the boards as they stand.
    void add_verdicts(std::span<const Term> terms, BoardList parents, const Move* moves, Score* scores) const {
        const Term* const term = judged_among(terms);
        if (term == nullptr || parents.empty()) return;
        std::vector<Board> boards(parents.size());
        if (moves != nullptr) {
            std::vector<Score> move_scores(parents.size());
            kernels_.place(term_table_, parents, moves, boards.data(), move_scores.data());
        } else {
            std::ranges::transform(parents, boards.begin(), [](const Board* board) { return *board; });
        }
        std::vector<double> verdicts(boards.size());
        term->judge->score(boards, verdicts);

        const double points_per_unit = term->curve.front() / -Judge::kLargestScore;
        for (const double verdict : verdicts) {
            if (!(std::abs(verdict) <= Judge::kLargestScore)) {
                throw InputError(fmt::format("an evaluator gave a board the score {0}; keep scores from -{1} to {1}",
                                             verdict, Judge::kLargestScore));
            }
            *scores++ += static_cast<Score>(std::lround(verdict * points_per_unit));
        }
    }

    std::size_t rank_drops(BoardList parents, PieceSet pieces, int keep, const Ranking& out) const {
        std::vector<Candidate> drops = every_drop(parents, pieces, out);
        const auto family = [](const Candidate& drop) { return std::pair(drop.move.piece(), drop.parent); };
        std::ranges::sort(drops, {},
                          [&](const Candidate& drop) { return std::tuple(family(drop), -drop.score, drop.move); });

        std::size_t kept = 0;
        for (std::size_t i = 0, eldest = 0; i < drops.size(); ++i) {
            if (family(drops[i]) != family(drops[eldest])) eldest = i;
            if (i == eldest) {
                const int earlier_pieces = std::popcount(pieces.bits & (PieceSet::of(drops[i].move.piece()).bits - 1U));
                out.best[earlier_pieces * parents.size() + drops[i].parent] = drops[i].score;
            }
            if (static_cast<int>(i - eldest) < keep) out.kept[kept++] = drops[i];
        }
        return kept;
    }

    BestDrop best_drop(const Board& board, Piece piece) const {
        Score score = kIllegal;
        std::uint8_t legal = 0;
        Candidate best;
        rank_drops(std::array{&board}, PieceSet::of(piece), 1, {&score, &legal, &best});
        return {best.move, legal};
    }

private:
    /// With their whole scores. Fills in all of `out` that those do not affect.
    std::vector<Candidate> every_drop(BoardList parents, PieceSet pieces, Ranking out) const {
        std::vector<Candidate> drops(parents.size() * pieces.size() * kMaxDrops);
        out.kept = drops.data();
        drops.resize(kernels_.rank_drops(term_table_, parents, pieces, kMaxDrops, out));

        std::vector<const Board*> boards;
        std::vector<Move> moves;
        for (const Candidate& drop : drops) {
            boards.push_back(parents[drop.parent]);
            moves.push_back(drop.move);
        }
        std::vector<Score> verdicts(drops.size());
        add_verdicts(term_table_.terms(), boards, moves.data(), verdicts.data());
        for (std::size_t i = 0; i < drops.size(); ++i) drops[i].score += verdicts[i];
        return drops;
    }

    const Kernels& kernels_;
    const TermTable& term_table_;
};

template <Isa Of>
Kernels make_judged_table() {
    using Terms = std::span<const Term>;
    Kernels table = kernels_for(Of);
    table.rank_drops = [](const TermTable& term_table, BoardList parents, PieceSet pieces, int keep, Ranking out) {
        return JudgedKernels(Of, term_table).rank_drops(parents, pieces, keep, out);
    };
    table.best_drop = [](const TermTable& term_table, const Board& board, Piece piece) {
        return JudgedKernels(Of, term_table).best_drop(board, piece);
    };
    table.score = [](const TermTable& term_table, Terms terms, BoardList parents, const Move* moves, Score* scores) {
        kernels_for(Of).score(term_table, terms, parents, moves, scores);
        JudgedKernels(Of, term_table).add_verdicts(terms, parents, moves, scores);
    };
    table.score_with_facts = [](const TermTable& term_table, Terms terms, BoardList parents, const Move* moves,
                                const Facts* facts, Score* scores) {
        kernels_for(Of).score_with_facts(term_table, terms, parents, moves, facts, scores);
        JudgedKernels(Of, term_table).add_verdicts(terms, parents, moves, scores);
    };
    return table;
}

template <std::size_t Index = 0>
const Kernels& judged_table(Isa isa) {
    if constexpr (Index + 1 < kAllIsas.size()) {
        if (isa != kAllIsas[Index]) return judged_table<Index + 1>(isa);
    }
    static const Kernels table = make_judged_table<kAllIsas[Index]>();
    return table;
}

class Overruled final : public SearcherWrapper {
public:
    Overruled(std::unique_ptr<Searcher> inner, std::unique_ptr<Bot> bot, const CancelFlag* cancel)
        : SearcherWrapper(std::move(inner)), bot_(std::move(bot)), cancel_(cancel) {}

    void choose(PositionList positions, std::span<Decision> decisions) const override {
        for (std::size_t i = 0; i < positions.size(); ++i) {
            if (Budget(cancel_).is_cancelled()) throw Cancelled();
            bot_->choose(positions.subspan(i, 1), decisions.subspan(i, 1));
        }
    }

private:
    Analysis deepen(const Position& position, const OnDepth& on_depth) const override {
        Decision decision;
        bot_->choose(std::array{&position}, {&decision, 1});
        Analysis analysis{1, {decision.move, 0, decision.flags}, {}, decision.evaluations};
        if (analysis.best.exists()) {
            analysis.candidates = {analysis.best};
        } else {
            analysis.best.value = scale().death();
        }
        if (on_depth) on_depth(analysis);
        return analysis;
    }

    std::unique_ptr<Bot> bot_;
    const CancelFlag* cancel_;
};

}  // namespace

TermSpec judged_term(std::shared_ptr<const Judge> judge) {
    // The constant is 1, so kernels find the term worth 0. The curve's other points make a Scoring keep room and
    // decimals for the judge, and the first then tells the scale.
    return {.probe = {Feature::Constant},
            .curve = {-Judge::kLargestScore, 0, 0.0001, Judge::kLargestScore},
            .name = "evaluator",
            .judge = std::move(judge)};
}

const Kernels& kernels_for(Isa isa, std::span<const TermSpec> terms) {
    const bool has_judge = std::ranges::any_of(terms, [](const TermSpec& term) { return term.judge != nullptr; });
    return has_judge ? judged_table(isa) : kernels_for(isa);
}

std::unique_ptr<Searcher> overruled(std::unique_ptr<Searcher> inner, const BotSpec& spec, Rules rules,
                                    const CancelFlag* cancel) {
    rules.moves = spec.search.moves.value_or(rules.moves);
    return std::make_unique<Overruled>(std::move(inner), spec.code->make_bot(rules), cancel);
}

}  // namespace minolab
