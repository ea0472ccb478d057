#include "search/bots/wrappers.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "search/moves/search_context.hpp"

namespace minolab {
namespace {

auto rating_of(const std::vector<RatedMove>& candidates, Placement placement, Use use) {
    return std::ranges::find_if(candidates, [&](const RatedMove& one) {
        return one.move == placement.move && one.flags == MoveFlags{placement.spin, use};
    });
}

/// Passes everything on.
class SearcherWrapper : public Searcher {
public:
    explicit SearcherWrapper(std::unique_ptr<Searcher> inner) : inner_(std::move(inner)) {}

    void choose(PositionList positions, std::span<Decision> decisions) const override {
        inner_->choose(positions, decisions);
    }
    bool keeps_memory() const override { return inner_->keeps_memory(); }
    std::optional<Action> forced_win(const Position& position) const override { return inner_->forced_win(position); }
    const ValueScale& scale() const override { return inner_->scale(); }

protected:
    Analysis deepen(const Position& position, const OnDepth& on_depth) const override {
        return inner_->analyse(position, on_depth);
    }

private:
    std::unique_ptr<Searcher> inner_;
};

class Resigning final : public SearcherWrapper {
public:
    using SearcherWrapper::SearcherWrapper;

    void choose(PositionList /*positions*/, std::span<Decision> decisions) const override {
        std::ranges::fill(decisions, Decision{.move = {}, .loss = Loss::Resigned});
    }
    std::optional<Action> forced_win(const Position& /*position*/) const override { return std::nullopt; }

private:
    Analysis deepen(const Position& /*position*/, const OnDepth& on_depth) const override {
        Analysis analysis{.depth = 1, .best = {{}, scale().death()}, .candidates = {}, .stopped = "the bot resigns"};
        if (on_depth) on_depth(analysis);
        return analysis;
    }
};

class Lagging final : public SearcherWrapper {
public:
    Lagging(std::unique_ptr<Searcher> inner, const BotSpec& spec, const Rules& rules, Isa isa, Host host)
        : SearcherWrapper(std::move(inner)),
          scorer_(spec.scorer(rules, isa)),
          rules_(rules),
          lag_(spec.search.lag.value_or(0)),
          host_(host) {}

    void choose(PositionList positions, std::span<Decision> decisions) const override {
        for (std::size_t i = 0; i < positions.size(); ++i) {
            decisions[i] = analyse(*positions[i]).decision();
            host_.throw_if_cancelled();
            if (const std::optional<Action> win = forced_win(*positions[i]))
                decisions[i].set(win->move, win->flags, decisions[i].evaluations);
        }
    }

    /// Only one that the piece can be steered to.
    std::optional<Action> forced_win(const Position& position) const override {
        const std::optional<Action> win = SearcherWrapper::forced_win(position);
        if (!win || !win->move.exists()) return win;
        const Placement goal{win->move, win->flags.spin};
        const std::optional<TimedPiece> piece = piece_in_play(rules_, position, win->flags.use);
        const Fitness fitness = preferring({goal}, one_ply_fitness(scorer_, rules_, position));
        return piece && fly(*piece, lag_, fitness).placement == goal ? win : std::nullopt;
    }

private:
    Analysis deepen(const Position& position, const OnDepth& on_depth) const override {
        Analysis analysis = SearcherWrapper::deepen(position, on_depth);
        const Use use = analysis.best.flags.use;
        const std::optional<TimedPiece> piece = piece_in_play(rules_, position, use);
        if (!analysis.best.move.exists() || analysis.candidates.empty() || !piece) return analysis;

        const Fitness one_ply = one_ply_fitness(scorer_, rules_, position);
        const Placement landed =
            fly(*piece, lag_, analysed_fitness(scale(), scorer_, rules_, position, analysis, use)).placement;
        if (const auto found = rating_of(analysis.candidates, landed, use); found != analysis.candidates.end()) {
            analysis.best = *found;
        } else if (const double score = one_ply(landed); score != kLosingFitness) {
            const auto points = static_cast<Score>(std::llround(score * scorer_.scoring().points_per_unit()));
            analysis.best = {landed.move, scale().of(points), {landed.spin, use}};
        } else {
            analysis.best = {{}, scale().death()};
            analysis.stopped = "with this lag the piece locks where it loses";
        }
        return analysis;
    }

    BotScorer scorer_;
    Rules rules_;
    int lag_;
    Host host_;
};

class PlayingSpecials final : public SearcherWrapper {
public:
    PlayingSpecials(std::unique_ptr<Searcher> inner, const BotSpec& spec, const Rules& rules, Isa isa)
        : SearcherWrapper(std::move(inner)),
          scorer_(spec.scorer(rules, isa)),
          policy_(spec.specials.value_or(SpecialPolicy{})) {}

    SpecialUse use_special(const Position& position, Special head) const override {
        return policy_.decide(position, head, [&](const Position& player) {
            return scorer_.board_score(player.board, facts_of(player.counters, {}, player.counters));
        });
    }

private:
    BotScorer scorer_;
    SpecialPolicy policy_;
};

class OwnBot final : public Searcher {
public:
    OwnBot(std::unique_ptr<Bot> bot, const ValueScale& scale, Host host)
        : bot_(std::move(bot)), scale_(scale), host_(host) {}

    void choose(PositionList positions, std::span<Decision> decisions) const override {
        for (std::size_t i = 0; i < positions.size(); ++i) {
            host_.throw_if_cancelled();
            bot_->choose(positions.subspan(i, 1), decisions.subspan(i, 1));
        }
    }
    bool keeps_memory() const override { return bot_->keeps_memory(); }
    void rest() const override { bot_->rest(); }
    const ValueScale& scale() const override { return scale_; }

private:
    Analysis deepen(const Position& position, const OnDepth& on_depth) const override {
        Decision decision;
        bot_->choose(std::array{&position}, {&decision, 1});
        Analysis analysis{1, {decision.move, 0, decision.flags}, {}, decision.evaluations};
        if (analysis.best.exists()) {
            analysis.candidates = {analysis.best};
        } else {
            analysis.best.value = scale_.death();
        }
        if (on_depth) on_depth(analysis);
        return analysis;
    }

    std::unique_ptr<Bot> bot_;
    ValueScale scale_;
    Host host_;
};

class Blindfolded final : public Bot {
public:
    explicit Blindfolded(const Bot& bot) : bot_(bot) {}

    void choose(PositionList positions, std::span<Decision> decisions) const override {
        std::vector<Position> seen(positions.size());
        std::vector<const Position*> list(positions.size());
        for (std::size_t i = 0; i < positions.size(); ++i) {
            list[i] = &(seen[i] = *positions[i]);
            seen[i].match = nullptr;
            seen[i].counters.pending = 0;
        }
        bot_.choose(list, decisions);
    }
    bool keeps_memory() const override { return bot_.keeps_memory(); }

private:
    const Bot& bot_;
};

}  // namespace

std::unique_ptr<Bot> blindfolded(const Bot& bot) { return std::make_unique<Blindfolded>(bot); }

Fitness analysed_fitness(const ValueScale& scale, const BotScorer& scorer, const Rules& rules, const Position& position,
                         const Analysis& analysis, Use use) {
    const Fitness one_ply = one_ply_fitness(scorer, rules, position);
    const double last_rated = analysis.candidates.empty() ? 0 : scale.in_weight_units(analysis.candidates.back().value);
    const double above_any_score = 0x1p32 / scorer.scoring().points_per_unit();
    return [=, &scale, candidates = analysis.candidates](Placement placement) {
        const auto found = rating_of(candidates, placement, use);
        return found != candidates.end() ? scale.in_weight_units(found->value)
                                         : one_ply(placement) - above_any_score + last_rated;
    };
}

std::unique_ptr<Searcher> resigning(std::unique_ptr<Searcher> inner) {
    return std::make_unique<Resigning>(std::move(inner));
}

std::unique_ptr<Searcher> lagging(std::unique_ptr<Searcher> inner, const BotSpec& spec, const Rules& rules, Isa isa,
                                  Host host) {
    return std::make_unique<Lagging>(std::move(inner), spec, rules, isa, host);
}

std::unique_ptr<Searcher> playing_specials(std::unique_ptr<Searcher> inner, const BotSpec& spec, const Rules& rules,
                                           Isa isa) {
    return std::make_unique<PlayingSpecials>(std::move(inner), spec, rules, isa);
}

std::unique_ptr<Searcher> own_bot(const BotSpec& spec, const Rules& rules, Isa /*isa*/, Host host) {
    Rules own = rules;
    own.moves = spec.search.scope().moves_under(rules);
    return std::make_unique<OwnBot>(spec.code->make_bot(own), ValueScale(spec.scoring(rules), spec.search), host);
}

}  // namespace minolab
