#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/cli/deaths.hpp"
#include "experiments/cli/goals.hpp"
#include "experiments/cli/output.hpp"
#include "experiments/cli/outside.hpp"
#include "experiments/cli/session.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/survival/endurance.hpp"

namespace minolab::commands::endure {
namespace {

Json streams_flag(std::string_view text) { return parse_count(text, 1, 100'000); }

void configure(const Arguments& arguments, Json& config) {
    configure_judge(arguments, config);
    if (!has_budget(config)) config["lines"] = 1'000'000;
}

Json run(Json& config, Session& session) {
    const auto player = std::make_shared<const Player>(Setup::from_config(config), session.isa());
    refuse_endless_search(player->setup());
    Endurance endurance(player, read_goal(config), config.at("streams").get<std::uint64_t>(), config.at("keep_deaths"));
    return run_and_judge(endurance, config, session);
}

Json target_in(const Json& /*identity*/, const Json& state) {
    const std::optional<std::uint64_t> lines = Endurance::lines_wanted_in(state);
    return lines ? Json{{"lines", *lines}} : Json();
}

std::string text(const Json& result) {
    const std::uint64_t streams = result["config"]["streams"];
    return fmt::format("{}\n{} stream{}; {}\n\n{}\n{}{}", setup_text(result["config"]), with_commas(streams),
                       streams == 1 ? "" : "s", machine_text(result["machine"]), counts_text(result),
                       lifetime_text(result), deaths_text(result));
}

}  // namespace

Command command() {
    return {.name = "endure",
            .summary = "Play on to a number of lines or a time, starting again after each death.",
            .examples = {"minolab endure --lines 1M",
                         "minolab endure --bot dt20 --streams 1024 --time 8h --checkpoint night.ckpt",
                         "mpirun --bind-to none -n 4 minolab endure --streams 4096 --lines 1e9"},
            .setups = Setups::One,
            .may_change = {"lines", "time", "judge"},
            .target_in = target_in,
            .flags = with_outside_flags(
                {{"lines", "N", "in all, shared evenly among the streams (default: 1M, without --time)", count_flag},
                 {"time", "T", "such as 30s, 5m or 8h", time_flag},
                 {"streams", "K", "independent piece streams; hundreds fill the lanes and cores (default: 1)",
                  streams_flag, "1"},
                 keep_deaths_flag(),
                 judge_flag()}),
            .configure = configure,
            .run = run,
            .text = text};
}

}  // namespace minolab::commands::endure
