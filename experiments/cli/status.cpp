#include <fmt/format.h>

#include <filesystem>

#include "experiments/cli/saved_run.hpp"
#include "experiments/cli/session.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/io/text.hpp"
#include "reports/text/text.hpp"

namespace minolab::commands::status {
namespace {

void configure(const Arguments& arguments, Json& config) { config["file"] = *arguments.find("operands"); }

Json run(Json& config, Session& session) {
    const std::string path = config["file"];
    if (std::error_code ignored; !std::filesystem::exists(path, ignored) && is_checkpoint_in_use(path))
        return {{"running", true}};
    return standing_of(path, session.isa());
}

bool has_saved(const Json& result) { return result.contains("checkpoint"); }

std::string heading(const Json& result) {
    const Json& checkpoint = result["checkpoint"];
    const Json& finished = checkpoint["finished"];
    const bool is_running = result["running"];
    const char* const state = is_running ? "is running" : finished == true ? "has finished" : "is not running";
    std::string text = fmt::format("{} {}", result["command"].get<std::string>(), state);
    if (const Json& age = checkpoint["seconds_since_saved"]; age.is_number())
        text += fmt::format(". At its last save, {} ago", brief_time(age));
    text += fmt::format(": {} {} in {}", brief(checkpoint["done"]), checkpoint["unit"].get<std::string>(),
                        brief_time(result["seconds"]));
    if (const Json& fraction = checkpoint["fraction"]; fraction.is_number() && fraction < 1)
        text += ", " + reports::way_to_target(fraction, checkpoint["seconds_left"]);
    if (is_running || finished == true) return text + ".\n";
    return fmt::format("{}.\n`{}` goes on{}.\n", text, reports::shell_line({"minolab", "resume", checkpoint["file"]}),
                       finished.is_null() ? ", if you give it a target" : "");
}

std::string text(const Json& result) {
    if (!has_saved(result)) return "It is running, and has not saved yet.\n";
    return heading(result) + "\n" + command_of(result).text(result);
}

Json csv_rows(const Json& result) {
    Json rows = has_saved(result) ? csv_rows_of(command_of(result), result) : Json::array();
    if (rows.empty()) rows = Json::array({Json::object()});
    for (Json& row : rows) row["running"] = result["running"];
    return rows;
}

}  // namespace

Command command() {
    return {.name = "status",
            .summary = "Show how the run of a checkpoint stands, while it runs or after, without disturbing it.",
            .examples = {"minolab status night.ckpt", "minolab status night.ckpt --report so-far.html"},
            .operand_name = "FILE",
            .configure = configure,
            .run = run,
            .text = text,
            .csv_rows = csv_rows,
            .repeats = false};
}

}  // namespace minolab::commands::status
