// Searching with a bot, and adding one.
#include <fmt/format.h>
#include <tbb/task_arena.h>

#include "experiments/cli/setups.hpp"
#include "experiments/formats/added_bots.hpp"
#include "experiments/formats/bot_file.hpp"
#include "experiments/library/internals.hpp"
#include "experiments/system/machine.hpp"

namespace minolab::v1 {
namespace {

class FunctionBot final : public minolab::Bot {
public:
    FunctionBot(const minolab::Rules& rules, Chooser function, const std::vector<std::string>& features)
        : rules_(Internals::wrap(rules)),
          function_(std::move(function)),
          probes_(parse_probes(features, rules_.width())) {}

    void choose(PositionList positions, std::span<Decision> decisions) const override {
        for (std::size_t i = 0; i < positions.size(); ++i) decisions[i] = decide(positions.subspan(i, 1));
    }

private:
    Decision decide(PositionList lone) const {
        const MoveLister& lister = Internals::lister(rules_);
        const std::vector<ListedMove> moves = lister.list(lone);
        if (moves.empty()) return {};
        const std::size_t index =
            function_(Internals::wrap(rules_, *lone[0]), states_after(lister, lone, moves, probes_));
        if (index >= moves.size()) {
            throw InputError(
                fmt::format("a bot chose next state {}, but they go from 0 to {}", index, moves.size() - 1));
        }
        return {moves[index].action.move, moves.size(), moves[index].action.flags};
    }

    Rules rules_;
    Chooser function_;
    std::vector<Probe> probes_;
};

void add_with_code(const std::string& name, const std::string& toml, OwnCode code) {
    const SourceFile source{name, toml, std::make_shared<const OwnCode>(std::move(code))};
    read_bot_file(source);  // so that a mistake shows where it was made
    minolab::add_bot(source);
}

}  // namespace

struct Bot::Data {
    Rules rules;
    Setup setup;
    std::unique_ptr<const Searcher> searcher;
    std::unique_ptr<tbb::task_arena> threads;
};

Bot::Bot(const std::string& name_or_file, const Rules& rules, int threads) {
    if (threads < 0) throw InputError("a bot needs 1 thread or more, or 0 for every CPU");
    with_public_errors([&] {
        const Setup setup = resolve_setup(name_or_file, Internals::own(rules));
        data_ = std::make_shared<const Data>(
            Data{rules, setup, make_searcher(setup.bot, setup.rules, best_isa()),
                 std::make_unique<tbb::task_arena>(threads == 0 ? usable_cpus() : std::min(threads, usable_cpus()))});
    });
}

Analysis Bot::analyse(const Position& position) const {
    const minolab::Position& own = Internals::own(position, data_->rules);
    const minolab::Analysis found = with_public_errors([&] {
        refuse_endless_search(data_->setup, own.pieces.size());
        return data_->threads->execute([&] { return data_->searcher->analyse(own); });
    });
    Analysis analysis{{}, data_->searcher->scale().in_weight_units(found.best.value), found.evaluations};
    if (found.best.exists()) analysis.move = public_move(own, {found.best.move, found.best.flags});
    return analysis;
}

void add_bot(const std::string& name, Chooser choose, const std::vector<std::string>& features) {
    if (!choose) throw InputError("the bot's function is empty");
    with_public_errors([&] {
        parse_probes(features, kMaxWidth);
        add_with_code(name, "", {.make_bot = [choose = std::move(choose), features](const minolab::Rules& rules) {
                          return std::make_unique<FunctionBot>(rules, choose, features);
                      }});
    });
}

void add_evaluator(const std::string& name, Evaluator evaluate, const std::string& toml) {
    SizedEvaluator sized;
    if (evaluate)
        sized = [evaluate = std::move(evaluate)](int, int, auto boards, auto scores) { evaluate(boards, scores); };
    add_sized_evaluator(name, std::move(sized), toml);
}

void add_sized_evaluator(const std::string& name, SizedEvaluator evaluate, const std::string& toml) {
    if (!evaluate) throw InputError("the evaluator's function is empty");
    const auto score = [evaluate = std::move(evaluate)](const Field& field, std::span<const minolab::Board> own,
                                                        std::span<double> scores) {
        std::vector<Board> boards;
        boards.reserve(own.size());
        for (const minolab::Board& board : own) boards.push_back({board.columns});
        evaluate(field.width, field.height, boards, scores);
    };
    with_public_errors([&] { add_with_code(name, toml, {.scorer = function_scorer(score)}); });
}

}  // namespace minolab::v1
