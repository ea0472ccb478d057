// Random mixtures of valid options. None may crash, differ between ISAs or thread counts, or fail `rerun`.
// MINOLAB_SEED picks other cases, and MINOLAB_CASES says how many each command gets.
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "experiments/formats/settings.hpp"
#include "support/boards.hpp"
#include "support/catch.hpp"
#include "support/program.hpp"

namespace minolab::test::random_options {
namespace {

using Values = std::vector<std::string>;
/// The values that each flag may take. A switch has the value "".
using OptionTable = std::map<std::string, Values>;
using Options = std::map<std::string, std::string>;

constexpr std::uint64_t kUsualCases = 20;

struct RandomCommand {
    std::string name;
    Values budgets;  ///< One is always given, and keeps the case short even if the bot never dies or never scores.
    OptionTable own_options;
    int fewest_bots = 1;
    int most_bots = 1;
};

std::vector<RandomCommand> random_commands() {
    const Values queues = {"T", "IO", "SZLJ"};
    const Values boards = {"..#......./#########./####.#####",
                           "#...####.#/#.########/##.#######/####.#####/#########."};
    const Values methods = {"direct", "splitting", "guided"};
    return {
        {"play", {"--pieces 1", "--pieces 12", "--pieces 30"}, {{"queue", queues}, {"board", boards}}},
        {"analyse",
         {""},
         {{"queue", queues}, {"board", boards}, {"combo", {"0", "3"}}, {"back-to-back", {"on", "off"}}}},
        {"endure", {"--lines 8 --time 30ms"}, {{"streams", {"2", "9", "40"}}, {"keep-deaths", {"0", "3"}}}},
        {"survival", {"--time 20ms", "--precision 0.9 --time 20ms"}, {{"method", methods}}},
        {"sweep", {"--pieces 12 --time 60ms"}, {{"method", methods}}, 1, 2},
        {"arena",
         {"--games 2 --max-pieces 25", "--games 6 --max-pieces 8"},
         {{"schedule", {"gauntlet"}}, {"players", {"2", "3"}}},
         2,
         3},
        {"regret",
         {"--positions 6 --judge dt20", "--positions 3 --judge dellacherie@depth=2@widths=2 --played-by dt10"},
         {},
         1,
         2},
    };
}

OptionTable game_options() {
    return {
        {"size", {"4x4", "5x9", "7x12", "10x6", "10x20", "10x33", "13x17", "16x40"}},
        {"overflow", {"before", "after"}},
        {"preview", {"0", "1", "2", "5"}},
        {"hold", {"on", "off"}},
        {"randomiser", {"uniform", "weighted", "7-bag", "21-bag"}},
        {"piece-odds", {"T=0.25", "S=3,Z=3", "IO=0", "IOTSZJ=0"}},
        {"garbage-every", {"0", "1", "4"}},
        {"cheese", {"1", "6", "100"}},
        {"solid-row-every", {"0", "2", "7"}},
        {"solid-rows-after", {"0", "5"}},
    };
}

/// All but --move-time, whose results do not repeat.
OptionTable search_options() {
    return {
        {"search", {"expectimax", "kubisme", "beam"}},
        {"beam-width", {"1", "5", "40"}},
        {"widths", {"1", "3,2", "all,1"}},
        {"samples", {"1", "2", "7,1"}},
        {"sample-pieces", {"T", "IO", "all,SZ", "JL,I,O"}},
        {"sampling", {"path", "ply", "corrected"}},
        {"blend", {"0", "0.3", "1"}},
        {"moves", {"drop", "reach", "auto"}},
        {"reach-plies", {"0", "1", "2"}},
        {"ties", {"generation", "scan"}},
        {"input-lag", {"0", "3", "40"}},
        {"calm-height", {"0", "3", "40"}},
        {"win-plies", {"0", "1", "2"}},
        {"nodes", {"1", "300", "5k"}},
        {"death", {"-300", "0", "50"}},
        {"exact", {""}},
    };
}

class RandomCases {
public:
    RandomCases(std::uint64_t seed, const nlohmann::json& info)
        : dice_(seed), bots_(info["bots"].get<Values>()), rules_(info["rules"].get<Values>()) {
        std::erase_if(bots_, [](const std::string& bot) { return bot == "optimal" || bot == "mino-net"; });
    }

    std::string next(const RandomCommand& command) {
        Options flags = draw_from(game_options());
        flags.merge(draw_from(command.own_options, 35));
        flags["seed"] = std::to_string(dice_.roll(0, 9999));
        if (command.most_bots > 1 || dice_.chance(70)) flags["rules"] = pick(rules_);
        if (flags.contains("board")) flags["size"] = pick({"10x6", "10x20"});
        if (flags.contains("piece-odds")) flags["randomiser"] = "weighted";
        if (flags.contains("method") && flags["method"] == "guided") flags["solid-row-every"] = "0";
        if (command.name == "arena" || flags.contains("garbage-every") || flags.contains("method"))
            flags.erase("cheese");
        std::string line = command.name + " " + pick(command.budgets);
        const int bots = dice_.roll(command.fewest_bots, command.most_bots);
        for (int bot = 0; bot < bots; ++bot) {
            const std::string source = pick(bots_);
            line += " --bot=" + source;
            for (const auto& [name, value] : draw_search(source)) {
                if (bots == 1 && dice_.chance(50)) {
                    flags[name] = value;
                } else {
                    line += "@" + spelt(name, value);
                }
            }
        }
        for (const auto& [name, value] : flags) line += " --" + spelt(name, value);
        return line;
    }

private:
    static std::string spelt(const std::string& name, const std::string& value) {
        return value.empty() ? name : name + "=" + value;
    }

    /// The files of the others set options that the beam lacks.
    static bool suits_beam(const std::string& bot) {
        return std::ranges::count(Values{"dellacherie", "el-tetris", "bcts", "dt10", "dt20", "dee", "mino"}, bot) > 0;
    }

    std::string pick(const Values& values) { return values[dice_.roll(0, static_cast<int>(values.size()) - 1)]; }

    Options draw_from(const OptionTable& table, int percent = 20) {
        Options options;
        for (const auto& [name, values] : table) {
            if (dice_.chance(percent)) options[name] = pick(values);
        }
        return options;
    }

    /// A search is wide or deep, since both at once would take seconds a move.
    Options draw_search(const std::string& bot) {
        Options options = draw_from(search_options());
        if (options.contains("search") && options["search"] == "beam" && !suits_beam(bot)) options.erase("search");
        const std::string searcher = options.contains("search") ? options["search"] : bot;
        if (searcher == "beam" || searcher == "mino-modern") {
            for (const char* name : {"widths", "sample-pieces", "sampling", "blend", "ties", "exact"})
                options.erase(name);
            options.merge(draw_from({{"beam-width", {"2", "20"}}}, 80));
            options["depth"] = std::to_string(dice_.roll(1, 8));
            return options;
        }
        options.erase("beam-width");
        // Kubisme's tree has no blend, and no corrected sampling.
        if (searcher.starts_with("kubisme")) {
            options.erase("blend");
            if (options.contains("sampling") && options["sampling"] == "corrected") options.erase("sampling");
        }
        const bool is_exact = options.contains("exact");
        const int depth = dice_.roll(1, is_exact ? 2 : 5);
        options["depth"] = std::to_string(depth);
        if (depth > 3) options.insert({{"widths", "2,1"}, {"samples", "2,1"}});
        if (is_exact)
            std::erase_if(options, [](const auto& one) { return one.first == "widths" || one.first == "samples"; });
        return options;
    }

    Dice dice_;
    Values bots_;
    Values rules_;
};

/// One of each list, in turn.
std::string line_from(Dice& dice, const std::vector<Values>& choices) {
    std::string line;
    for (const Values& values : choices) line += " " + values[dice.roll(0, static_cast<int>(values.size()) - 1)];
    return line;
}

std::uint64_t count_from_environment(const char* name, std::uint64_t fallback) {
    const char* const text = std::getenv(name);
    return text == nullptr ? fallback : std::stoull(text);
}

/// Runs it on the first ISA and one thread, and repeats it on more threads: on one other ISA or, in a run by name, on
/// each. Returns why it was refused.
std::string check_case(Sandbox& box, const std::string& line, const Values& isas) {
    const auto run = [&](const std::string& arguments) { return box.run("timeout -s KILL 100 minolab " + arguments); };
    const Finished first = run(fmt::format("{} --isa {} --threads 1 --out case.json", line, isas[0]));
    INFO("minolab " << line << "\n" << first.err);
    if (first.status == 2) {
        CHECK((first.out.empty() && first.err.starts_with("minolab: ")));
        return first.err;
    }
    CHECK(first.status == 0);
    const std::size_t other = isas.size() == 1 ? 0 : 1 + line.size() % (isas.size() - 1);
    for (std::size_t i = 0; i < isas.size() && first.status == 0; ++i) {
        if (i != other && std::getenv("MINOLAB_CASES") == nullptr) continue;
        const std::string again = fmt::format("rerun case.json --isa {} --threads {}", isas[i], 2 + i);
        const Finished repeated = run(again);
        INFO(again << "\n" << repeated.out << repeated.err);
        CHECK(repeated.status == 0);
    }
    return "";
}

/// Every bot, rule set, searcher and option is in these command lines. A search option is there in both spellings.
void check_coverage(const std::string& lines, const nlohmann::json& info) {
    Values wanted = {"--exact ", "@exact"};
    for (const std::string& searcher : info["searchers"].get<Values>()) wanted.push_back("search=" + searcher);
    for (const std::string& bot : info["bots"].get<Values>()) wanted.push_back("--bot=" + bot + "@");
    for (const std::string& rules : info["rules"].get<Values>()) wanted.push_back("--rules=" + rules + " ");
    for (const std::string& name : names_of(rule_settings())) wanted.push_back("--" + name + "=");
    for (const std::string& name : names_of(search_settings())) {
        if (name != "move_time") wanted.insert(wanted.end(), {"--" + name + "=", "@" + name + "="});
    }
    for (std::string& part : wanted) {
        std::ranges::replace(part, '_', '-');
        INFO(part << " is in no case that ran");
        CHECK(lines.find(part) != std::string::npos);
    }
}

TEST_CASE("random options run, and repeat on every ISA and thread count", "[long]") {
    const std::uint64_t cases = count_from_environment("MINOLAB_CASES", kUsualCases);
    Sandbox box;
    const nlohmann::json info = box.result("info");
    RandomCases random(count_from_environment("MINOLAB_SEED", 1), info);
    // The optimal bot plays only the few games that can be solved, which no draw would hit.
    std::string ran = "play --pieces 30 --size=4x4 --preview=0 --bot=optimal@search=optimal";
    CHECK(check_case(box, ran, info["isas"].get<Values>()).empty());
    // Nor would a draw often suit mino-net, which plays drops on a field 10 wide.
    Dice dice(count_from_environment("MINOLAB_SEED", 1));
    for (std::uint64_t number = 0; number < cases / 3; ++number) {
        const std::string line = line_from(
            dice,
            {{"play --pieces 20", "analyse --queue TSZ", "endure --lines 8 --streams 9",
              "survival --method guided --time 20ms"},
             {"--size 10x4", "--size 10x9 --overflow after", "--size 10x33"},
             {"--preview 0", "--preview 1", "--preview 3 --randomiser 7-bag", "--piece-odds IO=0 --garbage-every 4"},
             {"--bot=mino-net@search=focused --depth 4", "--bot=mino-net@search=focused@nodes=300@calm_height=2",
              "--bot=mino-net@search=focused@widths=all,1@blend=0 --depth 3"}});
        CHECK(check_case(box, line, info["isas"].get<Values>()).empty());
        ran += line;
    }
    for (const RandomCommand& command : random_commands()) {
        std::string refusals;
        std::uint64_t refused = 0;
        for (std::uint64_t number = 0; number < cases; ++number) {
            const std::string line = random.next(command);
            const std::string refusal = check_case(box, line, info["isas"].get<Values>());
            (refusal.empty() ? ran : refusals) += fmt::format("{} \n{}", line, refusal);
            refused += refusal.empty() ? 0 : 1;
        }
        INFO(refusals);
        CHECK(refused <= 2 + cases / 10);
    }
    if (cases >= kUsualCases) check_coverage(ran, info);
}

// Few games can be solved, so these have draws of their own.
TEST_CASE("random small games are solved alike on every ISA and thread count", "[long]") {
    Sandbox box;
    const auto isas = box.result("info")["isas"].get<Values>();
    Dice dice(count_from_environment("MINOLAB_SEED", 1));
    const std::vector<Values> choices = {
        {"--rules classic", "--rules classic-after"},
        {"--preview 0", "--preview 1", "--preview 0 --hold on"},
        {"", "", "--piece-odds T=0.25", "--piece-odds S=3,L=2", "--piece-odds IO=0", "--piece-odds ITSZJL=0"},
        {"", "--bot dellacherie", "--bot dt10@depth=2@ties=scan", "--bot mino --bot ai1", "--bot kubisme@depth=1"},
        {"", "", "--time 5ms"}};
    for (std::uint64_t number = 0; number < count_from_environment("MINOLAB_CASES", kUsualCases); ++number) {
        const std::string line = "solve --size 4x4" + line_from(dice, choices);
        INFO(line);
        const std::string refusal = check_case(box, line, isas);
        INFO(refusal);
        CHECK(refusal.empty());
    }
}

}  // namespace
}  // namespace minolab::test::random_options
