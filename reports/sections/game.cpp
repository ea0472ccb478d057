// A recorded game: the replay, and the score over time.
#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "reports/data/record.hpp"
#include "reports/sections/sections.hpp"

namespace minolab::reports {
namespace {

// With the placements and the charts, these keep a page of one game under 5 MB.
constexpr std::size_t kMoveBytes = 3'200'000;
constexpr std::size_t kShareBytes = 500'000;
constexpr std::uint64_t kMostPoints = 200;
constexpr std::size_t kMostCurves = 7;

/// The number of the last move.
std::uint64_t end_of(const Record& record) {
    return record.reels.back().first + unpack(record.reels.back().moves).size();
}

/// Keeps the last moves that fit, and the shares nearest to the focus and to the end.
Record cut_to_fit(Record record, std::uint64_t focus) {
    const auto size_of = [](const Reel& reel) {
        return reel.moves.size() + reel.garbage.size() + reel.board.size() + 80;
    };
    std::size_t bytes = 0;
    for (const Reel& reel : record.reels) bytes += size_of(reel);
    while (bytes > kMoveBytes && record.reels.size() > 1) {
        const bool spare_front = focus > 1 && focus <= record.reels[1].first;
        bytes -= size_of(spare_front ? record.reels.back() : record.reels.front());
        spare_front ? record.reels.pop_back() : record.reels.pop_front();
    }

    const std::uint64_t end = end_of(record);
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
std::string replay_widget(std::string_view json, std::uint64_t first, std::uint64_t last, std::uint64_t focus,
                          std::string_view ending, std::string_view svg) {
    // Only '<' could end the script element early, and JSON has it only inside strings.
    std::string data;
    for (const char letter : json) letter == '<' ? data += "\\u003c" : data += letter;
    return fmt::format(R"(<div class="replay" tabindex="0" data-focus="{0}" data-ending="{1}">
<script type="application/json">{2}</script>
{3}<div class="controls">
<button data-step="-Infinity">First</button><button data-step="-1">Back</button><button data-play>Play</button>
<button data-step="1">Next</button><button data-step="Infinity">Last</button>
<input type="range" min="{4}" max="{5}" aria-label="Move"><input type="number" min="{4}" max="{5}" aria-label="Move">
</div><output></output></div>)",
                       focus, escaped(ending), data, svg, first + 1, last + 1);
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

/// The moves behind one point of a curve.
struct Stretch {
    double moves = 0;
    double last_move = 0;
    double lowest = std::numeric_limits<double>::infinity();
    double highest = -std::numeric_limits<double>::infinity();
    std::vector<double> sums{};

    double middle() const { return last_move - (moves - 1) / 2; }
};

double stretch_length(const Record& record) {
    const std::uint64_t moves = (end_of(record) - record.reels[0].first + kMostPoints - 1) / kMostPoints;
    return static_cast<double>(moves);
}

std::string note_on_means(double length) {
    return length > 1 ? fmt::format(" Each point is the mean of {} moves.", readable(length)) : "";
}

/// Of the terms whose names begin with `prefix`. The others' sums stay 0.
std::vector<Stretch> stretches_of(const Record& record, double length, std::string_view prefix = "") {
    std::vector<Stretch> stretches;
    for (const Reel& reel : record.reels) {
        const std::vector<std::vector<double>> shares = record.shares_in(reel);
        for (std::size_t move = 0; !shares.empty() && move < shares[0].size(); ++move) {
            if (stretches.empty() || stretches.back().moves == length)
                stretches.emplace_back().sums.resize(shares.size());
            Stretch& stretch = stretches.back();
            double score = 0;
            for (std::size_t term = 0; term < shares.size(); ++term) {
                if (!record.terms[term].name.starts_with(prefix)) continue;
                stretch.sums[term] += shares[term][move];
                score += shares[term][move];
            }
            ++stretch.moves;
            stretch.last_move = static_cast<double>(reel.first + move + 1);
            stretch.lowest = std::min(stretch.lowest, score);
            stretch.highest = std::max(stretch.highest, score);
        }
    }
    return stretches;
}

/// A curve for each of the weightiest terms, and one for all the rest.
std::vector<Series> term_curves(const Record& record, const std::vector<Stretch>& stretches) {
    std::vector<double> weights(record.terms.size());
    for (const Stretch& stretch : stretches) {
        for (std::size_t term = 0; term < weights.size(); ++term) weights[term] += std::abs(stretch.sums[term]);
    }
    std::vector<std::size_t> order(weights.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(),
                             [&](std::size_t term) { return is_known(weights[term]) ? weights[term] : 0; });

    std::vector<Series> curves;
    for (const std::size_t term : order) {
        if (curves.size() < kMostCurves) {
            curves.push_back({record.terms[term].name, Mark::Curve});
            for (const Stretch& stretch : stretches) curves.back().points.push_back({stretch.middle(), 0});
        } else {
            curves.back().name = fmt::format("the other {} terms", order.size() - kMostCurves + 1);
        }
        for (std::size_t i = 0; i < stretches.size(); ++i)
            curves.back().points[i].y += stretches[i].sums[term] / stretches[i].moves;
    }
    return curves;
}

/// With a band from the lowest move to the highest.
Series total_curve(const std::string& name, const std::vector<Stretch>& stretches, double sign = 1) {
    Series total{name, Mark::Curve};
    for (const Stretch& stretch : stretches) {
        const double mean = std::accumulate(stretch.sums.begin(), stretch.sums.end(), 0.0) / stretch.moves;
        Point& point = total.points.emplace_back(Point{stretch.middle(), sign * mean});
        if (stretches[0].moves == 1) continue;
        point.low = std::min(sign * stretch.lowest, sign * stretch.highest);
        point.high = std::max(sign * stretch.lowest, sign * stretch.highest);
    }
    return total;
}

/// The terms named "group.factor" or "group.factor.more". Penalties are drawn upward, as the cost that they are.
void add_group(const Record& record, const std::string& prefix, Section& section, const std::string& whose) {
    const double length = stretch_length(record);
    const std::vector<Stretch> stretches = stretches_of(record, length, prefix);
    double sum = 0;
    for (const Stretch& stretch : stretches) sum = std::accumulate(stretch.sums.begin(), stretch.sums.end(), sum);
    const double sign = sum < 0 ? -1 : 1;
    const std::string name = split(prefix.substr(0, prefix.size() - 1), '.').back();

    Chart chart{{"Move (number in the game)"},
                {sign < 0 ? "Cost (weight units)" : "Score (weight units)"},
                {total_curve("all " + name, stretches, sign)},
                {},
                "lowest to highest"};
    for (std::size_t term = 0; term < record.terms.size(); ++term) {
        if (!record.terms[term].name.starts_with(prefix)) continue;
        const std::string rest = record.terms[term].name.substr(prefix.size());
        const std::string part = rest.substr(0, rest.find('.'));
        const bool has_room =
            chart.series.size() < kMostCurves || std::ranges::count(chart.series, part, &Series::name) > 0;
        Series& factor = chart.series_named(has_room ? part : "others", Mark::Curve);
        factor.points.resize(stretches.size(), {0, 0});
        for (std::size_t i = 0; i < stretches.size(); ++i) {
            factor.points[i] = {stretches[i].middle(),
                                factor.points[i].y + sign * stretches[i].sums[term] / stretches[i].moves};
        }
    }
    section.add(fmt::format("The {} and each factor's share{}", name, whose),
                "The factors add up to it." + note_on_means(length), chart);
}

void add_scores(const Record& record, Section& section, const std::string& whose = {}) {
    const double length = stretch_length(record);
    const std::vector<Stretch> stretches = stretches_of(record, length);
    const std::string means = note_on_means(length);
    const Axis moves{"Move (number in the game)", Spacing::Linear};
    const Series score = total_curve("score", stretches);
    section.add("The score over time" + whose, "The one-ply score of each move played. Dips are trouble." + means,
                Chart{moves, {"Score (weight units)"}, {score}, {}, "lowest to highest"});
    section.add("Each term's share" + whose, "The shares add up to the score." + means,
                Chart{moves, {"Share of the score (weight units)"}, term_curves(record, stretches)});
    add_groups(record, section, whose);
}

}  // namespace

void add_groups(const Record& record, Section& section, const std::string& whose) {
    constexpr std::size_t kMostGroups = 4;
    std::vector<std::string> prefixes;
    for (const RecordedTerm& term : record.terms) {
        // A description, such as "holes if landing_height >= 1.5", is no name.
        if (record.reels.empty() || term.name.find(' ') != std::string::npos) continue;
        for (std::size_t dot = 0; (dot = term.name.find('.', dot + 1)) != std::string::npos;) {
            const std::string prefix = term.name.substr(0, dot + 1);
            if (prefixes.size() < kMostGroups && std::ranges::count(prefixes, prefix) == 0) prefixes.push_back(prefix);
        }
    }
    for (const std::string& prefix : prefixes) add_group(record, prefix, section, whose);
}

void describe_game(const Json& result, const ReportOptions& options, Section& section) {
    const bool died = result["died"].is_true();
    section.sentences.push_back(fmt::format("It cleared {} with {}, and {}.", counted(result["lines"].number(), "line"),
                                            counted(result["pieces"].number(), "piece"),
                                            result["finished"].is_true() ? "finished its race"
                                            : died                       ? "died"
                                                                         : "was alive at the end"));
    add_measures({result}, "", result["config"]["rules"], section);
    Gallery last_board = gallery_for(result["config"]);
    last_board.pictures.push_back({result["board"].text()});
    const Record record = result["record"].exists() ? Record::read(result["record"]) : Record{};
    if (record.placements.empty() || record.reels.empty()) {
        return section.add("The last board",
                           result["record"].exists() ? "" : "play --record FILE keeps the moves for a replay.",
                           last_board);
    }

    const Record shown = cut_to_fit(record, options.focus);
    if (shown.reels.size() < record.reels.size() || shown.reels[0].first > 0) {
        section.sentences.push_back(fmt::format("The replay holds moves {} to {}.",
                                                readable(static_cast<double>(shown.reels[0].first + 1)),
                                                readable(static_cast<double>(end_of(shown)))));
    }
    section.add("Replay", "Step with the buttons or the arrow keys. The table lists the last moves.", last_board,
                last_moves(record));
    const char* const ending = died && end_of(shown) == end_of(record) ? "The game is lost" : "The last board";
    section.figures.back().widget = replay_widget(shown.json(), shown.reels[0].first, end_of(shown), options.focus,
                                                  ending, section.figures.back().svg);
    add_scores(record, section);
}

void describe_match(const Json& game, Gallery last_boards, const ReportOptions& options, Section& section) {
    std::vector<Record> records;
    std::vector<std::string> seats;
    std::vector<std::string> endings;
    std::uint64_t last = 0;
    for (const Json& seat : game["seats"].items()) {
        const std::string name = seat["name"].text();
        const std::string fate = seat["ended_by"].exists() ? seat["ended_by"].text() : "alive";
        std::string board = seat["board"].text();
        for (int row = seat["solid_rows"].whole(0, last_boards.rows); row > 0; --row) {
            board += (board.empty() ? "" : "/") + std::string(last_boards.columns, '#');
        }
        last_boards.pictures.push_back({board, {}, {shortened(name, 16), fate}});
        endings.push_back(fmt::format("seat {} {}", records.size() + 1, fate));

        Record shown = records.emplace_back(Record::read(seat["record"]));
        for (Reel& reel : shown.reels) reel.shares.clear();
        if (!shown.reels.empty()) last = std::max(last, end_of(shown));
        seats.push_back(fmt::format(R"({{"name":{},"record":{}}})", nlohmann::json(name).dump(), shown.json()));
    }
    if (seats.empty()) throw UnusableFile("its record is damaged: a game has no seats");

    const std::string title = "Game " + game["game"].text();
    const Json winner = game["seats"].at(game["winner"].whole(0, static_cast<int>(seats.size())))["name"];
    const std::string ending =
        fmt::format("{} after {}: {}", game["winner"].exists() ? winner.text() + " wins" : "A draw",
                    counted(game["rounds"].number(), "round"), join(endings, ", "));
    section.add(title, ending + ". Solid rows are dark.", last_boards);
    section.figures.back().widget =
        replay_widget("[" + join(seats, ",") + "]", 0, last, options.focus, ending, section.figures.back().svg);
    for (std::size_t i = 0; i < records.size(); ++i) {
        if (records[i].reels.empty() || records[i].terms.empty()) continue;
        add_scores(records[i], section,
                   fmt::format(": game {}, {}", game["game"].text(), game["seats"].at(i)["name"].text()));
    }
}

}  // namespace minolab::reports
