#include "experiments/live/tetrinet/messages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <charconv>
#include <iterator>

#include "search/base/error.hpp"

namespace minolab::tetrinet {
namespace {

constexpr std::size_t kCells = kColumns * kRows;
constexpr std::string_view kFullLetters = "012345acnrsbgqo";
// A partial update is a value, then pairs of column and row, then the next value: "3H4H is blue at the bottom left.
constexpr char kFirstValue = '!';
constexpr char kFirstPlace = '3';

/// The wire counts cells row by row from the top.
Cell cell_number(std::size_t index) {
    return {static_cast<int>(index % kColumns), kRows - 1 - static_cast<int>(index / kColumns)};
}

bool is_value_mark(char mark) { return mark >= kFirstValue && mark < kFirstValue + std::ssize(kFullLetters); }

std::vector<std::pair<Cell, Tile>> read_cells(std::string_view text) {
    std::vector<std::pair<Cell, Tile>> cells;
    if (!text.empty() && !is_value_mark(text[0])) {
        if (text.size() != kCells) throw InputError(fmt::format("a field has {} cells, not {}", kCells, text.size()));
        for (std::size_t i = 0; i < kCells; ++i) {
            const std::size_t value = kFullLetters.find(text[i]);
            if (value == std::string_view::npos)
                throw InputError(fmt::format("cell {} is none of {}", i + 1, kFullLetters));
            cells.emplace_back(cell_number(i), Tile{static_cast<std::uint8_t>(value)});
        }
        return cells;
    }
    Tile tile;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (is_value_mark(text[i])) {
            tile.value = text[i] - kFirstValue;
            continue;
        }
        const int x = text[i] - kFirstPlace;
        const int y = ++i < text.size() ? text[i] - kFirstPlace : -1;
        if (x < 0 || x >= kColumns || y < 0 || y >= kRows)
            throw InputError(fmt::format("character {} of the update begins no cell of the field", i));
        cells.emplace_back(Cell{x, kRows - 1 - y}, tile);
    }
    return cells;
}

/// The fields of a message, taken from the left.
class Words {
public:
    explicit Words(std::string_view text) : rest_(text) {}

    std::string_view next() {
        const std::string_view word = rest_.substr(0, rest_.find(' '));
        rest_.remove_prefix(std::min(word.size() + 1, rest_.size()));
        return word;
    }

    int number(std::string_view what, int low, int high) {
        const std::string_view word = next();
        int value = 0;
        const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
        if (error == std::errc() && end == word.data() + word.size() && value >= low && value <= high) return value;
        throw InputError(fmt::format("its {} must be from {} to {}", what, low, high));
    }

    int player() { return number("slot", 1, kLastSlot); }
    int anyone() { return number("slot", 0, kLastSlot); }
    std::string rest() const { return readable(rest_); }

    /// How often each digit from 1 up occurs, which is its percentage.
    template <std::size_t kinds>
    std::array<int, kinds> table(std::string_view what) {
        const std::string_view digits = next();
        const auto is_known = [](char digit) { return digit >= '1' && digit < '1' + static_cast<int>(kinds); };
        if (digits.empty() || !std::ranges::all_of(digits, is_known))
            throw InputError(fmt::format("its table of {} must be digits from 1 to {}", what, kinds));
        std::array<int, kinds> counts{};
        for (const char digit : digits) ++counts[digit - '1'];
        return counts;
    }

private:
    std::string_view rest_;
};

Message read_new_game(Words words) try {
    constexpr int kMost = 9999;
    NewGame game;
    game.starting_rows = words.number("starting height", 0, kMost);
    game.starting_level = words.number("starting level", 0, kMost);
    game.lines_per_level = words.number("lines a level", 0, kMost);
    game.level_step = words.number("level step", 0, kMost);
    const int lines_per_special = words.number("lines a special", 0, kMost);
    const int specials_added = words.number("specials added", 0, kMost);
    game.specials.lines_per_special = std::max(lines_per_special, 1);
    game.specials.specials_added = lines_per_special == 0 ? 0 : specials_added;
    game.specials.capacity = words.number("capacity", 0, kMost);

    constexpr std::array kNumbered = {Piece::I, Piece::O, Piece::J, Piece::L, Piece::Z, Piece::S, Piece::T};
    PieceOdds::Weights weights{};
    for (std::size_t i = 0; const int count : words.table<kPieceCount>("pieces"))
        weights[index_of(kNumbered[i++])] = count;
    game.odds = PieceOdds(weights);
    game.specials.odds = words.table<kSpecialCount>("specials");
    words.number("switch for averaging levels", 0, 1);
    game.is_classic = words.number("switch for classic mode", 0, 1) == 1;
    return game;
} catch (const InputError& error) {
    return UnplayableGame{error.what()};
}

Attack read_attack(Words words) {
    const int target = words.anyone();
    const std::string_view id = words.next();
    const int sender = words.anyone();
    if (id == "cs1" || id == "cs2" || id == "cs4") return {target, sender, std::nullopt, id.back() - '0'};
    if (id.size() != 1 || kSpecialLetters.find(id) == std::string_view::npos)
        throw InputError(fmt::format("its special must be a letter of {}, or cs1, cs2 or cs4", kSpecialLetters));
    if (id == "s" && sender == 0) throw InputError("the server has no field to switch with");
    return {target, sender, static_cast<Special>(kSpecialLetters.find(id))};
}

/// C0, DEL, C1, and the marks that break a line or turn its direction.
bool is_control(boost::locale::utf::code_point point) {
    return point < ' ' || (point >= 0x7F && point < 0xA0) || (point >= 0x2028 && point <= 0x202E) ||
           (point >= 0x2066 && point <= 0x2069);
}

}  // namespace

std::string scrambled(std::string_view text, const Address& server, unsigned char start) {
    const std::string key = std::to_string(54 * server[0] + 41 * server[1] + 29 * server[2] + 17 * server[3]);
    int last = start;
    std::string hex = fmt::format("{:02X}", last);
    for (std::size_t i = 0; i < text.size(); ++i) {
        last = (last + static_cast<unsigned char>(text[i])) % 255 ^ key[i % key.size()];
        hex += fmt::format("{:02X}", last);
    }
    return hex;
}

std::string readable(std::string_view text) {
    namespace utf = boost::locale::utf;
    std::string shown;
    for (auto at = text.begin(); at != text.end();) {
        const auto first = at;
        utf::code_point point = utf::utf_traits<char>::decode(at, text.end());
        if (point == utf::illegal || point == utf::incomplete) {
            point = static_cast<unsigned char>(*first);
            at = first + 1;
        }
        if (!is_control(point)) utf::utf_traits<char>::encode(point, std::back_inserter(shown));
    }
    return shown;
}

Tiles empty_field() { return Tiles::of({}, kColumns, kRows); }

std::string full_text(const Tiles& field) {
    std::string text;
    for (std::size_t i = 0; i < kCells; ++i) text += kFullLetters[field.at(cell_number(i)).value];
    return text;
}

std::string update_text(const Tiles& before, const Tiles& after) {
    std::array<std::string, kFullLetters.size()> places;
    for (std::size_t i = 0; i < kCells; ++i) {
        const Tile tile = after.at(cell_number(i));
        if (tile == before.at(cell_number(i))) continue;
        places[tile.value] += static_cast<char>(kFirstPlace + i % kColumns);
        places[tile.value] += static_cast<char>(kFirstPlace + i / kColumns);
    }
    std::string text;
    for (std::size_t value = 0; value < places.size(); ++value) {
        if (!places[value].empty()) text += static_cast<char>(kFirstValue + value) + places[value];
    }
    return text.size() < kCells ? text : full_text(after);
}

Message parse_message(std::string_view text) {
    if (text.empty()) return Heartbeat{};
    if (text.starts_with("pline 0 \4\4\4\4\4\4\4\4")) return ServerIsTetrinetx{};
    Words words(text);
    const std::string_view name = words.next();
    // Braces evaluate from the left. The odd spellings are TetriFast's.
    if (name == "f") return FieldUpdate{words.player(), read_cells(words.next())};
    if (name == "sb") return read_attack(words);
    if (name == "playernum" || name == ")#)(!@(*3") return Welcome{words.player()};
    if (name == "newgame" || name == "*******") return read_new_game(words);
    if (name == "noconnecting") return Refusal{words.rest()};
    if (name == "playerjoin") return Joined{words.player(), words.rest()};
    if (name == "playerleave") return Left{words.player()};
    if (name == "kick") return Kicked{words.player()};
    if (name == "team") return Team{words.player(), words.rest()};
    if (name == "pline" || name == "plineact") return Chat{words.anyone(), words.rest()};
    if (name == "gmsg") return Chat{0, words.rest()};
    if (name == "ingame") return GameUnderWay{};
    if (name == "endgame") return GameOver{};
    if (name == "pause") return Pause{words.number("state", 0, 1) == 1};
    if (name == "playerlost") return Lost{words.player()};
    if (name == "playerwon") return Won{words.player()};
    if (name == "lvl" && words.anyone() == 0) return AskedWhichClient{};
    return Unknown{};
}

}  // namespace minolab::tetrinet
