#include "experiments/live/protocols/blockbattle_bot.hpp"

#include <fmt/format.h>

#include "experiments/io/numbers.hpp"
#include "experiments/io/text.hpp"
#include "search/game/inputs.hpp"

namespace minolab {
namespace {

constexpr std::string_view kNoMoves = "no_moves";
constexpr int kLargestBank = 1'000'000'000;

}  // namespace

BlockBattleBot::BlockBattleBot(Setup setup, Isa isa, int threads, bool checks)
    : setup_(std::move(setup)), checks_(checks), background_(setup_.bot, setup_.rules, isa, threads) {
    if (setup_.rules.hold) throw InputError("Block Battle's protocol has no hold; leave out --rules and --hold");
}

Response BlockBattleBot::hear(std::string_view line) {
    std::vector<std::string_view> words = split(line, " \t");
    std::erase(words, "");
    if (words.empty()) return {};
    const auto require = [&](std::size_t count, std::string_view form) {
        if (words.size() != count) throw InputError(fmt::format("it should read `{}`", form));
    };

    Response response;
    try {
        if (words[0] == "settings") {
            require(3, "settings KEY VALUE");
            set(words[1], words[2]);
        } else if (words[0] == "update") {
            require(4, "update game|PLAYER KEY VALUE");
            update(words[1], words[2], words[3]);
        } else if (words[0] == "action") {
            response.reply = kNoMoves;
            require(words.size() > 1 && words[1] == "moves" ? 3 : 0, "action moves MILLISECONDS");
            act(words[2], response);
        }
    } catch (const InputError& error) {
        response.complaints.push_back(fmt::format("{}: {}", in_quotes(line), error.what()));
    }
    return response;
}

void BlockBattleBot::set(std::string_view key, std::string_view value) {
    const Field& field = setup_.rules.field;
    if (key == "your_bot") {
        own_name_ = value;
    } else if (key == "player_names") {
        const std::vector<std::string_view> names = split(value, ",");
        names_ = {names.begin(), names.end()};
    } else if (key == "timebank" || key == "time_per_move") {
        parse_int(value, 0, kLargestBank);  // only checked, since each request says what is in the bank
    } else if (key == "field_width" || key == "field_height") {
        if (parse_int(value, kMinSide, kMaxHeight) == (key == "field_width" ? field.width : field.height)) return;
        throw InputError(
            fmt::format("the bot plays on {}x{}; start it with the engine's --size", field.width, field.height));
    }
}

void BlockBattleBot::update(std::string_view whose, std::string_view key, std::string_view value) {
    has_news_ = true;
    if (whose == "game") return round_.update_game(key, value);
    if (own_name_.empty()) throw InputError("`settings your_bot` must come first");
    if (whose != own_name_ && !names_.empty() && std::ranges::count(names_, whose) == 0) {
        throw InputError("that player is not in `settings player_names`");
    }
    update_side(whose == own_name_ ? round_.own : round_.opponent, key, value, setup_.rules.field);
}

void BlockBattleBot::act(std::string_view time, Response& response) {
    const int bank = parse_int(time, 0, kLargestBank);
    const Clock::time_point deadline = seconds_from_now(seconds_allowed(bank));
    const Rules& rules = setup_.rules;
    const std::optional<Position> position = round_.position_of(round_.own, rules);
    if (!position) throw InputError("the bot's field and this_piece_type must come first");
    if (!std::exchange(has_news_, false)) response.complaints.emplace_back("no update came since the last action");
    if (checks_) check_last_round(response);

    const std::string answer = choose(*position, bank, deadline);
    last_ = {round_, answer};
    response.reply = answer;

    // Some bots' terms read the run of clears, which the engine does not send.
    const Action action = carry_out(rules, *position, read_answer(answer, rules.versus.most_inputs));
    Board board = position->board;
    if (action.move.exists()) round_.own.counters.count_clear(board.play(action.move, rules.field.width));
}

void BlockBattleBot::check_last_round(Response& response) {
    if (!last_ || last_->round.number + 1 != round_.number) return;
    const std::vector<std::string> found = differences(setup_.rules, last_->round, last_->answer, round_);
    ++rounds_checked_;
    rounds_that_differed_ += found.empty() ? 0 : 1;
    for (const std::string& difference : found) {
        response.complaints.push_back(fmt::format("after round {}, {}", last_->round.number, difference));
    }
}

std::string BlockBattleBot::choose(Position position, double bank, Clock::time_point deadline) {
    const Rules& rules = setup_.rules;
    if (!piece_in_play(rules, position)) return std::string(kNoMoves);
    const std::optional<Position> opponent = round_.position_of(round_.opponent, rules);
    MatchView view{
        .seat = !names_.empty() && names_[0] != own_name_ ? 1 : 0, .round = round_.number, .time_bank = bank};
    view.players[view.seat] = &position;
    if (opponent && piece_in_play(rules, *opponent)) view.players[1 - view.seat] = &*opponent;
    position.samples = setup_.seed.for_purpose(Purpose::Samples);
    position.match = &view;
    background_.start(position);

    // The engine reads only so many words, so a move whose path is longer gives way to the next best.
    for (const Action& action : background_.conclude_by(deadline).actions()) {
        const std::optional<Path> path = shortest_path(rules, position, action.move, action.flags);
        if (!path) continue;
        std::string answer = write_answer(*path);
        const Action done = carry_out(rules, position, read_answer(answer, rules.versus.most_inputs));
        if (done.move == action.move) return answer;
    }
    return std::string(kNoMoves);
}

}  // namespace minolab
