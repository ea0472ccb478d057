#include "experiments/cli/goals.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "experiments/cli/measures.hpp"
#include "experiments/cli/output.hpp"
#include "experiments/cli/setups.hpp"
#include "experiments/formats/bot_file.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/io/text.hpp"

namespace minolab {
namespace {

/// In the order of Method.
std::vector<std::string> method_names() { return {"direct", "splitting", "guided"}; }

bool is_set(const Json& config, const char* key) { return config.contains(key) && !config[key].is_null(); }

/// On a log scale, since the tail is what kills.
std::string heights_text(const std::vector<std::uint64_t>& moves) {
    constexpr double kMarksADecade = 4;
    std::vector<TextRow> rows = {{"stack height", "moves", ""}};
    std::size_t end = moves.size();
    while (end > 0 && moves[end - 1] == 0) --end;
    for (std::size_t height = 0; height < end; ++height) {
        const auto marks =
            static_cast<std::size_t>(std::ceil(kMarksADecade * std::log10(static_cast<double>(moves[height]) + 1)));
        rows.push_back(
            {std::to_string(height), with_commas(moves[height]), fmt::format("{:<60}", std::string(marks, '#'))});
    }
    rows[0][2] = fmt::format("{:<60}", "(log scale)");
    return text_table(rows, 0);
}

}  // namespace

std::vector<Flag> method_flags() {
    const auto parse = [](std::string_view text) {
        return Json(method_names()[find_name(text, method_names(), "method")]);
    };
    return {{"method", "direct|splitting|guided",
             "count deaths (default), or estimate those too rare to count: by the stack's height, or\nfar faster with "
             "a net as the guide",
             parse, "direct"},
            {"guide", "NAME|FILE", "a bot with a net, for guided (default: the bot's own net, else mino-net's)"},
            {"ensembles", "N", "independent ones for guided, which ranks share out (default: 4)",
             [](std::string_view text) { return Json(parse_int(text, 2, 1024)); }}};
}

void configure_guidance(const Arguments& arguments, const Rules& rules, Json& config) {
    for (const char* name : {"guide", "ensembles"}) {
        if (arguments.has(name) && config["method"] != "guided")
            throw InputError(fmt::format("{} is for --method guided", flag_named(name)));
    }
    const std::optional<std::string> name = arguments.find("guide");
    if (!name) return;
    const BotSpec guide = resolve_setup(*name, rules, "--guide").bot;
    if (guide.nets.empty())
        throw InputError(
            fmt::format("--guide: {} has no net; name mino-net, or a bot from `minolab train`", in_quotes(guide.name)));
    config["guide"]["bot"] = bot_json(guide);
}

Guidance read_guidance(const Json& config) {
    Guidance guidance;
    if (is_set(config, "ensembles")) guidance.ensembles = config["ensembles"];
    if (is_set(config, "guide"))
        guidance.guide = read_bot(Node::from_json(config["guide"].at("bot"), "config.guide.bot"));
    if (guidance.guide && guidance.guide->nets.empty()) throw InputError("config.guide.bot: it has no net");
    return guidance;
}

Flag precision_flag(const std::string& help) {
    return {"precision", "P", help, [](std::string_view text) {
                const bool is_percent = text.ends_with('%');
                return Json(is_percent ? parse_number(text.substr(0, text.size() - 1), 0.01, 100) / 100
                                       : parse_number(text, 1e-4, 1));
            }};
}

Flag keep_deaths_flag() {
    return {"keep_deaths", "N", "keep the first N deaths, each from its last calm board (default: 100)",
            [](std::string_view text) { return Json(parse_count(text, 0, 10'000)); }, "100"};
}

Method read_method(const Json& config) {
    const std::string name = config.at("method");
    if (name != "direct" && is_set(config, "deaths"))
        throw InputError(fmt::format("--deaths is for --method direct; give {} --precision or --time", name));
    return static_cast<Method>(find_name(name, method_names(), "method"));
}

Goal read_goal(const Json& config) {
    const auto limit = [&](const char* key) {
        return is_set(config, key) ? config[key].get<std::uint64_t>() : kUnlimited;
    };
    Goal goal{{limit("lines"), limit("pieces"), limit("deaths")}, {}, is_set(config, "time")};
    if (is_set(config, "precision")) goal.precision = config["precision"].get<double>();
    return goal;
}

bool has_budget(const Json& config) {
    return std::ranges::any_of(std::array{"lines", "pieces", "deaths", "precision", "time"},
                               [&](const char* key) { return is_set(config, key); });
}

std::string counts_text(const Json& result) {
    const double seconds = result["seconds"];
    const auto count = [&](const char* key) { return with_commas(result[key]); };
    const auto rate = [&](const char* key) { return brief_or_dash(result[key].get<double>() / seconds) + "/s"; };
    const Json& clears = result["clears"];
    const std::uint64_t done = result["machine"].value("evaluations_done", result["evaluations"]);
    std::vector<TextRow> rows = {
        {"lines", count("lines"), rate("lines")},
        {"pieces", count("pieces"), rate("pieces")},
        {"evaluations", count("evaluations"), rate("evaluations")},
        {"  really done", with_commas(done), brief_or_dash(static_cast<double>(done) / seconds) + "/s"},
        {"deaths", count("deaths")},
        {"longest game, lines", count("longest_game")},
        {"empty boards", count("empty_boards")},
        {"singles", with_commas(clears[1])},
        {"doubles", with_commas(clears[2])},
        {"triples", with_commas(clears[3])},
        {"tetrises", with_commas(clears[4])},
        {"mean stack height", brief_or_dash(result["mean_height"])},
        {"mean holes", brief_or_dash(result["mean_holes"])}};
    std::ranges::copy(measure_rows(result, result["config"]["rules"]), std::back_inserter(rows));
    rows.push_back({"checksum", result["checksum"]});
    rows.push_back({"time", brief_time(seconds)});
    return text_table(rows, 1) + "\n" + heights_text(result["heights"]);
}

std::string lifetime_text(const Json& result) {
    const Json& interval = result["interval"];
    if (result["lines_per_death"].is_null()) {
        return fmt::format("No deaths, so only a bound: at least {} lines a death (95% interval).\n",
                           brief_or_dash(interval[0]));
    }
    const bool is_unseen = result.contains("longest_game") && result["lines_per_death"] > result["longest_game"];
    return fmt::format("{} lines a death (95% interval: {}).{}\n", brief(result["lines_per_death"]),
                       interval_text(interval),
                       is_unseen ? " No game has lasted that long: it assumes a steady rate of deaths." : "");
}

}  // namespace minolab
