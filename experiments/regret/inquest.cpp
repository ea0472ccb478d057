#include "experiments/regret/inquest.hpp"

#include <nlohmann/json.hpp>

#include "experiments/formats/game_json.hpp"
#include "experiments/formats/stand_ins.hpp"
#include "experiments/formats/step_json.hpp"
#include "experiments/statistics/statistics.hpp"
#include "experiments/system/progress.hpp"
#include "experiments/system/signals.hpp"
#include "search/base/error.hpp"

namespace minolab {
namespace {

Setup deceased_in(const Json& config) {
    const StandIns stand_ins;
    return Setup::from_config(config);
}

Setup judge_in(Json config) {
    config["bot"] = Json(config.at("judge").at("bot"));
    return Setup::from_config(config);
}

}  // namespace

Inquest::Inquest(const Json& config, Isa isa)
    : name_(config.at("judge").at("name").get<std::string>()),
      played_(deceased_in(config)),
      setup_(judge_in(config)),
      judge_(setup_, {&played_, 1}, isa) {}

void Inquest::judge(Json& result, std::optional<std::size_t> only) const {
    result["judge"] = name_;
    result["unit"] = unit_of_judge(setup_);
    Json& deaths = result.at("death_records");
    const std::size_t end = only ? *only + 1 : deaths.size();
    ProgressLine line;
    try {
        for (std::size_t i = only.value_or(0); i < end && !was_interrupted(); ++i) {
            judge_death(deaths.at(i));
            const auto done = static_cast<double>(i + 1);
            line.update({done, "deaths judged", done / static_cast<double>(end)});
        }
    } catch (const Cancelled&) {
        tell("warning: not every death was judged");
    }
}

void Inquest::judge_death(Json& death) const {
    Json steps = death.at("steps");
    const Seed seed = played_.seed.stream(death.at("stream").get<std::uint64_t>());
    const std::uint64_t first = death.at("piece_number").get<std::uint64_t>() - steps.size();
    Json worst;
    double most = 0;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        RecordedStep step = read_step(steps.at(i), played_.rules);
        step.position.samples = seed.for_purpose(Purpose::Samples);
        step.position.move_number = first + i;
        const Judge::Ruling ruling = judge_.rule_on(step.position, {&step.action, 1});
        steps[i]["loss"] = rounded_json(ruling.losses[0]);
        if (ruling.losses[0] <= most) continue;
        most = ruling.losses[0];
        worst = {{"step", i}, {"loss", rounded_json(most)}, {"best", cells_json(ruling.best.move)}};
    }
    death["steps"] = std::move(steps);
    death["worst"] = std::move(worst);
}

}  // namespace minolab
