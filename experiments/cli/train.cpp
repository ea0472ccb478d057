#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/cli/output.hpp"
#include "experiments/cli/session.hpp"
#include "experiments/cli/setups.hpp"
#include "experiments/cli/trained_file.hpp"
#include "experiments/formats/net_file.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/io/text.hpp"
#include "search/focused/searcher.hpp"

namespace minolab::commands::train {
namespace {

Json list_of(std::string_view text, std::size_t fewest, std::size_t most, int low, int high) {
    std::vector<int> numbers;
    for (const std::string_view entry : split(text, ",")) numbers.push_back(parse_int(entry, low, high));
    if (numbers.size() >= fewest && numbers.size() <= most) return numbers;
    throw InputError(fewest == most ? fmt::format("give {} numbers", most)
                                    : fmt::format("give at most {} numbers", most));
}

void configure(const Arguments& arguments, Json& config) {
    Arguments start = arguments;
    start["samples"].clear();  // a search has an option of that name
    if (!start.has("bot")) start["bot"] = {"dt10"};
    Setup setup = resolve_setups(start).front();
    setup.bot.search = {};
    setup.bot.search.moves = MoveSet::Drop;
    const Rules& rules = setup.rules;
    const Net* const net = setup.bot.nets.empty() ? nullptr : setup.bot.nets.for_game(rules).net.get();
    if (net != nullptr && arguments.has("units"))
        throw InputError("--units: the net of --bot has its own; leave one of them out");
    if (rules.bag_copies > 0 || rules.garbage_every > 0 || rules.cheese > 0)
        tell("warning: the net learns as if there were no bag and no garbage; only its measurements have them");

    const auto by_default = [&](const char* key, const Json& value) {
        if (config[key].is_null()) config[key] = value;
    };
    if (config["samples"].is_null()) by_default("time", 60.0);
    const NetShape shape = net != nullptr ? net->shape : NetShape{};
    by_default("units", {shape.first_units, shape.second_units});
    by_default("heights", Json::array({rules.field.height}));
    by_default("shortlist", rules.preview > 0 ? 10 : 5);
    by_default("discount", rules.preview > 0 ? 0.93 : 0.97);
    config.update(setup.to_config());
}

Syllabus syllabus_of(const Json& config) {
    const Setup setup = Setup::from_config(config);
    if (setup.bot.code || setup.bot.terms.empty())
        throw InputError(
            "--bot: training needs weights, and no code, to pick the drops that the net sees; name another bot");
    focused::require_drops(setup.rules, {}, setup.bot.scoring(setup.rules).term_table(), "train");
    return {setup,
            padded_shape(setup.rules.field.width, config.at("units").at(0), config.at("units").at(1)),
            config.at("heights"),
            config.at("shortlist"),
            config.at("rate"),
            config.at("discount"),
            config.at("round")};
}

Json run(Json& config, Session& session) {
    const Json& samples = config.at("samples");
    const Syllabus syllabus = syllabus_of(config);
    const std::optional<std::string> path = session.arguments().find("out_bot");
    if (path) check_trained_files(*path, session.arguments(), syllabus.setup.bot);
    Training training(syllabus, samples.is_null() ? kUnlimited : samples.get<std::uint64_t>(), session.isa());
    session.run_long(training, config, [&] { training.stop_learning(); });
    Json result = training.result();
    if (path && !save_trained(training, config, result, *path, session.workers())) session.fail();
    return result;
}

std::string life_text(const Json& point) {
    const Json& interval = point["interval"];
    if (point["lines_per_death"].is_null()) return fmt::format("at least {} lines a death", brief_or_dash(interval[0]));
    return fmt::format("{} lines a death (95% interval: {})", brief(point["lines_per_death"]), interval_text(interval));
}

std::string verdict_text(const Json& result) {
    const Json& validation = result["validation"];
    if (validation.is_null()) {
        return has_work_left(result) ? "The net is validated when the run ends.\n"
                                     : "The run was cut short, so the net is not validated.\n";
    }
    const std::uint64_t samples = result["net"]["samples"];
    const std::string which =
        samples == result["samples"] ? "The net"
        : samples == 0               ? "No net beat the start, so that is kept. It"
                       : fmt::format("Later nets were weaker, so that of {} samples is kept. It", with_commas(samples));
    std::string text = fmt::format("{} has {} in unseen games.\n", which, life_text(validation));
    const Json& high = validation["interval"][1];
    if (result["diverged"]) return text + "Training diverged. Try a lower --rate.\n";
    if (samples > 0 && high.is_number() && high < result["curve"][0]["interval"][0])
        return text + "That is weaker than the start. Train for longer.\n";
    return text;
}

std::string text(const Json& result) {
    const Json& config = result["config"];
    std::vector<TextRow> rows = {{"samples", "time", "error (nats)", "lines/death", "95% interval"}};
    for (const Json& point : result["curve"]) {
        rows.push_back({point["samples"] == 0 ? "the start" : with_commas(point["samples"]),
                        brief_time(point["seconds"]), brief_or_dash(point["error"]),
                        brief_or_dash(point["lines_per_death"]), interval_text(point["interval"])});
    }
    const double seconds = result["seconds"];
    return fmt::format(
        "from {}\n{} and {} units, a shortlist of {}; {}\n\n{}\n{} samples in {}, measurements included.\n{}",
        setup_text(config), config["units"][0].dump(), config["units"][1].dump(), config["shortlist"].dump(),
        machine_text(result["machine"]), text_table(rows, 0), with_commas(result["samples"]), brief_time(seconds),
        verdict_text(result));
}

Json csv_rows(const Json& result) { return result["curve"]; }

}  // namespace

Command command() {
    using Text = std::string_view;
    return {
        .name = "train",
        .summary = "Learn a net that tells the risk of dying, and validate it on unseen games.",
        .examples = {"minolab train --size 10x10 --preview 0 --time 30s --out-bot mine.toml",
                     "minolab train --bot mino-net --piece-odds S=2,Z=2 --samples 20M --out-bot skewed.toml",
                     "minolab train --size 8x16 --units 128,32 --time 8h --checkpoint night.ckpt --out-bot big.toml"},
        .setups = Setups::GameOnly,
        .may_change = {"samples", "time"},
        .flags = {{"bot", "NAME|FILE",
                   "its weights pick the drops that the net sees; its net, if any, is the start (default: dt10)"},
                  {"samples", "N", "boards to learn from, made up to a whole round", count_flag},
                  {"time", "T", "such as 30s, 5m or 8h; the validation comes after it (default: 1m)", time_flag},
                  {"units", "A,B", "in the two hidden layers, made up to multiples of 64 and 32 (default: 64,32)",
                   [](Text text) { return list_of(text, 2, 2, 1, kMostUnits); }},
                  {"heights", "LIST", "learn on fields of all these heights, in equal shares (default: that of --size)",
                   [](Text text) { return list_of(text, 1, 16, kMinSide, kMaxHeight); }},
                  {"shortlist", "N", "the drops of a piece that the net sees (default: 5; with a preview, 10)",
                   [](Text text) { return Json(parse_int(text, 2, kMaxDrops)); }},
                  {"rate", "X", "of learning, at its peak (default: 0.005)",
                   [](Text text) { return Json(parse_number(text, 1e-6, 10)); }, "0.005"},
                  {"discount", "X", "what a death one move later counts for (default: 0.97; with a preview, 0.93)",
                   [](Text text) { return Json(parse_number(text, 0.5, 0.999)); }},
                  {"round", "N",
                   "moves of each game between updates; more suit MPI, and learn a little worse (default: 1)",
                   [](Text text) { return Json(parse_int(text, 1, 64)); }, "1"},
                  {"out_bot", "FILE.toml", "save the bot, and its net beside it as FILE.safetensors"}},
        .configure = configure,
        .run = run,
        .text = text,
        .csv_rows = csv_rows};
}

}  // namespace minolab::commands::train
