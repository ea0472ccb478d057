#include "experiments/survival/stream.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "experiments/formats/game_json.hpp"
#include "experiments/formats/saved_state.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/io/packed_json.hpp"

namespace minolab {
namespace {

constexpr std::uint64_t kMostPiecesWithoutClear = 1'000'000;

}  // namespace

MINOLAB_JSON_MEMBERS(Limit, lines, pieces, deaths)
MINOLAB_JSON_MEMBERS(Tally, lines, pieces, deaths, empty_boards, longest_game, evaluations, checksum, holes,
                     finished_lines, finished_squares, clears, heights, attack, points)
MINOLAB_JSON_MEMBERS(DeathRecord, stream, piece_number, game_lines, game, moves)
MINOLAB_JSON_MEMBERS(Stream, number, game, limit, tally, game_lines, last_clear, last_cleared, last_died, cells,
                     records_wanted, records, snapshots, recent_moves)

void to_json(Json& json, const std::vector<Stream>& streams) {
    json = Json::array();
    for (const Stream& stream : streams) json.push_back(packed(stream));
}

void from_json(const Json& json, std::vector<Stream>& streams) {
    const auto& list = json.get_ref<const Json::array_t&>();
    streams.assign(list.size(), {});
    for (std::size_t i = 0; i < list.size(); ++i) unpacked(list[i]).get_to(streams[i]);
}

void Tally::add(const Tally& other) {
    if (other.pieces == 0) return;
    lines += other.lines;
    pieces += other.pieces;
    deaths += other.deaths;
    empty_boards += other.empty_boards;
    longest_game = std::max(longest_game, other.longest_game);
    evaluations += other.evaluations;
    checksum = fold(checksum, other.checksum);
    attack += other.attack;
    points += other.points;
    holes += other.holes;
    finished_lines += other.finished_lines;
    finished_squares += other.finished_squares;
    std::ranges::transform(clears, other.clears, clears.begin(), std::plus{});
    std::ranges::transform(heights, other.heights, heights.begin(), std::plus{});
}

double Tally::mean_height() const {
    std::uint64_t sum = 0;
    for (std::size_t height = 0; height < heights.size(); ++height) sum += height * heights[height];
    return static_cast<double>(sum) / static_cast<double>(pieces - deaths);
}

double Tally::mean_holes() const { return static_cast<double>(holes) / static_cast<double>(pieces - deaths); }

Stream Stream::start(const Setup& setup, std::uint64_t number) {
    Stream stream;
    stream.number = number;
    stream.game = GameLoop(setup.rules).start(setup.seed.stream(number));
    stream.snapshots.fill(stream.game);
    return stream;
}

bool Stream::is_past_limit() const {
    return tally.pieces > 0 && (tally.lines - last_cleared >= limit.lines || tally.pieces > limit.pieces ||
                                tally.deaths - (last_died ? 1 : 0) >= limit.deaths);
}

void Stream::check(const Rules& rules) const {
    check_game(game, rules);
    check_game(snapshots[1], rules);
    check_moves(snapshots[0], recent_moves, rules);
    for (const DeathRecord& record : records) check_moves(record.game, record.moves, rules);
    int filled = 0;
    for (const Column column : game.position.board.columns) filled += std::popcount(column);
    expect_sound(cells == filled && tally.deaths <= tally.pieces && tally.pieces <= kLargestCount, "counts");
}

void Stream::count(const Turn& turn, int width) {
    ++tally.pieces;
    tally.evaluations += turn.evaluations;
    const int flags = static_cast<int>(turn.flags.spin) | static_cast<int>(turn.flags.use) << 8;
    tally.checksum = fold(tally.checksum, static_cast<std::uint16_t>(turn.move.code) | flags << 16);
    tally.attack += turn.attack;
    tally.points += turn.points;
    tally.lines += turn.cleared;
    game_lines += turn.cleared;
    tally.longest_game = std::max(tally.longest_game, game_lines);
    last_clear += (tally.pieces - last_clear) * std::min(turn.cleared, 1);  // a branch would be a coin toss
    last_cleared = turn.cleared;
    last_died = turn.died;
    tally.clears[turn.cleared] += turn.move.exists() ? 1 : 0;
    recent_moves.push_back({turn.move, turn.flags});
    if (turn.died) return end_game();

    if (turn.move.exists()) {
        cells += 4 - width * turn.cleared;
        tally.empty_boards += cells == 0 ? 1 : 0;
    }
    cells += turn.garbage ? width - 1 : 0;
    ++tally.heights[turn.stack.height];
    tally.holes += turn.stack.aggregate_height - cells;

    if (recent_moves.size() % kRecordMoves != 0) return;
    if (recent_moves.size() > kRecordMoves) {
        snapshots[0] = snapshots[1];
        recent_moves.erase(recent_moves.begin(), recent_moves.begin() + kRecordMoves);
    }
    snapshots[1] = game;
}

void Stream::end_game() {
    if (records.size() < records_wanted)
        records.push_back({number, tally.pieces, game_lines, snapshots[0], recent_moves});
    ++tally.deaths;
    tally.finished_lines += game_lines;
    tally.finished_squares += static_cast<double>(game_lines) * static_cast<double>(game_lines);
    game_lines = 0;
    cells = 0;
    GameLoop::restart(game);
    snapshots[0] = game;
    recent_moves.clear();
    if (limit.lines != kUnlimited && tally.pieces - last_clear >= kMostPiecesWithoutClear) {
        throw std::runtime_error(
            fmt::format("the bot cleared no line in {} pieces on stream {}, so it cannot reach --lines; "
                        "check the signs of its weights: higher scores are better",
                        with_commas(kMostPiecesWithoutClear), number));
    }
}

void StreamGroup::advance(Clock::time_point deadline) {
    const Setup& setup = player_->setup();
    const auto at_once = static_cast<std::size_t>(setup.games_at_once());
    GameLoop loop(setup.rules, player_->scorer().kernels());
    Pacer pacer(deadline);

    // Those furthest behind go first, so that streams stay level however briefly a slow bot gets to play.
    std::vector<Stream*> playing;
    for (Stream& stream : streams) playing.push_back(&stream);
    if (playing.size() > at_once)
        std::ranges::stable_sort(playing, {}, [](const Stream* s) { return s->tally.pieces; });

    std::vector<Game*> games;
    for (bool some_finished = true; !playing.empty();) {
        if (std::exchange(some_finished, false)) {
            std::erase_if(playing, [](const Stream* stream) { return stream->is_finished(); });
            games.clear();
            for (Stream* stream : playing) games.push_back(&stream->game);
        }
        for (std::size_t next = 0; next < games.size();) {
            const std::span<Game* const> round(&games[next], std::min(at_once, games.size() - next));
            std::uint64_t evaluations = 0;
            for (const Turn& turn : loop.play_round(player_->bot(), round)) {
                Stream& stream = *playing[next++];
                stream.count(turn, setup.rules.field.width);
                some_finished = some_finished || stream.is_finished();
                evaluations += turn.evaluations;
            }
            if (!pacer.has_time_after(evaluations)) return;
        }
    }
}

Json StreamGroup::recipe() const { return {{"task", "streams"}, {"setup", player_->setup().to_config()}}; }
Json StreamGroup::save() const { return streams; }
void StreamGroup::load(const Json& state) { state.get_to(streams); }

}  // namespace minolab
