#include "experiments/cli/manual.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "experiments/cli/command_line.hpp"
#include "experiments/formats/builtin.hpp"
#include "experiments/io/text.hpp"
#include "kernels/isa.hpp"

namespace minolab {
namespace {

/// One line of roff that shows just this text.
std::string roff(std::string_view text) {
    std::string line = "\\&";
    for (const char c : text) {
        switch (c) {
            case '\\': line += "\\e"; break;
            case '-': line += "\\-"; break;
            case '\'': line += "\\(aq"; break;
            case '`': line += "\\(ga"; break;
            case '\n': line += ' '; break;
            default: line += c;
        }
    }
    return line;
}

std::string flags_roff(const std::vector<Flag>& flags) {
    std::string text;
    for (const Flag& flag : flags) {
        text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(flag_named(flag.name)), roff(flag.value_name),
                            roff(flag.help));
    }
    return text;
}

/// Adds the flags that it shares with other commands to `shared`.
std::string command_roff(const Command& command, std::vector<FlagGroup>& shared) {
    const std::vector<FlagGroup> groups = flag_groups(command);
    std::vector<std::string> titles;
    for (const FlagGroup& group : std::span(groups).subspan(1)) {
        const std::string title(split(group.title, "(")[0]);
        titles.push_back(lower_case(group.title));
        auto same = std::ranges::find(shared, title, &FlagGroup::title);
        if (same == shared.end()) same = shared.insert(same, {title, {}});
        if (group.flags.size() > same->flags.size()) same->flags = group.flags;
    }
    std::string text =
        fmt::format(".SS {} {}\n{}\n", roff(command.name), roff(command.operand_name), roff(command.summary));
    if (!titles.empty()) text += roff("It also takes the options of: " + join(titles, "; ") + ".") + "\n";
    text += flags_roff(groups[0].flags) + ".PP\n.EX\n";
    for (const std::string& example : command.examples) text += roff(example) + "\n";
    return text + ".EE\n";
}

std::vector<std::string> values_of(const Flag& flag) {
    std::vector<std::string> values;
    if (flag.name == "bot") values = names_of(builtin_bots());
    if (flag.name == "rules") values = names_of(builtin_rules());
    if (flag.name == "isa") {
        values.emplace_back("auto");
        for (const Isa isa : kAllIsas) {
            if (is_available(isa)) values.emplace_back(name_of(isa));
        }
    }
    const std::vector<std::string_view> choices = split(flag.value_name, "|");
    for (const std::string_view choice : choices) {
        if (choice.starts_with("FILE") || choice == "FOLDER") values.emplace_back("FILE");
        if (choices.size() > 1 && choice == lower_case(choice)) values.emplace_back(choice);
    }
    return values;
}

std::vector<std::string> words_after(std::span<const std::string> words) {
    std::vector<std::string> next = {"--help"};
    if (words.empty() || words[0] == "help") {
        next.emplace_back("--version");
        for (const Command& command : all_commands()) next.push_back(command.name);
        return next;
    }
    const auto command = std::ranges::find_if(all_commands(), [&](const Command& one) {
        return same_name(one.name, words[0]) || (!one.alias.empty() && same_name(one.alias, words[0]));
    });
    if (command == all_commands().end()) return {};
    for (const FlagGroup& group : flag_groups(*command)) {
        for (const Flag& flag : group.flags) {
            next.push_back(flag_named(flag.name));
            if (!flag.value_name.empty() && same_name(next.back(), words.back())) return values_of(flag);
        }
    }
    if (command->operand_name.starts_with("FILE")) next.emplace_back("FILE");
    return next;
}

}  // namespace

std::string man_page() {
    std::string text = fmt::format(R"(.TH MINOLAB 1 "" "minolab {}"
.nh
.ad l
.SH NAME
minolab \- {}
.SH SYNOPSIS
\fBminolab\fR \fICOMMAND\fR [\fIOPTIONS\fR]
.br
\fBminolab\fR [\fICOMMAND\fR] \fB\-\-help\fR
.br
\fBminolab \-\-version\fR
.SH DESCRIPTION
minolab plays, searches and measures Tetris bots.
Results go to standard output, and progress and warnings to standard error.
Everything but timings repeats exactly on any instruction set, thread count and number of machines.
.PP
Counts may be written 1000000, 1,000,000, 1e6 or 1M, and times 50ms, 30s, 5m or 8h.
Names ignore letter case.
.SH COMMANDS
)",
                                   MINOLAB_VERSION, kPurpose);
    std::vector<FlagGroup> shared;
    for (const Command& command : all_commands()) text += command_roff(command, shared);
    text += ".SH SHARED OPTIONS\n";
    for (const FlagGroup& group : shared) text += fmt::format(".SS {}\n{}", roff(group.title), flags_roff(group.flags));
    return text + R"(.SH EXIT STATUS
0 when done, 1 for a failure while running, 2 for bad usage or input, and 130 when interrupted.
.SH SEE ALSO
The full manual is in \fIshare/doc/minolab\fR, under the prefix that minolab is installed in.
)";
}

std::string completions(std::span<const std::string> words) { return join(words_after(words), "\n") + "\n"; }

}  // namespace minolab
