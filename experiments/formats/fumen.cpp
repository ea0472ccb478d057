#include "experiments/formats/fumen.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "experiments/io/text.hpp"
#include "search/game/rotation.hpp"

namespace minolab {
namespace {

constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr int kBase = 64;
constexpr std::string_view kColourLetters = " ILOZTJS";
constexpr int kWidth = FumenField::kWidth;
constexpr int kHeight = FumenField::kHeight;
constexpr int kCells = FumenField::kCells;

/// A change of field is runs of cells, each (new - old + 8) * 240 + (length - 1).
constexpr int kNoChange = 8;

/// An action is colour + 8 * facing + 32 * cell + 7680 * flags.
constexpr int kFlagUnit = 32 * kCells;
enum Flags { kRises = 1, kMirrors = 2, kGuidelineColours = 4, kHasComment = 8, kDoesNotLock = 16 };

/// Comments go four characters to five digits.
constexpr int kCommentBase = 96;

std::uint8_t colour_of(Piece piece) { return kColourLetters.find(letter_of(piece)); }

/// The piece's cells from the cell that fumen stores. Facings are south, east, north and west.
State state_of(Piece piece, int facing) {
    std::array<Cell, 4> cells = cells_of(rotation_system(RotationName::NoKicks)[index_of(piece)][0]);
    for (int turns = (6 - facing) % kStateCount; turns > 0; --turns) cells = turned(cells);
    // The stored cell is the centre of the turn, but for these.
    std::array<Cell, kStateCount> stored{};
    if (piece == Piece::I) stored = {{{-1, 0}, {0, 0}, {0, 0}, {0, 1}}};
    if (piece == Piece::O) stored = {{{-1, 0}, {0, 0}, {0, 1}, {-1, 1}}};
    if (piece == Piece::S) stored = {{{0, 0}, {1, 0}, {0, 1}, {0, 0}}};
    if (piece == Piece::Z) stored = {{{0, 0}, {0, 0}, {0, 1}, {-1, 0}}};
    for (Cell& cell : cells) cell = {cell.x - stored[facing].x, cell.y - stored[facing].y};
    return state_with_cells(piece, cells).value();
}

int action_of(Move move) {
    if (!move.exists()) return 0;
    int facing = 2;
    while (state_of(move.piece(), facing).shape != move.shape_index()) facing = (facing + 3) % kStateCount;
    const Cell corner = state_of(move.piece(), facing).corner;
    return colour_of(move.piece()) + 8 * facing + 32 * FumenField::index_of({move.x() - corner.x, move.y() - corner.y});
}

/// Undoes %40 and the like, and also %2540, from a link within a link.
std::string unescaped(std::string_view escaped) {
    std::string text;
    for (const char letter : escaped) {
        text += letter;
        for (std::uint8_t byte = 0; text.size() >= 3 && text[text.size() - 3] == '%';) {
            const char* const end = text.data() + text.size();
            if (std::from_chars(end - 2, end, byte, 16).ptr != end) break;
            text.replace(text.size() - 3, 3, 1, static_cast<char>(byte));
        }
    }
    return text;
}

constexpr std::size_t kMarkSize = 5;

/// Each from its mark, such as v115@, up to the next. Viewers put m or d for the v.
std::vector<std::string_view> codes_in(std::string_view text) {
    std::vector<std::string_view> codes;
    for (std::size_t at = kMarkSize - 2; (at = text.find('@', at + 1)) != std::string_view::npos;) {
        const std::string_view code = text.substr(at + 1 - kMarkSize);
        if (code.substr(0, 1).find_first_of("vmdVMD") != 0 || code[1] != '1' ||
            code.find_first_not_of("0123456789", 1) != 4)
            continue;
        if (!codes.empty()) codes.back().remove_suffix(code.size());
        codes.push_back(code);
    }
    return codes;
}

bool is_in_code(char c) { return c == '?' || kDigits.find(c) != std::string_view::npos; }

/// Removes #Q=[held](current)next and its ; from the front of a comment.
Quiz take_quiz(std::string& comment) {
    const std::string first = comment.substr(0, comment.find(';'));
    comment.erase(0, first.size() + 1);
    const std::vector<std::string_view> parts = split(first, "[]()");
    if (parts.size() < 5 || parts[0] != "#Q=" || parts[1].size() > 1) return {};
    const auto pieces_in = [](std::string_view text) {
        std::string letters(text.substr(0, text.find_first_not_of("IJLOSTZijlostz")));
        for (char& letter : letters) letter &= ~0x20;
        return letters;
    };
    Quiz quiz{pieces_in(parts[1]), pieces_in(parts[3])};
    if (quiz.queue.empty()) quiz.held.swap(quiz.queue);
    quiz.queue += pieces_in(parts[4]);
    return quiz;
}

class Reader {
public:
    explicit Reader(std::string_view code) : cells_(code.substr(1, 3) == "110" ? kCells - 2 * kWidth : kCells) {
        for (code.remove_prefix(kMarkSize); !code.empty(); code.remove_prefix(1)) {
            if (!is_in_code(code[0]) && !trim(code.substr(0, 1)).empty()) break;
            if (!is_in_code(code[0])) gaps_.push_back(digits_.size());
            if (is_in_code(code[0]) && code[0] != '?') digits_ += code[0];
        }
        if (!code.empty()) stop_ = take_character(code).bytes;
    }

    /// After white space come more digits, if the code was wrapped, or else words, which make no page.
    std::vector<FumenPage> read() {
        std::size_t before_words = 0;
        try {
            do {
                FumenPage page{pages_.empty() ? FumenField{} : pages_.back().field_after()};
                read_field(page.field);
                read_action(page);
                pages_.push_back(std::move(page));
                if (repeats_ == 0 && std::ranges::binary_search(gaps_, at_)) before_words = pages_.size();
            } while ((at_ < digits_.size() || repeats_ > 0) && pages_.size() <= kMostFumenPages);
        } catch (const InputError&) {
            if (before_words == 0) throw;
            pages_.resize(before_words);
        }
        if (pages_.size() > kMostFumenPages)
            throw InputError(fmt::format("the fumen is over the limit of {} pages", kMostFumenPages));
        return std::move(pages_);
    }

private:
    [[noreturn]] void fail(std::string_view why) const {
        throw InputError(fmt::format("page {} of the fumen, after digit {}: {}; copy the whole code again",
                                     pages_.size() + 1, at_, why));
    }

    /// The lowest digit comes first.
    int take(int digits, std::string_view part) {
        if (at_ + digits > digits_.size()) {
            at_ = digits_.size();
            fail(fmt::format("it is cut off in the {}{}", part, stop_.empty() ? "" : ", by " + in_quotes(stop_)));
        }
        int number = 0;
        for (int i = digits - 1; i >= 0; --i)
            number = number * kBase + static_cast<int>(kDigits.find(digits_[at_ + i]));
        at_ += digits;
        return number;
    }

    void read_field(FumenField& field) {
        if (repeats_ > 0) {
            --repeats_;
            return;
        }
        for (int cell = kCells - cells_; cell < kCells;) {
            const int run = take(2, "field");
            const int end = cell + run % cells_ + 1;
            if (end > kCells) fail("a run of cells goes past the end of the field");
            for (; cell < end; ++cell) {
                const int colour = field.colours[cell] + run / cells_ - kNoChange;
                if (colour < 0 || colour > FumenField::kGrey) fail("a cell gets a colour that does not exist");
                field.colours[cell] = colour;
            }
            if (run == kNoChange * cells_ + cells_ - 1) repeats_ = take(1, "field");
        }
    }

    void read_action(FumenPage& page) {
        const int action = take(3, "piece");
        const int flags = action / (32 * cells_);
        page.rises = (flags & kRises) != 0;
        page.mirrors = (flags & kMirrors) != 0;
        page.locks = (flags & kDoesNotLock) == 0;
        if (action % 8 != 0) {
            const auto piece = static_cast<Piece>(kPieceLetters.find(kColourLetters[action % 8]));
            const State state = state_of(piece, action / 8 % kStateCount);
            const int cell = action / 32 % cells_ + kCells - cells_;
            const int x = cell % kWidth + state.corner.x;
            const int y = kHeight - 1 - cell / kWidth + state.corner.y;
            const Shape& shape = kShapes[state.shape];
            const bool is_inside = x >= 0 && y >= 0 && x + shape.width <= kWidth && y + shape.height() <= kHeight;
            if (is_inside) page.move = Move::at(state.shape, x, y);
            if (!is_inside && page.locks) fail("a piece locks outside the field");
        }
        if ((flags & kHasComment) == 0) return;
        std::string& comment = page.comment.emplace(take(2, "comment"), ' ');
        int group = 0;
        for (std::size_t i = 0; i < comment.size(); ++i, group /= kCommentBase) {
            if (i % 4 == 0) group = take(5, "comment");
            comment[i] = static_cast<char>(' ' + group % kCommentBase);
        }
    }

    int cells_;  ///< Version 110 lacks the top two rows.
    std::string digits_;
    std::vector<std::size_t> gaps_;  ///< The digits that white space stood before.
    std::string stop_;               ///< The character that ended the digits.
    std::size_t at_ = 0;
    int repeats_ = 0;  ///< Pages still to come that leave out their field.
    std::vector<FumenPage> pages_;
};

}  // namespace

std::optional<FumenField> FumenField::of(const Board& board, int width) {
    if (width != kWidth || board.height() > kHeight) return std::nullopt;
    FumenField field;
    for (int y = 0; y < kHeight; ++y) {
        for (int x = 0; x < kWidth; ++x) field[{x, y}] = board.filled(x, y) ? kGrey : 0;
    }
    return field;
}

Board FumenField::board() const {
    Board board;
    for (int y = 0; y < kHeight; ++y) {
        for (int x = 0; x < kWidth; ++x) board.columns[x] |= Column{(*this)[{x, y}] != 0} << y;
    }
    return board;
}

void FumenField::lock(Move move) {
    if (move.exists()) {
        for (const Cell cell : move.cells()) (*this)[cell] = colour_of(move.piece());
    }
    for (auto* row = colours.begin(); row != colours.end() - kWidth; row += kWidth) {
        if (std::count(row, row + kWidth, 0) > 0) continue;
        std::copy_backward(colours.begin(), row, row + kWidth);
        std::fill_n(colours.begin(), kWidth, 0);
    }
}

void FumenField::rise() {
    std::fill(std::copy(colours.begin() + kWidth, colours.end(), colours.begin()), colours.end(), 0);
}

void FumenField::mirror() {
    for (auto* row = colours.begin(); row != colours.end() - kWidth; row += kWidth) std::reverse(row, row + kWidth);
}

FumenField FumenPage::field_after() const {
    FumenField after = field;
    if (!locks) return after;
    after.lock(move);
    if (rises) after.rise();
    if (mirrors) after.mirror();
    return after;
}

Quiz Quiz::on_last_of(std::span<const FumenPage> pages) {
    Quiz quiz;
    std::string later;  // more quizzes may follow, each after a ;
    for (const FumenPage& page : pages) {
        if (page.comment) {
            quiz = {};
            later = unescaped(*page.comment);
            std::erase(later, ' ');
        }
        if (quiz.queue.empty()) quiz.held.swap(quiz.queue);
        if (quiz.queue.empty()) quiz = take_quiz(later);
        if (&page == &pages.back() || !page.locks || !page.move.exists() || quiz.queue.empty()) continue;
        const std::string played(1, letter_of(page.move.piece()));
        if (quiz.queue.starts_with(played)) {
            quiz.queue.erase(0, 1);
        } else if (quiz.held == played || (quiz.held.empty() && quiz.queue.substr(1, 1) == played)) {
            quiz = {quiz.queue.substr(0, 1), quiz.queue.substr(quiz.held.empty() ? 2 : 1)};
        }
    }
    return quiz;
}

std::size_t count_fumens(std::string_view text) {
    const std::string plain = unescaped(text);
    std::set<std::string_view> different;
    for (const std::string_view code : codes_in(plain))
        different.emplace(code.begin() + 1, std::find_if_not(code.begin() + kMarkSize, code.end(), is_in_code));
    return different.size();
}

std::vector<FumenPage> read_fumen(std::string_view text) {
    const std::string plain = unescaped(text);
    const std::vector<std::string_view> codes = codes_in(plain);
    if (codes.empty())
        throw InputError("a fumen, or a link to one, must have v115@ and then its digits; open a short link first");
    if (const std::string_view version = codes[0].substr(1, 3); version != "115" && version != "110")
        throw InputError(
            fmt::format("this is a fumen of version {}; open it in a fumen editor and export it as v115", version));
    return Reader(codes[0]).read();
}

void FumenWriter::add(const FumenPage& page) {
    const bool has_comment = page.comment.value_or(comment_) != comment_;
    const int flags = (digits_.empty() ? kGuidelineColours : 0) | (page.rises ? kRises : 0) |
                      (page.mirrors ? kMirrors : 0) | (has_comment ? kHasComment : 0) | (page.locks ? 0 : kDoesNotLock);
    put_field(page.field);
    put(action_of(page.move) + kFlagUnit * flags, 3);
    field_ = page.field_after();
    if (!has_comment) return;
    comment_ = page.comment.value_or("");
    const int length = std::min(static_cast<int>(comment_.size()), kBase * kBase - 1);
    put(length, 2);
    for (int first = 0; first < length; first += 4) {
        int group = 0;
        for (int i = std::min(first + 4, length) - 1; i >= first; --i) group = group * kCommentBase + comment_[i] - ' ';
        put(group, 5);
    }
}

void FumenWriter::put(int number, int digits) {
    for (; digits > 0; --digits, number /= kBase) digits_ += kDigits[number % kBase];
}

void FumenWriter::put_field(const FumenField& field) {
    const bool is_unchanged = field == field_;
    if (is_unchanged && repeats_at_ && digits_[*repeats_at_] != kDigits.back()) {
        digits_[*repeats_at_] = kDigits[kDigits.find(digits_[*repeats_at_]) + 1];
        return;
    }
    const auto change = [&](int cell) { return field.colours[cell] - field_.colours[cell] + kNoChange; };
    for (int first = 0, end = 0; first < kCells; first = end) {
        while (end < kCells && change(end) == change(first)) ++end;
        put(change(first) * kCells + end - first - 1, 2);
    }
    repeats_at_ = is_unchanged ? std::optional(digits_.size()) : std::nullopt;
    if (is_unchanged) put(0, 1);
}

std::string FumenWriter::text() const {
    // A ? after every 47 characters lets old message boards break the line.
    constexpr std::size_t kLine = 47;
    const std::string plain = "v115@" + digits_;
    std::string text;
    for (std::size_t at = 0; at < plain.size(); at += kLine) text.append(at == 0 ? "" : "?").append(plain, at, kLine);
    return text;
}

}  // namespace minolab
