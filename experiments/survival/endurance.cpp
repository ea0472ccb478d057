#include "experiments/survival/endurance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "experiments/formats/game_json.hpp"
#include "experiments/formats/saved_state.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/io/packed_json.hpp"
#include "search/base/error.hpp"

namespace minolab {
namespace {

/// The first pieces on an empty board are safe. Streams are made this long, on average, so that it hardly matters.
constexpr std::uint64_t kLongStream = 4096;

/// Shares only ever grow with the total, which is what lets a finished run be extended.
std::uint64_t even_share(std::uint64_t total, std::uint64_t streams, std::uint64_t stream) {
    return total == kUnlimited ? kUnlimited : total / streams + (stream < total % streams ? 1 : 0);
}

/// Deals the pieces out kLongStream at a time.
std::uint64_t long_share(std::uint64_t total, std::uint64_t streams, std::uint64_t stream) {
    if (total == kUnlimited) return kUnlimited;
    const std::uint64_t whole = total / kLongStream;
    return even_share(whole, streams, stream) * kLongStream + (stream == whole % streams ? total % kLongStream : 0);
}

/// How far back a death's record may go. Each stream holds the moves, and a result takes kilobytes of memory for each,
/// so very many streams or records get fewer.
std::uint64_t moves_to_keep(std::uint64_t streams, std::uint64_t records) {
    constexpr std::uint64_t kInAllStreams = 1U << 22U;
    constexpr std::uint64_t kInAllRecords = 1U << 18U;
    const std::uint64_t share = std::min(kInAllStreams / streams, kInAllRecords / std::max<std::uint64_t>(records, 1));
    return std::clamp<std::uint64_t>(std::bit_floor(share), 2 * Stream::kMovesBetweenLooks, 1024);
}

}  // namespace

Endurance::Endurance(SharedPlayer player, const Goal& goal, std::optional<std::uint64_t> streams,
                     std::uint64_t death_records)
    : player_(std::move(player)),
      goal_(goal),
      has_fixed_streams_(streams.has_value()),
      stream_count_(streams.value_or(kMostStreams)),
      records_wanted_(death_records),
      moves_kept_(moves_to_keep(stream_count_, death_records)) {
    if (goal.precision) precise_deaths_ = next_look_after(0);
}

/// At a steady rate the games that a precision needs are known beforehand. A bot whose games vary less needs fewer, and
/// one whose games vary more needs more. The looks come from fixed series, so that a finer precision never stops
/// before a coarser one, and can extend its run.
std::uint64_t Endurance::next_look_after(std::uint64_t games) const {
    constexpr std::uint64_t kFirstEarlyLook = 128;
    const auto more = [](std::uint64_t count) { return count + count / 16 + 1; };
    std::uint64_t look = 1;
    while (poisson_estimate(1, look).relative_half_width() > *goal_.precision) look = more(look);
    if (const std::uint64_t early = std::max(std::bit_ceil(games + 1), kFirstEarlyLook); early < look) return early;
    while (look <= games) look = more(look);
    return look;
}

Limit Endurance::share_of(std::uint64_t stream) const {
    if (exact_pieces_) return {.pieces = stream < exact_pieces_->size() ? (*exact_pieces_)[stream] : 0};
    return {even_share(goal_.total.lines, stream_count_, stream), long_share(goal_.total.pieces, stream_count_, stream),
            even_share(std::min(goal_.total.deaths, precise_deaths_), stream_count_, stream)};
}

bool Endurance::is_idle(std::uint64_t stream) const {
    if (stream < streams_.size()) return streams_[stream].is_finished();
    const Limit share = share_of(stream);
    return share.lines == 0 || share.pieces == 0 || share.deaths == 0;
}

bool Endurance::is_finished() const {
    for (std::uint64_t stream = 0; stream < stream_count_; ++stream) {
        if (!is_idle(stream)) return false;
    }
    return true;
}

Tally Endurance::tally() const {
    Tally sum;
    for (const Stream& stream : streams_) sum.add(stream.tally);
    return sum;
}

Lifetimes Endurance::lifetimes() const {
    const Tally sum = tally();
    Lifetimes games{static_cast<double>(sum.lines), sum.deaths, static_cast<double>(sum.finished_lines),
                    sum.finished_squares};
    for (const Stream& stream : streams_) {
        games.unfinished += stream.game_lines > 0 ? 1 : 0;
        games.unfinished_squares += static_cast<double>(stream.game_lines) * static_cast<double>(stream.game_lines);
    }
    return games;
}

/// A run that may be cut short opens streams only as fast as it shows that it can play them long. Unless the bot dies
/// at a steady rate, it also keeps its unfinished games few beside its deaths.
std::vector<std::uint64_t> Endurance::pick_streams(int workers) {
    std::uint64_t most = stream_count_;
    if (goal_.is_timed && !has_fixed_streams_) {
        const Tally sum = tally();
        const auto few = static_cast<std::uint64_t>(std::sqrt(static_cast<double>(sum.deaths)));
        const std::uint64_t long_ones = dies_at_steady_rate(lifetimes()) ? sum.pieces / kLongStream : 0;
        most = std::max({static_cast<std::uint64_t>(workers), few, long_ones});
    }
    std::vector<std::uint64_t> picked;
    for (std::uint64_t number = 0; number < stream_count_ && picked.size() < most; ++number) {
        if (is_idle(number)) continue;
        while (streams_.size() <= number) {
            Stream& stream = streams_.emplace_back(Stream::start(player_->setup(), streams_.size()));
            stream.limit = share_of(stream.number);
        }
        picked.push_back(number);
    }
    return picked;
}

void Endurance::step(const Workers& workers, double seconds) {
    const std::vector<std::uint64_t> picked = pick_streams(workers.count());
    std::vector<StreamGroup> groups(std::min<std::size_t>(workers.count(), picked.size()), StreamGroup(player_));
    for (std::size_t i = 0; i < picked.size(); ++i) {
        Stream& stream = streams_[picked[i]];
        // Only the earliest deaths are kept, and a stream can add none once it is past the last of a full list.
        const bool is_past = records_.size() == records_wanted_ &&
                             (records_.empty() || stream.tally.pieces >= records_.back().piece_number);
        stream.records_wanted = is_past ? 0 : records_wanted_;
        stream.moves_kept = moves_kept_;
        groups[i % groups.size()].streams.push_back(std::move(stream));
    }
    std::vector<Task*> tasks(groups.size());
    std::ranges::transform(groups, tasks.begin(), [](StreamGroup& group) { return &group; });
    workers.advance(tasks, seconds);

    for (StreamGroup& group : groups) {
        for (Stream& stream : group.streams) {
            collect_records(stream);
            streams_[stream.number] = std::move(stream);
        }
    }
    raise_deaths_for_precision();
}

void Endurance::collect_records(Stream& stream) {
    const auto order = [](const DeathRecord& record) { return std::pair(record.piece_number, record.stream); };
    for (DeathRecord& record : std::exchange(stream.records, {})) {
        const auto place = std::ranges::upper_bound(records_, order(record), {}, order);
        if (place == records_.end() && records_.size() >= records_wanted_) return;
        records_.insert(place, std::move(record))->trim(player_->setup().rules, moves_kept_);
        if (records_.size() > records_wanted_) records_.pop_back();
    }
}

void Endurance::raise_deaths_for_precision() {
    if (!goal_.precision || exact_pieces_ || precise_deaths_ >= goal_.total.deaths || !is_finished()) return;
    const Tally sum = tally();
    if (sum.deaths < precise_deaths_ || sum.lines == 0 || estimate().relative_half_width() <= *goal_.precision) return;
    precise_deaths_ = next_look_after(precise_deaths_);
    for (Stream& stream : streams_) stream.limit = share_of(stream.number);
}

Progress Endurance::progress() const {
    const Tally sum = tally();
    double fraction = 0;
    for (const auto& [done, wanted] :
         {std::pair(sum.lines, goal_.total.lines), std::pair(sum.pieces, goal_.total.pieces),
          std::pair(sum.deaths, std::min(goal_.total.deaths, precise_deaths_))}) {
        if (wanted != kUnlimited)
            fraction = std::max(fraction, static_cast<double>(done) / static_cast<double>(wanted));
    }
    return {static_cast<double>(has_fixed_streams_ ? sum.lines : sum.pieces), has_fixed_streams_ ? "lines" : "pieces",
            std::min(fraction, 1.0), with_commas(sum.deaths) + " deaths"};
}

Json Endurance::result() const {
    const Tally sum = tally();
    const Estimate lifetime = estimate();
    const auto* const end_of_field = sum.heights.begin() + player_->setup().rules.field.height + 1;
    Json records = Json::array();
    for (const DeathRecord& record : records_) records.push_back(record.result(player_->setup().rules));
    Json json = {{"lines", sum.lines},
                 {"pieces", sum.pieces},
                 {"deaths", sum.deaths},
                 {"empty_boards", sum.empty_boards},
                 {"longest_game", sum.longest_game},
                 {"evaluations", sum.evaluations},
                 {"machine", {{"evaluations_done", sum.evaluations - sum.spared}}},
                 {"attack", sum.attack},
                 {"points", sum.points},
                 {"checksum", fmt::format("{:016x}", sum.checksum)},
                 {"lines_per_death", lifetime.value_json()},
                 {"interval", lifetime.interval_json()},
                 {"mean_height", sum.mean_height()},
                 {"mean_holes", sum.mean_holes()},
                 {"clears", sum.clears},
                 {"heights", std::vector(sum.heights.begin(), end_of_field)},
                 {"death_records", std::move(records)}};
    json.update(sum.measures_json(player_->setup()));
    return json;
}

Json Endurance::save() const {
    return {{"precision", goal_.precision.value_or(0)},
            {"precise_deaths", precise_deaths_},
            {"streams", streams_},
            {"death_records", records_}};
}

void Endurance::load(const Json& state) {
    state.at("streams").get_to(streams_);
    state.at("death_records").get_to(records_);
    const Rules& rules = player_->setup().rules;
    for (std::uint64_t number = 0; const Stream& stream : streams_) {
        expect_sound(stream.number == number && number++ < stream_count_, "streams");
        stream.check(rules);
    }
    for (DeathRecord& record : records_) {
        check_moves(record.game, record.moves, rules);
        record.trim(rules, moves_kept_);  // version 0.1.0 did not
    }
    if (goal_.precision && *goal_.precision <= state.at("precision").get<double>()) {
        const std::uint64_t deaths = state.at("precise_deaths");
        expect_sound(deaths > 0 && deaths <= kLargestCount, "goal");
        precise_deaths_ = next_look_after(deaths - 1);
    }
    for (Stream& stream : streams_) stream.limit = share_of(stream.number);
    if (std::ranges::any_of(streams_, &Stream::is_past_limit)) {
        const Tally sum = tally();
        throw InputError(
            fmt::format("it is already past this budget, at {} lines, {} pieces and {} deaths\n"
                        "it is left untouched; give a larger budget, or name another file",
                        with_commas(sum.lines), with_commas(sum.pieces), with_commas(sum.deaths)));
    }
    raise_deaths_for_precision();
}

std::optional<std::uint64_t> Endurance::lines_wanted_in(const Json& state) {
    std::uint64_t lines = 0;
    for (const Json& stream : state.at("streams")) {
        const std::uint64_t share = unpacked(stream).at("limit").at("lines");
        if (share > kLargestCount) return std::nullopt;
        lines += share;
    }
    return lines;
}

Json Endurance::work() const {
    Json pieces = Json::array();
    for (const Stream& stream : streams_) pieces.push_back(stream.tally.pieces);
    return {{"stream_pieces", std::move(pieces)}};
}

void Endurance::limit_to(const Json& work) {
    exact_pieces_ = work.at("stream_pieces").get<std::vector<std::uint64_t>>();
    goal_.is_timed = false;
}

}  // namespace minolab
