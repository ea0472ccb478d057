#include "experiments/tasks.hpp"

#include <nlohmann/json.hpp>

#include "experiments/arena/game_group.hpp"
#include "experiments/formats/bot_file.hpp"
#include "experiments/learning/scouts.hpp"
#include "experiments/regret/judging.hpp"
#include "experiments/survival/ensemble.hpp"
#include "experiments/survival/replication.hpp"

namespace minolab {

TaskFactory task_factory() {
    constexpr std::size_t kMostKeptPlayers = 64;  // a tuner brings new ones without end
    return [players = std::vector<SharedPlayer>{}, lineup = SharedLineup{}, panel = std::shared_ptr<const Panel>{}](
               const Json& recipe, Isa isa) mutable -> std::unique_ptr<Task> {
        if (recipe.at("task") == "games") {
            const Tournament tournament = Tournament::from_config(recipe.at("tournament"));
            if (!lineup || lineup->tournament() != tournament) lineup = std::make_shared<Lineup>(tournament, isa);
            return std::make_unique<GameGroup>(lineup);
        }
        if (recipe.at("task") == "judging") {
            const PanelPlan plan = PanelPlan::from_config(recipe.at("panel"));
            if (!panel || panel->plan() != plan) panel = std::make_shared<Panel>(plan, isa);
            return std::make_unique<Judging>(panel);
        }
        if (recipe.at("task") == "scouts") return Scouts::from_recipe(recipe, isa);
        const Setup setup = Setup::from_config(recipe.at("setup"));
        if (players.size() > kMostKeptPlayers) players.clear();
        auto player = std::ranges::find(players, setup, &Player::setup);
        if (player == players.end()) player = players.insert(player, std::make_shared<Player>(setup, isa));
        if (recipe.at("task") == "streams") return std::make_unique<StreamGroup>(*player);
        if (recipe.at("task") == "ensemble") {
            const BotSpec guide = read_bot(Node::from_json(recipe.at("guide"), "guide"));
            return std::make_unique<Ensemble>(
                *player, std::make_shared<const Guide>(guide, setup.rules, kernels_for(isa)), Seed{});
        }
        return std::make_unique<Replication>(*player);
    };
}

}  // namespace minolab
