#include "reports/data/death.hpp"

#include <algorithm>
#include <cstdlib>

#include "reports/text/text.hpp"

namespace minolab::reports {
namespace {

/// As a replay will: the cells are placed, and full rows go. Returns how many went.
int play_on(std::string& board, const std::vector<Square>& cells, int width) {
    std::vector<std::string> rows = split(board, '/');
    std::ranges::reverse(rows);
    for (const Square cell : cells) {
        rows.resize(std::max<std::size_t>(rows.size(), cell.y + 1), std::string(width, '.'));
        if (cell.x < std::ssize(rows[cell.y])) rows[cell.y][cell.x] = '#';
    }
    const auto cleared = std::erase(rows, std::string(width, '#'));
    std::ranges::reverse(rows);
    board = join(rows, "/");
    return static_cast<int>(cleared);
}

/// Once the step's hold, if it has one, is made. That brings out the held piece or, failing that, the next.
Hand hand_at(const Json& step) {
    Hand hand{step["held"].text(), step["queue"].text()};
    if (!step["note"].text().starts_with("hold") || hand.queue.empty()) return hand;
    return {hand.queue.substr(0, 1), hand.held + hand.queue.substr(1)};
}

int attack_at(const Json& step) { return step["counters"]["attack"].whole(0, 1 << 30); }

Placement placement_of(const Json& step) {
    Placement placement{hand_at(step).queue.substr(0, 1), cells_of(step["cells"]), step["note"].text()};

    if (placement.cells.empty() && placement.note.empty()) placement.note = "no place";
    return placement;
}

/// What is left of a count without its last part; 0 if it is unknown.
std::uint64_t count_before(const Json& total, std::uint64_t part) {
    const double rest = total.number() - static_cast<double>(part);
    return rest > 0 && rest < 0x1p53 ? static_cast<std::uint64_t>(rest) : 0;
}

}  // namespace

Death Death::read(const Json& result, std::size_t index) {
    const Json json = result["death_records"].at(index);
    const std::vector<Json> steps = json["steps"].items();
    const Json rules = result["config"]["rules"];
    const std::vector<std::string> sides = split(rules["size"].text(), 'x');
    if (steps.empty() || std::ssize(steps) > Recorder::kReelMoves || sides.size() != 2)
        throw UnusableFile(fmt::format("its death {} is damaged: it lacks its steps or its field", index + 1));
    const auto side = [&](int which, long most) {
        return static_cast<int>(std::clamp(std::strtol(sides[which].c_str(), nullptr, 10), 4L, most));
    };
    std::optional<std::size_t> worst;
    if (json["worst"].exists()) worst = json["worst"]["step"].whole(0, static_cast<int>(steps.size()) - 1);

    Recorder recorder(side(0, 16), side(1, 64), {});
    Reel& reel = recorder.start_reel(steps[0]["board"].text(), 0, solid_rows_at(steps[0]));
    if (rules["attack"].exists() || rules["points_per_attack"].number() > 0) reel.attack = attack_at(steps[0]);
    if (rules["hold"].is_true()) reel.held = steps[0]["held"].text();
    std::uint64_t lines = 0;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        Placement placement = placement_of(steps[i]);
        if (i == worst) {
            placement.note += fmt::format("{}lost most: {}", placement.note.empty() ? "" : ", ",
                                          readable(json["worst"]["loss"].number()));
        }
        if (i + 1 < steps.size()) placement.attack = attack_at(steps[i + 1]) - attack_at(steps[i]);
        recorder.add_move(placement, {});
        std::string board = steps[i]["board"].text();
        lines += play_on(board, placement.cells, recorder.record().width);
        if (i + 1 == steps.size()) break;
        const Json& next = steps[i + 1];
        for (int row = solid_rows_at(steps[i]); row < solid_rows_at(next); ++row) recorder.add_solid_row();
        if (next["board"].text() != board) recorder.set_field(next["board"].text());  // garbage has entered
    }
    Hand last = hand_at(steps.back());
    last.queue.erase(0, 1);
    recorder.set_hand(last);
    // Through JSON, to be checked as any record is.
    Death death{Record::read(Json::parse(recorder.record().json())), steps, worst};
    death.record.reels.front().first = count_before(json["piece_number"], steps.size());
    death.record.reels.front().lines = count_before(json["game_lines"], lines);
    return death;
}

}  // namespace minolab::reports
