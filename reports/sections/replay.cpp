#include "reports/sections/replay.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "reports/sections/sections.hpp"

namespace minolab::reports {
namespace {

// With the placements and the charts, these keep a page of one game under 5 MB.
constexpr std::size_t kMoveBytes = 3'200'000;
constexpr std::size_t kShareBytes = 500'000;

/// Keeps the last moves that fit, and the shares nearest to the focus and to the end.
Record cut_to_fit(Record record, std::uint64_t focus) {
    const auto size_of = [](const Reel& reel) {
        return reel.moves.size() + reel.garbage.size() + reel.board.size() + 140;
    };
    std::size_t bytes = 0;
    for (const Reel& reel : record.reels) bytes += size_of(reel);
    while (bytes > kMoveBytes && record.reels.size() > 1) {
        const bool spare_front = focus > 1 && focus <= record.reels[1].first;
        bytes -= size_of(spare_front ? record.reels.back() : record.reels.front());
        spare_front ? record.reels.pop_back() : record.reels.pop_front();
    }

    const std::uint64_t end = record.end();
    focus = std::clamp(focus, record.reels[0].first + 1, end + 1);
    std::vector<Reel*> nearest;
    for (Reel& reel : record.reels) nearest.push_back(&reel);
    std::ranges::sort(nearest, {}, [&](const Reel* reel) {
        return std::min(end - reel->first, focus > reel->first ? focus - reel->first : reel->first - focus);
    });
    bytes = 0;
    for (Reel* reel : nearest) {
        for (const std::string& shares : reel->shares) bytes += shares.size() + 3;
        if (bytes > kShareBytes) reel->shares.clear();
    }
    return record;
}

/// `json` is a record, or a list of seats with theirs. It holds the moves after `first`, up to `last`.
std::string replay_widget(const Replay& replay, std::string_view json, std::uint64_t first, std::uint64_t last,
                          std::string_view svg) {
    // Only '<' could end the script element early, and JSON has it only inside strings.
    std::string data;
    for (const char letter : json) letter == '<' ? data += "\\u003c" : data += letter;
    const Json rules = replay.config["rules"];
    return fmt::format(
        R"(<div class="replay" tabindex="0" data-focus="{0}" data-ending="{1}" data-skyline="{6}" data-previews="{7}" data-hold="{8}">
<script type="application/json">{2}</script>
<div class="controls">
<button data-step="-Infinity">First</button><button data-step="-1">Back</button><button data-play>Play</button>
<button data-step="1">Next</button><button data-step="Infinity">Last</button>
<input type="range" min="{4}" max="{5}" aria-label="Move"><input type="number" min="{4}" max="{5}" aria-label="Move">
</div>{3}<output></output></div>)",
        replay.focus, escaped(replay.ending), data, svg, first + 1, last, gallery_for(replay.config).visible_rows,
        rules["preview"].whole(0, 15), rules["hold"].is_true());
}

Table last_moves(const Record& record) {
    constexpr std::size_t kRows = 100;
    Table table{{"Move", "Piece", "Cells (x,y)"}};
    for (const RecordedTerm& term : record.terms) table.columns.push_back(term.name);
    for (std::size_t i = std::max<std::size_t>(record.reels.size(), 2) - 2; i < record.reels.size(); ++i) {
        const Reel& reel = record.reels[i];
        const std::vector<std::vector<double>> shares = record.shares_in(reel);
        for (std::size_t move = 0; const std::int64_t index : unpack(reel.moves)) {
            const Placement& placement = record.placements[index];
            auto& row = table.rows.emplace_back(std::vector<Table::Cell>{static_cast<double>(reel.first + move + 1),
                                                                         placement.piece, text_of(placement.cells)});
            for (const std::vector<double>& term : shares) row.emplace_back(term[move]);
            ++move;
        }
    }
    if (table.rows.size() > kRows) table.rows.erase(table.rows.begin(), table.rows.end() - kRows);
    return table;
}

}  // namespace

void add_replay(const Replay& replay, const Record& record, const BoardPicture& last_board, Section& section) {
    const Record shown = cut_to_fit(record, replay.focus);
    if (shown.reels.size() < record.reels.size() || shown.reels[0].first > 0) {
        section.sentences.push_back(fmt::format("The replay holds moves {} to {}.",
                                                readable(static_cast<double>(shown.reels[0].first + 1)),
                                                readable(static_cast<double>(shown.end()))));
    }
    Gallery gallery = gallery_for(replay.config);
    gallery.pictures.push_back(last_board);
    section.add(replay.title, "Step with the buttons or the arrow keys. The table lists the last moves.", gallery,
                last_moves(record));
    Replay told = replay;
    if (shown.end() < record.end()) told.ending = "The last board";
    section.figures.back().widget =
        replay_widget(told, shown.json(), shown.reels[0].first, shown.end(), section.figures.back().svg);
}

void add_replay(const Replay& replay, const std::vector<ReplaySeat>& seats, Section& section) {
    Gallery gallery = gallery_for(replay.config);
    std::vector<std::string> entries;
    std::uint64_t last = 0;
    for (const ReplaySeat& seat : seats) {
        gallery.pictures.push_back(seat.last_board);
        Record shown = seat.record;
        for (Reel& reel : shown.reels) reel.shares.clear();
        last = std::max(last, shown.end());
        entries.push_back(fmt::format(R"({{"name":{},"record":{}}})", nlohmann::json(seat.name).dump(), shown.json()));
    }
    section.add(replay.title, replay.ending + ". Step with the buttons or the arrow keys.", gallery);
    section.figures.back().widget =
        replay_widget(replay, "[" + join(entries, ",") + "]", 0, last, section.figures.back().svg);
}

}  // namespace minolab::reports
