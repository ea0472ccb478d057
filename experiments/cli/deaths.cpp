#include "experiments/cli/deaths.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/cli/output.hpp"
#include "experiments/cli/session.hpp"
#include "experiments/cli/setups.hpp"
#include "experiments/formats/bot_file.hpp"
#include "experiments/formats/rules_file.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/regret/inquest.hpp"

namespace minolab {
namespace {

std::string worst_moves_table(const Json& deaths) {
    constexpr std::size_t kMostRows = 10;
    std::vector<TextRow> rows = {{"death", "stream", "died at move", "moves kept", "worst move", "it lost"}};
    for (const Json& death : deaths) {
        if (rows.size() > kMostRows || !death.contains("worst")) break;
        const Json& worst = death["worst"];
        const std::uint64_t last = death["piece_number"];
        const std::uint64_t kept = death["steps"].size();
        rows.push_back({with_commas(rows.size()), with_commas(death["stream"]), with_commas(last), with_commas(kept),
                        worst.is_null() ? "none" : with_commas(last - kept + 1 + worst["step"].get<std::uint64_t>()),
                        worst.is_null() ? "-" : brief_or_dash(worst["loss"])});
    }
    return text_table(rows, 0);
}

}  // namespace

Flag judge_flag() {
    return {"judge", "BOT", "mark the move that lost most before each kept death, such as by mino-deep or optimal"};
}

void configure_judge(const Arguments& arguments, Json& config) {
    const std::optional<std::string> name = arguments.find("judge");
    if (!name) return;
    if (config.value("method", "direct") != "direct")
        throw InputError("--judge is for --method direct, since no other keeps its deaths");
    const Rules rules = read_rules(Node::from_json(config.at("rules"), "config.rules"));
    config["judge"] = {{"name", *name}, {"bot", bot_json(resolve_setup(*name, rules, "--judge").bot)}};
}

Json run_and_judge(Experiment& experiment, Json& config, Session& session) {
    // First, so that a judge that cannot serve is refused before the work.
    std::optional<Inquest> inquest;
    if (config.contains("judge")) inquest.emplace(config, session.isa());
    session.run_long(experiment, config);
    Json result = experiment.result();
    if (inquest) inquest->judge(result);
    return result;
}

void judge_saved_deaths(const Arguments& arguments, Json& result, Isa isa, std::optional<std::size_t> only) {
    if (!arguments.has("judge")) return;
    try {
        Json config = result.at("config");
        configure_judge(arguments, config);
        Inquest(config, isa).judge(result, only);
    } catch (const Json::exception& error) {
        throw InputError(fmt::format("its deaths are damaged: {}", printable(error.what())));
    }
}

std::size_t pick_death(const Arguments& arguments, const Json& result) {
    const std::size_t kept = result.at("death_records").size();
    if (kept == 0) throw InputError("it keeps no death: there was none, or --keep-deaths was 0");
    return at_place("--game", [&] { return parse_count(arguments.find("game").value_or("1"), 1, kept); }) - 1;
}

std::string deaths_text(const Json& result) {
    const Json& deaths = result["death_records"];
    if (deaths.empty()) return "";
    std::string hint = fmt::format(
        "{} kept. `minolab watch FILE --game N` steps through one, from what --out or --checkpoint saved.\n",
        deaths.size() == 1 ? "1 death is" : with_commas(deaths.size()) + " deaths are");
    if (!deaths[0].contains("worst")) return hint;
    return fmt::format("\nJudged by {}, in {}\n{}\n{}", printable(result["judge"].get<std::string>()),
                       result["unit"].get<std::string>(), worst_moves_table(deaths), hint);
}

}  // namespace minolab
