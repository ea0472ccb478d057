#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "experiments/cli/output.hpp"
#include "experiments/cli/session.hpp"
#include "experiments/formats/bot_file.hpp"
#include "experiments/formats/builtin.hpp"
#include "experiments/formats/rules_file.hpp"
#include "experiments/formats/settings.hpp"

namespace minolab::commands::info {
namespace {

Json text_flag(std::string_view text) { return text; }

void configure(const Arguments& arguments, Json& /*config*/) {
    if (arguments.has("bot") && arguments.has("rules"))
        throw InputError("info prints one file; give either --bot or --rules");
}

Json run(Json& config, Session& session) {
    Json result = {{"isa", name_of(session.isa())},
                   {"threads", tbb::this_task_arena::max_concurrency()},
                   {"isas", Json::array()},
                   {"bots", names_of(builtin_bots())},
                   {"rules", names_of(builtin_rules())},
                   {"searchers", searcher_names()},
                   {"features", Json::array()},
                   {"scalar_features", Json::array()},
                   {"tracked_features", Json::array()}};
    for (const Isa isa : kAllIsas) {
        if (is_available(isa)) result["isas"].push_back(name_of(isa));
    }
    for (const FeatureInfo& info : feature_catalogue()) {
        result["features"].push_back(info.name);
        if (is_scalar_only(info.feature)) result["scalar_features"].push_back(info.name);
        if (is_tracked(info.feature)) result["tracked_features"].push_back(info.name);
    }

    // A user's own file is read as well as printed, which makes this a way to check it.
    if (const Json& name = config.at("bot"); !name.is_null()) {
        const SourceFile file = find_source(name, builtin_bots(), "bot");
        read_bot_file(file);
        result["file"] = file.text;
    }
    if (const Json& name = config.at("rules"); !name.is_null()) {
        load_rules(name);
        result["file"] = find_source(name, builtin_rules(), "rule set").text;
    }
    return result;
}

std::string text(const Json& result) {
    if (result.contains("file")) return result["file"];
    const Json& machine = result["machine"];
    const auto list = [&](const char* key) { return join(result[key].get<std::vector<std::string>>()); };
    const auto fact = [&](const char* key) { return machine[key].get<std::string>(); };
    std::vector<TextRow> rows = {
        {"minolab", fmt::format("{}, {} build by {}, {} MPI", fact("version"), fact("build_type"), fact("compiler"),
                                Cluster::is_built_with_mpi() ? "with" : "without")},
        {"CPU", fact("cpu")},
        {"using", machine_text(machine)},
        {"ISAs", list("isas")}};
    for (const Isa isa : kAllIsas) {
        if (!is_available(isa)) rows.push_back({"", fmt::format("not {}: {}", name_of(isa), obstacle_to(isa))});
    }
    rows.push_back({"bots", list("bots")});
    rows.push_back({"rules", list("rules")});
    for (const char* label = "searchers"; const SearcherKind& kind : searcher_kinds()) {
        rows.push_back({std::exchange(label, ""), fmt::format("{}: {}", kind.name, kind.summary)});
    }

    std::vector<TextRow> features = {{"feature", "of the", "form", "definition"}};
    for (const FeatureInfo& info : feature_catalogue()) {
        const char* const subject = info.subject == Subject::Move ? "move" : is_fact(info.feature) ? "game" : "board";
        const char* const form = is_scalar_only(info.feature) ? "scalar"
                                 : is_tracked(info.feature)   ? "tracked"
                                                              : "vector";
        features.push_back({std::string(info.name), subject, form, std::string(info.definition)});
    }
    return text_table(rows, 2) + "\n" + text_table(features, 4) +
           "\nA tracked feature is kept up to date from the columns that a drop touches, and a vector one is measured "
           "on whole\n"
           "boards. A scalar one has no vector form, and is many times slower. `minolab profile --bot NAME` times a "
           "bot's own.\n";
}

Json csv_rows(const Json& result) {
    Json rows = Json::array();
    for (const char* kind : {"isas", "bots", "rules", "searchers", "features"}) {
        for (const Json& name : result[kind]) rows.push_back({{"list", kind}, {"name", name}});
    }
    return rows;
}

}  // namespace

Command command() {
    return {.name = "info",
            .summary = "List the instruction sets, bots, rules and features that this build and CPU offer.",
            .examples = {"minolab info", "minolab info --bot dt20 > mine.toml"},
            .flags = {{"bot", "NAME", "print this bot's file, to copy", text_flag},
                      {"rules", "NAME", "print this rule set's file, to copy", text_flag}},
            .configure = configure,
            .run = run,
            .text = text,
            .csv_rows = csv_rows};
}

}  // namespace minolab::commands::info
