// What looking further ahead buys, and what it costs.
#include <algorithm>
#include <array>

#include "reports/sections/sections.hpp"

namespace minolab::reports {
namespace {

/// What a sweep ranks its rows by.
struct Aim {
    std::string_view objective;
    const char* key;
    const char* interval;
    std::string_view unit;
    std::string_view title;
    bool is_less_better = false;
};

const Aim& aim_of(const Json& result) {
    static constexpr auto kAims = std::to_array<Aim>({
        {"lines", "lines_per_death", "interval", "lines a death", "Lines a death"},
        {"attack", "attack_per_piece", "attack_interval", "attack a piece", "Attack a piece"},
        {"cheese", "pieces_per_garbage_row", "garbage_interval", "pieces a garbage row", "Pieces a garbage row", true},
    });
    const auto* found = std::ranges::find(kAims, result["objective"].text(), &Aim::objective);
    return found != kAims.end() ? *found : kAims[0];
}

struct Row {
    Json json;
    const Aim* aim;
    std::string family;  ///< All that is varied but the depth. A family is a series.
    double depth;
    double cost;
    Estimate strength;  ///< Only the lower bound, for a row with too few deaths.
    bool ranked;
    bool can_correct;  ///< Whether it is an expectimax over unseen pieces, without corrected sampling.

    double merit() const { return aim->is_less_better ? -strength.number() : strength.number(); }
    std::string name() const { return fmt::format("{} at depth {}", family, readable(depth)); }
};

/// As on the command line, where piece odds are T=0.5,S=2.
std::string option_text(const Json& value) {
    std::vector<std::string> parts;
    for (const auto& [name, part] : value.members()) parts.push_back(name + "=" + part.text());
    return parts.empty() ? value.text() : join(parts, ",");
}

std::vector<Row> rows_of(const Json& result) {
    const Aim& aim = aim_of(result);
    std::vector<Row> rows;
    for (const Json& json : result["rows"].items()) {
        const bool ranked = json["pareto"].exists() && json[aim.key].is_number();
        Estimate strength = Estimate::read(json, aim.key, aim.interval);
        if (!ranked && aim.objective == "lines") strength = {std::nullopt, strength.low};
        const Json search = result["config"]["rows"].at(rows.size())["bot"]["search"];
        const bool can_correct = search["search"].text() == "expectimax" && search["sampling"].text() != "corrected" &&
                                 json["plies"].text().ends_with("chance");
        rows.push_back({json, &aim, family_of(json, result), json["depth"].number(), json["ms_per_move"].number(),
                        strength, ranked, can_correct});
    }
    return rows;
}

const Row* strongest_within(const std::vector<Row>& rows, double milliseconds) {
    const Row* best = nullptr;
    for (const Row& row : rows) {
        if (row.cost <= milliseconds && (best == nullptr || row.merit() > best->merit())) best = &row;
    }
    return best;
}

/// Whether the two intervals leave no room for doubt that `a` is the weaker.
bool is_weaker(const Row& a, const Row& b) {
    return a.aim->is_less_better ? a.strength.low > b.strength.high : a.strength.high < b.strength.low;
}

/// One sentence, from ranked rows alone.
std::string best_for_the_time(const std::vector<Row>& ranked) {
    constexpr std::array kMilliseconds = {0.1, 1.0, 16.0};
    std::vector<std::string> parts;
    for (std::size_t first = 0, end = 0; first < kMilliseconds.size(); first = end) {
        const Row* const best = strongest_within(ranked, kMilliseconds[first]);
        std::vector<std::string> times;
        while (end < kMilliseconds.size() && strongest_within(ranked, kMilliseconds[end]) == best)
            times.push_back(readable(kMilliseconds[end++]));
        const std::string last = times.back();
        times.pop_back();
        const std::string within = fmt::format("{}{}{} ms{}", join(times, ", "), times.empty() ? "" : " or ", last,
                                               first == 0 ? " a move" : "");
        if (best == nullptr) {
            parts.push_back(fmt::format("{}, there is no ranked setting", within));
            continue;
        }
        const auto rivals = std::ranges::count_if(ranked, [&](const Row& row) {
            return &row != best && row.cost <= kMilliseconds[first] && !is_weaker(row, *best);
        });
        parts.push_back(fmt::format(
            "{}, the strongest is {}, with {} at {} ms{}", within, best->name(),
            estimate_text(best->strength, best->aim->unit), readable(best->cost),
            rivals == 0 ? "" : fmt::format(", though {} may match it", counted(static_cast<double>(rivals), "other"))));
    }
    return "Within " + join(parts, "; within ") + ".";
}

/// Empty unless a row is measurably weaker than a shallower one, and its search has a cure.
std::string cure_for_depth(const std::vector<Row>& ranked) {
    for (const Row& row : ranked) {
        const auto is_better = [&](const Row& other) {
            return other.family == row.family && other.depth < row.depth && is_weaker(row, other);
        };
        const auto better = std::ranges::find_if(ranked, is_better);
        if (better == ranked.end() || !row.can_correct) continue;
        return fmt::format("Depth does harm here: {} is weaker than at depth {}. The cure is --sampling corrected.",
                           row.name(), readable(better->depth));
    }
    return "";
}

/// With no strengths to compare, there are still costs.
void summarise_costs(const std::vector<Row>& rows, Section& section) {
    section.sentences.emplace_back(!rows.empty() && rows[0].aim->objective != "lines"
                                       ? "No setting played enough pieces to be ranked."
                                       : "No setting died often enough to be ranked, so strengths are lower bounds, "
                                         "which grow with the lines played. "
                                         "--method guided estimates deaths too rare to count.");
    const Row* deepest = nullptr;
    for (const Row& row : rows) {
        if (row.cost <= 16 && row.depth > (deepest != nullptr ? deepest->depth : 0)) deepest = &row;
    }
    if (deepest == nullptr) return;
    section.sentences.push_back(fmt::format("The deepest search within 16 ms a move is {}, at {} ms.", deepest->name(),
                                            readable(deepest->cost)));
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

Table table_of(const std::vector<Row>& rows, const Aim& aim) {
    Table table{{"Setting", "Depth", "ms a move", "ms a move, 99th percentile", "Evaluations a move",
                 "ns an evaluation", "Lines", "Deaths", std::string(aim.title), "95% interval, from",
                 "95% interval, to", "Pareto front", "Plies"}};
    for (const Row& row : rows) {
        auto& cells = table.rows.emplace_back(std::vector<Table::Cell>{row.family});
        for (const char* key : {"depth", "ms_per_move", "ms_per_move_p99", "evaluations_per_move", "ns_per_evaluation",
                                "lines", "deaths"}) {
            cells.emplace_back(row.json[key].number());
        }
        const char* const front = row.json["pareto"].is_true() ? "yes" : "no";
        cells.insert(cells.end(), {row.strength.number(), row.strength.low, row.json[aim.interval].at(1).number(),
                                   row.ranked ? front : "unranked", row.json["plies"].text()});
    }
    return table;
}

void add_strength(const std::vector<Row>& rows, const Aim& aim, Section& section) {
    const Axis strength{fmt::format("Strength ({})", aim.unit),
                        aim.objective == "lines" ? Spacing::Log : Spacing::Linear};
    Chart chart{{"Time a move (ms)", Spacing::Log}, strength};
    Chart by_ply{{"Search depth (plies)", Spacing::Whole}, strength};
    for (const Row& row : rows) {
        Point point = point_at(row.depth, row.strength);
        by_ply.series_of_bot(row.family).points.push_back(point);
        point.x = row.cost;
        point.label = readable(row.depth);
        chart.series_of_bot(row.family, Mark::Dots).points.push_back(point);
    }
    chart.series.push_back(pareto_front(rows));
    const std::string arrows =
        std::ranges::all_of(rows, &Row::ranked) || aim.objective != "lines"
            ? ""
            : " An arrow is no estimate: it rises from the lower bound of a setting with too few deaths.";
    section.add("Strength against cost",
                "Each number is a search depth. Time is what one game waits for a move." + arrows, chart,
                table_of(rows, aim));
    if (!chart.has_points()) section.tables.push_back(table_of(rows, aim));
    if (by_ply.series.size() < rows.size() && std::ranges::any_of(rows, &Row::ranked)) {
        section.add("Strength by ply", "Each point is a search of up to that many pieces." + arrows, by_ply);
    }
}

Chart by_depth(const std::vector<Row>& rows, std::string_view key, const Axis& axis) {
    Chart chart{{"Search depth (plies)", Spacing::Whole}, axis};
    for (const Row& row : rows) chart.series_of_bot(row.family).points.push_back({row.depth, row.json[key].number()});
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

std::vector<std::string> answer_of_sweep(const Json& result) {
    std::vector<Row> ranked = rows_of(result);
    const auto unranked = static_cast<double>(std::erase_if(ranked, [](const Row& row) { return !row.ranked; }));
    if (ranked.empty()) return {};
    std::vector<std::string> sentences;
    if (std::string cure = cure_for_depth(ranked); !cure.empty()) sentences.push_back(std::move(cure));
    if (unranked > 0)
        sentences.push_back(fmt::format("{} had too few {} to rank, and may be stronger.", counted(unranked, "setting"),
                                        aim_of(result).objective == "lines" ? "deaths" : "pieces"));
    sentences.push_back(best_for_the_time(ranked));
    return sentences;
}

void describe_sweep(const Json& result, const ReportOptions& /*options*/, Section& section) {
    if (!result["rows"].is_list()) throw UnusableFile("this sweep has no rows");
    const std::vector<Row> rows = rows_of(result);
    if (result["method"].exists()) section.setting = result["method"].text() + " method · " + section.setting;
    section.sentences = answer_of_sweep(result);
    if (section.sentences.empty()) summarise_costs(rows, section);
    add_strength(rows, aim_of(result), section);
    add_measures(result["rows"].items(), "label", result["config"]["rows"].at(0)["rules"], section);
    section.add("Nodes by ply",
                "A node, or evaluation, is one legal placement in the tree or, under the focused search, one that the "
                "net sees.",
                by_depth(rows, "evaluations_per_move", {"Nodes a move", Spacing::Log}));
    section.add("Time a node by ply", "Wall time over nodes. Deeper searches fill more vector lanes and threads.",
                by_depth(rows, "ns_per_evaluation", {"Time a node (ns)", Spacing::Log}));
    section.add("Stack height by ply", "The highest column after a move, as a mean over the moves played.",
                by_depth(rows, "mean_height", {"Mean stack height (rows)", Spacing::FromZero}));
}

}  // namespace minolab::reports
