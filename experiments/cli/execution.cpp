#include "experiments/cli/execution.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/cli/command_line.hpp"
#include "experiments/cli/output.hpp"
#include "experiments/cli/outside.hpp"
#include "experiments/cli/session.hpp"
#include "experiments/cli/setups.hpp"
#include "experiments/io/document.hpp"
#include "experiments/io/files.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/io/text.hpp"
#include "experiments/system/machine.hpp"
#include "experiments/system/signals.hpp"
#include "reports/report.hpp"
#include "reports/text/text.hpp"

namespace minolab {
namespace {

MachineRequest machine_request(const Arguments& arguments) {
    constexpr int kMostThreads = 1024;
    MachineRequest request;
    if (const auto threads = arguments.find("threads")) {
        request.threads = at_place("--threads", [&] { return parse_int(*threads, 1, kMostThreads); });
    }
    std::vector<std::string> names = {"auto"};
    for (const Isa isa : kAllIsas) names.emplace_back(name_of(isa));
    const std::size_t index =
        at_place("--isa", [&] { return find_name(arguments.find("isa").value_or("auto"), names, "ISA"); });
    if (index > 0) request.isa = kAllIsas[index - 1];
    return request;
}

Json configure(const Command& command, const Arguments& arguments) {
    Json config = Json::object();
    if (command.setups == Setups::One) {
        config = (command.live_rules.empty() ? resolve_setups(arguments).front()
                                             : resolve_setup_under(arguments, command.live_rules))
                     .to_config();
    }
    for (const Flag& flag : command.flags) {
        if (flag.parse == nullptr) continue;
        const std::string text = arguments.find(flag.name).value_or(flag.fallback);
        const bool has_value = arguments.has(flag.name) || !text.empty();
        config[flag.name] = has_value ? at_place(flag_named(flag.name), [&] { return flag.parse(text); }) : Json();
    }
    if (command.configure != nullptr) command.configure(arguments, config);
    return config;
}

/// Before any work, so that none is lost: each file can be written, and is not also another of the command's files.
void check_outputs(const Arguments& arguments) {
    if (arguments.has("json") && arguments.has("csv"))
        throw InputError("give either --json or --csv; --out FILE also saves the JSON");
    std::vector<std::string> others = {"operands", "bot",        "opponent",   "judge",    "played_by", "guide",
                                       "rules",    "board_file", "queue_file", "baseline", "profile"};
    for (const char* name : {"checkpoint", "out", "out_bot", "record", "report", "fumen", "frame"}) {
        const std::optional<std::string> path = arguments.find(name);
        if (!path) continue;
        at_place(flag_named(name), [&] { check_writable(*path); });
        for (const std::string& other : others) {
            const auto is_same = [&](const std::string& one) {
                const bool is_bot = other == "bot" || other == "opponent" || other == "judge" || other == "played_by" ||
                                    other == "guide";
                if (other == "bot" && outside_command_in(one)) return false;
                return same_file(is_bot ? bot_source_in(one) : one, *path);
            };
            if (std::ranges::none_of(arguments.all(other), is_same)) continue;
            throw InputError(fmt::format("{} would overwrite {}, which the command also uses; name another file",
                                         flag_named(name), in_quotes(*path)));
        }
        others.emplace_back(name);
    }
}

std::string present(const Command& command, const Arguments& arguments, const Json& result) {
    if (arguments.has("json")) return to_text(result);
    if (arguments.has("csv")) return csv_text(csv_rows_of(command, result));
    const bool needs_no_note = result["repeatable"] || !command.live_rules.empty();
    return printable_lines(command.text(result)) +
           (needs_no_note ? "" : "With --move-time or an outside bot, this result will not repeat exactly.\n");
}

/// Tries every output, so that a failure of one does not lose the result.
bool deliver(const Command& command, const Arguments& arguments, Json result, const ShowResult& show) {
    bool is_delivered = true;
    const auto save = [&](const char* flag, const auto& content) {
        try {
            if (const auto path = arguments.find(flag)) write_atomically(*path, content());
        } catch (const std::runtime_error& error) {
            tell(error.what());
            is_delivered = false;
        }
    };
    const auto json = [&] { return to_text(result); };
    const std::string name = arguments.find("record").value_or(arguments.find("out").value_or("this run"));
    save("record", json);
    save("report", [&] { return reports::make_report({reports::Source::parse(name, json())}).html; });
    result.erase("record");
    if (!command.is_a_page) save("out", json);
    show(present(command, arguments, result), result);
    return is_delivered;
}

/// A checkpoint names no file to write and may start no program unasked, so those options are given again.
std::string resume_line(const std::string& checkpoint, const Arguments& arguments, bool has_outside_bot) {
    std::vector<std::string> words = {"minolab", "resume",
                                      checkpoint.starts_with('-') ? "./" + checkpoint : checkpoint};
    if (has_outside_bot) words.emplace_back("--allow-commands");
    for (const char* name : {"out", "out_bot", "record", "record_games", "report"}) {
        if (const auto value = arguments.find(name)) words.insert(words.end(), {flag_named(name), *value});
    }
    return reports::shell_line(words);
}

ExitStatus perform(const Command& command, const Arguments& arguments, Isa isa, int threads) {
    bool went_well = false;
    with_threads(threads, [&] { went_well = command.perform(arguments, isa, threads); });
    if (was_interrupted()) return kInterrupted;
    return went_well ? kDone : kFailed;
}

}  // namespace

ExitStatus run_command(const std::vector<std::string>& words, const Cluster* cluster, const ShowResult& show) {
    const Invocation invocation = parse_command_line({words.begin() + 1, words.end()});
    if (invocation.command == nullptr) {
        show(invocation.answer, Json());
        return kDone;
    }
    const Command& command = *invocation.command;
    const Arguments& arguments = invocation.arguments;

    refuse_outside_bots_unless_taken(command, arguments);
    const MachineRequest request = machine_request(arguments);
    const Isa isa = request.isa_here();
    if (command.perform != nullptr) return perform(command, arguments, isa, request.threads_here(cluster));
    const Json config = configure(command, arguments);
    check_outputs(arguments);
    // Not before: until here there is nothing to save, and input from a terminal may be waited for.
    if (cluster != nullptr) catch_signals();

    const Workers workers = cluster != nullptr ? Workers(*cluster, request) : Workers();
    Session session(arguments, isa, workers, words);
    Json result;
    with_threads(request.threads_here(cluster), [&] { result = session.execute(command, config); });
    const bool has_outside_bot = !commands_in(result["config"]).empty();
    const bool is_delivered = deliver(command, arguments, std::move(result), show);
    if (!was_interrupted()) return is_delivered && !session.has_failed() ? kDone : kFailed;
    std::string message = "interrupted; the result covers the work done";
    if (session.checkpoint_path() && !session.has_failed())
        message +=
            fmt::format(", and `{}` goes on", resume_line(*session.checkpoint_path(), arguments, has_outside_bot));
    tell(message);
    return kInterrupted;
}

}  // namespace minolab
