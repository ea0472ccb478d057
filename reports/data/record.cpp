#include "reports/data/record.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "reports/text/text.hpp"

namespace minolab::reports {
namespace {

constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr unsigned kMore = 32;

void require(bool holds, std::string_view problem) {
    if (!holds) throw UnusableFile(fmt::format("its record is damaged: {}", problem));
}

std::uint64_t count_of(const Json& json) {
    require(json.number() >= 0 && json.number() < 0x1p53, "a reel lacks its first move, its lines or its attack");
    return static_cast<std::uint64_t>(json.number());
}

std::string pieces_of(const Json& json, std::size_t most) {
    std::string letters = json.text();
    require(letters.size() <= most && letters.find_first_not_of("IOTZSJL") == std::string::npos,
            "a queue or a hold is not made of pieces");
    return letters;
}

/// Returns the number of its moves.
std::size_t check(const Reel& reel, const Record& record) {
    const std::vector<std::int64_t> moves = unpack(reel.moves);
    const auto is_listed = [&](std::int64_t move) { return move >= 0 && move < std::ssize(record.placements); };
    require(std::ranges::all_of(moves, is_listed), "a move is not among its placements");
    require(unpack(reel.garbage).size() % 2 == 0, "a garbage row is cut short");
    require(reel.shares.empty() || reel.shares.size() == record.terms.size(), "a reel lacks some of the terms");
    for (const std::string& shares : reel.shares) {
        require(unpack(shares).size() == moves.size(), "a term has not one share for each move");
    }
    return moves.size();
}

}  // namespace

void pack(std::int64_t number, std::string& text) {
    auto rest = static_cast<std::uint64_t>(std::abs(number)) << 1U | (number < 0 ? 1 : 0);
    for (; rest >= kMore; rest /= kMore) text += kDigits[rest % kMore + kMore];
    text += kDigits[rest];
}

std::vector<std::int64_t> unpack(std::string_view text) {
    std::vector<std::int64_t> numbers;
    std::int64_t value = 0;
    int shift = 0;
    for (const char letter : text) {
        const std::size_t digit = kDigits.find(letter);
        require(digit != std::string_view::npos && shift < 50, "its numbers are not Base64 VLQ");
        value |= static_cast<std::int64_t>(digit % kMore) << shift;
        shift += 5;
        if (digit >= kMore) continue;
        numbers.push_back(value % 2 == 0 ? value / 2 : -(value / 2));
        value = shift = 0;
    }
    require(shift == 0, "a number is cut short");
    return numbers;
}

std::vector<Square> cells_of(const Json& cells) {
    std::vector<Square> squares;
    for (const Json& cell : cells.items()) squares.push_back({cell.at(0).whole(0, 15), cell.at(1).whole(0, 63)});
    return squares;
}

Record Record::read(const Json& json) {
    Record record{json["width"].whole(4, 16), json["height"].whole(4, 64)};
    require(json["width"].is_number() && json["height"].is_number(), "it has no width and height");
    for (const Json& term : json["terms"].items()) {
        require(term["step"].is_number(), "a term has no step");
        record.terms.push_back({term["name"].text(), term["step"].number()});
    }
    for (const Json& placement : json["placements"].items()) {
        record.placements.push_back({placement["piece"].text(), cells_of(placement["cells"]), placement["note"].text(),
                                     placement["attack"].whole(0, 1 << 30)});
    }
    std::uint64_t next = 0;
    for (const Json& item : json["reels"].items()) {
        Reel reel{count_of(item["first"]), count_of(item["lines"]), item["board"].text(), item["moves"].text(),
                  item["garbage"].text()};
        for (const Json& shares : item["shares"].items()) reel.shares.push_back(shares.text());
        reel.solid_rows = item["solid_rows"].whole(0, record.height);
        for (const Json& field : item["fields"].items()) reel.fields[count_of(field.at(0))] = field.at(1).text();
        if (item["attack"].exists()) reel.attack = count_of(item["attack"]);
        if (item["held"].exists()) reel.held = pieces_of(item["held"], 1);
        if (const Json after = item["after"]; after.exists())
            reel.after = {pieces_of(after["held"], 1), pieces_of(after["queue"], 16)};
        require(record.reels.empty() || reel.first == next, "a reel does not start where the one before it ends");
        next = reel.first + check(reel, record);
        record.reels.push_back(std::move(reel));
    }
    return record;
}

std::string Record::json() const {
    const auto list = nlohmann::json::array();
    nlohmann::json json = {
        {"width", width}, {"height", height}, {"terms", list}, {"placements", list}, {"reels", list}};
    for (const RecordedTerm& term : terms) json["terms"].push_back({{"name", term.name}, {"step", term.step}});
    for (const Placement& placement : placements) {
        nlohmann::json entry = {{"piece", placement.piece}, {"cells", list}};
        for (const Square cell : placement.cells) entry["cells"].push_back({cell.x, cell.y});
        if (!placement.note.empty()) entry["note"] = placement.note;
        if (placement.attack > 0) entry["attack"] = placement.attack;
        json["placements"].push_back(std::move(entry));
    }
    for (const Reel& reel : reels) {
        json["reels"].push_back({{"first", reel.first},
                                 {"lines", reel.lines},
                                 {"board", reel.board},
                                 {"moves", reel.moves},
                                 {"garbage", reel.garbage},
                                 {"shares", reel.shares}});
        nlohmann::json& entry = json["reels"].back();
        if (reel.solid_rows > 0) entry["solid_rows"] = reel.solid_rows;
        for (const auto& [move, board] : reel.fields) entry["fields"].push_back({move, board});
        if (reel.attack) entry["attack"] = *reel.attack;
        if (reel.held) entry["held"] = *reel.held;
        if (reel.after) entry["after"] = {{"held", reel.after->held}, {"queue", reel.after->queue}};
    }
    return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::uint64_t Record::end() const { return reels.empty() ? 0 : reels.back().first + unpack(reels.back().moves).size(); }

std::vector<std::vector<double>> Record::shares_in(const Reel& reel) const {
    std::vector<std::vector<double>> shares(reel.shares.size());
    for (std::size_t term = 0; term < shares.size(); ++term) {
        double steps = 0;
        for (const std::int64_t change : unpack(reel.shares[term])) {
            steps += static_cast<double>(change);
            shares[term].push_back(steps * terms[term].step);
        }
    }
    return shares;
}

Recorder::Recorder(int width, int height, std::vector<RecordedTerm> terms, std::uint64_t most_moves)
    : record_{width, height, std::move(terms)}, most_moves_(most_moves) {}

Reel& Recorder::start_reel(std::string board, std::uint64_t lines, int solid_rows) {
    if (record_.reels.size() * kReelMoves > most_moves_) record_.reels.pop_front();
    record_.reels.push_back({moves_, lines, std::move(board)});
    record_.reels.back().shares.resize(record_.terms.size());
    record_.reels.back().solid_rows = solid_rows;
    last_steps_.assign(record_.terms.size(), 0);
    return record_.reels.back();
}

void Recorder::add_move(const Placement& placement, std::span<const std::int64_t> steps) {
    const auto [entry, is_new] = indexes_.try_emplace(placement, std::ssize(indexes_));
    if (is_new) record_.placements.push_back(placement);
    Reel& reel = record_.reels.back();
    pack(entry->second, reel.moves);
    for (std::size_t term = 0; term < steps.size(); ++term) {
        pack(steps[term] - std::exchange(last_steps_[term], steps[term]), reel.shares[term]);
    }
    ++moves_;
}

void Recorder::add_garbage(std::int64_t row) {
    Reel& reel = record_.reels.back();
    pack(static_cast<std::int64_t>(moves_ - 1 - reel.first), reel.garbage);
    pack(row, reel.garbage);
}

void Recorder::set_field(std::string board) {
    Reel& reel = record_.reels.back();
    reel.fields[moves_ - 1 - reel.first] = std::move(board);
}

}  // namespace minolab::reports
