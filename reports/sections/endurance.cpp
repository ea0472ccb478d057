// Long runs: how far they got, how high the stack stood, and how they died.
#include <algorithm>

#include "reports/sections/deaths.hpp"
#include "reports/sections/sections.hpp"

namespace minolab::reports {
namespace {

void add_progress(const Json& result, const std::string& amount, Section& section) {
    Series progress{"this run", Mark::Curve};
    for (const Json& sample : result["machine"]["progress"].items()) {
        progress.points.push_back({sample.at(0).number(), sample.at(1).number()});
    }
    if (!progress.points.empty()) progress.points.insert(progress.points.begin(), Point{0, 0});
    section.add("Progress", "A steady rate draws a straight line.",
                Chart{{"Wall time (s)", Spacing::FromZero}, {amount, Spacing::FromZero}, {progress}});
}

void add_heights(const Json& result, Section& section) {
    const std::vector<Json> counts = result["heights"].items();
    double moves = 0;
    for (const Json& count : counts) moves += count.is_number() ? count.number() : 0;
    Series bars{counted(moves, "move"), Mark::Bars};
    Table table{{"Stack height (rows)", "Moves", "Share of moves"}};
    for (double height = 0; const Json& count : counts) {
        bars.points.push_back({height, count.number() / moves});
        table.rows.push_back({height++, count.number(), count.number() / moves});
    }
    section.add("Stack height",
                "The highest column after each move. The log scale shows the rare tall stacks that kill.",
                Chart{{"Stack height (rows)", Spacing::Whole}, {"Share of moves", Spacing::Log}, {bars}}, table);
}

void add_height_shares(const Json& result, Section& section) {
    Series shares{"estimate"};
    for (double height = 0; const Json& share : result["height_shares"].items())
        shares.points.push_back({height++, share.number()});
    section.add("Stack height",
                "The highest column after each move of ordinary play, as the weights of the ensembles give it.",
                Chart{{"Stack height (rows)", Spacing::Whole}, {"Share of moves", Spacing::Log}, {shares}});
}

void add_ladder(const Json& result, Section& section) {
    Chart reached{{"Level (rows)"}, {"Times reached for each line cleared", Spacing::Log}};
    Table table{
        {"Level", "Chance, given the level before", "Times reached a line", "95% interval, from", "95% interval, to"}};
    const std::vector<Json> rungs = result["ladder"].items();
    for (const Json& rung : rungs) reached.category(rung["level"].text());
    std::ranges::reverse(reached.categories);  // A ladder goes up.
    for (const Json& rung : rungs) {
        const double chance = rung["chance"].number();
        Point point{reached.category(rung["level"].text()), rung["per_line"].number()};
        if (point.y == 0) point.y = kUnknown;  // no trial got so far, which estimates nothing
        if (chance > 0) point.label = "×" + readable(chance, 2);
        // A death's rate is one over the lines a death, and so is its interval.
        if (!rung["level"].is_number()) {
            point.low = 1 / result["interval"].at(1).number();
            point.high = 1 / result["interval"].at(0).number();
        }
        reached.series_named("estimate, with the chance of the step").points.push_back(point);
        table.rows.push_back({rung["level"].text(), chance, point.y, point.low, point.high});
    }
    section.add("The splitting ladder",
                "Games that reach a stack height are copied and played on, so a rare death is measured as a product of "
                "likely steps.",
                reached, table);
}

void summarise_play(const Json& result, Section& section) {
    const double deaths = result["deaths"].number();
    section.sentences.push_back(
        fmt::format("It cleared {} with {} in {} and {}, which gives {}.", counted(result["lines"].number(), "line"),
                    counted(result["pieces"].number(), "piece"), readable_time(result["seconds"].number()),
                    deaths == 0 ? "never died" : "died " + counted(deaths, "time"), strength_of(result)));
    add_measures({result}, "", result["config"]["rules"], section);
    if (!result["mean_height"].is_number()) return;
    section.sentences.push_back(fmt::format("The longest game had {}, and the stack stood {} rows high on average.",
                                            counted(result["longest_game"].number(), "line"),
                                            readable(result["mean_height"].number())));
}

}  // namespace

void describe_endurance(const Json& result, const ReportOptions& options, Section& section) {
    summarise_play(result, section);
    add_progress(result, "Lines cleared", section);
    add_heights(result, section);
    add_deaths(result, options, section);
}

void describe_survival(const Json& result, const ReportOptions& options, Section& section) {
    if (result["replications"].number() == 0 || result["steps"].number() == 0) {
        section.sentences.push_back(
            fmt::format("After {} there is no estimate yet.", readable_time(result["seconds"].number())));
    } else if (result["ladder"].exists()) {
        section.sentences.push_back(fmt::format("Splitting gives {}, from {} and {} in {}.", strength_of(result),
                                                counted(result["replications"].number(), "replication"),
                                                counted(result["pieces"].number(), "piece"),
                                                readable_time(result["seconds"].number())));
        if (result["replications"].number() < 10)
            section.warnings.emplace_back("With under 10 replications the interval is not to be trusted.");
    } else if (result["height_shares"].exists()) {
        section.sentences.push_back(fmt::format("Guided by {}, it has {}, from {} in {}.", result["guide"].text(),
                                                strength_of(result), counted(result["pieces"].number(), "piece"),
                                                readable_time(result["seconds"].number())));
        if (!result["settled"].is_true())
            section.warnings.emplace_back("After so short a run the interval is not to be trusted.");
        add_height_shares(result, section);
    } else {
        summarise_play(result, section);
    }
    add_ladder(result, section);
    add_progress(result, "Pieces played", section);
    add_heights(result, section);
    add_deaths(result, options, section);
}

}  // namespace minolab::reports
