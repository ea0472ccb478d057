// What looking further ahead buys, and what it costs.
#include <algorithm>

#include "reports/sections/sections.hpp"

namespace minolab::reports {
namespace {

struct Row {
    Json json;
    std::string family;  ///< All that is varied but the depth. A family is a series.
    double depth;
    double cost;
    Estimate strength;  ///< Only the lower bound, for a row with too few deaths.
    bool ranked;

    std::string name() const { return fmt::format("{} at depth {}", family, readable(depth)); }
};

/// As on the command line, where piece odds are T=0.5,S=2.
std::string option_text(const Json& value) {
    std::vector<std::string> parts;
    for (const auto& [name, part] : value.members()) parts.push_back(name + "=" + part.text());
    return parts.empty() ? value.text() : join(parts, ",");
}

std::vector<Row> rows_of(const Json& result) {
    std::vector<Row> rows;
    for (const Json& json : result["rows"].items()) {
        const bool ranked = json["pareto"].exists() && json["lines_per_death"].is_number();
        Estimate strength = Estimate::read(json, "lines_per_death");
        if (!ranked) strength = {std::nullopt, strength.low};
        rows.push_back(
            {json, family_of(json, result), json["depth"].number(), json["ms_per_move"].number(), strength, ranked});
    }
    return rows;
}

const Row* strongest_within(const std::vector<Row>& rows, double milliseconds) {
    const Row* best = nullptr;
    for (const Row& row : rows) {
        if (row.cost <= milliseconds && (best == nullptr || row.strength.value > best->strength.value)) best = &row;
    }
    return best;
}

std::string verdict_on(const Row& best, const std::vector<Row>& rows, double milliseconds) {
    const auto rivals = std::ranges::count_if(rows, [&](const Row& row) {
        return &row != &best && row.cost <= milliseconds && row.strength.high >= best.strength.low;
    });
    const std::string doubt = rivals == 0 ? ""
                                          : fmt::format(", though the interval{} of {} it", rivals == 1 ? "" : "s",
                                                        rivals == 1 ? "one other setting overlaps"
                                                                    : fmt::format("{} others overlap", rivals));
    return fmt::format("{}, with {} at {} ms a move{}.", best.name(), strength_of(best.json), readable(best.cost),
                       doubt);
}

/// With no strengths to compare, there are still costs.
void summarise_costs(const std::vector<Row>& rows, Section& section) {
    section.sentences.emplace_back(
        "No setting died often enough to be ranked, so strengths are lower bounds, which grow with the lines played. "
        "A lower field, such as --size 10x5, brings deaths.");
    const Row* deepest = nullptr;
    for (const Row& row : rows) {
        if (row.cost <= 16 && row.depth > (deepest != nullptr ? deepest->depth : 0)) deepest = &row;
    }
    if (deepest == nullptr) return;
    section.sentences.push_back(fmt::format("The deepest search within 16 ms a move is {}, at {} ms.", deepest->name(),
                                            readable(deepest->cost)));
}

void summarise(const std::vector<Row>& all, Section& section) {
    std::vector<Row> ranked = all;
    const auto unranked = static_cast<double>(std::erase_if(ranked, [](const Row& row) { return !row.ranked; }));
    if (ranked.empty()) return summarise_costs(all, section);
    const Row* quick = strongest_within(ranked, 1);
    const Row* frame = strongest_within(ranked, 16);
    if (quick == nullptr) {
        section.sentences.push_back(
            fmt::format("No {}setting moves within {} ms.", unranked > 0 ? "ranked " : "", frame == nullptr ? 16 : 1));
    } else if (quick != frame) {
        section.sentences.push_back("Within 1 ms a move, the strongest setting is " + verdict_on(*quick, ranked, 1));
    }
    if (frame != nullptr) {
        section.sentences.push_back(fmt::format("Within {}16 ms a move, the strongest setting is {}",
                                                quick == frame ? "1 ms and within " : "",
                                                verdict_on(*frame, ranked, 16)));
    }
    if (unranked > 0) {
        section.sentences.push_back(fmt::format(
            "That leaves out {} with too few deaths to rank, which may be stronger.", counted(unranked, "setting")));
    }
}

/// A staircase: at each cost, the most strength that it buys.
Series pareto_front(std::vector<Row> rows) {
    std::erase_if(rows, [](const Row& row) { return !row.json["pareto"].is_true() || !is_known(row.cost); });
    std::ranges::sort(rows, {}, &Row::cost);
    Series front{"Pareto front", Mark::Guide};
    for (std::size_t i = 1; i < rows.size(); ++i) {
        front.points.push_back({rows[i - 1].cost, rows[i - 1].strength.number()});
        front.points.push_back({rows[i].cost, rows[i - 1].strength.number()});
        front.points.push_back({rows[i].cost, rows[i].strength.number()});
    }
    return front;
}

Table table_of(const std::vector<Row>& rows) {
    Table table{{"Setting", "Depth", "ms a move", "ms a move, 99th percentile", "Evaluations a move",
                 "ns an evaluation", "Lines", "Deaths", "Lines a death", "95% interval, from", "95% interval, to",
                 "Pareto front", "Plies"}};
    for (const Row& row : rows) {
        auto& cells = table.rows.emplace_back(std::vector<Table::Cell>{row.family});
        for (const char* key : {"depth", "ms_per_move", "ms_per_move_p99", "evaluations_per_move", "ns_per_evaluation",
                                "lines", "deaths"}) {
            cells.emplace_back(row.json[key].number());
        }
        const char* const front = row.json["pareto"].is_true() ? "yes" : "no";
        cells.insert(cells.end(), {row.strength.number(), row.strength.low, row.json["interval"].at(1).number(),
                                   row.ranked ? front : "unranked", row.json["plies"].text()});
    }
    return table;
}

void add_strength(const std::vector<Row>& rows, Section& section) {
    const Axis strength{"Strength (lines a death)", Spacing::Log};
    Chart chart{{"Time a move (ms)", Spacing::Log}, strength};
    Chart by_ply{{"Search depth (plies)", Spacing::Whole}, strength};
    for (const Row& row : rows) {
        Point point = point_at(row.depth, row.strength);
        by_ply.series_named(row.family).points.push_back(point);
        point.x = row.cost;
        point.label = readable(row.depth);
        chart.series_named(row.family, Mark::Dots).points.push_back(point);
    }
    chart.series.push_back(pareto_front(rows));
    const std::string arrows =
        std::ranges::all_of(rows, &Row::ranked)
            ? ""
            : " An arrow is no estimate: it rises from the lower bound of a setting with too few deaths.";
    section.add("Strength against cost",
                "Each number is a search depth. Time is what one game waits for a move." + arrows, chart,
                table_of(rows));
    if (!chart.has_points()) section.tables.push_back(table_of(rows));
    if (by_ply.series.size() < rows.size() && std::ranges::any_of(rows, &Row::ranked)) {
        section.add("Strength by ply", "Deeper is not always stronger: sampling adds noise." + arrows, by_ply);
    }
}

Chart by_depth(const std::vector<Row>& rows, std::string_view key, const Axis& axis) {
    Chart chart{{"Search depth (plies)", Spacing::Whole}, axis};
    for (const Row& row : rows) chart.series_named(row.family).points.push_back({row.depth, row.json[key].number()});
    return chart;
}

}  // namespace

std::string family_of(const Json& row, const Json& result) {
    std::string family = row["bot"].text();
    for (const Json& varied : result["varied"].items()) {
        const std::string option = varied.text();
        // An option that goes with the bot says nothing that its name does not.
        const auto differs = [&](const Json& other) {
            return other["bot"].text() == row["bot"].text() && option_text(other[option]) != option_text(row[option]);
        };
        if (option == "depth" || !row[option].exists() || std::ranges::none_of(result["rows"].items(), differs))
            continue;
        family += fmt::format(", {} {}", option, option_text(row[option]));
    }
    return family;
}

void describe_sweep(const Json& result, const ReportOptions& /*options*/, Section& section) {
    if (!result["rows"].is_list()) throw UnusableFile("this sweep has no rows");
    const std::vector<Row> rows = rows_of(result);
    std::vector<std::string> bots;
    for (const Row& row : rows) {
        if (std::ranges::count(bots, row.json["bot"].text()) == 0) bots.push_back(row.json["bot"].text());
    }
    section.title = "Sweep: " + shortened(join(bots, ", "), 80);
    // Whatever is not varied is the same in every row.
    const Json first = result["config"]["rows"].at(0);
    std::vector<std::string> shared;
    for (const char* option : {"size", "preview"}) {
        const Json value = first["rules"][option];
        if (value.exists() && !result["rows"].at(0)[option].exists()) shared.push_back(option + (" " + value.text()));
    }
    if (result["method"].exists()) shared.push_back(result["method"].text() + " method");
    shared.push_back(section.setting);
    section.setting = join(shared, " · ");
    if (shared[0].starts_with("size")) section.title += " on " + first["rules"]["size"].text();
    summarise(rows, section);
    add_strength(rows, section);
    section.add("Nodes by ply", "A node, or evaluation, is one legal placement in the search tree.",
                by_depth(rows, "evaluations_per_move", {"Nodes a move", Spacing::Log}));
    section.add("Time a node by ply", "Wall time over nodes. Deeper searches fill more vector lanes and threads.",
                by_depth(rows, "ns_per_evaluation", {"Time a node (ns)", Spacing::Log}));
    section.add("Stack height by ply", "The highest column after a move, as a mean over the moves played.",
                by_depth(rows, "mean_height", {"Mean stack height (rows)", Spacing::FromZero}));
}

}  // namespace minolab::reports
