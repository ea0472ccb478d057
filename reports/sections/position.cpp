// One position: its best moves, and why the bot likes them.
#include <algorithm>

#include "reports/data/record.hpp"
#include "reports/sections/sections.hpp"

namespace minolab::reports {
namespace {

constexpr std::size_t kPictures = 8;
constexpr std::size_t kCompared = 4;

Chart empty_shares() { return {{"Term"}, {"Share of the score (weight units)", Spacing::FromZero}}; }

/// Two terms may have one name, as when they differ in their conditions, so rows go by position.
void add_shares(Chart& chart, const std::string& name, const Json& terms) {
    Series series{name, Mark::Bars};
    for (const Json& term : terms.items()) {
        if (series.points.size() == chart.categories.size()) chart.categories.push_back(term["name"].text());
        series.points.push_back({static_cast<double>(series.points.size()), term["share"].number()});
    }
    chart.series.push_back(std::move(series));
}

Table candidates_table(const std::vector<Json>& candidates) {
    Table table{{"Rank", "Piece", "Cells (x,y)", "Value"}};
    for (const Json& term : candidates[0]["terms"].items()) table.columns.push_back(term["name"].text());
    for (double rank = 1; const Json& candidate : candidates) {
        auto& row = table.rows.emplace_back(std::vector<Table::Cell>{
            rank++, candidate["piece"].text(), text_of(cells_of(candidate["cells"])), candidate["value"].number()});
        for (const Json& term : candidate["terms"].items()) row.emplace_back(term["share"].number());
    }
    return table;
}

void add_candidates(const Json& result, const std::vector<Json>& candidates, Section& section) {
    Gallery gallery = gallery_for(result["config"]);
    gallery.crops = true;
    Chart shares = empty_shares();
    for (std::size_t i = 0; i < std::min(candidates.size(), kPictures); ++i) {
        const Json& candidate = candidates[i];
        const std::string name = fmt::format("Candidate {}", i + 1);
        gallery.pictures.push_back({result["board"].text(),
                                    cells_of(candidate["cells"]),
                                    {name, "value " + readable(candidate["value"].number(), 5)}});
        if (i < kCompared) add_shares(shares, name, candidate["terms"]);
    }
    section.add("The best candidates", "Each with its value after the whole search. Higher is better.", gallery,
                candidates_table(candidates));
    section.add("The candidates, term by term",
                "The shares add up to a move's one-ply score. A deeper search may rank the moves otherwise.", shares);
}

void add_depths(const Json& result, Section& section) {
    const std::vector<Json> depths = result["depths"].items();
    if (depths.size() < 2) return;
    Chart chart{{"Search depth (plies)", Spacing::Whole}, {"Nodes so far", Spacing::Log}};
    Table table{{"Depth", "Value", "Nodes so far", "Seconds", "Best move (x,y)"}};
    for (const Json& depth : depths) {
        const double plies = depth["depth"].number();
        chart.series_named("nodes, with the best move's value")
            .points.push_back(
                {.x = plies, .y = depth["evaluations"].number(), .label = readable(depth["value"].number(), 4)});
        table.rows.push_back({plies, depth["value"].number(), depth["evaluations"].number(), depth["seconds"].number(),
                              text_of(cells_of(depth["move"]["cells"]))});
    }
    section.add("Deepening", "Values of different depths sum different numbers of moves.", chart, table);
}

void add_board(const Json& result, Table table, Section& section) {
    Gallery gallery = gallery_for(result["config"]);
    gallery.crops = true;
    gallery.pictures.push_back({result["board"].text()});
    section.add("The board", "", gallery, std::move(table));
}

}  // namespace

void describe_analysis(const Json& result, const ReportOptions& /*options*/, Section& section) {
    const std::vector<Json> candidates = result["candidates"].items();
    if (candidates.empty()) {
        const std::string why = result["stopped"].exists() ? result["stopped"].text() : "every placement loses";
        section.sentences.push_back(fmt::format("With the queue {}, {}.", result["queue"].text(), why));
        return add_board(result, {}, section);
    }
    section.sentences.push_back(fmt::format("With the queue {}, the best move is worth {}, found in {}.",
                                            result["queue"].text(), readable(result["value"].number(), 5),
                                            counted(result["evaluations"].number(), "evaluation")));
    if (result["stopped"].exists()) section.warnings.push_back("It stopped early: " + result["stopped"].text() + ".");
    if (candidates.size() > 1) {
        const double lead = candidates[0]["value"].number() - candidates[1]["value"].number();
        section.sentences.push_back(lead == 0 ? "It ties with the next."
                                              : "It leads the next by " + readable(lead) + ".");
    }
    add_candidates(result, candidates, section);
    add_depths(result, section);
}

void describe_features(const Json& result, const ReportOptions& /*options*/, Section& section) {
    Table features{{"Feature", "Value"}};
    for (const auto& [name, value] : result["features"].members()) features.rows.push_back({name, value.text()});
    if (result["score"].is_number()) {
        section.sentences.push_back(
            fmt::format("The bot scores this board {}.", readable(result["score"].number(), 6)));
    }
    add_board(result, features, section);
    Chart shares = empty_shares();
    add_shares(shares, "this board", result["terms"]);
    section.add("The score, term by term", "The shares add up to the score.", shares);
    section.tables.push_back(features);
}

}  // namespace minolab::reports
