#include "experiments/claims/inquiry.hpp"

#include <nlohmann/json.hpp>

#include "experiments/formats/bot_file.hpp"
#include "experiments/system/signals.hpp"
#include "search/base/parallel.hpp"

namespace minolab {

Setup Inquiry::setup(const std::string& bot) const {
    const BotFile file = load_bot(bot);
    return {file.bot, file.own_rules(), seed_};
}

SharedPlayer Inquiry::player(Setup setup) const { return std::make_shared<const Player>(std::move(setup), isa_); }

void Inquiry::finish(Experiment& experiment) const {
    run(experiment, Workers());
    if (was_interrupted()) throw Cancelled();
}

std::unique_ptr<Survival> Inquiry::survival(Setup setup, Method method, const Goal& goal) const {
    std::unique_ptr<Survival> experiment = make_survival(method, player(std::move(setup)), goal, 0);
    finish(*experiment);
    return experiment;
}

void Inquiry::for_each_game(int games, const std::function<void(int, Seed)>& play) const {
    for_each_in_parallel(games, [&](std::size_t number) { play(static_cast<int>(number), seed_.stream(number)); });
    if (was_interrupted()) throw Cancelled();
}

void Inquiry::add(const Claim& claim) {
    Json json = {{"subject", subject_}};
    json.update(claim.json());
    result_["claims"].push_back(std::move(json));
}

void Inquiry::add_game(const std::string& title, Json record) {
    result_["games"].push_back({{"subject", subject_}, {"title", title}, {"record", std::move(record)}});
}

int play_while(const Player& player, Seed seed, const Board& board,
               const std::function<bool(const Game&, const Turn&, const Game&)>& goes_on) {
    GameLoop loop(player.setup().rules);
    Game game = loop.start(seed, board);
    for (int pieces = 1;; ++pieces) {
        const Game before = game;
        const Turn& turn = loop.play_round(player.bot(), std::array{&game}).front();
        if (turn.died || !goes_on(before, turn, game)) return pieces;
    }
}

}  // namespace minolab
