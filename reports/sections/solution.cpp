// The optimum of a small game, and how near each bot comes.
#include <algorithm>

#include "reports/sections/sections.hpp"

namespace minolab::reports {
namespace {

constexpr int kSolvedDigits = 7;

std::string solved_life_text(const Json& life) {
    if (life["status"].text() == "endless") return "endless";
    if (life["lines"].is_number()) return readable(life["lines"].number(), kSolvedDigits);
    return life["sweeps"].number() > 0 ? "over " + readable(life["interval"].at(0).number()) : "unknown";
}

}  // namespace

void describe_solution(const Json& result, const ReportOptions& /*options*/, Section& section) {
    if (result["status"].text() == "endless") {
        section.sentences.emplace_back("With the best play, some games never end, so the mean is infinite.");
    } else if (result["lines"].is_number()) {
        section.sentences.push_back(
            fmt::format("The best play clears {} lines a game from the empty board, with an error of at most {}.",
                        solved_life_text(result), readable(result["error"].number(), 2)));
    } else if (result["sweeps"].number() > 0) {
        section.sentences.push_back(
            fmt::format("So far, the best play is known to clear {} lines a game.", solved_life_text(result)));
    } else {
        section.sentences.emplace_back(
            "There is no bound until every board that play can reach has been found and swept.");
    }
    if (result["boards"].is_number())
        section.sentences.push_back(fmt::format("Play can reach {}.", counted(result["boards"].number(), "board")));

    const std::vector<Json> bots = result["bots"].items();
    const auto nearest = std::ranges::max_element(
        bots, {}, [](const Json& bot) { return bot["share"].is_number() ? bot["share"].number() : -1; });
    if (nearest != bots.end() && (*nearest)["share"].is_number()) {
        section.sentences.push_back(fmt::format("{} {}% of the optimum.",
                                                bots.size() == 1
                                                    ? (*nearest)["name"].text() + " has"
                                                    : "The nearest is " + (*nearest)["name"].text() + ", with",
                                                readable(100 * (*nearest)["share"].number(), 4)));
    }

    Table table{{"Player", "Mean lines", "Share of the optimum, %", "Error at most, in lines", "Status"}};
    const auto add_row = [&](const std::string& name, const Json& life, double percent) {
        table.rows.push_back({name, solved_life_text(life), percent, life["error"].number(), life["status"].text()});
    };
    add_row("the optimum", result, result["lines"].number() > 0 ? 100 : kUnknown);
    Chart shares{{"Bot"}, {"Share of the optimum, %", Spacing::FromZero}};
    for (const Json& bot : bots) {
        const double percent = 100 * bot["share"].number();
        add_row(bot["name"].text(), bot, percent);
        const double row = shares.category_of_bot(bot["name"].text(), family_of(bot["name"].text()));
        shares.series_named("share", Mark::Bars).points.push_back({row, percent});
    }
    section.tables = {table};
    section.add("Each bot beside the optimum", "Nothing is sampled: each mean is worked out over every game.", shares);
}

}  // namespace minolab::reports
