#include "reports/sections/deaths.hpp"

#include <algorithm>

#include "reports/data/death.hpp"
#include "reports/sections/replay.hpp"
#include "reports/sections/sections.hpp"

namespace minolab::reports {
namespace {

constexpr std::size_t kDeathsPictured = 3;
constexpr std::size_t kBoardsShown = 8;
constexpr std::size_t kDeathReplayBytes = 3'000'000;

std::string obituary(const Json& death) {
    return fmt::format("Stream {} died at piece {}, after a game of {}.", death["stream"].text(),
                       readable(death["piece_number"].number()), counted(death["game_lines"].number(), "line"));
}

BoardPicture picture_of(const Json& step, const Json& cells, std::vector<std::string> caption) {
    return {step["board"].text(), cells_of(cells), std::move(caption), Death::solid_rows_at(step)};
}

void add_last_boards(const Json& result, const Json& death, Section& section) {
    Gallery gallery = gallery_for(result["config"]);
    const std::vector<Json> steps = death["steps"].items();
    for (std::size_t left = std::min(steps.size(), kBoardsShown); left > 0; --left) {
        const Json& step = steps[steps.size() - left];
        const std::string queue = step["queue"].text();
        const std::string piece = queue.substr(0, 1);
        const std::string when = left == 1 ? "Death" : counted(static_cast<double>(left - 1), "move") + " before";
        const std::string next = queue.size() > 1 ? ", then " + queue.substr(1) : "";
        gallery.pictures.push_back(
            picture_of(step, step["cells"], {when, step["cells"].exists() ? piece + next : piece + " has no place"}));
    }
    section.add("The boards before a death", obituary(death), gallery);
}

void add_worst_move(const Json& result, std::size_t index, const Death& death, Section& section) {
    const Json worst = result["death_records"].at(index)["worst"];
    const Json& step = death.steps[death.worst.value()];
    Gallery gallery = gallery_for(result["config"]);
    const std::string queue = "queue " + step["queue"].text();
    gallery.pictures = {picture_of(step, step["cells"], {"Played", queue}),
                        picture_of(step, worst["best"], {"The judge's move", queue})};
    section.add(fmt::format("The move that lost most before death {}", index + 1),
                fmt::format("Move {}, {} before the end, lost {} in {}. The judge is {}.",
                            readable(static_cast<double>(death.move_number(*death.worst))),
                            counted(static_cast<double>(death.steps.size() - 1 - *death.worst), "move"),
                            readable(worst["loss"].number()), result["unit"].text(), result["judge"].text()),
                gallery);
}

/// It opens at the worst move, or else at the first. Only the figure's own needs a board for when no script runs.
Figure replay_of(const Json& config, const Death& death, bool is_folded) {
    const Json& last = death.steps.back();
    Section drawn{"", "", ""};
    add_replay({"Each death, move by move", config, "The game is lost", death.move_number(death.worst.value_or(0))},
               death.record, is_folded ? BoardPicture{""} : picture_of(last, last["cells"], {}), drawn);
    return drawn.figures.back();
}

/// One figure holds them all, folded away but for the first. Those that do not fit the page are left out.
void add_replays(const Json& result, const std::vector<std::size_t>& order, Section& section) {
    Figure figure;
    std::string others;
    Table table{{"Death", "Stream", "Died at move", "Lines", "Moves kept", "Worst move", "It lost"}};
    for (const std::size_t index : order) {
        if (others.size() > kDeathReplayBytes) break;
        const Json json = result["death_records"].at(index);
        const Death death = Death::read(result, index);
        const double worst = death.worst ? static_cast<double>(death.move_number(*death.worst)) : kUnknown;
        const std::string heading =
            escaped(fmt::format("Death {}. {}{}", index + 1, obituary(json),
                                death.worst ? fmt::format(" Move {} lost most.", readable(worst)) : ""));
        const Figure replay = replay_of(result["config"], death, !table.rows.empty());
        if (table.rows.empty()) {
            figure = replay;
            figure.widget = fmt::format("<p>{}</p>\n{}", heading, replay.widget);
        } else {
            others += fmt::format("<details><summary>{}</summary>\n{}</details>\n", heading, replay.widget);
        }
        table.rows.push_back({static_cast<double>(index + 1), json["stream"].number(), json["piece_number"].number(),
                              json["game_lines"].number(), static_cast<double>(death.steps.size()), worst,
                              json["worst"]["loss"].number()});
    }
    if (!others.empty()) {
        figure.widget += fmt::format("<details><summary>{}</summary>\n{}</details>",
                                     counted(static_cast<double>(table.rows.size() - 1), "more death"), others);
    }
    figure.note = result["judge"].exists() ? "Each replay opens at the move that lost most."
                                           : "Give --judge BOT to have the move that lost most marked.";
    if (table.rows.size() < order.size()) {
        figure.note += fmt::format(" The page holds {} of the {} that are kept; report --game N begins at another.",
                                   table.rows.size(), order.size());
    }
    figure.table = std::move(table);
    section.figures.push_back(std::move(figure));
}

}  // namespace

void add_deaths(const Json& result, const ReportOptions& options, Section& section) {
    const std::vector<Json> deaths = result["death_records"].items();
    const bool has_field = split(result["config"]["rules"]["size"].text(), 'x').size() == 2;
    std::vector<std::size_t> order;
    for (std::size_t i = 0; i < deaths.size(); ++i) {
        const std::size_t index = (options.death - 1 + i) % deaths.size();
        if (i < kDeathsPictured) add_last_boards(result, deaths[index], section);
        if (!has_field || !deaths[index]["steps"].at(0).exists()) continue;
        order.push_back(index);
        if (i < kDeathsPictured && deaths[index]["worst"].exists())
            add_worst_move(result, index, Death::read(result, index), section);
    }
    if (!order.empty()) add_replays(result, order, section);
}

}  // namespace minolab::reports
