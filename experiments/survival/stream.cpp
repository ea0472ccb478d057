#include "experiments/survival/stream.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "experiments/formats/game_json.hpp"
#include "experiments/formats/saved_state.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/io/packed_json.hpp"
#include "experiments/system/signals.hpp"
#include "search/base/error.hpp"
#include "search/game/greedy_runs.hpp"

namespace minolab {
namespace {

constexpr std::uint64_t kMostPiecesWithoutClear = 1'000'000;

int filled_cells(const Board& board) {
    int filled = 0;
    for (const Column column : board.columns) filled += std::popcount(column);
    return filled;
}

/// A thousand streams do not fit the cache.
void prefetch(const Stream& stream) {
    constexpr std::size_t kCacheLine = 64;
    for (std::size_t at = 0; at < sizeof stream; at += kCacheLine)
        __builtin_prefetch(reinterpret_cast<const char*>(&stream) + at, 1);
}

}  // namespace

MINOLAB_JSON_MEMBERS(Limit, lines, pieces, deaths)
MINOLAB_JSON_MEMBERS(Tally, lines, pieces, deaths, empty_boards, longest_game, evaluations, checksum, holes,
                     finished_lines, finished_squares, clears, heights, attack, points, spared, feats, attack_blocks,
                     dug_blocks)
MINOLAB_JSON_MEMBERS(Stream, number, game, limit, tally, game_lines, last_clear, last_cleared, last_died, cells,
                     records_wanted, moves_kept, records, snapshots, recent_moves)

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
    spared += other.spared;
    checksum = fold(checksum, other.checksum);
    attack += other.attack;
    feats.add(other.feats);
    attack_blocks.add(other.attack_blocks);
    dug_blocks.add(other.dug_blocks);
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

Json Tally::measures_json(const Setup& setup) const {
    Json json = {{"attack_per_piece", attack_per_piece().value_json()},
                 {"attack_interval", attack_per_piece().interval_json()}};
    json.update(feats_json(feats, pieces, setup.rules));
    if (setup.rules.cheese > 0) json["garbage_interval"] = reciprocal(dug_per_piece()).interval_json();
    if (setup.bot.outside) json["forfeits"] = feats.forfeits;
    return json;
}

Stream Stream::start(const Setup& setup, std::uint64_t number) {
    Stream stream;
    stream.number = number;
    stream.game = GameLoop(setup.rules).start(setup.seed.stream(number));
    stream.cells = filled_cells(stream.game.position.board);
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
    expect_sound(cells == filled_cells(game.position.board) && moves_kept <= kLargestCount &&
                     tally.deaths <= tally.pieces && tally.pieces <= kLargestCount,
                 "counts");
}

template <class TurnAt>
void Stream::count(int turns, TurnAt turn_at, const Rules& rules) {
    const int width = rules.field.width;
    Feats feats = tally.feats;
    // Summed apart, so that they stay in registers.
    struct {
        std::uint64_t lines, evaluations, holes, empty_boards;
    } sums{};
    std::uint64_t checksum = tally.checksum;
    int filled = cells;
    int until_last_clear = 0;
    std::array<Action, kMovesBetweenLooks> actions;
    for (int i = 0; i < turns; ++i) {
        const Turn& turn = turn_at(i);
        const int flags = static_cast<int>(turn.flags.spin) | static_cast<int>(turn.flags.use) << 8;
        checksum = fold(checksum, static_cast<std::uint16_t>(turn.move.code) | flags << 16);
        sums.evaluations += turn.evaluations;
        sums.lines += turn.cleared;
        tally.spared += turn.spared;
        tally.attack += turn.attack;
        tally.attack_blocks.open += turn.attack;
        tally.dug_blocks.open += turn.dug;
        feats.count(turn);
        tally.points += turn.points;
        until_last_clear = std::max(until_last_clear, (i + 1) * std::min(turn.cleared, 1));  // a branch is a coin toss
        tally.clears[turn.cleared] += turn.move.exists() ? 1 : 0;
        actions[i] = {turn.move, turn.flags};
        if (turn.died) break;

        if (turn.move.exists()) {
            filled += 4 - width * turn.cleared;
            sums.empty_boards += filled == 0 ? 1 : 0;
        }
        filled += turn.garbage * (width - 1);
        ++tally.heights[turn.stack.height];
        sums.holes += turn.stack.aggregate_height - filled;
    }
    if (until_last_clear > 0) last_clear = tally.pieces + until_last_clear;
    tally.pieces += turns;
    tally.feats = feats;
    if (tally.pieces % BlockSums::kPieces < static_cast<std::uint64_t>(turns)) {
        tally.attack_blocks.close_block();
        tally.dug_blocks.close_block();
    }
    tally.checksum = checksum;
    tally.evaluations += sums.evaluations;
    tally.holes += sums.holes;
    tally.empty_boards += sums.empty_boards;
    tally.lines += sums.lines;
    game_lines += sums.lines;
    tally.longest_game = std::max(tally.longest_game, game_lines);
    cells = filled;
    last_cleared = turn_at(turns - 1).cleared;
    last_died = turn_at(turns - 1).died;
    turns == 1 ? recent_moves.push_back(actions[0])
               : void(recent_moves.insert(recent_moves.end(), actions.begin(), actions.begin() + turns));
    if (last_died) return end_game(rules);

    if (recent_moves.size() % kMovesBetweenLooks == 0) forget_old_moves(turn_at(turns - 1).stack.height, rules);
}

/// A calm board between two looks goes unseen here. The record is trimmed to it later, which costs the moves nothing.
void Stream::forget_old_moves(int height, const Rules& rules) {
    if (records_wanted == 0 || is_calm(height, game.position.counters, rules)) {
        snapshots[0] = game;
        recent_moves.clear();
    } else if (recent_moves.size() == moves_kept || recent_moves.size() == 2 * moves_kept) {
        if (recent_moves.size() > moves_kept) {
            snapshots[0] = snapshots[1];
            recent_moves.erase(recent_moves.begin(), recent_moves.begin() + static_cast<std::ptrdiff_t>(moves_kept));
        }
        snapshots[1] = game;
    }
}

void Stream::count(const Turn& turn, const Rules& rules) {
    count(
        1, [&](int) -> const Turn& { return turn; }, rules);
    if (rules.cheese > 0 && game.cheese.is_dug()) clear_board(rules);
}

void Stream::count(std::span<const PlayedDrop> run, const Rules& rules, KeyCounter& keys) {
    const auto turn_at = [&](int move) {
        Turn turn = GreedyRuns::turn_of(run[move]);
        turn.keys = turn.died ? 0 : keys.count_drop(turn.move);
        return turn;
    };
    count(static_cast<int>(run.size()), turn_at, rules);
}

[[gnu::noinline]] void Stream::clear_board(const Rules& rules) {
    GameLoop::restart(game, rules);
    cells = rules.cheese > 0 ? filled_cells(game.position.board) : 0;
    snapshots[0] = game;
    recent_moves.clear();
}

[[gnu::noinline]] void Stream::end_game(const Rules& rules) {
    if (records.size() < records_wanted)
        records.push_back({number, tally.pieces, game_lines, snapshots[0], recent_moves});
    ++tally.deaths;
    tally.finished_lines += game_lines;
    tally.finished_squares += static_cast<double>(game_lines) * static_cast<double>(game_lines);
    game_lines = 0;
    clear_board(rules);
    if (limit.lines != kUnlimited && tally.pieces - last_clear >= kMostPiecesWithoutClear) {
        throw std::runtime_error(
            fmt::format("the bot cleared no line in {} pieces on stream {}, so it cannot reach --lines; "
                        "check the signs of its weights: higher scores are better",
                        with_commas(kMostPiecesWithoutClear), number));
    }
}

int Stream::longest_run() const {
    static_assert(kMovesBetweenLooks <= GreedyRuns::kLongestRun);
    return static_cast<int>(std::min({std::uint64_t{kMovesBetweenLooks - recent_moves.size() % kMovesBetweenLooks},
                                      limit.pieces - tally.pieces, (limit.lines - tally.lines - 1) / 4 + 1}));
}

[[gnu::flatten]] void StreamGroup::advance(Clock::time_point deadline) {
    const Setup& setup = player_->setup();
    const auto at_once = static_cast<std::size_t>(setup.games_at_once());
    GameLoop loop(setup.rules, player_->scorer().kernels());
    loop.count_keys();
    KeyCounter keys(setup.rules);
    std::optional<GreedyRuns> runs;
    if (const TermTable* terms = player_->bot().greedy_terms(); terms != nullptr && GreedyRuns::suits(setup.rules))
        runs.emplace(setup.rules, player_->scorer().kernels(), *terms);
    std::vector<int> lengths;
    Pacer pacer(deadline, setup.bot.outside.has_value());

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
            for (Stream* stream : playing) {
                games.push_back(&stream->game);
                if (setup.bot.outside) break;  // it would have to start afresh on each move if the streams took turns
            }
        }
        for (std::size_t next = 0; next < games.size();) {
            const std::span<Game* const> round(&games[next], std::min(at_once, games.size() - next));
            std::uint64_t evaluations = 0;
            const std::span<Stream* const> owners(&playing[next], round.size());
            const auto count = [&](std::size_t i, const auto& played, auto&... more) {
                evaluations -= owners[i]->tally.evaluations;
                owners[i]->count(played, setup.rules, more...);
                evaluations += owners[i]->tally.evaluations;
                some_finished = some_finished || owners[i]->is_finished();
            };
            if (runs) {
                if (cancel_flag()) throw Cancelled();
                lengths.resize(round.size());
                std::ranges::transform(owners, lengths.begin(), &Stream::longest_run);
                runs->play(round, lengths);
                for (std::size_t i = 0; i < round.size(); ++i) {
                    constexpr std::size_t kAhead = 4;
                    if (i + kAhead < round.size()) prefetch(*owners[i + kAhead]);
                    count(i, runs->moves(i), keys);
                }
            } else {
                const std::span<const Turn> turns = loop.play_round(player_->bot(), round);
                for (std::size_t i = 0; i < round.size(); ++i) count(i, turns[i]);
            }
            next += round.size();
            if (!pacer.has_time_after(evaluations)) return;
        }
    }
}

Json StreamGroup::recipe() const { return {{"task", "streams"}, {"setup", player_->setup().to_config()}}; }
Json StreamGroup::save() const { return streams; }
void StreamGroup::load(const Json& state) { state.get_to(streams); }

}  // namespace minolab
