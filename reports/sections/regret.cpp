// What each setting's moves lose, against what they cost, and the worst of them.
#include <algorithm>

#include "reports/sections/sections.hpp"

namespace minolab::reports {
namespace {

std::string setting_name(const Json& row, const Json& result) {
    return fmt::format("{} at depth {}", family_of(row, result), row["depth"].text());
}

void summarise_regret(const Json& result, const std::vector<Json>& rows, Section& section) {
    section.sentences.push_back(
        fmt::format("The judge, {}, saw {} from {} played by {}. Regret is what a move loses, in {}, as a mean over "
                    "all the moves of those games.",
                    result["judge"].text(), counted(rows[0]["positions"].number(), "position"),
                    counted(rows[0]["games"].number(), "game"), result["played_by"].text(), result["unit"].text()));
    if (result["caveat"].exists()) section.warnings.push_back(result["caveat"].text());
    // Only those that saw the first row's positions can be compared with it.
    const Json* least = nullptr;
    std::vector<std::string> harmful;
    for (const Json& row : rows) {
        const bool is_paired = row["over_first"]["row"].number() == 0 && row["regret"].is_number();
        if (is_paired && (least == nullptr || row["regret"].number() < (*least)["regret"].number())) least = &row;
        const Json above = result["rows"].at(row["over_previous"]["row"].whole(0, static_cast<int>(rows.size()) - 1));
        if (Estimate::read(row["over_previous"]).low > 0 && family_of(above, result) == family_of(row, result) &&
            above["depth"].number() < row["depth"].number())
            harmful.push_back(setting_name(row, result));
    }
    if (least != nullptr && Estimate::read((*least)["over_first"]).high < 0) {
        section.sentences.push_back(fmt::format("The least is that of {}: {}, against {} for {}.",
                                                setting_name(*least, result),
                                                estimate_text(Estimate::read(*least, "regret"), "a move"),
                                                readable(rows[0]["regret"].number()), setting_name(rows[0], result)));
    }
    if (!harmful.empty()) {
        section.sentences.push_back(
            fmt::format("Going deeper measurably does harm for {}.", shortened(join(harmful, "; "), 300)));
    }
}

void add_regret_curves(const Json& result, const std::vector<Json>& rows, Section& section) {
    const bool has_zero = std::ranges::any_of(rows, [](const Json& row) { return row["regret"].number() == 0; });
    const Axis regret{fmt::format("Regret a move ({})", result["unit"].text()),
                      has_zero ? Spacing::FromZero : Spacing::Log};
    Chart by_cost{{"Time a move on one thread (ms)", Spacing::Log}, regret};
    Chart by_ply{{"Search depth (plies)", Spacing::Whole}, regret};
    Table table{{"Setting", "Depth", "ms a move", "Evaluations a move", "Agreement", "Regret", "95% interval, from",
                 "95% interval, to", "Gap to the row above", "Gap, from", "Gap, to"}};
    for (const Json& row : rows) {
        const std::string family = family_of(row, result);
        Point point = point_at(row["depth"].number(), Estimate::read(row, "regret"));
        by_ply.series_of_bot(family).points.push_back(point);
        point.x = row["ms_per_move"].number();
        point.label = row["depth"].text();
        by_cost.series_of_bot(family, Mark::Dots).points.push_back(point);
        auto& cells = table.rows.emplace_back(std::vector<Table::Cell>{family});
        const Json gap = row["over_previous"];
        for (const Json& value : {row["depth"], row["ms_per_move"], row["evaluations_per_move"], row["agreement"],
                                  row["regret"], row["interval"].at(0), row["interval"].at(1), gap["value"],
                                  gap["interval"].at(0), gap["interval"].at(1)}) {
            cells.emplace_back(value.number());
        }
    }
    section.add(
        "Regret against time a move",
        "Each number is a search depth. Lower is better. All rows saw the same positions, so the gaps in the table "
        "are surer than these intervals suggest.",
        by_cost, table);
    if (by_ply.series.size() < rows.size()) section.add("Regret by ply", "", by_ply);
}

void add_mistakes(const Json& result, Section& section) {
    constexpr std::size_t kShown = 6;
    const auto rows = static_cast<int>(result["rows"].items().size());
    Gallery gallery;
    Table table{{"Setting", "Board", "Queue", "Played (x,y)", "Best (x,y)", "Loss"}};
    std::vector<std::string> seen;
    for (const Json& mistake : result["mistakes"].items()) {
        const int number = mistake["row"].whole(0, rows - 1);
        const Json config = result["config"]["rows"].at(number);
        if (seen.empty()) gallery = gallery_for(config);
        // Several depths often make one mistake, and a gallery has one width.
        const std::string position = mistake["board"].text() + mistake["queue"].text();
        if (seen.size() == kShown || std::ranges::count(seen, position) > 0 ||
            gallery_for(config).columns != gallery.columns)
            continue;
        seen.push_back(position);
        gallery.rows = std::max(gallery.rows, gallery_for(config).rows);

        const Json row = result["rows"].at(number);
        const std::vector<Square> played = cells_of(mistake["played"]["cells"]);
        const std::vector<Square> best = cells_of(mistake["best"]["cells"]);
        const std::string board = mistake["board"].text();
        gallery.pictures.push_back({board,
                                    played,
                                    {fmt::format("{}. Played by {}", seen.size(), row["bot"].text()),
                                     "depth " + row["depth"].text(), "loses " + readable(mistake["loss"].number())}});
        gallery.pictures.push_back(
            {board, best, {fmt::format("{}. Best", seen.size()), "queue " + mistake["queue"].text()}});
        table.rows.push_back({setting_name(row, result), board, mistake["queue"].text(), text_of(played), text_of(best),
                              mistake["loss"].number()});
    }
    gallery.crops = true;
    if (!seen.empty())
        section.add("The worst mistakes", "Each board twice: with the move that was played, and with the judge's.",
                    gallery, table);
}

}  // namespace

void describe_regret(const Json& result, const ReportOptions& /*options*/, Section& section) {
    const std::vector<Json> rows = result["rows"].items();
    if (rows.empty()) throw UnusableFile("this regret has no rows");
    summarise_regret(result, rows, section);
    add_regret_curves(result, rows, section);
    add_mistakes(result, section);
}

}  // namespace minolab::reports
