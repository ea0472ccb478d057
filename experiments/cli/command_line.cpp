#include "experiments/cli/command_line.hpp"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "experiments/cli/manual.hpp"
#include "experiments/cli/setups.hpp"
#include "experiments/io/text.hpp"

namespace minolab {

std::vector<FlagGroup> flag_groups(const Command& command) {
    std::vector<FlagGroup> groups = {{"Options", command.flags}};
    if (command.setups != Setups::None) {
        const bool is_grid = command.setups == Setups::Grid;
        const std::string note = is_grid ? " (repeat an option to add an axis)" : "";
        groups.push_back({"The game" + note, game_flags(), is_grid});
        if (command.setups != Setups::GameOnly) groups.push_back({"The bot" + note, bot_flags(), is_grid});
    }
    if (!command.may_change.empty()) {
        groups.push_back(
            {"Long runs",
             {{"checkpoint", "FILE", "save progress here, for `status` and `resume`; the same command also goes on"},
              {"checkpoint_every", "T", "how often to save (default: 10s)"}}});
    }
    if (!command.tries_every_machine) {
        groups.push_back({"The machine",
                          {{"threads", "N", "default: the CPUs that this process may use"},
                           {"isa", "NAME", "auto (default), scalar, sse4.2, avx2, avx512 or neon"}}});
    }
    if (command.perform != nullptr) return groups;
    groups.push_back(
        {"Output",
         {{"json", "", "print one JSON object instead of a table"}, {"csv", "", "print the table's rows as CSV"}}});
    if (!command.is_a_page) {
        groups.back().flags.push_back({"out", "FILE", "also save the JSON"});
        groups.back().flags.push_back({"report", "FILE.html", "also draw the result as a page"});
    }
    return groups;
}

namespace {

std::string overview() {
    std::string text = fmt::format("minolab {}.\n\nUsage: minolab COMMAND [OPTIONS]\n\nCommands:\n", kPurpose);
    for (const Command& command : all_commands()) text += fmt::format("  {:<11} {}\n", command.name, command.summary);
    return text +
           "\n`minolab COMMAND --help` gives a command's options and examples. To begin:\n"
           "  minolab sweep --size 10x5 --depths 1..4 --time 10s\n  minolab endure --lines 1M\n";
}

const Command& find_command(std::string_view name) {
    std::vector<std::string> names;
    for (const Command& command : all_commands()) {
        if (!command.alias.empty() && same_name(command.alias, name)) return command;
        names.push_back(command.name);
    }
    return all_commands()[find_name(name, names, "command")];
}

void declare(CLI::App& app, const Command& command, Arguments& arguments) {
    app.allow_extras();
    app.get_formatter()->column_width(32);
    for (const FlagGroup& group : flag_groups(command)) {
        for (const Flag& flag : group.flags) {
            const auto keep = [&values = arguments[flag.name]](const std::string& value) { values.push_back(value); };
            CLI::Option* option = flag.value_name.empty()
                                      ? app.add_flag_callback(
                                            flag_named(flag.name), [keep] { keep("on"); }, flag.help)
                                      : app.add_option(flag_named(flag.name), flag.help)
                                            ->type_name(flag.value_name)
                                            ->take_all()
                                            ->each(keep);
            if (flag.value_name.starts_with('[')) option->expected(0, 1)->default_str(flag.fallback);
            option->group(group.title)->ignore_case()->ignore_underscore();
        }
    }
}

/// What CLI11 did not know is an operand or a mistake.
void take_operands(const std::vector<std::string>& extras, const Command& command, Arguments& arguments) {
    std::vector<std::string> flags;
    for (const FlagGroup& group : flag_groups(command)) {
        for (const Flag& flag : group.flags) {
            flags.push_back(flag_named(flag.name));
            if (group.repeats || arguments.all(flag.name).size() <= 1) continue;
            throw InputError(fmt::format("{} is given more than once; {} takes one", flags.back(), command.name));
        }
    }
    std::vector<std::string>& operands = arguments["operands"];
    for (bool is_literal = false; const std::string& word : extras) {
        if (!is_literal && word == "--") {
            is_literal = true;
            continue;
        }
        if (!is_literal && word.starts_with('-')) {
            const std::string& near = flags[find_name(split(word, "=")[0], flags, command.name + " option")];
            throw InputError(fmt::format("unknown option {}; did you mean {}?", in_quotes(word), near));
        }
        if (command.operand_name.empty() || (!operands.empty() && !command.operand_name.ends_with("..."))) {
            throw InputError(fmt::format("unexpected {}; see `minolab {} --help`", in_quotes(word), command.name));
        }
        operands.push_back(word);
    }
    if (operands.empty() && !command.operand_name.empty() && !command.operand_name.starts_with('[')) {
        throw InputError(
            fmt::format("{} needs a {}, as in `{}`", command.name, command.operand_name, command.examples[0]));
    }
}

}  // namespace

Invocation parse_command_line(std::vector<std::string> words) {
    if (words.size() == 2 && words[0] == "help") words = {words[1], "--help"};
    if (words.empty()) {
        fmt::print("{}", overview());
        throw InputError("no command was given");
    }
    if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") return {.answer = overview()};
    if (words[0] == "--version") return {.answer = fmt::format("minolab {}\n", MINOLAB_VERSION)};
    if (words[0] == "--man") return {.answer = man_page()};
    if (words[0] == "--complete") return {.answer = completions(std::span(words).subspan(1))};

    Invocation invocation{&find_command(words[0]), {}};
    const Command& command = *invocation.command;
    CLI::App app(command.summary, std::string(trim(fmt::format("minolab {} {}", command.name, command.operand_name))));
    declare(app, command, invocation.arguments);
    try {
        app.parse(std::vector(words.rbegin(), words.rend() - 1));  // CLI11 takes them last first
    } catch (const CLI::CallForHelp&) {
        // Not as a footer, which newer versions of CLI11 rewrap.
        return {.answer = fmt::format("{}\n\nExamples:\n  {}\n", trim(app.help()), join(command.examples, "\n  "))};
    } catch (const CLI::ParseError& error) {
        throw InputError(fmt::format("{}; see `minolab {} --help`", printable(error.what()), command.name));
    }
    take_operands(app.remaining(), command, invocation.arguments);
    return invocation;
}

}  // namespace minolab
