#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/claims/reproduction.hpp"
#include "experiments/cli/output.hpp"
#include "experiments/cli/session.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/io/text.hpp"

namespace minolab::commands::reproduce {
namespace {

Json seed_flag(std::string_view text) { return parse_count(text, 0, UINT64_MAX); }

void configure(const Arguments& arguments, Json& config) {
    config["quick"] = arguments.has("quick");
    const std::optional<std::string> name = arguments.find("operands");
    config["subjects"] = name ? std::vector{find_subject(*name)} : subject_names();
}

Json run(Json& config, Session& session) {
    return minolab::reproduce(config.at("subjects"), config.at("quick"), {config.at("seed").get<std::uint64_t>()},
                              session.isa());
}

/// Counts are given in full.
std::string figure_text(const Json& figure) {
    if (figure.is_string()) return figure;
    const bool is_count = figure.is_number() && figure >= 0 && figure == std::floor(figure.get<double>());
    return is_count ? with_commas(figure) : brief_or_dash(figure);
}

std::string text(const Json& result) {
    std::vector<TextRow> rows = {{"subject", "claim", "published", "measured", "95% interval", "verdict"}};
    std::string notes;
    for (const Json& claim : result["claims"]) {
        const Json& interval = claim["interval"];
        rows.push_back({claim["subject"], claim["name"], figure_text(claim["published"]),
                        figure_text(claim["measured"]), interval[0] == interval[1] ? "" : interval_text(interval),
                        claim["recalled"] ? Json("none: recalled") : claim["verdict"]});
        const std::string note = claim["note"];
        notes += fmt::format("{}: {}{}{}.\n", claim["name"].get<std::string>(), claim["quantity"].get<std::string>(),
                             note.empty() ? "" : "; ", note);
    }
    if (std::ranges::any_of(result["claims"], [](const Json& claim) { return claim["recalled"] == true; }))
        notes += "A recalled figure was not checked against its source, so it gets no verdict.\n";
    return fmt::format("{}\n{}\n{} in {} ({}).\n", text_table(rows, 2), notes,
                       result["config"]["quick"] ? "The quick part" : "The full run", brief_time(result["seconds"]),
                       machine_text(result["machine"]));
}

}  // namespace

Command command() {
    return {.name = "reproduce",
            .summary = "Test what the authors of the historic bots claimed.",
            .examples = {"minolab reproduce --quick --report claims.html",
                         "minolab reproduce NAME    # one of " + join(subject_names())},
            .flags = {{"quick", "", "play a stated part of each test, in under a minute in all"},
                      {"seed", "N", "picks the piece streams (default: 1)", seed_flag, "1"}},
            .operand_name = "[NAME]",
            .configure = configure,
            .run = run,
            .text = text,
            .csv_rows = [](const Json& result) { return result["claims"]; }};
}

}  // namespace minolab::commands::reproduce
